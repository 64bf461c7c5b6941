import logging
import threading

import pytest
from django.db import OperationalError

from portal.fairness.storage import used
from portal.jobs.models import Job
from workers import attempt


@pytest.fixture
def slots():
    return 1


def tried(job, pool):
    assert job.claim()
    child = pool.take()
    attempt.attempt(job, child, 1, threading.Event())
    pool.give_back(child)
    job.refresh_from_db()
    return job


def test_jobs_are_done_once_in_a_child_that_is_kept_and_are_logged_and_counted(pool, toy, owner, caplog):
    caplog.set_level(logging.INFO, "workers")
    jobs = [tried(toy(), pool) for _ in range(3)]
    assert [path.name for path in jobs[0].downloads] == ["made.txt"]
    assert jobs[0].outcome["threads"] == 4
    assert len({job.outcome["process"] for job in jobs}) == 1
    assert used(owner) == 3 * len("made")
    started, finished = (line for line in caplog.messages if str(jobs[0].id) in line)
    assert started.endswith("user=owner kind=toy attempt=1 started")
    assert finished.endswith("outcome=done")


def test_a_failure_has_a_reason_and_leaves_no_files(pool, toy):
    for spec, reason in (
        ({"trouble": "input"}, "Line 3 is wrong."),
        ({"trouble": "memory"}, "needed more memory"),
        ({"trouble": "bug"}, "fault in Concolor"),
        ({"room": 100_000}, "disk is full"),
    ):
        job = tried(toy(**spec), pool)
        assert (job.state, job.home.exists()) == ("failed", False)
        assert reason in job.error
        assert "secret" not in job.error
    assert tried(toy(), pool).is_done


def test_a_job_whose_child_dies_is_run_again(pool, toy):
    job = toy(deaths=1)
    assert [tried(job, pool).state for _ in range(2)] == ["queued", "done"]
    assert list(job.home.iterdir()) == [job.folder]


def test_a_job_that_is_always_killed_fails_at_the_third_attempt_and_names_memory(pool, toy):
    job = toy(deaths=9)
    assert [tried(job, pool).state for _ in range(3)] == ["queued", "queued", "failed"]
    assert "memory" in job.error


@pytest.mark.parametrize(
    ("limit", "reason"),
    [("CONCOLOR_JOB_SECONDS", "limit of 1 second"), ("CONCOLOR_JOB_IDLE_SECONDS", "hung")],
)
def test_a_job_that_overruns_or_hangs_is_stopped(pool, toy, monkeypatch, limit, reason):
    monkeypatch.setenv(limit, "1")
    job = toy(seconds=600)
    Job.objects.update(failures=2)
    assert tried(job, pool).state == "failed"
    assert reason in job.error


def test_a_result_survives_a_commit_whose_answer_is_lost(pool, toy, monkeypatch):
    record, outages = attempt._record, [OperationalError("gone")]

    def unheard(job, ending):
        state = record(job, ending)
        if outages:
            raise outages.pop()
        return state

    monkeypatch.setattr(attempt, "_record", unheard)
    job = tried(toy(), pool)
    assert (job.state, job.attempt, len(job.downloads), outages) == ("done", 1, 1, [])


def test_a_worker_that_comes_back_from_the_dead_leaves_no_second_result(pool, toy):
    job = toy()
    job.claim()
    Job.objects.all().retry("died")
    second = tried(Job.objects.get(), pool)
    child = pool.take()
    attempt.attempt(job, child, 1, threading.Event())
    pool.give_back(child)
    assert list(job.home.iterdir()) == [second.folder]
    assert Job.objects.get().outcome == second.outcome
