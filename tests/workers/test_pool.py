import os
import threading

import psutil

from tests.server import wait_for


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
    (warmer := threading.Thread(target=pool.keep_warm)).start()
    wait_for(lambda: pool.idle == 1)
    for child in lowered:
        pool.give_back(child)
    wait_for(lambda: not lowered[0].alive)
    small = pool.take()
    assert small.ready and os.getpriority(os.PRIO_PROCESS, small.process.pid) == os.nice(0)
    pool.give_back(small)
    pool.close()
    warmer.join()


def test_a_child_that_is_warming_up_ends_with_its_pool(pool, monkeypatch):
    monkeypatch.setattr("workers.pool.Child.hear", lambda child, timeout: pool.stopping.wait(timeout) and {})
    children = [pool.take() for _ in range(pool.size)]
    for child in children:
        pool.give_back(child)
    (warmer := threading.Thread(target=pool.keep_warm)).start()
    wait_for(lambda: pool.idle < pool.size)
    pool.close()
    warmer.join()
    assert not any(child.alive for child in children)
