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
from django.db import OperationalError, close_old_connections

from analysis.errors import InputError
from analysis.methods.method import Progress
from workers.lifeline import when_orphaned

SHRINK = "Keep fewer genes, for example with the step “top”, and run it again."

logger = logging.getLogger("workers.child")


def serve(line: Connection) -> None:
    speaking = threading.Lock()  # a job may report from several threads

    def say(message: dict[str, Any]) -> None:
        with speaking:
            line.send_bytes(json.dumps(message, allow_nan=False).encode())

    while True:
        request = json.loads(line.recv_bytes())
        say(answer(request, lambda stage, share: say({"stage": stage, "share": share})))


def answer(request: dict[str, Any], progress: Progress) -> dict[str, Any]:
    try:
        return {"outcome": _perform(request, progress) if "job" in request else _warm_up()}
    except InputError as error:
        return {"error": str(error).replace("\0", "")}  # PostgreSQL stores no NUL
    except MemoryError:
        return {"error": f"This job needed more memory than the machine had free. {SHRINK}"}
    except OperationalError:
        logger.exception("%s lost the database", request)
        return {"retry": "The database kept going away while this job ran."}
    except OSError as error:
        logger.exception("%s failed", request)
        return {"error": f"The server could not read or write this job's files: {error.strerror}."}
    except Exception:
        logger.exception("%s failed", request)
        return {"error": "This job met a fault in Concolor. The server's log has the details."}


def _perform(request: dict[str, Any], progress: Progress) -> dict[str, Any]:
    from analysis.compute import thread_count, threads
    from portal.jobs.kinds import KINDS
    from portal.jobs.models import Job
    from workers.compiling import telling_of_compilation

    close_old_connections()
    job = Job.objects.get(pk=request["job"])
    job.attempt = request["attempt"]  # the row may have moved on; this attempt keeps to its own folder
    with threads(max(1, thread_count() // request["sharing"])), telling_of_compilation(progress) as report:
        return KINDS[job.kind].perform(job, report)


def _warm_up() -> dict[str, Any]:
    from analysis.warmup import warm_up

    warm_up()
    gc.freeze()  # what has been imported stays for good, and collections need not walk it
    return {}


if __name__ == "__main__":
    when_orphaned(lambda: os._exit(1))
    django.setup()
    try:
        serve(Connection(int(sys.argv[1])))
    except (EOFError, ConnectionError):
        sys.exit()
