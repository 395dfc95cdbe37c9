"""Rings for each job as it falls due."""

import time
from contextlib import suppress
from queue import Empty, SimpleQueue

from bot.app import watchdog
from bot.runtime.queue import Doorbell
from bot.store.agenda import Job
from bot.store.database import Store

LOOK_EVERY_S = 0.1
RINGS_PER_LANE = 50


class Ringer:
    """Transactions leave their jobs in `made_due`, so that no acknowledgement waits for Redis."""

    def __init__(self, doorbell: Doorbell) -> None:
        self.made_due: SimpleQueue[Job] = SimpleQueue()
        self._doorbell = doorbell
        self._look_at = 0.0
        self._marked_at = 0.0

    def tick(self, store: Store) -> None:
        jobs = []
        with suppress(Empty):
            jobs.append(self.made_due.get(timeout=max(0, self._look_at - time.monotonic())))
        jobs += [self.made_due.get() for _ in range(self.made_due.qsize())]
        self._doorbell.ring(jobs)
        if time.monotonic() >= self._look_at:
            self._look_at = time.monotonic() + LOOK_EVERY_S
            self._look(store)

    def _look(self, store: Store) -> None:
        """Whatever has come due by itself, has lost its lease, or was rung for in vain."""
        with store.read() as tx:
            due = tx.agenda.due(RINGS_PER_LANE)
        self._doorbell.ring(due)
        if (self._doorbell.working or not due) and tx.now >= self._marked_at + watchdog.PULSE_EVERY_S:
            with store.write() as tx:
                tx.marks.succeeded(watchdog.CLOCK)
            self._marked_at = tx.now
