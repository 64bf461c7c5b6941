"""A worker's warm children, and the rule for lending them out."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing import Pipe
from typing import Any

from workers.lifeline import reap, spawn


class ChildDied(Exception):
    pass


class Child:
    def __init__(self) -> None:
        self._line, theirs = Pipe()
        with theirs:
            self.process = spawn("workers.child", theirs.fileno())
        self.warm = False

    @property
    def alive(self) -> bool:
        return self.process.poll() is None

    def ask(self, request: dict[str, Any]) -> None:
        with suppress(OSError):  # `hear` reports the death
            self._line.send_bytes(json.dumps(request).encode())

    def hear(self, timeout: float | None) -> dict[str, Any]:
        """The next message, or an empty one if none comes in time."""
        try:
            return json.loads(self._line.recv_bytes()) if self._line.poll(timeout) else {}
        except (EOFError, OSError):
            raise ChildDied from None

    def kill(self, patience: float = 0) -> int:
        self._line.close()
        return reap(self.process, patience)


class Pool:
    """Long jobs may take all slots but one, so that a small job never waits behind them."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.stopping = threading.Event()
        self._lock = threading.Lock()
        self._idle = [Child() for _ in range(size)]
        self._lent: dict[Child, bool] = {}  # whether its job is long

    @property
    def busy(self) -> int:
        return len(self._lent)

    def room(self, long: bool) -> int:
        """How many more jobs of this length could start now."""
        with self._lock:
            return self._room(long)

    @contextmanager
    def lend(self, long: bool) -> Iterator[Child | None]:
        """An idle child, warm if there is one; None if the job has to wait."""
        with self._lock:
            child = self._take(max(self._idle, key=lambda c: c.warm), long) if self._room(long) else None
        try:
            yield child
        finally:
            if child:
                self._give_back(child)

    def keep_warm(self) -> None:
        """Warms one child at a time: the first compiles, the others load that, and take jobs meanwhile."""
        while not self.stopping.is_set():
            with self._lock:
                cold = next((c for c in self._idle if not (c.warm and c.alive)), None)
                child = self._take(cold, long=False) if cold else None
            if child is None or not self._warm(child):
                self.stopping.wait(0.5)

    def close(self) -> None:
        self.stopping.set()
        with self._lock:
            while self._idle:
                self._idle.pop().kill()

    def _warm(self, child: Child) -> bool:
        try:
            child.ask({})
            while not (child.warm or self.stopping.is_set()):
                child.warm = bool(child.hear(0.2))
        except ChildDied:
            child.kill()
        self._give_back(child)
        return child.warm

    def _room(self, long: bool) -> int:
        if self.stopping.is_set():
            return 0
        return min(len(self._idle), self.size - 1 - sum(self._lent.values()) if long else self.size)

    def _take(self, child: Child, long: bool) -> Child:
        self._idle.remove(child)
        if not child.alive:
            child.kill()
            child = Child()
        self._lent[child] = long
        return child

    def _give_back(self, child: Child) -> None:
        with self._lock:
            del self._lent[child]
            if self.stopping.is_set():
                child.kill()
            else:
                self._idle.append(child)
