"""What every part shares: timing, peak memory, and the row it reports."""

import os
import resource
import shutil
import sys
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from math import inf, isnan, nan
from multiprocessing import get_context
from typing import Any

from analysis.garbage import collect_rarely
from tests.r import run_r

MEGABYTE = 1e6
TRIAL = "BENCH_TRIAL" in os.environ
_BY_CPU = "BENCH_CPU" in os.environ
_CLOCK = time.process_time if _BY_CPU else time.perf_counter
_MOST_RUNS, _ENOUGH_SECONDS = 3, 1.0

Work = Callable[[], object]
Peers = Mapping[str, Work | float]  # a call to time, or the seconds that it took elsewhere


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
    thin: str = ""  # the peer that does most of our work too
    peak: float | None = None  # megabytes
    peak_limit: float | None = None
    growth: str = ""

    @property
    def ratio(self) -> float | None:
        if not self.peers:
            return None
        return self.ours / max(self.peers.values()) if self.floor else min(self.peers.values()) / self.ours

    @property
    def targets(self) -> dict[str, bool]:
        """Each in words, and whether it is met."""
        targets = {}
        if self.speedup and self.ratio:
            targets[f"≥ {_number(self.speedup)}×"] = self.ratio >= self.speedup
        if self.limit is not None:
            targets[f"≤ {_number(self.limit)} {self.unit}"] = self.ours <= self.limit
        if self.floor:
            targets[f"≥ {_number(self.floor)} {self.unit}"] = self.ours >= self.floor
        if self.peak_limit:
            targets[f"≤ {self.peak_limit:,.0f} MB"] = (self.peak or inf) <= self.peak_limit
        return targets

    def __str__(self) -> str:
        verdict = ["met" if all(self.targets.values()) else "**missed**"] if self.targets else []
        cells = [
            self.case,
            f"{_number(self.ours)} {self.unit}",
            ", ".join(f"{name} {_number(value)}" for name, value in self.peers.items()),
            f"{self.ratio:.1f}×" if self.ratio else "",
            f"{self.peak:,.0f} MB" if self.peak else "",
            self.growth,
            ", ".join(self.targets),
            "; ".join(verdict + ([f"a thin call of {self.thin}"] if self.thin else [])),
        ]
        return f"| {' | '.join(cell.strip() for cell in cells)} |"


def race(case: str, ours: Work, peers: Peers, **more: Any) -> Row:
    """Unless ours is a thin call of a peer, the target is twice the fastest."""
    times = {name: best_of(peer) if callable(peer) else peer for name, peer in peers.items()}
    found = {name: seconds for name, seconds in times.items() if not isnan(seconds)}
    seconds = best_of(ours, least_runs=2)  # the first may have a kernel to compile
    return Row(case, seconds, peers=found, **{"speedup": None if more.get("thin") else 2} | more)


def best_of(work: Work, clock: Callable[[], float] = _CLOCK, least_runs: int = 1) -> float:
    """The least of three times, in seconds; slow work runs fewer times."""
    times = [seconds_of(work, clock) for _ in range(least_runs)]
    while len(times) < _MOST_RUNS and sum(times) < _ENOUGH_SECONDS and not TRIAL:
        times.append(seconds_of(work, clock))
    return min(times)


def seconds_of(work: Work, clock: Callable[[], float] = _CLOCK) -> float:
    start = clock()
    work()
    return clock() - start


def in_r(package: str, call: str, before: str = "", **inputs: Any) -> float:
    """As `best_of`, timed inside R. Without the package it is NaN, which leaves the peer out."""
    script = f"""if (require("{package}")) {{
      {before}
      times <- c()
      while (length(times) < {_MOST_RUNS} && sum(times) < {_ENOUGH_SECONDS})
        times <- c(times, sum(system.time({{ {call} }})[{"1:2" if _BY_CPU else 3}]))
      give(seconds = min(times))
    }}"""
    if shutil.which("Rscript") and (given := run_r(script, **inputs)):
        return float(given["seconds"][0])
    print(f"R's package {package} is not installed, so it is left out.", file=sys.stderr)
    return nan


def in_fresh_process(work: Callable[..., float], *args: Any) -> tuple[float, float]:
    """What a module-level function returns in an interpreter of its own, and its peak resident megabytes."""
    # A child's peak starts at its parent's size, so the measured process is the child of a small server.
    context = get_context("forkserver")
    context.set_forkserver_preload(["analysis.warmup"])
    with ProcessPoolExecutor(1, mp_context=context) as pool:
        return pool.submit(_with_peak, work, *args).result()


def sized(count: int) -> int:
    """A trial takes a twentieth of what is large."""
    return min(count, max(count // 20, 200)) if TRIAL else count


def _with_peak(work: Callable[..., float], *args: Any) -> tuple[float, float]:
    collect_rarely()  # as in a worker
    found, peak = work(*args), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return found, peak * (1 if sys.platform == "darwin" else 1024) / MEGABYTE


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 1000 else f"{value:.{4 if value >= 100 else 3}g}"
