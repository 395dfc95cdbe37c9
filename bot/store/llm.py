"""What is stored about language models: each call, their circuit breakers, and the trials of a candidate."""

import logging
from dataclasses import asdict, dataclass, replace
from typing import Literal

from sqlalchemy import delete, func, insert, select, update

from bot.model.llm import Attempt, Usage
from bot.store.repository import Repository
from bot.store.tables import breakers, candidates, model_calls, trials

log = logging.getLogger(__name__)
MOST_FAILURES = 3
MOST_WASTED_TOKENS = 10_000
OPEN_FOR_S = 60
PROBE_FOR_S = 15
BreakerState = Literal["closed", "open", "half_open"]
_SUMS = (
    func.count().label("calls"),
    func.coalesce(func.sum(model_calls.c.tokens_in + model_calls.c.tokens_out), 0).label("tokens"),
    func.coalesce(func.sum(model_calls.c.cost), 0).label("cost"),
)


class ModelCalls(Repository):
    def record(self, message_id: int, attempt: Attempt) -> None:
        self._connection.execute(insert(model_calls).values(at=self._now, message=message_id, **attempt.model_dump()))

    def since(self, moment: float) -> Usage:
        sums = self._connection.execute(select(*_SUMS).where(model_calls.c.at >= moment)).one()
        return Usage(calls=sums.calls, tokens=sums.tokens, cost=sums.cost)

    def totals(self) -> dict[tuple[str, str], Usage]:
        """By model and outcome."""
        groups = (model_calls.c.model, model_calls.c.outcome)
        rows = self._connection.execute(select(*groups, *_SUMS).group_by(*groups))
        return {(row.model, row.outcome): Usage(calls=row.calls, tokens=row.tokens, cost=row.cost) for row in rows}


@dataclass(frozen=True)
class Standing:
    version: str
    fingerprint: str
    state: Literal["trying", "promoted", "rolled_back"]
    stage: int
    since: float


@dataclass(frozen=True)
class Trial:
    """One message that a candidate read."""

    invalid: bool
    seconds: float
    cost: float
    task: int | None = None
    corrected: bool = False


class Candidates(Repository):
    def get(self, version: str) -> Standing | None:
        row = self._connection.execute(select(candidates).where(candidates.c.version == version)).first()
        return Standing(*row) if row else None

    def put(self, standing: Standing) -> None:
        self._connection.execute(delete(candidates).where(candidates.c.version == standing.version))
        self._connection.execute(insert(candidates).values(vars(standing)))

    def record(self, standing: Standing, trial: Trial) -> None:
        where = {"version": standing.version, "stage": standing.stage, "at": self._now}
        self._connection.execute(insert(trials).values(where | vars(trial)))

    def mark_corrected(self, task_number: int) -> None:
        self._connection.execute(update(trials).where(trials.c.task == task_number).values(corrected=True))

    def latest(self, standing: Standing, limit: int) -> list[Trial]:
        """The latest trials of the candidate's present stage."""
        columns = (trials.c.invalid, trials.c.seconds, trials.c.cost, trials.c.task, trials.c.corrected)
        query = select(*columns).where(trials.c.version == standing.version, trials.c.stage == standing.stage)
        return [Trial(*row) for row in self._connection.execute(query.order_by(trials.c.id.desc()).limit(limit))]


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
    """Breakers that every process shares. An open one lets nothing through, and a half-open one a single probe."""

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
