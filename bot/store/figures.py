"""The counts behind `/metrics`. Each query goes by an index to rows that are unfinished, due or new."""

from collections import Counter
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Select, case, func, select, union_all

from bot.model.llm import Usage
from bot.model.states import ACTIVE, WAITING
from bot.store.jobs import STUCK, UNDO
from bot.store.repository import Repository
from bot.store.tables import jobs, model_calls, outbox, tasks

UNFINISHED = (*WAITING, *ACTIVE)
# Tasks are not committed in the order of their numbers, so a gap among this many of the last may yet be filled.
IN_FLIGHT = 200


class Waiting(NamedTuple):
    jobs: int = 0
    longest_s: float = 0


class Bookmark(NamedTuple):
    """How far tasks have been counted. A number that is still missing counts as unfinished."""

    last_task: int
    unfinished: list[int]


class Figures(Repository):
    def unfinished(self) -> dict[str, int]:
        query = select(tasks.c.state, func.count()).where(tasks.c.state.in_(UNFINISHED)).group_by(tasks.c.state)
        return {state: count for state, count in self._connection.execute(query)}  # noqa: C416 - rows are no tuples

    def bookmark(self) -> Bookmark:
        last = max(0, (self._connection.scalar(select(func.max(tasks.c.number))) or 0) - IN_FLIGHT)
        unfinished = self._connection.scalars(select(tasks.c.number).where(tasks.c.state.in_(UNFINISHED)))
        return self.finished_since(Bookmark(last, [number for number in unfinished if number <= last]))[1]

    def finished_since(self, bookmark: Bookmark) -> tuple[Counter[str], Bookmark]:
        """Count the tasks that have ended, by state. One statement reads them all, so each is counted once."""
        states = select(tasks.c.number, tasks.c.state)
        new, watched = tasks.c.number > bookmark.last_task, tasks.c.number.in_(bookmark.unfinished)
        rows = self._connection.execute(union_all(states.where(new), states.where(watched))).all()
        last = max([bookmark.last_task, *(row.number for row in rows)])
        finished = Counter(row.state for row in rows if row.state not in UNFINISHED)
        missing = {*bookmark.unfinished, *range(bookmark.last_task + 1, last)} - {row.number for row in rows}
        awaited = [number for number in missing if number > last - IN_FLIGHT]
        return finished, Bookmark(last, [row.number for row in rows if row.state in UNFINISHED] + awaited)

    def owing_an_undo(self) -> list[int]:
        due = select(jobs.c.subject).where(jobs.c.kind == "task", jobs.c.undo_at <= self._now)
        query = select(tasks.c.number).where(tasks.c.state.in_(ACTIVE), tasks.c.number.in_(due))
        return list(self._connection.scalars(query))

    def queues(self) -> dict[str, Waiting]:
        """The due jobs of each queue. Those that back off after a failure count, and those that a worker has do not."""
        queue = case(((jobs.c.undo_at <= self._now) & (jobs.c.queue != STUCK), UNDO), else_=jobs.c.queue)
        free = jobs.c.holder.is_(None) | (jobs.c.leased_until <= self._now)
        return self._waiting(_since(queue, jobs.c.due_at).where(jobs.c.due_at <= self._now, free))

    def undelivered_cards(self) -> dict[str, Waiting]:
        """The cards that are due or failing, by platform. Progress that is held back on purpose does not count."""
        since = func.coalesce(outbox.c.failing_since, jobs.c.due_at)
        cards = _since(outbox.c.platform, since).join_from(jobs, outbox, outbox.c.id == jobs.c.subject)
        return self._waiting(cards.where(jobs.c.kind == "card", since <= self._now))

    def model_calls_after(self, last_id: int) -> tuple[dict[tuple[str, str], Usage], int]:
        """Sum up newer calls by model and outcome, and return the id to go on from."""
        call = model_calls.c
        sums = (func.max(call.id), func.count(), func.sum(call.tokens_in + call.tokens_out), func.sum(call.cost))
        query = select(call.model, call.outcome, *sums).where(call.id > last_id).group_by(call.model, call.outcome)
        totals = {}
        for model, outcome, latest, calls, tokens, cost in self._connection.execute(query):
            totals[model, outcome] = Usage(calls=calls, tokens=tokens, cost=cost)
            last_id = max(last_id, latest)
        return totals, last_id

    def _waiting(self, query: Select[Any, Any]) -> dict[str, Waiting]:
        each = query.subquery()
        grouped = select(each.c.name, func.count(), func.min(each.c.since)).group_by(each.c.name)
        return {name: Waiting(jobs, self._now - since) for name, jobs, since in self._connection.execute(grouped)}


def _since(name: ColumnElement[Any], since: ColumnElement[Any]) -> Select[Any, Any]:
    return select(name.label("name"), since.label("since"))
