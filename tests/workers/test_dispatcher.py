import psutil

from portal.jobs.models import Job
from tests.server import wait_for
from workers import turns

LONG = {"seconds": 1000}


def ended(job):
    wait_for(lambda: Job.objects.filter(pk=job.pk, finished__isnull=False).exists())
    return Job.objects.get(pk=job.pk)


def at_work(job):
    return wait_for(Job.objects.filter(pk=job.pk, stage="Toying", share=0.5).first)


def test_a_running_job_beats_and_a_cancel_kills_its_child(toy, work):
    job = toy(seconds=600)
    work()
    first = at_work(job).heartbeat
    wait_for(lambda: Job.objects.get().heartbeat > first)
    children = psutil.Process().children()
    job.cancel()
    wait_for(lambda: not job.home.exists())
    assert sum(not child.is_running() for child in children) == 1
    assert Job.objects.get().state == "cancelled"


def test_a_small_job_passes_long_ones_and_a_clean_stop_costs_no_attempt(pool, toy, work, stranger):
    work()
    # At a long job's priority, a busy machine would hardly let a child start up. So one does that first.
    ended(toy())
    wait_for(lambda: pool.idle == pool.size)
    long, waiting = toy(cost=LONG, seconds=600), toy(cost=LONG)
    at_work(long)
    assert ended(toy(stranger)).outcome["threads"] == 2  # half of the worker's
    assert Job.objects.get(pk=waiting.pk).attempt == 0
    pool.close()
    assert wait_for(Job.objects.filter(pk=long.pk, state="queued").first).failures == 0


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
