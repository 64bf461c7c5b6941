from datetime import timedelta

from django.utils import timezone

from portal.jobs.models import Job
from workers.sweeper import reclaim, resend


def test_a_silent_job_is_queued_twice_more_and_then_fails(toy):
    silent, beating = toy(), toy()
    beating.claim()
    states = []
    for _ in range(3):
        silent.claim()
        silent.this_attempt().update(heartbeat=timezone.now() - timedelta(minutes=1))
        reclaim()
        silent.refresh_from_db()
        states.append(silent.state)
    assert states == ["queued", "queued", "failed"]
    assert "worker stopped 3 times" in silent.error
    assert Job.objects.get(pk=beating.pk).state == "running"


def test_the_oldest_jobs_that_fit_are_sent_again(pool, toy, sent):
    long, _, waiting, small, _ = toy(long=True), toy(long=True), toy(), toy(), toy()
    Job.objects.filter(pk=waiting.pk).update(after=long)
    resend(pool)
    assert sent == [long.id, small.id]
