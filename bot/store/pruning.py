"""Deletes old messages, cards, measurements and changes. Audit records, tasks and what unfinished tasks need stay."""

from typing import get_args

from sqlalchemy import ColumnElement, Table, Text, cast, delete, select, tuple_

from bot.model.states import FinalState
from bot.store.journal import CHANGES_KEPT_S, RELEASES_KEPT_S
from bot.store.repository import Repository
from bot.store.tables import inbox, journal, memos, outbox, releases, tasks, traces

BATCH = 500


class Pruning(Repository):
    def older_than(self, moment: float) -> bool:
        """Delete one batch of each kind, since every other writer waits. Return whether there may be more."""
        unfinished = select(tasks.c.number).where(tasks.c.state.not_in(get_args(FinalState)))
        # A task's cards are keyed by its mark.
        needed = unfinished.where(outbox.c.key.like("e" + cast(tasks.c.number, Text) + "-%")).exists()
        sent = outbox.c.sent_at.is_(None) | (outbox.c.sent_at < moment)
        removed = (
            self._remove(inbox, inbox.c.received_at < moment, inbox.c.handled),
            self._remove(memos, memos.c.expires_at <= self._now),
            self._remove(outbox, outbox.c.created_at < moment, sent, ~needed),
            self._remove(traces, traces.c.at < moment, traces.c.kind == "measured", traces.c.task.not_in(unfinished)),
            self._remove(journal, journal.c.at < self._now - CHANGES_KEPT_S),
            self._remove(releases, releases.c.at < self._now - RELEASES_KEPT_S),
        )
        return BATCH in removed

    def _remove(self, table: Table, *conditions: ColumnElement[bool]) -> int:
        key = table.primary_key.columns
        batch = select(*key).where(*conditions).limit(BATCH)
        return self._connection.execute(delete(table).where(tuple_(*key).in_(batch))).rowcount
