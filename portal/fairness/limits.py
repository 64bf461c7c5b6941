"""The limits on what one user or one job may take. Each is read from its own variable."""

import os
from dataclasses import dataclass

from django.core.exceptions import ImproperlyConfigured


@dataclass(frozen=True)
class Limit:
    variable: str
    default: int
    help: str

    @property
    def value(self) -> int:
        text = os.environ.get(self.variable, "").strip() or str(self.default)
        if not text.isdecimal() or int(text) == 0:
            raise ImproperlyConfigured(f"{self.variable} must be a whole number above 0, not {text!r}")
        return int(text)


STORAGE = Limit(
    "CONCOLOR_USER_STORAGE_BYTES", 200 * 10**9, "Bytes of uploads, results and lists that a user may keep."
)
RUNNING = Limit("CONCOLOR_USER_RUNNING_JOBS", 8, "Jobs of one user that run at once, on all workers.")
QUEUED = Limit("CONCOLOR_USER_QUEUED_JOBS", 2_000, "Jobs that one user may have waiting.")
REQUESTS = Limit(
    "CONCOLOR_USER_REQUESTS_PER_MINUTE",
    30_000,
    "Requests in a minute from one user or, with no sign-in, from one address.",
)
JOB_TIME = Limit("CONCOLOR_JOB_SECONDS", 12 * 3600, "Seconds that one job may run.")
JOB_IDLE = Limit(
    "CONCOLOR_JOB_IDLE_SECONDS", 600, "Seconds without any computing, after which a job counts as hung."
)
SILENCE = Limit(
    "CONCOLOR_WORKER_SILENCE_SECONDS", 15, "Seconds without a heartbeat, after which a worker counts as dead."
)

LIMITS = (STORAGE, RUNNING, QUEUED, REQUESTS, JOB_TIME, JOB_IDLE, SILENCE)
