"""The staff list and the policies: what was read, and whether each name in them matches something."""

from collections.abc import Collection, Iterator
from pathlib import Path

from bot.app import policy_names
from bot.app.context import App
from bot.cli.doctor.clusters import workload_names
from bot.cli.doctor.findings import Finding
from bot.cli.doctor.storage import has_tables
from bot.guard.names import Kind, Mention
from bot.runtime.config import Config
from bot.runtime.staff import load_staff

CHECK = "policies"


def check_policies(config: Config, file: Path, app: App) -> Iterator[Finding]:
    if unread := load_staff(config.staff, file, config.chat).unread:
        yield Finding("staff list", "off", f"these columns are not understood, so not read: {', '.join(unread)}")
    policy = app.guard.policy
    existing: dict[Kind, Collection[str]] = {"staff": app.guard.staff, "skill": app.shelf.library.documents}
    in_freezes = policy_names.unmatched(policy, {"workload": ()}, app.now())
    if in_freezes and (workloads := workload_names(config, file)) is not None:
        existing["workload"] = workloads
    idle = policy_names.unmatched(policy, existing, app.now())
    leavers = [mention for mention in idle if _has_left(config, app, mention)]
    if wrong := [mention for mention in idle if mention not in leavers]:
        detail = "; ".join(mention.problem(existing[mention.kind]) for mention in wrong)
        yield Finding(CHECK, "failed", detail, "write each name exactly, or remove it")
    elif in_freezes and "workload" not in existing:
        yield Finding(CHECK, "unknown", "the names in the freezes cannot be checked until every namespace can be read")
    else:
        own = f"{', '.join(policy.own_files)} from {config.policies}" if policy.own_files else "the defaults"
        left = f"; a deny names {', '.join(sorted({each.name for each in leavers}))}, who left" if leavers else ""
        yield Finding(CHECK, "ok", own + left)


def _has_left(config: Config, app: App, mention: Mention) -> bool:
    if mention.kind != "staff" or not has_tables(config):
        return False
    with app.store.read() as tx:
        return policy_names.was_accepted(tx, mention)
