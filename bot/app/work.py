"""Runs one job under its lease. A job that is rung twice, early or late does no harm."""

import logging

from bot.app import consult, diagnose, digest, firing, pruning, watchdog
from bot.app.advance import advance
from bot.app.context import App
from bot.app.deliver import deliver
from bot.app.understand import understand
from bot.model.errors import DeliveryError, StoreUnavailable
from bot.store.agenda import Kind, LeaseLost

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


def work(app: App, kind: Kind, subject: int) -> None:
    with app.store.write() as tx:
        lease = tx.agenda.claim(kind, subject)
    if lease is None:
        return
    try:
        HANDLERS[kind](app, lease)
    except LeaseLost:
        log.debug("%s %s changed under its worker, and whoever changed it has scheduled it", kind, subject)
    except Exception as error:
        expected = isinstance(error, DeliveryError | StoreUnavailable)
        log.warning("%s %s will be tried again: %s", kind, subject, error, exc_info=not expected)
        with app.store.write() as tx:
            tx.agenda.postpone(lease)
        return
    with app.store.write() as tx:
        tx.agenda.release(lease)
