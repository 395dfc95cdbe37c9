"""Each message and tap, kept once under its platform's key."""

from dataclasses import dataclass

from sqlalchemy import Connection, bindparam, func, insert, select, update

from bot.model.message import Message, Tap
from bot.store.agenda import LeaseLost
from bot.store.tables import inbox

_WAITING = (inbox.c.id == bindparam("its_id")) & ~inbox.c.handled
_KNOWN = select(inbox.c.id).where(inbox.c.platform == bindparam("platform"), inbox.c.key == bindparam("key"))
_ADD = insert(inbox).returning(inbox.c.id)
_UNHANDLED = select(inbox).where(_WAITING)
_MARK_HANDLED = update(inbox).where(_WAITING).values(handled=True)
_COUNT_RECENT = select(func.count()).where(
    inbox.c.sender == bindparam("sender"),
    inbox.c.received_at > bindparam("since"),
    inbox.c.id <= bindparam("up_to"),
    inbox.c.message.is_not(None),
)


@dataclass(frozen=True)
class Received:
    id: int
    at: float
    arrival: Message | Tap
    in_last_minute: int
    """How many messages its sender had sent in the minute up to and including this one."""


class Inbox:
    def __init__(self, connection: Connection, now: float) -> None:
        self._connection = connection
        self._now = now

    def add(self, arrival: Message | Tap, sender: str) -> int | None:
        """Return its id, or None if it has been here before."""
        identity = {"platform": arrival.conversation.platform, "key": arrival.key}
        if self._connection.scalar(_KNOWN, identity):
            return None
        message = arrival.model_dump_json() if isinstance(arrival, Message) else None
        row = {"sender": sender, "received_at": self._now, "message": message, "handled": not message}
        return int(self._connection.execute(_ADD, identity | row).scalar_one())

    def defer(self, tap_id: int, tap: Tap) -> None:
        self._connection.execute(
            update(inbox).where(inbox.c.id == tap_id).values(tap=tap.model_dump_json(), handled=False)
        )

    def unhandled(self, message_id: int) -> Received | None:
        row = self._connection.execute(_UNHANDLED, {"its_id": message_id}).first()
        if row is None:
            return None
        recent = {"sender": row.sender, "since": row.received_at - 60, "up_to": row.id}
        arrival = Message.model_validate_json(row.message) if row.message else Tap.model_validate_json(row.tap)
        return Received(row.id, row.received_at, arrival, self._connection.scalar(_COUNT_RECENT, recent) or 0)

    def message(self, message_id: int) -> Message | None:
        body = self._connection.scalar(select(inbox.c.message).where(inbox.c.id == message_id))
        return Message.model_validate_json(body) if body else None

    def is_behind(self, message_id: int) -> bool:
        """Whether an earlier message of the same sender is still being read."""
        this = self._connection.execute(select(inbox).where(inbox.c.id == message_id)).one()
        recent = (inbox.c.sender == this.sender, inbox.c.received_at > this.received_at - 3600)
        earlier = select(inbox.c.id).where(*recent, inbox.c.id < message_id, ~inbox.c.handled)
        return self._connection.execute(earlier.limit(1)).first() is not None

    def mark_handled(self, message_id: int) -> None:
        """Of two workers that read one message, only the first gets to commit what it made of it."""
        if not self._connection.execute(_MARK_HANDLED, {"its_id": message_id}).rowcount:
            raise LeaseLost

    def latest(self, platform: str, limit: int) -> list[tuple[float, Message]]:
        query = select(inbox).where(inbox.c.platform == platform, inbox.c.message.is_not(None))
        rows = self._connection.execute(query.order_by(inbox.c.id.desc()).limit(limit)).all()
        return [(row.received_at, Message.model_validate_json(row.message)) for row in reversed(rows)]
