import psutil

from portal.jobs.models import Job
from tests.server import wait_for
from workers.attempt import attempt


def tried(job, pool):
    assert attempt(job.id, pool)
    job.refresh_from_db()
    return job


def test_jobs_are_done_once_in_a_child_that_is_kept(pool, toy):
    jobs = [tried(toy(), pool) for _ in range(3)]
    assert [path.name for path in jobs[0].downloads] == ["made.txt"]
    assert jobs[0].outcome["threads"] == 4
    assert len({job.outcome["process"] for job in jobs}) < 3
    assert not attempt(jobs[0].id, pool)


def test_a_failure_has_a_reason_and_leaves_no_files(pool, toy):
    reasons = {"input": "Line 3 is wrong.", "memory": "needed more memory", "bug": "fault in Concolor"}
    for trouble, reason in reasons.items():
        job = tried(toy(trouble=trouble), pool)
        assert (job.state, list(job.home.iterdir())) == ("failed", [])
        assert reason in job.error
        assert "secret" not in job.error


def test_a_job_whose_child_dies_is_run_again(pool, toy):
    job = toy(deaths=1)
    assert [tried(job, pool).state for _ in range(2)] == ["queued", "done"]
    assert list(job.home.iterdir()) == [job.folder]


def test_a_job_that_is_always_killed_fails_at_the_third_attempt_and_names_memory(pool, toy):
    job = toy(deaths=9)
    assert [tried(job, pool).state for _ in range(3)] == ["queued", "queued", "failed"]
    assert "memory" in job.error


def test_a_running_job_beats_and_a_cancel_kills_its_child(pool, toy, begin):
    job = toy(seconds=600)
    running = begin(job)
    first = Job.objects.get().heartbeat
    wait_for(lambda: Job.objects.get().heartbeat > first, 30)
    children = len(psutil.Process().children())
    job.cancel()
    assert running.result(30)
    assert len(psutil.Process().children()) == children - 1
    assert (Job.objects.get().state, list(job.home.iterdir())) == ("cancelled", [])


def test_a_small_job_passes_long_ones_and_a_clean_stop_costs_no_attempt(pool, toy, begin):
    long = toy(long=True, seconds=600)
    running = begin(long)
    assert not attempt(toy(long=True).id, pool)
    assert tried(toy(), pool).outcome["threads"] == 2  # half of the worker's
    pool.close()
    running.result(30)
    long.refresh_from_db()
    assert (long.state, long.failures) == ("queued", 0)
