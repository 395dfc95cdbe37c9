"""Runs one job under its lease. A job that is rung twice, early or late does no harm."""

import logging

from bot.app import consult, diagnose, digest, firing, pruning, unreadable, watchdog
from bot.app.advance import advance
from bot.app.context import App
from bot.app.deliver import deliver
from bot.app.understand import understand
from bot.model import log_context
from bot.model.errors import DeliveryError, StoreUnavailable
from bot.store.agenda import Kind, Lease, LeaseLost
from bot.store.bodies import RowId, Table
from bot.store.database import StatementRefused

log = logging.getLogger(__name__)

HANDLERS = {
    "message": understand,
    "reading": understand,
    "task": advance,
    "card": deliver,
    "schedule": firing.fire,
    "digest": digest.send,
    "pulse": watchdog.pulse,
    "incident": diagnose.attend,
    "shadow": consult.in_shadow,
    "pruning": pruning.prune,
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


def work(app: App, kind: Kind, subject: int) -> None:
    with app.store.write(one_row=True) as tx:
        lease = tx.agenda.claim(kind, subject)
    if lease is not None:
        with log_context.about(job=kind, task=f"E{subject}" if kind == "task" else None):
            _run(app, lease)
        unreadable.report(app)


def _run(app: App, lease: Lease) -> None:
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
            tx.agenda.postpone(lease, asked_to_wait_s or 0, counted=not blameless)
        return
    with app.store.write(one_row=True) as tx:
        if kind in SUBJECTS and RowId(SUBJECTS[kind], subject) in app.store.bodies.unreadable:
            # The row may be repaired, or a newer replica may take the job.
            tx.agenda.postpone(lease, RETRY_UNREADABLE_AFTER_S, counted=False)
        else:
            tx.agenda.release(lease)
