"""Rings for each job as it falls due."""

import time
from queue import Empty, SimpleQueue

from bot.runtime import watchdog
from bot.runtime.queue import Doorbell
from bot.store.agenda import Job
from bot.store.database import Store

LOOK_EVERY_S = 0.1
IDLE_LOOK_EVERY_S = 0.4
IDLE_AFTER_S = 1.5
# Threads share one interpreter: a worker that began at once would hold up the answer that the platform waits for.
ACKNOWLEDGEMENT_S = 0.003
RINGS_PER_LANE = 50


class Ringer:
    """Transactions leave their jobs in `made_due`, so that no acknowledgement waits for Redis."""

    def __init__(self, doorbell: Doorbell) -> None:
        self.made_due: SimpleQueue[Job] = SimpleQueue()
        self._doorbell = doorbell
        self._looked_at = self._rung_at = self._marked_at = 0.0

    def tick(self, store: Store) -> None:
        idle = self._looked_at > self._rung_at + IDLE_AFTER_S
        look_at = self._looked_at + (IDLE_LOOK_EVERY_S if idle else LOOK_EVERY_S)
        self._ring(self._handed_over(look_at))
        if time.monotonic() >= look_at:
            self._looked_at = time.monotonic()
            self._look(store)

    def _handed_over(self, until: float) -> list[Job]:
        try:
            first = self.made_due.get(timeout=max(0, until - time.monotonic()))
        except Empty:
            return []
        if first.kind == "message":
            time.sleep(ACKNOWLEDGEMENT_S)
        return [first, *(self.made_due.get() for _ in range(self.made_due.qsize()))]

    def _ring(self, jobs: list[Job]) -> None:
        if jobs:
            self._rung_at = time.monotonic()
            self._doorbell.ring(jobs)

    def _look(self, store: Store) -> None:
        """Whatever has come due by itself, has lost its lease, or was rung for in vain."""
        with store.read() as tx:
            due = tx.agenda.due(RINGS_PER_LANE)
        self._ring(due)
        if (self._doorbell.working or not due) and abs(tx.now - self._marked_at) >= watchdog.PULSE_EVERY_S:
            with store.write() as tx:
                tx.marks.succeeded(watchdog.CLOCK)
            self._marked_at = tx.now
