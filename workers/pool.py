"""A worker's warm children."""

import json
import os
import threading
import time
from contextlib import suppress
from multiprocessing import Pipe
from typing import Any

import psutil

from workers.lifeline import reap, spawn

SPARE_FOR = 600  # seconds
BLOATED_BYTES = 1500 * 10**6  # a child that holds more between jobs is replaced
_NICENESS = 15


class ChildDied(Exception):
    pass


class Child:
    def __init__(self) -> None:
        self._line, theirs = Pipe()
        with theirs:
            self.process = spawn("workers.child", theirs.fileno())
        self.warm = False
        self.gives_way = False
        self.idle_since = 0.0  # 0 while it has done nothing, and so has yet to import all

    @property
    def alive(self) -> bool:
        return self.process.poll() is None

    @property
    def ready(self) -> bool:
        return self.warm and self.alive

    @property
    def memory(self) -> int:
        with suppress(psutil.Error):
            return int(psutil.Process(self.process.pid).memory_info().rss) if self.alive else 0
        return 0

    @property
    def cpu_seconds(self) -> float:
        with suppress(psutil.Error):
            return float(sum(psutil.Process(self.process.pid).cpu_times()[:2]))
        return 0

    def give_way(self) -> None:
        """Lets pages and small jobs have the cores first. Only an administrator could undo that."""
        self.gives_way = True
        with suppress(OSError):  # it has died, or was given a lower priority still
            os.setpriority(os.PRIO_PGRP, self.process.pid, _NICENESS)  # a group, to reach every thread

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
    """Starts with `size` children. More are made on demand, and go once they have long been idle.

    A priority cannot be raised again, so once all have given way, a further child is made for small jobs.
    """

    def __init__(self, size: int) -> None:
        self.size = size
        self.stopping = threading.Event()
        self.changed = threading.Event()  # something may let a waiting job start
        self._lock = threading.Lock()
        self._idle = [Child() for _ in range(size)]
        self._lent: set[Child] = set()

    @property
    def idle(self) -> int:
        return len(self._idle)

    def take(self, for_long: bool = False) -> Child:
        """A warm child, if there is one. Long jobs keep to those that have had one, at a low priority."""

        def fitness(child: Child) -> tuple[bool, bool, float]:
            return child.ready, child.gives_way == for_long, child.idle_since

        with self._lock:
            child = self._take(max(self._idle, key=fitness, default=None))
        if for_long:
            child.give_way()
        return child

    def give_back(self, child: Child) -> None:
        if child.memory > BLOATED_BYTES:
            child.kill()
        with self._lock:
            self._lent.remove(child)
            if self.stopping.is_set():
                child.kill()
            else:
                child.idle_since = time.monotonic()
                self._idle.append(child)
        self.changed.set()

    def keep_warm(self) -> None:
        """Warms one child at a time: the first compiles, the others load that, and take jobs meanwhile."""
        while not self.stopping.is_set():
            with self._lock:
                self._retire_spare()
                cold = next((child for child in self._idle if not child.ready), None)
                child = self._take(cold) if cold or not self._at_full_priority() else None
            if child is None or not self._warm(child):
                self.stopping.wait(0.5)

    def close(self) -> None:
        self.stopping.set()
        self.changed.set()
        with self._lock:
            while self._idle:
                self._idle.pop().kill()

    def _at_full_priority(self) -> list[Child]:
        return [child for child in (*self._idle, *self._lent) if not child.gives_way]

    def _retire_spare(self) -> None:
        """Not at once: on a busy machine, starting children over and over would take all of its time."""
        spares = (child for child in self._idle if self._at_full_priority() != [child])
        spare = min(spares, key=lambda child: child.idle_since, default=None)
        if (
            spare
            and len(self._lent) + len(self._idle) > self.size
            and time.monotonic() - spare.idle_since > SPARE_FOR
        ):
            self._idle.remove(spare)
            spare.kill()

    def _warm(self, child: Child) -> bool:
        try:
            child.ask({})
            while not (child.warm or self.stopping.is_set()):
                child.warm = bool(child.hear(0.2))
        except ChildDied:
            child.kill()
        self.give_back(child)
        return child.warm

    def _take(self, child: Child | None) -> Child:
        if child:
            self._idle.remove(child)
            if not child.alive:
                child.kill()
                child = None
        child = child or Child()
        self._lent.add(child)
        return child
