"""Puts a new policy or staff list in force, or tells the admins why not."""

import hashlib
import logging

from bot.app import publish, records
from bot.app.context import App
from bot.guard.guard import Guard
from bot.model.errors import Refusal, SetupError
from bot.model.phrase import say
from bot.model.task import WAITING

log = logging.getLogger(__name__)


def adopt(app: App, guard: Guard) -> None:
    """Whoever is no longer on the list loses their open cards. What is already in force still ends on time."""
    app.guard = guard
    with app.store.write() as tx:
        for task in tx.tasks.in_states(WAITING):
            try:
                for author in task.authors:
                    guard.still_staff(author)
            except Refusal as refusal:
                task.finish("refused", refusal.why, tx.now)
                publish.save(app, tx, task, None)
                records.outcome(app, tx, task)


def report_bad_policy(app: App, error: SetupError, edition: object) -> None:
    """Each process finds the same fault in the same `edition` of the files, and the admins hear of it once."""
    log.error("the last good policy stays in force: %s", error)
    key = hashlib.sha256(f"{edition} {error}".encode()).hexdigest()
    if app.site.admins:
        with app.store.write() as tx:
            publish.tell_admins(app, tx, key, say("bad_policy", why=str(error)), "bad")
