"""Sees to it that no job hangs: takes jobs back from dead workers, and sends waiting ones again."""

import logging
from datetime import timedelta

from django.db import close_old_connections
from django.db.models.functions import Now

from portal.jobs import queue
from portal.jobs.kinds import is_long
from portal.jobs.models import MAX_ATTEMPTS, Job, State
from workers.pool import Pool

SILENCE = timedelta(seconds=15)  # after which a running job's worker counts as dead
INTERVAL = 1.0

logger = logging.getLogger(__name__)


def keep_sweeping(pool: Pool) -> None:
    while not pool.stopping.wait(INTERVAL):
        try:
            close_old_connections()
            reclaim()
            resend(pool)
        except Exception as error:
            logger.warning("A sweep failed, and will be tried again: %s", error)


def reclaim() -> None:
    silent = Job.objects.filter(state=State.RUNNING, heartbeat__lt=Now() - SILENCE)
    if silent.exists():  # a read, so that an idle portal writes nothing
        silent.retry(f"The worker stopped {MAX_ATTEMPTS} times while it was running this job.")


def resend(pool: Pool) -> None:
    """Sends the oldest waiting jobs that this worker has room for. A second message does no harm."""
    room, long_room = pool.room(long=False), pool.room(long=True)
    for job in Job.objects.ready().select_related("revision__reading").order_by("created") if room else ():
        long = is_long(job)
        if long and not long_room:
            continue
        queue.send(job.id)
        room, long_room = room - 1, long_room - long
        if not room:
            return
