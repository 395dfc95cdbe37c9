"""How far each candidate for reading messages has come, and how its readings went."""

from dataclasses import dataclass
from typing import Literal

from sqlalchemy import Connection, delete, insert, select, update

from bot.store.tables import candidates, trials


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


class Candidates:
    def __init__(self, connection: Connection, now: float) -> None:
        self._connection = connection
        self._now = now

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
        """Of its present stage."""
        columns = (trials.c.invalid, trials.c.seconds, trials.c.cost, trials.c.task, trials.c.corrected)
        query = select(*columns).where(trials.c.version == standing.version, trials.c.stage == standing.stage)
        return [Trial(*row) for row in self._connection.execute(query.order_by(trials.c.id.desc()).limit(limit))]
