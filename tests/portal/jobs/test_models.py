import pytest

from portal.jobs import queue
from portal.jobs.models import Job, State


@pytest.fixture
def job(owner):
    return queue.submit("toy", owner, "toy")


def test_of_two_workers_only_one_claims_a_job(job):
    twin = Job.objects.get()
    assert (job.claim(), twin.claim()) == (True, False)


def test_only_the_current_attempt_can_finish_a_job(job):
    job.claim()
    Job.objects.all().retry("died")
    second = Job.objects.get()
    second.claim()
    assert second.folder != job.folder
    assert not job.this_attempt().end(State.DONE)
    assert second.this_attempt().end(State.DONE)


def test_a_cancelled_job_cannot_be_finished(job):
    job.claim()
    job.cancel()
    assert not job.this_attempt().end(State.DONE)


def test_a_job_is_queued_on_commit_and_outlives_a_broken_queue(
    owner, monkeypatch, caplog, django_capture_on_commit_callbacks
):
    def refuse(*args, **options):
        raise ConnectionError("no broker")

    monkeypatch.setattr(queue.celery_app(), "send_task", refuse)
    with django_capture_on_commit_callbacks(execute=True):
        job = queue.submit("toy", owner, "toy")
        assert "no broker" not in caplog.text
    assert "no broker" in caplog.text
    assert list(Job.objects.ready()) == [job]
