"""What every benchmark shares: timing, peak memory, and the row it reports."""

import os
import resource
import sys
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from math import inf
from multiprocessing import get_context
from pathlib import Path
from typing import Any

MEGABYTE = 1e6


@dataclass(frozen=True)
class Row:
    """One line of the table. Lower is better, unless it has a `floor`."""

    case: str
    ours: float
    unit: str = "s"
    peers: Mapping[str, float] = field(default_factory=dict)
    speedup: float | None = None  # target: at least this many times as fast as the fastest peer
    limit: float | None = None  # target: at most this, in `unit`
    floor: float | None = None  # target: at least this

    @property
    def ratio(self) -> float | None:
        if not self.peers:
            return None
        return self.ours / max(self.peers.values()) if self.floor else min(self.peers.values()) / self.ours

    @property
    def met(self) -> bool:
        fast_enough = self.speedup is None or (self.ratio or 0) >= self.speedup
        return fast_enough and (self.floor or 0) <= self.ours <= (self.limit or inf)


def best_of(work: Callable[[], object], runs: int = 3) -> float:
    """The least wall time, in seconds."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def in_fresh_process(work: Callable[..., object], *args: Any) -> tuple[float, float]:
    """Seconds and peak resident megabytes of a module-level function, in an interpreter of its own."""
    # A child's peak starts at its parent's size, so the measured process is the child of a small server.
    with ProcessPoolExecutor(1, mp_context=get_context("forkserver")) as pool:
        return pool.submit(_measure, work, *args).result()


def real_file(name: str) -> Path | None:
    """A public file under CONCOLOR_TEST_DATA; without that folder, the rows that need it are left out."""
    folder = os.environ.get("CONCOLOR_TEST_DATA")
    return Path(folder, name) if folder else None


def _measure(work: Callable[..., object], *args: Any) -> tuple[float, float]:
    seconds = best_of(lambda: work(*args), runs=1)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return seconds, peak * (1 if sys.platform == "darwin" else 1024) / MEGABYTE
