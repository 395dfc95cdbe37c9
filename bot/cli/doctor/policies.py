"""Checks the staff list and the policies: what was read, and whether each name in them matches something."""

from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from bot.cli.doctor.clusters import workloads_in
from bot.cli.doctor.findings import Finding
from bot.cli.doctor.runtime import has_tables
from bot.config.file import Config
from bot.config.staff import load_staff
from bot.guard.policy import Mention, MentionKind
from bot.model.base import Place
from bot.requests.request import RequestContext
from bot.runtime import policy_names

CHECK = "policies"


def check_policies(config: Config, file: Path, app: RequestContext) -> Iterator[Finding]:
    if unread := load_staff(config.staff, file, config.chat).unread:
        yield Finding("staff list", "off", f"these columns are not understood, so not read: {', '.join(unread)}")
    policy = app.guard.policy
    if policy.unread:
        yield Finding("policy folder", "off", f"these are not policy files, so not read: {', '.join(policy.unread)}")
    existing: dict[MentionKind, Collection[str]] = {"staff": app.guard.staff, "skill": app.skill_set.library.documents}
    in_freezes = policy_names.unmatched(policy, {"workload": ()}, app.now())
    workloads = workloads_in(config, file, config.places) if in_freezes else None
    if workloads is not None:
        existing["workload"] = {name for listed in workloads.values() for name in listed.values()}
    idle = policy_names.unmatched(policy, existing, app.now())
    leavers = [mention for mention in idle if _has_left(config, app, mention)]
    if wrong := [mention for mention in idle if mention not in leavers]:
        detail = "; ".join(mention.problem(existing[mention.kind]) for mention in wrong)
        yield Finding(CHECK, "failed", detail, "write each name exactly, or remove it")
    elif missed := list(_out_of_scope(config, app, workloads or {})):
        yield Finding(CHECK, "failed", "; ".join(missed), "correct the freeze's envs or clusters")
    elif in_freezes and "workload" not in existing:
        yield Finding(CHECK, "unknown", "the names in the freezes cannot be checked until every namespace can be read")
    else:
        own = f"{', '.join(policy.own_files)} from {config.policies}" if policy.own_files else "the defaults"
        left = f"; a deny names {', '.join(sorted({each.name for each in leavers}))}, who left" if leavers else ""
        yield Finding(CHECK, "ok", own + left)


def _out_of_scope(config: Config, app: RequestContext, workloads: Mapping[Place, Mapping[str, str]]) -> Iterator[str]:
    """Describe each service of a freeze that runs only where the freeze does not apply."""
    for freeze in app.guard.policy.freezes:
        for service in freeze.services if app.now() < freeze.over_at(config.timezone) else ():
            covered = [place for place in workloads if freeze.covers(place, service)]
            if covered and not any(service in workloads[place].values() for place in covered):
                yield f"the freeze {freeze.name} covers no place where {service} runs"


def _has_left(config: Config, app: RequestContext, mention: Mention) -> bool:
    if mention.kind != "staff" or not has_tables(config):
        return False
    with app.store.read() as tx:
        return policy_names.was_accepted(tx, mention)
