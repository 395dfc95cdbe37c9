"""Enqueues each job as it falls due."""

import time
from queue import Empty, SimpleQueue

from bot.runtime import housekeeping
from bot.runtime.queues import Dispatcher
from bot.store.database import Store
from bot.store.jobs import Job

POLL_EVERY_S = 0.1
IDLE_POLL_EVERY_S = 0.4
IDLE_AFTER_S = 1.5
# Threads share one interpreter: a worker that began at once would hold up the answer that the platform waits for.
ACKNOWLEDGEMENT_S = 0.003
JOBS_PER_QUEUE = 50


class Scheduler:
    """Transactions leave their jobs in `made_due`, so that no acknowledgement waits for Redis."""

    def __init__(self, dispatcher: Dispatcher) -> None:
        self.made_due: SimpleQueue[Job] = SimpleQueue()
        self._dispatcher = dispatcher
        self._polled_at = self._enqueued_at = self._heartbeat_at = 0.0

    def tick(self, store: Store) -> None:
        idle = self._polled_at > self._enqueued_at + IDLE_AFTER_S
        poll_at = self._polled_at + (IDLE_POLL_EVERY_S if idle else POLL_EVERY_S)
        self._enqueue(self._handed_over(poll_at))
        if time.monotonic() >= poll_at:
            self._polled_at = time.monotonic()
            self._poll(store)

    def _handed_over(self, until: float) -> list[Job]:
        try:
            first = self.made_due.get(timeout=max(0, until - time.monotonic()))
        except Empty:
            return []
        if first.kind == "message":
            time.sleep(ACKNOWLEDGEMENT_S)
        return [first, *(self.made_due.get() for _ in range(self.made_due.qsize()))]

    def _enqueue(self, jobs: list[Job]) -> None:
        if jobs:
            self._enqueued_at = time.monotonic()
            self._dispatcher.enqueue(jobs)

    def _poll(self, store: Store) -> None:
        """Enqueue each job that has come due with time, has lost its lease, or was lost by Redis."""
        with store.read() as tx:
            due = tx.jobs.due(JOBS_PER_QUEUE)
        self._enqueue(due)
        if (self._dispatcher.working or not due) and abs(tx.now - self._heartbeat_at) >= housekeeping.HEARTBEAT_EVERY_S:
            with store.write() as tx:
                tx.heartbeats.succeeded(housekeeping.SCHEDULER)
            self._heartbeat_at = tx.now
