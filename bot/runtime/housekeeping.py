"""Muster's own recurring jobs: a heartbeat on each queue, and the daily pruning of old rows."""

import zlib
from collections.abc import Iterable

from bot.requests.request import RequestContext
from bot.store.database import Transaction
from bot.store.jobs import STUCK, UNDO, URGENT, Lease, card_queue

COMMON_QUEUES = (UNDO, "task", STUCK, URGENT, "message", "incident")
"""Those that have workers whatever is configured."""

SCHEDULER = "clock"
HEARTBEAT_EVERY_S = 15
SILENT_FOR_S = 60
PRUNING = "pruning"
PRUNE_EVERY_S = 86400
BETWEEN_BATCHES_S = 1


def queue_names(platforms: Iterable[str], *, models: bool) -> list[str]:
    return [*COMMON_QUEUES, *(["reading"] if models else ()), *map(card_queue, platforms)]


def queues(app: RequestContext) -> dict[int, str]:
    """Each queue's name, by a number that does not depend on which others are configured."""
    names = queue_names(app.chats, models=app.models is not None)
    return {zlib.crc32(name.encode()) >> 1: name for name in names}


def start_heartbeats(app: RequestContext) -> None:
    """Give each queue a recurring job, since an idle worker and a dead one look the same."""
    with app.store.write() as tx:
        for subject, queue in queues(app).items():
            tx.jobs.schedule("pulse", subject, tx.now, queue=queue)


def heartbeat(app: RequestContext, lease: Lease) -> None:
    if queue := queues(app).get(lease.subject):
        with app.store.write(lease.kind, lease.subject) as tx:
            tx.jobs.schedule("pulse", lease.subject, tx.now + HEARTBEAT_EVERY_S)
            tx.heartbeats.succeeded(f"worker:{queue}")


def last_heartbeats(tx: Transaction, names: Iterable[str]) -> dict[str, float]:
    return {queue: tx.heartbeats.get(f"worker:{queue}").succeeded_at for queue in names}


def start_pruning(app: RequestContext) -> None:
    with app.store.write() as tx:
        if tx.jobs.due_at("pruning", 0) is None:
            tx.jobs.schedule("pruning", 0, tx.now, queue="incident")


def prune(app: RequestContext, _lease: Lease) -> None:
    with app.store.write() as tx:
        more = tx.pruning.older_than(tx.now - app.site.keep_messages)
        tx.jobs.schedule("pruning", 0, tx.now + (BETWEEN_BATCHES_S if more else PRUNE_EVERY_S))
        tx.heartbeats.succeeded(PRUNING)
