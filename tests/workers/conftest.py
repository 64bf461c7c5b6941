from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

import tests.workers.work  # noqa: F401 (registers the toy job)
from portal.jobs import queue
from portal.jobs.models import Job
from tests.portal.fixtures import *  # noqa: F403
from tests.server import wait_for
from workers.attempt import attempt
from workers.pool import Pool


@pytest.fixture
def pool(transactional_db, monkeypatch, settings, request):
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "tests.workers.settings")
    monkeypatch.setenv("TEST_DATABASE", str(connection.settings_dict["NAME"]))
    monkeypatch.setenv("CONCOLOR_DATA_DIR", str(settings.DATA_DIR))
    monkeypatch.setenv("PYTHONPATH", str(request.config.rootpath))
    monkeypatch.setenv("CONCOLOR_THREADS", "4")
    children = Pool(2)
    yield children
    children.close()


@pytest.fixture
def sent(monkeypatch):
    ids = []
    monkeypatch.setattr(queue, "send", ids.append)
    return ids


@pytest.fixture
def toy(owner):
    return lambda **spec: Job.objects.create(kind="toy", owner=owner, spec=spec)


@pytest.fixture
def begin(pool):
    """Starts an attempt in the background, and returns its future once the job is at work."""

    def work(job):
        try:
            return attempt(job.id, pool)
        finally:
            connection.close()

    def start(job):
        future = threads.submit(work, job)
        wait_for(Job.objects.filter(pk=job.pk, stage="Toying", share=0.5).exists, 60)
        return future

    with ThreadPoolExecutor() as threads:
        yield start
        pool.stopping.set()
