"""Finds the names in a policy that match nothing, and tells a misspelling from someone or something that has gone.

A name that was once accepted is remembered, so neither a leaver nor a deleted workload can stop a later start.
"""

import fnmatch
import hashlib
import logging
from collections.abc import Collection, Iterable, Mapping

from bot.cards import posting
from bot.config.errors import SetupError, nearest
from bot.guard.policy import Mention, MentionKind, Policy
from bot.model.phrase import say
from bot.requests.request import RequestContext
from bot.store.database import Transaction

log = logging.getLogger(__name__)

Existing = Mapping[MentionKind, Collection[str]]
"""The names that there are of each kind. Mentions of a kind that is left out are not judged."""


def unmatched(policy: Policy, existing: Existing, now: float) -> list[Mention]:
    return [
        mention
        for mention in policy.mentions
        if now < mention.matters_until
        and mention.kind in existing
        and not fnmatch.filter(existing[mention.kind], mention.name)
    ]


def misspelt(tx: Transaction, policy: Policy, existing: Existing) -> list[Mention]:
    """The unmatched names that were never accepted. A workload or skill may be yet to come, so needs a near miss."""
    return [
        mention
        for mention in unmatched(policy, existing, tx.now)
        if not was_accepted(tx, mention) and (mention.kind == "staff" or nearest(mention.name, existing[mention.kind]))
    ]


def was_accepted(tx: Transaction, mention: Mention) -> bool:
    """Whether the name was valid once. Anyone in the audit record has been on the staff list."""
    return bool(tx.switches.get(_key(mention)) or (mention.kind == "staff" and tx.audit.page(0, staff=mention.name)))


def require_no_misspelling(tx: Transaction, policy: Policy, existing: Existing) -> None:
    if wrong := misspelt(tx, policy, existing):
        raise SetupError("\n".join(mention.problem(existing[mention.kind]) for mention in wrong))


def accept(app: RequestContext, policy: Policy, staff_ids: Iterable[str]) -> None:
    """Raise `SetupError` if a name is misspelt. The clusters are read only for a workload's name that is new."""
    with app.store.read() as tx:
        unlisted = unmatched(policy, {"workload": app.site.services}, tx.now)
        has_new_names = not all(was_accepted(tx, mention) for mention in unlisted)
    if has_new_names:
        app.reader.discover()
    existing: dict[MentionKind, Collection[str]] = {"staff": set(staff_ids), "skill": app.skill_set.library.documents}
    if not (has_new_names and app.reader.unknown):
        existing["workload"] = {*app.reader.services, *app.site.services}
    with app.store.write() as tx:
        require_no_misspelling(tx, policy, existing)
        _remember(tx, [mention for mention in policy.mentions if mention.kind in existing])
    if has_new_names:
        warn_of_unmatched(app, policy)


def warn_of_unmatched(app: RequestContext, policy: Policy) -> None:
    """Tell the admins of names that match nothing, since a workload may be renamed under its freeze."""
    existing: Existing = {"workload": app.reader.services, "skill": app.skill_set.library.documents}
    with app.store.write() as tx:
        idle = unmatched(policy, existing, tx.now)
        _remember(tx, [mention for mention in policy.mentions if mention.kind in existing and mention not in idle])
        # A name that was not found may be in a namespace that could not be read.
        for mention in misspelt(tx, policy, existing) if app.reader.unknown else idle:
            log.warning("%s", problem := mention.problem(existing[mention.kind]))
            key = hashlib.sha256(f"{mention.where} {mention.name}".encode()).hexdigest()
            posting.tell_admins(app, tx, key, say("policy.unmatched", why=problem), "warning")


def _remember(tx: Transaction, mentions: Iterable[Mention]) -> None:
    for key in {_key(mention) for mention in mentions} - tx.switches.all().keys():
        tx.switches.set(key, "yes")


def _key(mention: Mention) -> str:
    return f"accepted in a policy: {mention.kind} {mention.name}"
