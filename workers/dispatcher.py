"""Starts waiting jobs: when a message comes, when a slot frees and, in case a message was lost, unasked."""

import logging
from concurrent.futures import ThreadPoolExecutor
from uuid import UUID

from django.db import connection

from portal.fairness.admission import beyond_every_worker, claim_within_limit, has_turn
from portal.fairness.costs import Cost
from portal.jobs.kinds import cost_of
from portal.jobs.models import Job, State, Worker
from portal.refusals import DATABASE_DOWN
from workers.attempt import attempt
from workers.pool import Child, Pool
from workers.rounds import Trouble
from workers.turns import Ticket, Turns

LOOK = 0.5  # seconds

logger = logging.getLogger(__name__)


class Dispatcher:
    def __init__(self, pool: Pool, worker: Worker) -> None:
        self._pool, self._worker = pool, worker
        self._turns = Turns(worker.slots, worker.memory)
        self._costs: dict[UUID, Cost] = {}
        self._running: dict[Child, Ticket] = {}
        self._watchers = ThreadPoolExecutor(2 * pool.size)

    def run(self) -> None:
        """Returns once the pool is stopping and every attempt has ended."""
        trouble = Trouble("Starting jobs")
        with self._watchers:
            while not self._pool.stopping.is_set():
                self._pool.changed.clear()
                with trouble.survived():
                    self.start_waiting()
                self._pool.changed.wait(LOOK)
        connection.close()

    def start_waiting(self) -> None:
        waiting = self._waiting()
        while self._has_slot() and not self._pool.stopping.is_set():
            ticket = next(self._turns.next(waiting, list(self._running.values())), None)
            if ticket is None:
                return
            job = Job.objects.select_related("owner").filter(pk=ticket.job).first()
            if job and not has_turn(job):
                waiting = [other for other in waiting if other.owner != ticket.owner]
                continue
            waiting.remove(ticket)
            if job and claim_within_limit(job):
                self._start(job, ticket)

    def _has_slot(self) -> bool:
        """A child that is warming up is waited for: a new one would be no quicker."""
        running = list(self._running.values())
        has_child = self._pool.idle > 0 or len(running) >= self._pool.size
        return has_child and len(running) < self._turns.slots(running)

    def _waiting(self) -> list[Ticket]:
        """The jobs that are ready and that this worker could do. Those that none could do fail."""
        rows = Job.objects.ready().order_by("created").values_list("id", "owner")
        tickets = [Ticket(id, owner, self._costs.get(id) or _estimate(id)) for id, owner in rows]
        self._costs = {ticket.job: ticket.cost for ticket in tickets}
        return [ticket for ticket in tickets if self._can_do(ticket)]

    def _can_do(self, ticket: Ticket) -> bool:
        if not ticket.cost.refusal(self._worker.memory, self._worker.cores):
            return True
        if reason := beyond_every_worker(ticket.cost):
            Job.objects.filter(pk=ticket.job, state=State.QUEUED).end(State.FAILED, error=reason)
            logger.info("job=%s refused: %s", ticket.job, reason)
        return False

    def _start(self, job: Job, ticket: Ticket) -> None:
        child = self._pool.take(ticket.cost.is_long)
        self._turns.start(ticket, cold=not child.idle_since)
        self._running[child] = ticket
        # Small jobs are soon gone, so a long one shares the cores only with its like.
        sharing = sum(other.cost.is_long or not ticket.cost.is_long for other in list(self._running.values()))
        self._watchers.submit(self._watch, job, child, sharing)

    def _watch(self, job: Job, child: Child, sharing: int) -> None:
        try:
            attempt(job, child, sharing, self._pool.stopping)
        except Exception:
            logger.exception("job=%s is left to the sweeper", job.id)
            child.kill()
        finally:
            del self._running[child]
            self._pool.give_back(child)
            connection.close()


def _estimate(job_id: UUID) -> Cost:
    """One job whose estimate goes wrong must not hold up the queue."""
    try:
        job = Job.objects.select_related("revision__reading").filter(pk=job_id).first()
        return cost_of(job) if job else Cost()
    except DATABASE_DOWN:
        raise
    except Exception:
        logger.exception("job=%s could not be estimated", job_id)
        return Cost()
