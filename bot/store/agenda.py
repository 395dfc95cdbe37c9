"""What is due, and who is working on it. Redis only hears of these rows; it holds nothing that could be lost."""

import secrets
from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, Row, and_, delete, func, insert, select, update

from bot.store.tables import agenda

Kind = Literal["message", "reading", "task", "card", "schedule", "digest", "pulse", "incident", "shadow", "pruning"]

STUCK = "stuck"
"""The lane of tasks that could not reach their cluster. They must not keep the workers from those that can."""

LEASE_S = 10
LONGEST_BACKOFF_S = 15


@dataclass(frozen=True)
class Job:
    kind: Kind
    subject: int
    lane: str


@dataclass(frozen=True)
class Lease:
    kind: Kind
    subject: int
    holder: str
    failures: int


def card_lane(platform: str) -> str:
    """Each platform has its own workers, so that one that is slow holds up no other."""
    return f"card-{platform}"


class LeaseLost(Exception):
    """Someone else has the task now, or has changed it. This worker must not write again."""


class Agenda:
    def __init__(self, connection: Connection, now: float) -> None:
        self._connection = connection
        self._now = now
        self.made_due: list[Job] = []

    def schedule(self, kind: Kind, subject: int, due_at: float, undo_at: float | None = None, lane: str = "") -> None:
        """A job's lane is its kind, until another is given. From `undo_at` on it is `undo`, unless it is stuck."""
        values = {"due_at": due_at, "undo_at": undo_at, "again": True, **({"lane": lane} if lane else {})}
        row = self._connection.execute(
            update(agenda).where(_is(kind, subject)).values(values).returning(agenda)
        ).first()
        if row is None:
            first = insert(agenda).values(
                {"kind": kind, "subject": subject, "lane": kind, "leased_until": 0, "failures": 0} | values
            )
            row = self._connection.execute(first.returning(agenda)).one()
        self._note_if_due(row)

    def due(self, limit: int) -> list[Job]:
        """The longest overdue of each lane, so that one lane's backlog hides no other. Undos come first."""
        undoing = (agenda.c.undo_at <= self._now).is_(True)
        place = func.row_number().over(partition_by=(agenda.c.lane, undoing), order_by=agenda.c.due_at)
        ranked = select(agenda, undoing.label("undoing"), place.label("place")).where(self._claimable()).subquery()
        query = select(ranked).where(ranked.c.place <= limit).order_by(ranked.c.undoing.desc(), ranked.c.due_at)
        return [self._job(row) for row in self._connection.execute(query)]

    def due_at(self, kind: Kind, subject: int) -> float | None:
        moment: float | None = self._connection.scalar(select(agenda.c.due_at).where(_is(kind, subject)))
        return moment

    def bring_forward(self, kind: Kind) -> None:
        self._connection.execute(update(agenda).where(agenda.c.kind == kind).values(due_at=self._now))

    def claim(self, kind: Kind, subject: int) -> Lease | None:
        holder = secrets.token_hex(8)
        taking = update(agenda).where(_is(kind, subject), self._claimable())
        taking = taking.values(holder=holder, leased_until=self._now + LEASE_S, again=False)
        failures = self._connection.scalar(taking.returning(agenda.c.failures))
        return None if failures is None else Lease(kind, subject, holder, failures)

    def renew(self, lease: Lease) -> None:
        renewal = update(agenda).where(_held(lease)).values(leased_until=self._now + LEASE_S)
        if not self._connection.execute(renewal).rowcount:
            raise LeaseLost

    def release(self, lease: Lease) -> None:
        """The job is over, unless it was scheduled again meanwhile."""
        self._connection.execute(delete(agenda).where(_held(lease), ~agenda.c.again))
        freeing = update(agenda).where(_held(lease)).values(holder=None, leased_until=0, failures=0)
        if row := self._connection.execute(freeing.returning(agenda)).first():
            self._note_if_due(row)

    def postpone(self, lease: Lease) -> None:
        """Try a job that failed again later, so that it cannot jam its lane."""
        until = self._now + min(2 ** min(lease.failures, 10), LONGEST_BACKOFF_S)
        resting = (
            update(agenda).where(_held(lease)).values(holder=None, leased_until=until, failures=lease.failures + 1)
        )
        self._connection.execute(resting)

    def _claimable(self) -> ColumnElement[bool]:
        return and_(agenda.c.due_at <= self._now, agenda.c.leased_until <= self._now)

    def _note_if_due(self, row: Row[*tuple[Any, ...]]) -> None:
        if max(row.due_at, row.leased_until) <= self._now:
            self.made_due.append(self._job(row))

    def _job(self, row: Row[*tuple[Any, ...]]) -> Job:
        undoing = row.undo_at is not None and row.undo_at <= self._now and row.lane != STUCK
        return Job(row.kind, row.subject, "undo" if undoing else row.lane)


def _is(kind: Kind, subject: int) -> ColumnElement[bool]:
    return and_(agenda.c.kind == kind, agenda.c.subject == subject)


def _held(lease: Lease) -> ColumnElement[bool]:
    return and_(_is(lease.kind, lease.subject), agenda.c.holder == lease.holder)
