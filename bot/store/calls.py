"""What callers of the HTTP API come back for: a request by its key, what came of it, and pages of tasks."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import Connection, func, select, update

from bot.model.message import API, Message, Outcome
from bot.model.task import State, Task
from bot.store.tables import inbox, tasks


@dataclass(frozen=True)
class Call:
    id: int
    message: Message
    outcome: Outcome | None
    """None until a worker has read it."""
    task: int | None


class Calls:
    def __init__(self, connection: Connection, now: float) -> None:
        self._connection = connection
        self._now = now

    def get(self, key: str) -> Call | None:
        row = self._connection.execute(select(inbox).where(inbox.c.platform == API, inbox.c.key == key)).first()
        return Call(row.id, Message.model_validate_json(row.message), row.outcome, row.task) if row else None

    def conclude(self, message_id: int, outcome: Outcome, task: int | None) -> None:
        self._connection.execute(update(inbox).where(inbox.c.id == message_id).values(outcome=outcome, task=task))

    def in_last_minute(self, sender: str, *, taps: bool) -> int:
        """A person's messages, or their taps, on every platform."""
        kind = inbox.c.message.is_(None) if taps else inbox.c.message.is_not(None)
        recent = select(func.count()).where(inbox.c.sender == sender, inbox.c.received_at > self._now - 60, kind)
        return self._connection.scalar(recent) or 0

    def task_version(self, number: int) -> int | None:
        version: int | None = self._connection.scalar(select(tasks.c.version).where(tasks.c.number == number))
        return version

    def tasks_before(self, number: int | None, states: Collection[State], limit: int) -> list[Task]:
        """Newest first."""
        conditions = [tasks.c.number < number] if number else []
        conditions += [tasks.c.state.in_(states)] if states else []
        query = select(tasks.c.body).where(*conditions).order_by(tasks.c.number.desc()).limit(limit)
        return [Task.model_validate_json(body) for body in self._connection.scalars(query)]
