"""The process in which jobs are done, one after another. It talks with the worker in JSON messages.

It never changes a job's row: it reports to the worker, which does.
"""

import gc
import json
import logging
import os
import sys
import threading
from multiprocessing.connection import Connection
from typing import Any

import django
from django.db import close_old_connections

from analysis.errors import InputError
from analysis.garbage import collect_rarely
from analysis.methods.method import Progress
from portal.fairness.costs import SHRINK
from portal.refusals import DATABASE_DOWN, DiskFull, is_disk_full
from workers.lifeline import when_orphaned

FAULT = "This job met a fault in Concolor. The server's log has the details."

logger = logging.getLogger("workers.child")


def serve(line: Connection) -> None:
    speaking = threading.Lock()  # a job may report from several threads

    def say(message: dict[str, Any]) -> None:
        with speaking:
            line.send_bytes(json.dumps(message, allow_nan=False).encode())

    while True:
        request = json.loads(line.recv_bytes())
        say(answer(request, lambda stage, share: say({"stage": stage, "share": share})))
        gc.collect()  # an idle child holds no matrix


def answer(request: dict[str, Any], progress: Progress) -> dict[str, Any]:
    try:
        return {"outcome": _perform(request, progress) if "job" in request else _warm_up()}
    except InputError as error:
        return {"error": str(error).replace("\0", "")}  # PostgreSQL stores no NUL
    except MemoryError:
        return {"error": f"This job needed more memory than the machine had free. {SHRINK}"}
    except Exception as error:
        if is_disk_full(error):
            return {"error": str(DiskFull())}
        if isinstance(error, DATABASE_DOWN):
            return {"retry": "The database kept going away while this job ran."}
        logger.exception("%s failed", request)
        if isinstance(error, OSError):
            return {"error": f"The server could not read or write this job's files: {error.strerror}."}
        return {"error": FAULT}


def _perform(request: dict[str, Any], progress: Progress) -> dict[str, Any]:
    from analysis.compute import thread_count, threads
    from analysis.store import durable
    from portal.fairness.storage import check_room
    from portal.jobs.kinds import KINDS, is_limited
    from portal.jobs.models import Job
    from workers.compiling import telling_of_compilation

    close_old_connections()
    if (job := Job.objects.filter(pk=request["job"]).first()) is None:
        raise InputError("The job was deleted.")
    if is_limited(job):
        check_room(job.owner)  # the jobs that were ahead of it may have taken what there was
    durable.set(True)
    job.attempt = request["attempt"]  # the row may have moved on; this attempt keeps to its own folder
    with threads(max(1, thread_count() // request["sharing"])), telling_of_compilation(progress) as report:
        return KINDS[job.kind].perform(job, report)


def _warm_up() -> dict[str, Any]:
    from analysis.warmup import warm_up

    warm_up()
    gc.freeze()  # what has been imported stays for good, and collections need not walk it
    return {}


if __name__ == "__main__":
    collect_rarely()
    when_orphaned(lambda: os._exit(1))
    django.setup()
    try:
        serve(Connection(int(sys.argv[1])))
    except (EOFError, ConnectionError):
        sys.exit()
