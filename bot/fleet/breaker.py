"""Keeps a cluster or a platform that has stopped answering from using up everyone's workers.

What fails quickly costs nothing, so only slow failures count. Each process judges by its own connection.
"""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from bot.model.errors import ClusterError
from bot.model.ports import Clock, Cluster
from bot.store.llm import BreakerState

log = logging.getLogger(__name__)

SLOW_S = 1.5
MOST_SLOW_FAILURES = 2
OPEN_FOR_S = 10
UNDO_WORKERS = 5
WAIT_FOR_SLOT_S = 0.5

_past_breakers = ContextVar("past_breakers", default=False)


@contextmanager
def past_breakers(regardless: bool = True) -> Iterator[None]:
    """Let the calls in this block through an open breaker, one at a time. An undo must not wait for the next probe."""
    token = _past_breakers.set(regardless)
    try:
        yield
    finally:
        _past_breakers.reset(token)


class HangBreaker:
    """A circuit breaker for one process, which opens after calls have hung. Language models have a `SharedBreaker`."""

    def __init__(self, name: str, now: Clock, refusal: Callable[[str], Exception]) -> None:
        self.name, self._now, self._refusal = name, now, refusal
        self.state: BreakerState = "closed"
        self.trips = 0
        self._slow_failures, self._until = 0, 0.0
        self._calls_under_way = 0
        self._lock = threading.Lock()

    @property
    def hangs(self) -> bool:
        return self._slow_failures > 0

    @contextmanager
    def call(self) -> Iterator[None]:
        began = self._admit()
        try:
            yield
        except Exception:
            self._judge(hung=self._now() - began >= SLOW_S)
            raise
        else:
            self._judge(hung=False)
        finally:
            with self._lock:
                self._calls_under_way -= 1

    def _admit(self) -> float:
        with self._lock:
            now = self._now()
            if self.state != "closed":
                resting = 0 < self._until - now <= OPEN_FOR_S  # any longer, and the clock has been set back
                # One at a time, so that the undos of a dead cluster take one worker between them.
                if self._calls_under_way if _past_breakers.get() else resting:
                    raise self._refusal("it has stopped answering, and is tried again every few seconds")
                self.state, self._until = "half_open", now + OPEN_FOR_S
            self._calls_under_way += 1
            return now

    def _judge(self, *, hung: bool) -> None:
        with self._lock:
            self._slow_failures = self._slow_failures + 1 if hung else 0
            was, self.state = self.state, "open" if self._slow_failures >= MOST_SLOW_FAILURES else "closed"
            self._until = self._now() + OPEN_FOR_S
            if (was == "closed") != (self.state == "closed"):
                self.trips += self.state == "open"
                log.log(logging.WARNING if hung else logging.INFO, "the breaker of %s is %s", self.name, self.state)


class Bulkhead:
    """Keeps one undo worker free for other clusters, in the seconds before a hung cluster's breaker opens."""

    def __init__(self) -> None:
        self._slots = threading.BoundedSemaphore(UNDO_WORKERS - 1)
        self._jammed = False

    @contextmanager
    def slot(self) -> Iterator[bool]:
        """Yield whether a slot was free, or soon became so."""
        taken = self._slots.acquire(timeout=0 if self._jammed else WAIT_FOR_SLOT_S)
        self._jammed = not taken
        try:
            yield taken
        finally:
            if taken:
                self._jammed = False
                self._slots.release()


@dataclass
class ClusterBehindBreaker:
    """A `Cluster` whose calls pass a breaker, but for its watches, and logs and exec, which depend on one node."""

    cluster: Cluster
    breaker: HangBreaker

    @classmethod
    def of(cls, name: str, cluster: Cluster, now: Clock) -> "ClusterBehindBreaker":
        return cls(cluster, HangBreaker(f"cluster:{name}", now, ClusterError))

    def __getattr__(self, name: str) -> Any:
        method = getattr(self.cluster, name)
        return method if name in ("logs", "run", "cache", "watch") else self.breaker.call()(method)
