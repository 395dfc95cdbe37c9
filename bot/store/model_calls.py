"""Each call to a model, stored as it ends, whatever becomes of its message."""

from sqlalchemy import Connection, func, insert, select

from bot.model.llm import Attempt, Usage
from bot.store.tables import model_calls

_SUMS = (
    func.count().label("calls"),
    func.coalesce(func.sum(model_calls.c.tokens_in + model_calls.c.tokens_out), 0).label("tokens"),
    func.coalesce(func.sum(model_calls.c.cost), 0).label("cost"),
)


class ModelCalls:
    def __init__(self, connection: Connection, now: float) -> None:
        self._connection = connection
        self._now = now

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
