"""Hands jobs to the workers. A message carries only a job's id, and a lost one is sent again."""

import json
import logging
from functools import cache, partial
from typing import TYPE_CHECKING, Any
from uuid import UUID

from django.conf import settings
from django.db import transaction

from analysis.errors import InputError
from portal.jobs.models import Job
from portal.owned import tidy_name

if TYPE_CHECKING:
    from celery import Celery

TASK = "concolor.run_job"

logger = logging.getLogger(__name__)


def submit(kind: str, owner: Any, name: str, spec: dict[str, Any] | None = None, **links: Any) -> Job:
    """Makes a job and queues it on commit. `links` are any of its `revision`, `after` and `parent`."""
    if "\\u0000" in json.dumps(spec).replace("\\\\", ""):
        raise InputError("Text cannot hold the character NUL.")  # nor can PostgreSQL
    job = Job.objects.create(kind=kind, owner=owner, name=tidy_name(name), spec=spec or {}, **links)
    transaction.on_commit(partial(send, job.id))
    return job


def send(job_id: UUID) -> None:
    try:
        celery_app().send_task(TASK, [str(job_id)], retry=False)
    except Exception as error:
        logger.warning("Job %s waits for the queue to come back: %s", job_id, error)


@cache
def celery_app() -> "Celery":
    from celery import Celery

    app = Celery("concolor", fixups=[], set_as_current=False)
    app.conf.update(
        task_default_queue="concolor",
        task_ignore_result=True,
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
        # A task that finds no free slot returns at once, so taking many messages holds none of them up.
        worker_prefetch_multiplier=64,
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        # Touches only tasks that are acknowledged late, which ours is not. Unset, it warns at every outage.
        worker_cancel_long_running_tasks_on_connection_loss=True,
    )
    if settings.REDIS_URL:
        app.conf.broker_url = settings.REDIS_URL
        app.conf.broker_transport_options = {"socket_connect_timeout": 2, "max_retries": 0}
    else:
        folder = str(settings.DATA_DIR / "queue")
        app.conf.broker_url = "filesystem://localhost"
        app.conf.broker_transport = "portal.jobs.transport:Transport"
        app.conf.broker_transport_options = {
            "data_folder_in": folder,
            "data_folder_out": folder,
            "control_folder": f"{folder}/control",
            "polling_interval": 0.05,
        }
    return app
