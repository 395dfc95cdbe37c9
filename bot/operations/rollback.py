"""Brings back an earlier pod template of a workload."""

from pydantic import Field

from bot.fleet.lookup import Target
from bot.fleet.revisions import Revision, other_versions, revisions_of, was_rolled_away_from
from bot.model.action import Count, Frame
from bot.model.base import Json
from bot.model.errors import Refusal
from bot.model.intent import Intent
from bot.model.kube import TEMPLATE
from bot.model.phrase import Phrase, say
from bot.model.plan import FieldChange, Plan
from bot.model.workload import Workload, images_of, version_of
from bot.operations.operation import Operation, Planning, Remedy
from bot.operations.rollout import image_facts, plan_rollout, require_rolling


class Rollback(Operation):
    name = "rollback"
    rank = 3
    examples = ("example.rollback",)
    frames = (
        Frame("rollback", "roll back cart"),
        Frame("roll|undo|back|recover|set version|revision|back", "undo the last release of cart"),
        Frame("revision|version", "cart to revision 7 please", alone=True),
    )
    quantities = {"revision": "revision"}
    replaces_pods = True
    remedies = {"rollback": Remedy("roll(?:ed)?[ -]?back|revert(?:ed)?|回滚|回退")}

    revision: Count | None = Field(None, description="The revision to roll back to.")

    def command(self, target: str | Phrase) -> Phrase:
        if self.revision is None:
            return super().command(target)
        return say("command.rollback_to", target=target, revision=self.revision)

    def plan(self, target: Target, planning: Planning) -> Plan:
        workload = require_rolling(target)
        revisions, current = revisions_of(target), version_of(workload.template)
        wanted = _wanted_revision(self.revision, workload, revisions)
        notices = {
            "warn.rolled_away": was_rolled_away_from(wanted, current, revisions),
            "warn.ended_change": wanted.has_ended(revisions),
        }
        return plan_rollout(
            self.name,
            target,
            FieldChange(path=TEMPLATE, before=workload.template, after=wanted.template),
            facts=image_facts(workload, wanted.template),
            headline=say("rollback", before=revisions[0].number, after=wanted.number),
            undo=say("undo.rollback", revision=revisions[0].number),
            kubectl=f"rollout undo {workload.kubectl_name} --to-revision={wanted.number}",
            details=[*_differences(current, wanted.version), say("detail.config_stays")],
            warnings=[say(key, revision=wanted.number) for key, applies in notices.items() if applies],
            back_to=wanted,
        ).but(left_revision=revisions[0].number)

    def way_back(self, plan: Plan) -> Intent | None:
        return Intent(action=self.name).but(revision=plan.left_revision) if plan.left_revision else None


def _wanted_revision(number: int | None, workload: Workload, revisions: list[Revision]) -> Revision:
    others = other_versions(workload, revisions)
    if not others:
        raise Refusal(say("refuse.no_history", service=workload.name))
    if number is None:
        return others[0]
    offered = ", ".join(str(revision.number) for revision in others)
    for revision in revisions:
        if number in (revision.number, *revision.former_numbers):
            if revision not in others:
                raise Refusal(say("refuse.same_revision", revision=number, offered=offered))
            return revision
    raise Refusal(say("refuse.no_revision", service=workload.name, revision=number, offered=offered))


def _differences(before: Json, after: Json) -> list[Phrase]:
    """Describe what changes: images in full, and other fields only by name, since their values may be secrets."""
    old, new = images_of(before), images_of(after)
    lines = [
        say("detail.image", container=name, before=old.get(name, "–"), after=new.get(name, "–"))
        for name in old | new
        if old.get(name) != new.get(name)
    ]
    old_fields, new_fields = _fields(before), _fields(after)
    changed = sorted(
        {key[-1] for key in old_fields | new_fields if old_fields.get(key) != new_fields.get(key)} - {"image"}
    )
    lines = lines or [say("detail.same_image", images=", ".join(old.values()))]
    return lines + ([say("detail.also_changes", fields=", ".join(changed))] if changed else [])


def _fields(template: Json) -> dict[tuple[str, ...], object]:
    spec = dict(template["spec"])
    containers = [*spec.pop("containers"), *(spec.pop("initContainers", None) or ())]
    fields: dict[tuple[str, ...], object] = {(key,): value for key, value in (spec | template["metadata"]).items()}
    return fields | {(container["name"], key): value for container in containers for key, value in container.items()}
