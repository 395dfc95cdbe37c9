"""Loads the staff list and the policies, and again whenever their files change."""

import hashlib
import logging
from pathlib import Path

from bot.cards import posting
from bot.config.errors import SetupError
from bot.config.file import Config, load_config
from bot.config.staff import load_staff
from bot.guard.guard import Guard
from bot.guard.policy import load_policy
from bot.guard.rights import other_spelling
from bot.ingress.api import tokens
from bot.model.errors import Refusal
from bot.model.phrase import say
from bot.model.redaction import one_line
from bot.model.staff import Person
from bot.model.states import WAITING
from bot.requests.request import RequestContext
from bot.runtime import policy_names
from bot.tasks import audit, save

log = logging.getLogger(__name__)

FileVersions = list[tuple[Path, int, int]]
RELOADED_KEYS = {"staff", "policies"}


class GuardLoader:
    def __init__(self, file: Path, config: Config) -> None:
        self._file = file
        self._running = self._latest = config
        self._loaded = self._seen = self._versions()

    def load(self) -> Guard:
        return self._guard(self._staff())

    def reload_if_changed(self, app: RequestContext) -> None:
        """Reload a change that two polls in a row have seen. Half a file could be valid, and lack its denies."""
        previous, self._seen = self._seen, self._versions()
        if self._seen == self._loaded or self._seen != previous:
            return
        staff = None
        try:
            self._latest = load_config(self._file)
            guard = self._guard(staff := self._staff())
            # Someone may be denied by the very edit that takes them off the list.
            policy_names.accept(app, guard.policy, {*guard.staff, *app.guard.staff})
        except SetupError as error:
            adopted = staff is not None and self._adopt_under_last_policy(app, staff)
            report_bad_policy(app, error, self._seen, staff_is_current=adopted)
        else:
            adopt(app, guard)
            log.info("the staff list and the policies were reloaded")
            if dict(self._latest) | dict.fromkeys(RELOADED_KEYS) != dict(self._running) | dict.fromkeys(RELOADED_KEYS):
                log.warning("%s: changes to keys other than staff and policies need a restart", self._file)
        self._loaded = self._seen

    def _staff(self) -> list[Person]:
        people, unread = load_staff(self._latest.staff, self._file, self._running.chat)
        if unread:
            log.warning("%s: not understood, so not read: %s", self._latest.staff, one_line(", ".join(unread), 1000))
        return people

    def _guard(self, staff: list[Person]) -> Guard:
        policy = load_policy(self._latest.policies, self._running, staff)
        if policy.unread:
            log.warning("%s: not policy files, so not read: %s", self._latest.policies, ", ".join(policy.unread))
        return Guard(self._running, staff, policy)

    def _adopt_under_last_policy(self, app: RequestContext, staff: list[Person]) -> bool:
        """Put a new staff list in force under the last good policy, so that a broken policy keeps no leaver in.

        Return False, and change nothing, if an id has lost its zeros and so would escape its deny.
        """
        policy = app.guard.policy
        if any(rule.staff_id and other_spelling(rule.staff_id, staff) for rule in policy.rules):
            return False
        adopt(app, Guard(self._running, staff, policy))
        return True

    def _versions(self) -> FileVersions:
        latest = self._latest
        paths = [self._file, *([latest.staff] if isinstance(latest.staff, Path) else ())]
        paths += sorted(latest.policies.glob("[!.]*")) if latest.policies else ()
        versions = []
        for path in paths:
            try:
                status = path.stat()
            except OSError:
                continue  # loading it says what is wrong
            versions.append((path, status.st_mtime_ns, status.st_size))
        return versions


def adopt(app: RequestContext, guard: Guard) -> None:
    """Put a guard in force. Whoever is not on its staff list loses their open cards and their tokens.

    What they have in force still ends on time.
    """
    app.guard = guard
    with app.store.write() as tx:
        tokens.revoke_those_of_leavers(tx, guard.staff)
        for task in tx.tasks.in_states(WAITING):
            try:
                for author in task.authors:
                    guard.still_staff(author)
            except Refusal as refusal:
                task.finish(refusal.reason, refusal.why, tx.now)
                save.save_task(app, tx, task, None)
                audit.outcome(app, tx, task)


def report_bad_policy(app: RequestContext, error: SetupError, versions: object, *, staff_is_current: bool) -> None:
    """Log the error, and tell the admins once for these `versions` of the files, however many processes find it."""
    log.error("the last good policy stays in force: %s", error)
    key = hashlib.sha256(f"{versions} {error}".encode()).hexdigest()
    what = say("policy.not_loaded", why=str(error)) if staff_is_current else say("bad_policy", why=str(error))
    if app.site.admins:
        with app.store.write() as tx:
            posting.tell_admins(app, tx, key, what, "bad")
