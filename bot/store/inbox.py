"""Stores each message and tap once, under its platform's key, and what came of those from the HTTP API."""

from dataclasses import dataclass

from sqlalchemy import bindparam, func, select, text, update

from bot.model.message import API, Message, Outcome, Tap
from bot.store.changes import topic
from bot.store.jobs import LeaseLost
from bot.store.repository import Repository, encode
from bot.store.tables import inbox, jobs

_WAITING = (inbox.c.id == bindparam("its_id")) & ~inbox.c.handled
# Not ON CONFLICT: on PostgreSQL a repeat would wait for the worker that is settling the first, which waits for it.
_ADD = text(
    "INSERT INTO inbox (platform, key, sender, received_at, message, handled)"
    " SELECT :platform, :key, :sender, :received_at, :message, :handled"
    " WHERE NOT EXISTS (SELECT 1 FROM inbox WHERE platform = :platform AND key = :key) RETURNING id"
)
_MARK_HANDLED = update(inbox).where(_WAITING).values(handled=True).returning(inbox.c.sender)
_CONCLUDE = update(inbox).where(inbox.c.id == bindparam("its_id")).returning(inbox.c.key)
_THIS = inbox.alias()
_OF_ITS_SENDER = select(inbox).join(
    _THIS,
    (_THIS.c.id == bindparam("its_id"))
    & (inbox.c.sender == _THIS.c.sender)
    & (inbox.c.received_at > _THIS.c.received_at - 3600),
)
_UNREAD = _OF_ITS_SENDER.where(~inbox.c.handled, inbox.c.message.is_not(None))
_IN_LINE = select(jobs).where(jobs.c.kind == "message", jobs.c.subject == inbox.c.id, jobs.c.failures == 0)
_EARLIER = _UNREAD.add_columns(_IN_LINE.exists().label("in_line")).where(inbox.c.id < _THIS.c.id)
_AHEAD = _OF_ITS_SENDER.where(inbox.c.id < _THIS.c.id, ~inbox.c.handled).limit(1)
_NEXT = _UNREAD.with_only_columns(func.min(inbox.c.id))
_OTHER = inbox.alias()
_IN_LAST_MINUTE = select(func.count()).where(
    _OTHER.c.sender == inbox.c.sender,
    _OTHER.c.received_at > inbox.c.received_at - 60,
    _OTHER.c.received_at < inbox.c.received_at + 1,
    _OTHER.c.id <= inbox.c.id,
    _OTHER.c.message.is_not(None),
)
_UNHANDLED = select(inbox, _IN_LAST_MINUTE.label("in_last_minute")).where(_WAITING)
_CALL = select(inbox).where(inbox.c.platform == API, inbox.c.key == bindparam("key"))
_RECENT = select(func.count()).where(inbox.c.sender == bindparam("sender"), inbox.c.received_at > bindparam("since"))
_RECENT_TAPS, _RECENT_MESSAGES = _RECENT.where(inbox.c.message.is_(None)), _RECENT.where(inbox.c.message.is_not(None))


@dataclass(frozen=True)
class Received:
    id: int
    at: float
    arrival: Message | Tap
    in_last_minute: int
    """How many messages its sender had sent in the minute up to and including this one."""


@dataclass(frozen=True)
class Earlier:
    message: Message
    is_in_line: bool
    """It is neither with a model nor resting after a failure."""


class Inbox(Repository):
    """Adding or settling a message locks its sender, so one person's are stored and answered one at a time."""

    takes_own_locks = True

    def add(self, arrival: Message | Tap, sender: str) -> int | None:
        """Store it and return its id, or None if it is a repeat."""
        self._locks.take("sender", sender)
        identity = {"platform": arrival.conversation.platform, "key": arrival.key}
        message = encode(arrival) if isinstance(arrival, Message) else None
        row = {"sender": sender, "received_at": self._now, "message": message, "handled": not message}
        self._changed.add(topic("platform", arrival.conversation.platform))
        added: int | None = self._scalar(_ADD, **identity, **row)
        return added

    def defer(self, tap_id: int, tap: Tap) -> None:
        self._connection.execute(update(inbox).where(inbox.c.id == tap_id).values(tap=encode(tap), handled=False))

    def unhandled(self, message_id: int) -> Received | None:
        row = self._first(_UNHANDLED, its_id=message_id)
        if row is None:
            return None
        arrival: Message | Tap | None = (
            self._bodies.decode(Message, "message", row.id, row.message)
            if row.message
            else self._bodies.decode(Tap, "message", row.id, row.tap)
        )
        return Received(row.id, row.received_at, arrival, row.in_last_minute) if arrival else None

    def message(self, message_id: int) -> Message | None:
        body = self._connection.scalar(select(inbox.c.message).where(inbox.c.id == message_id))
        return self._bodies.decode(Message, "message", message_id, body) if body else None

    def is_behind(self, message_id: int) -> bool:
        """Whether an earlier message or a deferred tap of the same sender is still to be handled."""
        return self._first(_AHEAD, its_id=message_id) is not None

    def unhandled_before(self, message_id: int) -> list[Earlier]:
        """The earlier messages of the same sender that are still to be read."""
        rows = self._run(_EARLIER, its_id=message_id)
        decoded = ((self._bodies.decode(Message, "message", row.id, row.message), row.in_line) for row in rows)
        return [Earlier(message, bool(in_line)) for message, in_line in decoded if message]

    def next_of_sender(self, message_id: int) -> int | None:
        """The oldest message of the same sender that is still to be read."""
        found: int | None = self._scalar(_NEXT, its_id=message_id)
        return found

    def mark_handled(self, message_id: int) -> None:
        """Raise `LeaseLost` if it is handled already, so that only one worker commits its response."""
        if (sender := self._scalar(_MARK_HANDLED, its_id=message_id)) is None:
            raise LeaseLost
        self._locks.take("sender", sender)

    def latest(self, platform: str, limit: int) -> list[tuple[float, Message]]:
        query = select(inbox).where(inbox.c.platform == platform, inbox.c.message.is_not(None))
        rows = self._connection.execute(query.order_by(inbox.c.id.desc()).limit(limit)).all()
        decoded = ((row.received_at, self._bodies.decode(Message, "message", row.id, row.message)) for row in rows)
        return [(at, message) for at, message in decoded if message][::-1]


@dataclass(frozen=True)
class Call:
    id: int
    message: Message
    outcome: Outcome | None
    """None until a worker has read it."""
    task: int | None


class Calls(Repository):
    takes_own_locks = True  # a call is concluded with its message, under its sender's

    def get(self, key: str) -> Call | None:
        row = self._first(_CALL, key=key)
        message = self._bodies.decode(Message, "message", row.id, row.message) if row else None
        return Call(row.id, message, row.outcome, row.task) if row and message else None

    def conclude(self, message_id: int, outcome: Outcome, task: int | None) -> None:
        key = self._scalar(_CONCLUDE, its_id=message_id, outcome=outcome, task=task)
        self._changed.add(topic("call", key))

    def in_last_minute(self, sender: str, *, taps: bool) -> int:
        """Count a person's messages, or their taps, on every platform."""
        return int(self._scalar(_RECENT_TAPS if taps else _RECENT_MESSAGES, sender=sender, since=self._now - 60))
