"""Runs jobs, each under its lease. One transaction stores a job's result, ends its lease and claims the next job."""

import logging
from collections.abc import Callable
from contextlib import suppress
from threading import Event

from bot.incidents import follow_up, investigation
from bot.model import log_context
from bot.model.errors import DeliveryError, StoreUnavailable
from bot.requests import feedback, models
from bot.requests.handle import handle_message
from bot.requests.request import RequestContext
from bot.runtime import housekeeping
from bot.schedules import digest, runs
from bot.store.database import StatementRefused, Transaction
from bot.store.jobs import Kind, Lease, LeaseLost
from bot.store.repository import RowId, Table
from bot.tasks import untracked
from bot.tasks.advance import advance
from bot.tasks.context import Saving
from bot.tasks.deliver import deliver

log = logging.getLogger(__name__)

HANDLERS: dict[Kind, Callable[[RequestContext, Lease], Saving | None]] = {
    "message": handle_message,
    "reading": handle_message,
    "feedback": feedback.read_feedback,
    "task": advance,
    "card": deliver,
    "schedule": runs.announce_next,
    "digest": digest.send,
    "pulse": housekeeping.heartbeat,  # a worker's heartbeat
    "incident": investigation.investigate,
    "follow_up": follow_up.look_again,
    "shadow": models.in_shadow,
    "pruning": housekeeping.prune,
}
SUBJECTS: dict[Kind, Table] = {
    "message": "message",
    "reading": "message",
    "task": "task",
    "card": "card",
    "schedule": "schedule",
    "incident": "incident",
    "follow_up": "task",
}
RETRY_UNREADABLE_AFTER_S = 30


def run_queue(app: RequestContext, queue: str, stopping: Event) -> None:
    """Run the jobs of one queue, for as long as any is due."""

    def claim_next(tx: Transaction) -> Lease | None:
        return None if stopping.is_set() else tx.jobs.claim_next(queue)

    with app.store.write("queue", queue, durable=False) as tx:
        lease = claim_next(tx)
    while lease:
        lease = _run(app, lease, claim_next)


def run_job(app: RequestContext, kind: Kind, subject: int) -> None:
    """Run one job, if it is due."""
    with app.store.write(kind, subject) as tx:
        lease = tx.jobs.claim(kind, subject)
    if lease:
        _run(app, lease, lambda tx: None)


def _run(app: RequestContext, lease: Lease, claim_next: Callable[[Transaction], Lease | None]) -> Lease | None:
    kind, subject = lease.kind, lease.subject
    with log_context.about(job=kind, task=f"E{subject}" if kind == "task" else None):
        try:
            save = HANDLERS[kind](app, lease)
            with app.store.write(kind, subject) as tx:
                if save:
                    save(tx)
                _release(app, tx, lease)
                following = claim_next(tx)
        except Exception as error:
            expected = isinstance(error, DeliveryError | StoreUnavailable)
            if not isinstance(error, LeaseLost):
                log.warning("%s %s will be tried again: %s", kind, subject, error, exc_info=not expected)
            with app.store.write(kind, subject) as tx:
                _give_back(tx, lease, error)
                following = claim_next(tx)
    with suppress(StoreUnavailable):  # it is reported after the next job
        untracked.report_unreadable(app)
    return following


def _release(app: RequestContext, tx: Transaction, lease: Lease) -> None:
    if lease.kind in SUBJECTS and RowId(SUBJECTS[lease.kind], lease.subject) in app.store.bodies.unreadable:
        # The row may be repaired, or a newer replica may take the job.
        tx.jobs.postpone(lease, RETRY_UNREADABLE_AFTER_S, counted=False)
    else:
        tx.jobs.release(lease)


def _give_back(tx: Transaction, lease: Lease, error: Exception) -> None:
    if isinstance(error, LeaseLost):  # whoever changed it under this worker has scheduled it
        tx.jobs.release(lease)
        return
    # A busy database must not get a sound request given up as a poisoned one.
    blameless = isinstance(error, StoreUnavailable) and not isinstance(error, StatementRefused)
    asked_to_wait_s = error.retry_after if isinstance(error, DeliveryError) else None
    tx.jobs.postpone(lease, asked_to_wait_s or 0, counted=not blameless)
