"""Stores jobs and their leases. Redis only wakes workers, so it holds nothing that could be lost."""

import secrets
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from sqlalchemy import ClauseElement, bindparam, case, delete, func, select, text, tuple_, update

from bot.store.prepared import Row
from bot.store.repository import Repository
from bot.store.tables import jobs

Kind = Literal[
    "message", "reading", "task", "card", "schedule", "digest", "pulse", "incident", "shadow", "pruning", "feedback",
    "follow_up",
]  # fmt: skip

UNDO = "undo"
URGENT = "urgent"
"""The queue of messages that end something, which must not wait behind other messages."""
STUCK = "stuck"
"""The queue of tasks that could not reach their cluster. They must not keep the workers from those that can."""

AT_ONCE = 0
"""As `undo_at`: the undo goes ahead of those that are merely due."""

THIS_PROCESS = secrets.token_hex(8)
"""The first part of the holder of each lease that this process takes."""

LEASE_S = 10
LONGEST_BACKOFF_S = 15

_IS = (jobs.c.kind == bindparam("its_kind")) & (jobs.c.subject == bindparam("its_subject"))
_HELD = _IS & (jobs.c.holder == bindparam("its_holder"))
_CLAIMABLE = (jobs.c.due_at <= bindparam("now")) & (jobs.c.leased_until <= bindparam("now"))
_UNDOING = (jobs.c.undo_at <= bindparam("now")) & (jobs.c.queue != STUCK)
_QUEUE = case((_UNDOING, UNDO), else_=jobs.c.queue).label("present_queue")
_ORDER = ((jobs.c.undo_at == AT_ONCE).is_(True).desc(), jobs.c.due_at, jobs.c.subject)
_PLACE = func.row_number().over(partition_by=_QUEUE, order_by=_ORDER).label("place")
_RANKED = select(jobs, _UNDOING.is_(True).label("undoing"), _PLACE).where(_CLAIMABLE).subquery()
_FRONT = select(jobs.c.kind, jobs.c.subject).where(_CLAIMABLE, _QUEUE.element == bindparam("its_queue"))
_FRONT = _FRONT.order_by(*_ORDER).limit(1).with_for_update(skip_locked=True).correlate(None)

_DUE = select(_RANKED).where(_RANKED.c.place <= bindparam("limit")).order_by(_RANKED.c.undoing.desc(), _RANKED.c.due_at)
# As text, since SQLAlchemy has an upsert for each database and none for both.
_SCHEDULE = text(
    "INSERT INTO jobs (kind, subject, due_at, undo_at, queue, again, leased_until, failures)"
    " VALUES (:its_kind, :its_subject, :due_at, :undo_at, COALESCE(:queue, :its_kind), TRUE, 0, 0)"
    " ON CONFLICT (kind, subject) DO UPDATE"
    " SET due_at = :due_at, undo_at = :undo_at, queue = COALESCE(:queue, jobs.queue), again = TRUE RETURNING *"
)
_DUE_AT = select(jobs.c.due_at).where(_IS)
_ANY = select(jobs.c.subject).where(jobs.c.kind == bindparam("kind")).limit(1)
_CHANGE = update(jobs).where(_IS).returning(jobs)
_HASTEN = _CHANGE.where(jobs.c.due_at > bindparam("now"))
_CLAIM = update(jobs).where(_IS, _CLAIMABLE).returning(jobs)
_CLAIM_NEXT = update(jobs).where(tuple_(jobs.c.kind, jobs.c.subject) == _FRONT.scalar_subquery()).returning(jobs)
_CHANGE_HELD = update(jobs).where(_HELD).returning(jobs)
_REPEAT = _CHANGE_HELD.where(~jobs.c.again)
_END = delete(jobs).where(_HELD, ~jobs.c.again).returning(jobs.c.subject)


@dataclass(frozen=True)
class Job:
    kind: Kind
    subject: int
    queue: str


@dataclass(frozen=True)
class Lease:
    kind: Kind
    subject: int
    holder: str
    failures: int
    queue: str
    due_at: float


def card_queue(platform: str) -> str:
    """The queue of a platform's cards. Each has its own workers, so that a slow one holds up no other."""
    return f"card-{platform}"


class LeaseLost(Exception):
    """Someone else has the task now, or has changed it. This worker must not write again."""


class Jobs(Repository):
    """Scheduling takes the lock of the job's subject. All else is one statement, which the row's own lock orders."""

    takes_own_locks = True

    @cached_property
    def made_due(self) -> list[Job]:
        return []

    def schedule(self, kind: Kind, subject: int, due_at: float, undo_at: float | None = None, queue: str = "") -> None:
        """Add a job or move it. Its queue is its kind or `queue`, and `undo` from `undo_at` on, unless it is stuck."""
        self._locks.take(kind, subject)
        values = {"due_at": due_at, "undo_at": undo_at, "queue": queue or None}
        self._note_if_due(self._first(_SCHEDULE, **_is(kind, subject), **values))

    def move(self, kind: Kind, subject: int, queue: str) -> None:
        """Put a job into another queue, unless it has ended."""
        self._note_if_due(self._first(_CHANGE, **_is(kind, subject), queue=queue))

    def exist(self, kind: Kind) -> bool:
        return self._first(_ANY, kind=kind) is not None

    def due(self, limit: int) -> list[Job]:
        """The longest overdue of each queue, so that one queue's backlog hides no other. Undos come first."""
        return [self._job(row) for row in self._run(_DUE, now=self._now, limit=limit)]

    def due_at(self, kind: Kind, subject: int) -> float | None:
        moment: float | None = self._scalar(_DUE_AT, **_is(kind, subject))
        return moment

    def hasten(self, kind: Kind, subject: int) -> None:
        """Make a job due now, if it was to come later."""
        self._note_if_due(self._first(_HASTEN, **_is(kind, subject), now=self._now, due_at=self._now))

    def bring_forward(self, kind: Kind) -> None:
        self._connection.execute(update(jobs).where(jobs.c.kind == kind).values(due_at=self._now))

    def set_back(self, seconds: float) -> None:
        """Follow a clock that was set back, so that no job or lease waits longer than it was meant to."""
        earlier = {name: jobs.c[name] - seconds for name in ("due_at", "leased_until")}
        # These go by the calendar.
        self._connection.execute(update(jobs).where(jobs.c.kind.not_in(("schedule", "digest"))).values(earlier))

    def claim(self, kind: Kind, subject: int) -> Lease | None:
        return self._claim(_CLAIM, _is(kind, subject))

    def claim_next(self, queue: str) -> Lease | None:
        """Claim the job at the front of a queue, if any is due. That locks its row, so it comes last."""
        return self._claim(_CLAIM_NEXT, {"its_queue": queue})

    def renew(self, lease: Lease) -> None:
        if not self.try_renewing(lease):
            raise LeaseLost

    def try_renewing(self, lease: Lease) -> bool:
        return self._under(lease, _CHANGE_HELD, leased_until=self._now + LEASE_S) is not None

    def repeat(self, lease: Lease, due_at: float) -> None:
        """Run the job again at `due_at`. If it was scheduled while it ran, that time stands."""
        self._under(lease, _REPEAT, due_at=due_at, again=True)

    def pass_to(self, lease: Lease, queue: str) -> None:
        """Leave the job undone, for the workers of another queue."""
        self._under(lease, _CHANGE_HELD, queue=queue, again=True)

    def release(self, lease: Lease) -> None:
        """Delete the job, or only free it if it was scheduled again meanwhile."""
        if self._under(lease, _END) is None:
            self._note_if_due(self._under(lease, _CHANGE_HELD, holder=None, leased_until=0, failures=0))

    def postpone(self, lease: Lease, at_least_s: float = 0, *, counted: bool = True) -> None:
        """Try a job that failed again later, so that it cannot jam its queue."""
        until = self._now + max(at_least_s, min(2 ** min(lease.failures, 10), LONGEST_BACKOFF_S))
        self._under(lease, _CHANGE_HELD, holder=None, leased_until=until, failures=lease.failures + counted)

    def free_leases_of(self, dead_process: str) -> None:
        held = jobs.c.holder.startswith(f"{dead_process}:", autoescape=True)
        self._connection.execute(update(jobs).where(held).values(holder=None, leased_until=0))

    def _claim(self, statement: ClauseElement, which: dict[str, object]) -> Lease | None:
        holder = f"{THIS_PROCESS}:{secrets.token_hex(8)}"
        taken = {"now": self._now, "holder": holder, "leased_until": self._now + LEASE_S, "again": False}
        if (row := self._first(statement, **which, **taken)) is None:
            return None
        job = self._job(row)
        self.made_due[:] = [other for other in self.made_due if other != job]
        return Lease(job.kind, job.subject, row.holder, row.failures, job.queue, row.due_at)

    def _under(self, lease: Lease, statement: ClauseElement, **values: object) -> Row | None:
        return self._first(statement, **_is(lease.kind, lease.subject), its_holder=lease.holder, **values)

    def _note_if_due(self, row: Row | None) -> None:
        if row and max(row.due_at, row.leased_until) <= self._now:
            self.made_due.append(self._job(row))

    def _job(self, row: Row) -> Job:
        undoing = row.undo_at is not None and row.undo_at <= self._now and row.queue != STUCK
        return Job(row.kind, row.subject, UNDO if undoing else row.queue)


def _is(kind: Kind, subject: int) -> dict[str, object]:
    return {"its_kind": kind, "its_subject": subject}
