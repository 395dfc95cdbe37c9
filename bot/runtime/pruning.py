"""The daily clear-out."""

from bot.requests.request import App
from bot.store.agenda import Lease

JOB = "pruning"
EVERY_S = 86400
PAUSE_S = 1


def start(app: App) -> None:
    with app.store.write() as tx:
        if tx.agenda.due_at("pruning", 0) is None:
            tx.agenda.schedule("pruning", 0, tx.now, lane="incident")


def prune(app: App, _lease: Lease) -> None:
    with app.store.write() as tx:
        more = tx.pruning.older_than(tx.now - app.site.keep_messages)
        tx.agenda.schedule("pruning", 0, tx.now + (PAUSE_S if more else EVERY_S))
        tx.marks.succeeded(JOB)
