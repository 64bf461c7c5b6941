"""The kinds of background work. An app adds one with `@job_kind` in a module of its own named `work`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from analysis.methods.method import Progress
from portal.jobs.models import Job

Perform = Callable[[Job, Progress], dict[str, Any]]
"""Runs in a worker's child, which may be killed at any moment. It makes `job.folder` with
`analysis.store.staged` and returns the job's outcome; an InputError becomes the job's error."""


@dataclass(frozen=True)
class Kind:
    perform: Perform
    is_long: Callable[[Job], bool]  # a quick guess; long jobs never take a worker's last slot


KINDS: dict[str, Kind] = {}


def job_kind(name: str, is_long: Callable[[Job], bool] = lambda job: False) -> Callable[[Perform], Perform]:
    def register(perform: Perform) -> Perform:
        KINDS[name] = Kind(perform, is_long)
        return perform

    return register


def is_long(job: Job) -> bool:
    """A kind that this release does not know is short: it fails as soon as it is tried."""
    return job.kind in KINDS and KINDS[job.kind].is_long(job)
