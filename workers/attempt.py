"""One attempt at a job: claim it, watch the child that does it, and record how it ended."""

import logging
import shutil
import signal
import time
from contextlib import suppress
from typing import Any

from django.db import Error as DatabaseError
from django.db import connection
from django.db.models.functions import Now

from portal.jobs.kinds import is_long
from portal.jobs.models import MAX_ATTEMPTS, Job, State
from workers.child import SHRINK
from workers.pool import Child, ChildDied, Pool

HEARTBEAT = 0.5  # seconds; a cancel is noticed at the next beat
GLANCE = 0.1  # a new stage is recorded this soon

logger = logging.getLogger(__name__)


def attempt(job_id: str, pool: Pool) -> bool:
    """False if the job was not ready, was taken, or has to wait for a slot."""
    job = Job.objects.ready().filter(pk=job_id).first()
    if job is None:
        return False
    with pool.lend(is_long(job)) as child:
        if child is None or not job.claim():
            return False
        start = time.monotonic()
        child.ask({"job": str(job.id), "attempt": job.attempt, "sharing": pool.busy})
        ending = _watch(job, child, pool)
    _tidy(job, keep=_record(job, ending))
    verdict = "done" if "outcome" in ending else next(iter(ending))
    logger.info("%s job %s: %s after %.2f s", job.kind, job.id, verdict, time.monotonic() - start)
    return True


def _watch(job: Job, child: Child, pool: Pool) -> dict[str, Any]:
    """Beats until there is an ending: outcome, error, retry or stopped. The child is then idle or dead."""
    news: dict[str, Any] = {}
    last_beat = time.monotonic()
    while not pool.stopping.is_set():
        try:
            message = child.hear(GLANCE)
        except ChildDied:
            return {"retry": _cause_of_death(child.kill(patience=1))}
        if message and "stage" not in message:
            return message
        news |= message
        if time.monotonic() - last_beat >= (GLANCE if news else HEARTBEAT):
            if not _beat(job, news):
                break
            news, last_beat = {}, time.monotonic()
    child.kill()
    return {"stopped": True}


def _beat(job: Job, news: dict[str, Any]) -> bool:
    """False once the job has been cancelled, deleted or given to another attempt."""
    try:
        return bool(job.this_attempt().update(heartbeat=Now(), **news))
    except DatabaseError:
        connection.close()  # the work goes on, and the next beat connects afresh
        return True


def _cause_of_death(status: int) -> str:
    if status == -signal.SIGKILL:  # which is how the system frees memory
        return f"The system killed this job {MAX_ATTEMPTS} times, as it does when memory runs out. {SHRINK}"
    return f"This job crashed {MAX_ATTEMPTS} times (status {status}). The server's log may say why."


def _record(job: Job, ending: dict[str, Any]) -> bool:
    """True if this attempt's folder has become the job's."""
    row = job.this_attempt()
    if "outcome" in ending:
        return row.end(State.DONE, **ending)
    if "error" in ending:
        row.end(State.FAILED, **ending)
    elif "retry" in ending:
        row.retry(ending["retry"])
    else:
        row.update(state=State.QUEUED, stage="", share=None)
    return False


def _tidy(job: Job, keep: bool) -> None:
    """Removes what this and earlier attempts left behind, drafts included. Later ones are not ours."""
    for number in range(1, job.attempt + 1):
        for path in (job.home / str(number), *job.home.glob(f".{number}.*")):
            if not (keep and path == job.folder):
                shutil.rmtree(path, ignore_errors=True)
    if not keep and not Job.objects.filter(pk=job.pk).exists():
        with suppress(OSError):
            job.home.rmdir()
