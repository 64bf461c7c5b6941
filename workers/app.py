"""The Celery worker, whose one task is to wake the dispatcher."""

import os
import signal
import socket
import sys
import threading
import warnings
from contextlib import suppress

from celery import signals
from django.conf import settings

from analysis.clustering.memory import memory_bytes
from analysis.compute import thread_count
from portal.jobs.models import Worker
from portal.jobs.queue import TASK, celery_app
from portal.refusals import DATABASE_DOWN
from workers.dispatcher import Dispatcher
from workers.pool import Pool
from workers.sweeper import keep_sweeping, keep_tidying


def run_worker() -> None:
    """Works until SIGINT or SIGTERM. Jobs that are running then go back to the queue."""
    pool, name = Pool(settings.JOB_SLOTS), f"{socket.gethostname()}:{os.getpid()}"
    worker = Worker(name=name, slots=pool.size, cores=thread_count(), memory=memory_bytes())
    dispatcher = threading.Thread(target=Dispatcher(pool, worker).run)
    sweeper = threading.Thread(target=keep_sweeping, args=(worker, pool.stopping))
    warmer = threading.Thread(target=pool.keep_warm)  # waited for, since it ends the child that it holds
    signal.signal(signal.SIGTERM, lambda *how: sys.exit())  # until Celery listens for it
    try:
        for thread in (dispatcher, sweeper, warmer):
            thread.start()
        threading.Thread(target=keep_tidying, args=(pool.stopping,), daemon=True).start()
        _listen(pool)
    finally:
        pool.close()
        for thread in (dispatcher, sweeper, warmer):
            if thread.is_alive():  # the signal may have come before its start
                thread.join()
        with suppress(*DATABASE_DOWN):
            Worker.objects.filter(pk=name).delete()


def _listen(pool: Pool) -> None:
    app = celery_app()

    @app.task(name=TASK)
    def wake(job_id: str) -> None:
        pool.changed.set()

    signals.worker_shutting_down.connect(lambda **how: pool.stopping.set(), weak=False)
    signals.setup_logging.connect(lambda **how: None, weak=False)  # leaves Django's logging as it is
    # Celery warns root about unpickling, which we never do, and names an option that we do not have.
    warnings.filterwarnings("ignore", "You're running the worker with superuser")
    app.set_default()
    app.set_current()
    app.Worker(pool="solo", quiet=True, redirect_stdouts=False).start()
