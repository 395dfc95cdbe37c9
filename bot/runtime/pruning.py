"""The daily clear-out."""

from bot.requests.request import RequestContext
from bot.store.jobs import Lease

JOB = "pruning"
EVERY_S = 86400
PAUSE_S = 1


def start(app: RequestContext) -> None:
    with app.store.write() as tx:
        if tx.jobs.due_at("pruning", 0) is None:
            tx.jobs.schedule("pruning", 0, tx.now, queue="incident")


def prune(app: RequestContext, _lease: Lease) -> None:
    with app.store.write() as tx:
        more = tx.pruning.older_than(tx.now - app.site.keep_messages)
        tx.jobs.schedule("pruning", 0, tx.now + (PAUSE_S if more else EVERY_S))
        tx.heartbeats.succeeded(JOB)
