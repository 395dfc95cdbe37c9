"""Stores each card as it was last drawn, and which version of it the platform has been sent."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import ClauseElement, ColumnElement, bindparam, func, insert, select, update

from bot.model.card import Card
from bot.model.chat import Posted
from bot.model.message import Conversation
from bot.store.changes import topic
from bot.store.prepared import Row
from bot.store.repository import Repository, encode
from bot.store.tables import outbox

_IS = outbox.c.id == bindparam("its_id")
_BY_ID = select(outbox).where(_IS)
_BY_KEY = select(outbox).where(outbox.c.key == bindparam("key"))
_BY_HANDLE = select(outbox).where(outbox.c.handle == bindparam("handle"), outbox.c.platform == bindparam("platform"))
_UNSENT = select(outbox).where(_IS, outbox.c.version > outbox.c.sent_version)
# No index serves a prefix on both databases, so only the cards that came after the task's own are searched.
_OWN_ID = _BY_KEY.with_only_columns(outbox.c.id).correlate(None).scalar_subquery()
_NOTICES = select(outbox).where(outbox.c.id > _OWN_ID, outbox.c.key.like(bindparam("pattern")))
_NOT_BEFORE = select(outbox.c.not_before).where(_IS)
_HANDLE = select(outbox.c.handle).where(_IS)
_ADD = insert(outbox).values(sent_version=0, progress_sent=0).returning(outbox.c.id)
_CHANGE = update(outbox).where(_IS)
_MARK_SENT = _CHANGE.values(first_sent_at=func.coalesce(outbox.c.first_sent_at, bindparam("now")), failing_since=None)


@dataclass(frozen=True)
class Unsent:
    id: int
    posted: Posted
    version: int
    handle: str | None
    sent_stage: str | None
    sent_at: float
    not_before: float
    created_at: float
    progress_sent: int


@dataclass(frozen=True)
class Shown:
    id: int
    card: Card
    sent_at: float


class Outbox(Repository):
    takes_own_locks = True

    def put(self, posted: Posted, *, replace: bool, handle: str | None = None) -> int | None:
        """Store a card, and return its id if there is now something to send. With `handle`, it edits that message."""
        row = self._locked(_BY_KEY, key=posted.key)
        self._changed.add(topic("platform", posted.conversation.platform))
        if row is None:
            return self._add(posted, version=1, handle=handle)
        if not replace or row.posted == (body := encode(posted)):
            return None
        self._change(row.id, posted=body, version=row.version + 1)
        return int(row.id)

    def reserve(self, blank: Posted) -> int:
        """Return the id of the card with this key. A new one has version 0, and is not sent or listed until `put`."""
        row = self._first(_BY_KEY, key=blank.key)
        return int(row.id) if row else self._add(blank, version=0)

    def get(self, card_id: int) -> Posted | None:
        row = self._first(_BY_ID, its_id=card_id)
        return self._posted(row) if row else None

    def unsent(self, card_id: int) -> Unsent | None:
        row = self._first(_UNSENT, its_id=card_id)
        if row is None or (posted := self._posted(row)) is None:
            return None
        times = (row.sent_at or 0, row.not_before or 0, row.created_at)
        return Unsent(row.id, posted, row.version, row.handle, row.sent_stage, *times, row.progress_sent)

    def adopt(self, sent: Unsent, handle: str) -> bool:
        """Make a new message the card's own, unless another has become that since `sent` was read."""
        self._locks.take("card", sent.id)
        if self._scalar(_HANDLE, its_id=sent.id) not in (sent.handle, handle):
            return False
        self._change(sent.id, handle=handle)
        return True

    def mark_sent(self, sent: Unsent, handle: str, stage: str) -> None:
        progress_sent = sent.progress_sent + (stage == sent.sent_stage)
        shown = {"sent_version": sent.version, "sent_stage": stage, "progress_sent": progress_sent}
        self._run(_MARK_SENT, its_id=sent.id, handle=handle, sent_at=self._now, now=self._now, **shown)

    def first_shown_at(self, key: str) -> float | None:
        row = self._first(_BY_KEY, key=key)
        return row.first_sent_at if row else None

    def mark_unsent(self, card_id: int) -> None:
        """Forget what the platform shows, so that the latest state is sent again."""
        self._change(card_id, sent_version=0, sent_stage=None)

    def mark_failed(self, card_id: int) -> float:
        """Record a failed delivery, and return for how long it has been failing."""
        failing = update(outbox).where(outbox.c.id == card_id)
        failing = failing.values(failing_since=func.coalesce(outbox.c.failing_since, self._now))
        return self._now - float(self._connection.execute(failing.returning(outbox.c.failing_since)).scalar_one())

    def hold_back(self, card_id: int, until: float) -> None:
        self._change(card_id, not_before=until)

    def set_back(self, seconds: float) -> None:
        """Follow a clock that was set back, so that no card is held up by it."""
        earlier = {name: outbox.c[name] - seconds for name in ("sent_at", "not_before")}
        ahead = (outbox.c.sent_at > self._now) | (outbox.c.not_before > self._now)
        self._connection.execute(update(outbox).where(ahead).values(earlier))

    def held_back_until(self, card_id: int) -> float:
        return float(self._scalar(_NOT_BEFORE, its_id=card_id) or 0)

    def card(self, key: str) -> Card | None:
        row = self._first(_BY_KEY, key=key)
        return posted.card if row and (posted := self._posted(row)) else None

    def conversation_of_task(self, number: int) -> Conversation | None:
        """Where its card is, found without reading the task."""
        first = select(outbox).where(outbox.c.key.like(f"e{number}-%")).order_by(outbox.c.id).limit(1)
        row = self._connection.execute(first).first()
        return posted.conversation if row and (posted := self._posted(row)) else None

    def at(self, platform: str, handle: str) -> Shown | None:
        row = self._locked(_BY_HANDLE, handle=handle, platform=platform)
        return Shown(row.id, posted.card, row.sent_at) if row and (posted := self._posted(row)) else None

    def latest(self, platform: str, limit: int) -> list[tuple[float, Posted]]:
        return self._newest(outbox.c.platform == platform, limit=limit)

    def with_keys(self, platform: str, keys: Collection[str]) -> list[tuple[float, Posted]]:
        return self._newest(outbox.c.platform == platform, outbox.c.key.in_(keys))

    def changed_since(self, platform: str, moment: float, limit: int) -> list[tuple[float, Posted]]:
        """The cards that have been edited since then, or are about to be."""
        changed = (outbox.c.sent_at >= moment) | (outbox.c.version > outbox.c.sent_version)
        return self._newest(outbox.c.platform == platform, outbox.c.version > 1, changed, limit=limit)

    def notices_of(self, mark: str) -> list[Posted]:
        rows = self._run(_NOTICES, key=mark, pattern=f"{mark}:%")
        return [posted for row in rows if (posted := self._posted(row))]

    def _newest(self, *conditions: ColumnElement[bool], limit: int | None = None) -> list[tuple[float, Posted]]:
        """Each with the time it was first stored, oldest first."""
        query = select(outbox).where(outbox.c.version > 0, *conditions).order_by(outbox.c.id.desc()).limit(limit)
        rows = self._connection.execute(query).all()
        return [(row.created_at, posted) for row in reversed(rows) if (posted := self._posted(row))]

    def _locked(self, query: ClauseElement, **values: str) -> Row | None:
        """Find a card, and read it again under its lock."""
        row = self._first(query, **values)
        if row is None or not self._locks.beside_others:
            return row
        self._locks.take("card", row.id)
        return self._first(query, **values)

    def _posted(self, row: Row) -> Posted | None:
        return self._bodies.decode(Posted, "card", row.id, row.posted)

    def _add(self, posted: Posted, version: int, handle: str | None = None) -> int:
        row = {"key": posted.key, "platform": posted.conversation.platform, "posted": encode(posted), "handle": handle}
        return int(self._scalar(_ADD, **row, version=version, created_at=self._now))

    def _change(self, card_id: int, **values: object) -> None:
        self._locks.take("card", card_id)
        self._run(_CHANGE, its_id=card_id, **values)
