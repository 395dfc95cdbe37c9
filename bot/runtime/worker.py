"""Runs one job under its lease. A job that is enqueued twice, early or late does no harm."""

import logging

from bot.incidents import investigation
from bot.model import log_context
from bot.model.errors import DeliveryError, StoreUnavailable
from bot.requests import models
from bot.requests.handle import handle_message
from bot.requests.request import RequestContext
from bot.runtime import housekeeping
from bot.schedules import digest, runs
from bot.store.database import StatementRefused
from bot.store.jobs import Kind, Lease, LeaseLost
from bot.store.repository import RowId, Table
from bot.tasks import untracked
from bot.tasks.advance import advance
from bot.tasks.deliver import deliver

log = logging.getLogger(__name__)

HANDLERS = {
    "message": handle_message,
    "reading": handle_message,
    "task": advance,
    "card": deliver,
    "schedule": runs.announce_next,
    "digest": digest.send,
    "pulse": housekeeping.heartbeat,  # a worker's heartbeat
    "incident": investigation.investigate,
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
}
RETRY_UNREADABLE_AFTER_S = 30


def run_job(app: RequestContext, kind: Kind, subject: int) -> None:
    with app.store.write(one_row=True) as tx:
        lease = tx.jobs.claim(kind, subject)
    if lease is not None:
        with log_context.about(job=kind, task=f"E{subject}" if kind == "task" else None):
            _run(app, lease)
        untracked.report_unreadable(app)


def _run(app: RequestContext, lease: Lease) -> None:
    kind, subject = lease.kind, lease.subject
    try:
        HANDLERS[kind](app, lease)
    except LeaseLost:
        log.debug("%s %s changed under its worker, and whoever changed it has scheduled it", kind, subject)
    except Exception as error:
        expected = isinstance(error, DeliveryError | StoreUnavailable)
        log.warning("%s %s will be tried again: %s", kind, subject, error, exc_info=not expected)
        # A busy database must not get a sound request given up as a poisoned one.
        blameless = isinstance(error, StoreUnavailable) and not isinstance(error, StatementRefused)
        asked_to_wait_s = error.retry_after if isinstance(error, DeliveryError) else None
        with app.store.write(one_row=True) as tx:
            tx.jobs.postpone(lease, asked_to_wait_s or 0, counted=not blameless)
        return
    with app.store.write(one_row=True) as tx:
        if kind in SUBJECTS and RowId(SUBJECTS[kind], subject) in app.store.bodies.unreadable:
            # The row may be repaired, or a newer replica may take the job.
            tx.jobs.postpone(lease, RETRY_UNREADABLE_AFTER_S, counted=False)
        else:
            tx.jobs.release(lease)
