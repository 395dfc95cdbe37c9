"""Tells the admins what Muster has lost track of: changes that no task will undo, and rows that cannot be read."""

import hashlib
import logging
import re

from bot.cards import posting
from bot.cards.posting import ChatContext
from bot.execution.leftovers import Leftover, find_leftovers
from bot.model.base import Place
from bot.model.errors import ClusterError
from bot.model.phrase import say, verbatim
from bot.store.database import Transaction
from bot.store.repository import RowId
from bot.tasks.context import TaskContext

log = logging.getLogger(__name__)

MOST_NAMED = 5
_MARK = re.compile(r"e(\d+)-[0-9a-f]+")
ID_PREFIXES = {"task": "E", "schedule": "S", "incident": "INC-"}


def report_orphans(ctx: TaskContext, places: list[Place]) -> list[Place]:
    """Tell the log and the admins of those in `places`. Return the places that did not answer."""
    began, found, silent = ctx.now(), dict[tuple[str, str], Leftover](), []
    for place in places:
        try:
            leftovers = find_leftovers(ctx.fleet.clusters[place.cluster], place.namespace, began, readable_only=True)
            found |= {leftover.identity: leftover for leftover in leftovers}
        except ClusterError:
            silent.append(place)
    with ctx.store.read() as tx:
        orphans = [leftover for leftover in found.values() if _is_orphan(tx, leftover, began)]
    if orphans:
        _call_admins(ctx, orphans)
    return silent


def _is_orphan(tx: Transaction, leftover: Leftover, seen_at: float) -> bool:
    if not (leftover.undo and (mark := _MARK.match(leftover.mark))):
        return False
    task = tx.tasks.get(int(mark[1]))
    if task is None or task.mark != mark[0] or task.progress is None:
        return True
    return task.progress.finished_at is not None and task.progress.finished_at < seen_at


def _call_admins(ctx: ChatContext, orphans: list[Leftover]) -> None:
    for orphan in orphans:
        log.error("no task in the database will undo this; run `muster recover --force`: %s", orphan)
    locale = ctx.locale("en")
    lines = [locale.line(verbatim(str(orphan))) for orphan in orphans[:MOST_NAMED]]
    card = locale.notice(say("orphans", count=len(orphans)), "bad")
    card = card.with_lines(*lines, *locale.and_more(len(orphans), MOST_NAMED))
    # Replicas that start together say it once, and a start on a later day says it again.
    key = hashlib.sha256(f"{sorted(orphan.identity for orphan in orphans)} {ctx.now() // 86400}".encode()).hexdigest()
    if ctx.site.admins:
        with ctx.store.write() as tx:
            posting.notify(ctx, tx, f"orphans:{key}", ctx.site.admins, card, "en")


def report_unreadable(ctx: ChatContext) -> None:
    """Call the admins once for each row, and the people of a task that has not ended."""
    bodies = ctx.store.bodies
    for row, cause in bodies.unreported().items():
        name = f"{ID_PREFIXES.get(row.table, f'{row.table} ')}{row.number}"
        with ctx.store.write() as tx:
            key, what = f"unreadable:{name}", say("unreadable", name=name, cause=cause)
            if _is_unfinished_task(tx, row):
                what = say("unreadable.unfinished", lead=what)
                if (home := tx.outbox.conversation_of_task(int(row.number))) and home != ctx.site.admins:
                    posting.notify(ctx, tx, f"{key}:home", home, ctx.locale("en").notice(what, "bad"), "en")
            posting.tell_admins(ctx, tx, key, what, "bad")
        bodies.reported.add(row)


def _is_unfinished_task(tx: Transaction, row: RowId) -> bool:
    return row.table == "task" and row.number in tx.figures.bookmark().unfinished
