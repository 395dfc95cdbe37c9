"""Puts a new policy or staff list in force, or tells the admins why not."""

import hashlib
import logging

from bot.app import publish, records, tokens
from bot.app.context import App
from bot.guard.guard import Guard
from bot.model.errors import Refusal, SetupError
from bot.model.phrase import say
from bot.model.task import WAITING

log = logging.getLogger(__name__)


def adopt(app: App, guard: Guard) -> None:
    """Whoever is not on the list loses their open cards and their tokens. What is in force still ends on time."""
    app.guard = guard
    with app.store.write() as tx:
        tokens.revoke_those_of_leavers(tx, guard.staff)
        for task in tx.tasks.in_states(WAITING):
            try:
                for author in task.authors:
                    guard.still_staff(author)
            except Refusal as refusal:
                task.finish("refused", refusal.why, tx.now)
                publish.save(app, tx, task, None)
                records.outcome(app, tx, task)


def report_bad_policy(app: App, error: SetupError, edition: object, *, staff_is_current: bool) -> None:
    """Each process finds the same fault in the same `edition` of the files, and the admins hear of it once."""
    log.error("the last good policy stays in force: %s", error)
    key = hashlib.sha256(f"{edition} {error}".encode()).hexdigest()
    what = say("policy.not_loaded", why=str(error)) if staff_is_current else say("bad_policy", why=str(error))
    if app.site.admins:
        with app.store.write() as tx:
            publish.tell_admins(app, tx, key, what, "bad")
