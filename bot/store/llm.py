"""What is stored about language models: each call, and the trials of a candidate."""

from dataclasses import dataclass
from typing import Literal

from sqlalchemy import delete, func, insert, select, update

from bot.model.llm import Attempt, Usage
from bot.store.repository import Repository
from bot.store.tables import candidates, model_calls, trials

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
