"""Tells the user why a job is slow when it has to wait for numba, as the first of its kind may."""

from collections.abc import Iterator
from contextlib import contextmanager

from numba.core import event

from analysis.methods.method import Progress

STAGE = "Compiling for this machine, which happens only once"


class _Stages(event.Listener):
    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._own: tuple[str, float | None] = ("", None)
        self._compiling = 0  # a kernel's compilation holds those of the kernels that it calls

    def report(self, stage: str, share: float | None) -> None:
        self._own = (stage, share)
        self._progress(stage, share)

    def on_start(self, event: event.Event) -> None:
        self._compiling += 1
        self._progress(STAGE, None)

    def on_end(self, event: event.Event) -> None:
        self._compiling -= 1
        if not self._compiling:
            self._progress(*self._own)


@contextmanager
def telling_of_compilation(progress: Progress) -> Iterator[Progress]:
    """Yields what the job is to report to. Its own stage comes back after each compilation."""
    stages = _Stages(progress)
    with event.install_listener("numba:compile", stages):
        yield stages.report
