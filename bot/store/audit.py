"""The append-only record of who asked, what was decided and what was written. Each hash covers all before it."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property

from pydantic_core import to_json
from sqlalchemy import insert, select

from bot.model.trace import AuditKind
from bot.store.repository import Repository
from bot.store.tables import audit

PAGE = 1000

_LAST = select(audit.c.number, audit.c.hash).order_by(audit.c.number.desc()).limit(1)
_ADD = insert(audit)


@dataclass(frozen=True)
class Entry:
    number: int
    at: str
    kind: str
    staff: str
    task: str
    details: str
    hash: str = ""

    def chained_to(self, previous_hash: str) -> str:
        fields = [previous_hash, self.number, self.at, self.kind, self.staff, self.task, self.details]
        return hashlib.sha256(json.dumps(fields).encode()).hexdigest()


class BrokenChain(Exception):
    pass


def timestamp(moment: datetime) -> str:
    """In UTC and of one length, so that text order is time order."""
    return moment.astimezone(UTC).isoformat(timespec="milliseconds")


class Audit(Repository):
    takes_own_locks = True

    @cached_property
    def _recorded(self) -> list[tuple[str, str, str, str]]:
        return []

    def record(self, kind: AuditKind, staff: str, task: str = "", **details: object) -> None:
        self._recorded.append((kind, staff, task, to_json(details).decode()))

    def append(self) -> None:
        """Chain what was recorded. It is a transaction's last act, since the end of the chain has one lock for all."""
        if not self._recorded:
            return
        self._locks.take("audit")
        last, chained = self._first(_LAST) or (0, "")
        at = timestamp(datetime.fromtimestamp(self._now, UTC))
        for number, recorded in enumerate(self._recorded, start=last + 1):
            entry = Entry(number, at, *recorded)
            chained = entry.chained_to(chained)
            self._run(_ADD, **vars(entry) | {"hash": chained})
        self._recorded.clear()

    def page(self, after: int, since: str = "", until: str = "", **equal: str) -> list[Entry]:
        """The next entries after number `after`. Reading by pages keeps a slow reader from holding a transaction."""
        self.append()
        conditions = [audit.c[column] == value for column, value in equal.items() if value]
        conditions += [audit.c.at >= since] if since else []
        conditions += [audit.c.at < until] if until else []
        query = select(audit).where(audit.c.number > after, *conditions).order_by(audit.c.number).limit(PAGE)
        return [Entry(*row) for row in self._connection.execute(query)]


def verify(entries: Iterator[Entry]) -> Entry | None:
    """Return the last entry, or raise `BrokenChain` at the first that was changed or follows a gap."""
    last = None
    for entry in entries:
        expected = last.number + 1 if last else 1
        if entry.number != expected:
            raise BrokenChain(f"entry {expected} is missing")
        if entry.hash != entry.chained_to(last.hash if last else ""):
            raise BrokenChain(f"entry {entry.number} does not match its hash")
        last = entry
    return last
