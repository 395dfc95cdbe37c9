"""Circuit breakers that every process shares. An open one lets nothing through, and a half-open one a single probe."""

import logging
from dataclasses import asdict, dataclass, replace
from typing import Literal

from sqlalchemy import delete, insert, select

from bot.store.repository import Repository
from bot.store.tables import breakers

log = logging.getLogger(__name__)

BreakerState = Literal["closed", "open", "half_open"]

MOST_FAILURES = 3
MOST_WASTED_TOKENS = 10_000
OPEN_FOR_S = 60
PROBE_FOR_S = 15


@dataclass(frozen=True)
class SharedBreaker:
    name: str
    state: BreakerState = "closed"
    failures: int = 0
    """Since the last success, like `wasted_tokens`."""
    wasted_tokens: int = 0
    until: float = 0
    """When the next probe may go."""
    trips: int = 0


class Breakers(Repository):
    def get(self, name: str) -> SharedBreaker:
        row = self._connection.execute(select(breakers).where(breakers.c.name == name)).first()
        return SharedBreaker(*row) if row else SharedBreaker(name)

    def is_out(self, name: str) -> bool:
        return self.get(name).until > self._now

    def admit(self, name: str) -> bool:
        """Whether a call may go. A probe whose worker died is replaced when its time is up."""
        breaker = self.get(name)
        if breaker.until > self._now:
            return False
        if breaker.state != "closed":
            self._put(breaker, replace(breaker, state="half_open", until=self._now + PROBE_FOR_S))
        return True

    def succeeded(self, name: str) -> None:
        """A call that went before the breaker opened is no probe, and changes nothing."""
        if (breaker := self.get(name)).state != "open":
            self._put(breaker, SharedBreaker(name, trips=breaker.trips))

    def disappointed(self, name: str, *, failed: bool, wasted_tokens: int = 0) -> None:
        if (was := self.get(name)).state == "open":
            return
        now = replace(was, failures=was.failures + failed, wasted_tokens=was.wasted_tokens + wasted_tokens)
        if was.state == "half_open" or now.failures >= MOST_FAILURES or now.wasted_tokens >= MOST_WASTED_TOKENS:
            now = replace(now, state="open", until=self._now + OPEN_FOR_S, trips=was.trips + 1)
        self._put(was, now)

    def _put(self, was: SharedBreaker, now: SharedBreaker) -> None:
        if now == was:
            return
        self._connection.execute(delete(breakers).where(breakers.c.name == now.name))
        self._connection.execute(insert(breakers).values(asdict(now)))
        if now.state == "open":
            cause = f"{now.failures} failures and {now.wasted_tokens} wasted tokens"
            log.warning("the breaker of %s is open for %d s, after %s", now.name, OPEN_FOR_S, cause)
        elif now.state != was.state:
            log.info("the breaker of %s is %s", now.name, now.state.replace("_", "-"))
