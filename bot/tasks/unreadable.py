"""Tells people about stored rows that cannot be read. Muster carries on without those rows."""

from bot.cards import posting
from bot.cards.posting import ChatContext
from bot.model.phrase import say
from bot.store.bodies import RowId
from bot.store.database import Transaction

ID_PREFIXES = {"task": "E", "schedule": "S", "incident": "INC-"}


def report(ctx: ChatContext) -> None:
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
