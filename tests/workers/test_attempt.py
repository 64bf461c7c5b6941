import logging
import os
import threading

import psutil
import pytest
from django.db import OperationalError

from portal.fairness.storage import used
from portal.jobs.models import Job
from tests.server import wait_for
from workers import attempt, turns

LONG = {"seconds": 1000}


def ended(job):
    wait_for(lambda: Job.objects.filter(pk=job.pk, finished__isnull=False).exists(), 60)
    return Job.objects.get(pk=job.pk)


def at_work(job):
    return wait_for(Job.objects.filter(pk=job.pk, stage="Toying", share=0.5).first, 60)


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
    assert len({job.outcome["process"] for job in jobs}) < 3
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


def test_a_running_job_beats_and_a_cancel_kills_its_child(toy, work):
    job = toy(seconds=600)
    work()
    first = at_work(job).heartbeat
    wait_for(lambda: Job.objects.get().heartbeat > first, 30)
    children = len(psutil.Process().children())
    job.cancel()
    wait_for(lambda: not job.home.exists(), 30)
    assert len(psutil.Process().children()) == children - 1
    assert Job.objects.get().state == "cancelled"


def test_a_small_job_passes_long_ones_and_a_clean_stop_costs_no_attempt(pool, toy, work, stranger):
    long, waiting = toy(cost=LONG, seconds=600), toy(cost=LONG)
    work()
    at_work(long)
    assert ended(toy(stranger)).outcome["threads"] == 2  # half of the worker's
    assert Job.objects.get(pk=waiting.pk).attempt == 0
    pool.close()
    assert wait_for(Job.objects.filter(pk=long.pk, state="queued").first, 30).failures == 0


def test_jobs_that_belie_their_estimates_do_not_shut_out_a_small_one(toy, work, stranger, monkeypatch):
    monkeypatch.setattr(turns, "OVERDUE", 0.5)
    monkeypatch.setattr(turns, "COLD_START", 0)
    slow = [toy(seconds=600) for _ in range(2)]
    work()
    at_work(slow[1])
    assert ended(toy(stranger)).is_done


def test_a_user_at_the_running_limit_waits_and_a_job_too_big_for_any_worker_fails(
    toy, work, stranger, monkeypatch
):
    monkeypatch.setenv("CONCOLOR_USER_RUNNING_JOBS", "1")
    first, second, others = toy(seconds=600), toy(), toy(stranger)
    huge = toy(stranger, cost={"memory": 10**11, "sure": True})
    work()
    assert "needs about 100 GB of memory, and the server has 8 GB" in ended(huge).error
    assert ended(others).is_done and ended(toy(stranger)).is_done
    assert Job.objects.get(pk=second.pk).attempt == 0
    first.cancel()
    assert ended(second).is_done


def test_a_further_child_is_kept_for_the_next_job(pool):
    children = [pool.take() for _ in range(pool.size + 2)]
    for child in children:
        pool.give_back(child)
    assert pool.idle == len(children) and all(child.alive for child in children)


def test_a_small_job_is_not_given_the_child_whose_priority_a_long_one_lowered(pool):
    lowered, other = pool.take(for_long=True), pool.take()
    assert psutil.Process(lowered.process.pid).nice() > psutil.Process(other.process.pid).nice()
    for last, first in ((lowered, other), (other, lowered)):
        pool.give_back(first)
        pool.give_back(last)
        assert pool.take(for_long=first is lowered) is first
        assert pool.take() is last
    pool.give_back(lowered)
    pool.give_back(other)


def test_once_every_child_has_given_way_a_further_one_is_warmed_and_outlasts_them(pool, monkeypatch):
    def answer_at_once(child, timeout):
        return {"outcome": {}}

    monkeypatch.setattr("workers.pool.Child.hear", answer_at_once)
    monkeypatch.setattr("workers.pool.SPARE_FOR", 0)
    lowered = [pool.take(for_long=True) for _ in range(pool.size)]
    threading.Thread(target=pool.keep_warm, daemon=True).start()
    wait_for(lambda: pool.idle == 1, 30)
    for child in lowered:
        pool.give_back(child)
    wait_for(lambda: not lowered[0].alive, 30)
    small = pool.take()
    assert small.ready and os.getpriority(os.PRIO_PROCESS, small.process.pid) == os.nice(0)
    pool.give_back(small)
