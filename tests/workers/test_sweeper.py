from datetime import timedelta

import pytest
from django.utils import timezone

from portal.jobs.models import Job, Worker
from workers.sweeper import reclaim, report


@pytest.fixture(autouse=True)
def an_hour_of_silence(monkeypatch):
    monkeypatch.setenv("CONCOLOR_WORKER_SILENCE_SECONDS", "3600")


def test_a_silent_job_is_queued_twice_more_and_then_fails(toy):
    silent, beating = toy(), toy()
    beating.claim()
    states = []
    for _ in range(3):
        silent.claim()
        silent.this_attempt().update(heartbeat=timezone.now() - timedelta(hours=2))
        reclaim()
        silent.refresh_from_db()
        states.append(silent.state)
    assert states == ["queued", "queued", "failed"]
    assert "worker stopped 3 times" in silent.error
    assert Job.objects.get(pk=beating.pk).state == "running"


def test_a_worker_is_alive_while_it_reports(db):
    worker = Worker(name="here:1", slots=2, cores=2, memory=10**9)
    report(worker)
    assert Worker.objects.alive().count() == 1
    Worker.objects.update(seen=timezone.now() - timedelta(hours=2))
    assert not Worker.objects.alive().exists()
    report(worker)
    assert Worker.objects.alive().count() == 1
