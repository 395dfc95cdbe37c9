"""What callers of the HTTP API come back for: a request by its key, what came of it, and its task's version."""

from dataclasses import dataclass

from sqlalchemy import Connection, func, select, update

from bot.model.message import API, Message, Outcome
from bot.store.bodies import Bodies
from bot.store.tables import inbox, tasks


@dataclass(frozen=True)
class Call:
    id: int
    message: Message
    outcome: Outcome | None
    """None until a worker has read it."""
    task: int | None


class Calls:
    def __init__(self, connection: Connection, now: float, bodies: Bodies) -> None:
        self._connection = connection
        self._now = now
        self._bodies = bodies

    def get(self, key: str) -> Call | None:
        row = self._connection.execute(select(inbox).where(inbox.c.platform == API, inbox.c.key == key)).first()
        message = self._bodies.decode(Message, "message", row.id, row.message) if row else None
        return Call(row.id, message, row.outcome, row.task) if row and message else None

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
