from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

import tests.workers.work  # noqa: F401 (registers the toy job)
from portal.jobs.models import Job, Worker
from tests.portal.fixtures import *  # noqa: F403
from workers.dispatcher import Dispatcher
from workers.pool import Pool
from workers.sweeper import report


@pytest.fixture
def slots():
    return 2


@pytest.fixture
def pool(slots, transactional_db, monkeypatch, settings, request):
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "tests.workers.settings")
    monkeypatch.setenv("TEST_DATABASE", str(connection.settings_dict["NAME"]))
    monkeypatch.setenv("CONCOLOR_DATA_DIR", str(settings.DATA_DIR))
    monkeypatch.setenv("PYTHONPATH", str(request.config.rootpath))
    monkeypatch.setenv("CONCOLOR_THREADS", "4")
    children = Pool(slots)
    yield children
    children.close()


@pytest.fixture
def toy(owner):
    return lambda owner=owner, **spec: Job.objects.create(kind="toy", owner=owner, spec=spec)


@pytest.fixture
def work(pool):
    """Sets a worker of 8 GB going, without its Celery and its chores."""

    def start():
        worker = Worker(name="test", slots=pool.size, cores=4, memory=8 * 10**9)
        report(worker)
        threads.submit(Dispatcher(pool, worker).run)

    with ThreadPoolExecutor() as threads:
        yield start
        pool.close()
