"""The Celery worker and its one task."""

import threading
import warnings

from celery import signals
from django.conf import settings
from django.db import close_old_connections

from portal.jobs.queue import TASK, celery_app
from workers.attempt import attempt
from workers.pool import Pool
from workers.sweeper import keep_sweeping, resend


def run_worker() -> None:
    """Works until SIGINT or SIGTERM. Jobs that are running then go back to the queue."""
    app, pool = celery_app(), Pool(settings.JOB_SLOTS)

    @app.task(name=TASK)
    def run_job(job_id: str) -> None:
        close_old_connections()
        if attempt(job_id, pool):
            resend(pool)

    signals.worker_shutting_down.connect(lambda **how: pool.stopping.set(), weak=False)
    signals.setup_logging.connect(lambda **how: None, weak=False)  # leaves Django's logging as it is
    # Celery warns root about unpickling, which we never do, and names an option that we do not have.
    warnings.filterwarnings("ignore", "You're running the worker with superuser")
    app.set_default()
    app.set_current()
    threading.Thread(target=pool.keep_warm, daemon=True).start()
    threading.Thread(target=keep_sweeping, args=(pool,), daemon=True).start()
    try:
        # The threads only watch children. The spare one turns messages away while every slot is taken.
        app.Worker(pool="threads", concurrency=pool.size + 1, quiet=True, redirect_stdouts=False).start()
    finally:
        pool.close()
