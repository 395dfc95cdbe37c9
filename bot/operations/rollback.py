"""Brings back an earlier pod template of a workload."""

from pydantic import Field

from bot.fleet.lookup import Target
from bot.fleet.revisions import Revision, revisions_of, was_rolled_away_from
from bot.fleet.surroundings import manager_warnings, release_notice
from bot.model.action import Count
from bot.model.base import Json
from bot.model.checks import Converged
from bot.model.errors import Refusal
from bot.model.kube import TEMPLATE
from bot.model.phrase import Phrase, say
from bot.model.plan import FieldChange, Plan, SetFields
from bot.model.workload import Workload, images_of, version_of
from bot.operations.operation import Operation, Planning, Remedy
from bot.operations.rollout import image_facts, pace, require_rolling, rollout_premises, unblocking


class Rollback(Operation):
    name = "rollback"
    rank = 3
    examples = ("example.rollback",)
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
        change = FieldChange(path=TEMPLATE, before=workload.template, after=wanted.template)
        context, warnings = pace(workload)
        if was_rolled_away_from(wanted, current, revisions):
            warnings += (say("warn.rolled_away", revision=wanted.number),)
        managed = manager_warnings(workload)
        evictions, about_evictions = unblocking(target, wanted)
        name = f"{workload.kind.lower()}/{workload.name}"
        return Plan(
            action=self.name,
            place=target.place,
            workload=workload.ref,
            steps=(SetFields(target=workload.ref, changes=(change,)), *evictions),
            checks=(Converged(facts=image_facts(workload, wanted.template), rollout=True, left_behind=current),),
            premises=rollout_premises(target),
            managed=bool(managed),
            revision=wanted.number,
            headline=say("rollback", before=revisions[0].number, after=wanted.number),
            undo=say("undo.rollback", revision=revisions[0].number),
            details=(
                *_differences(current, wanted.version),
                say("detail.config_stays"),
                *release_notice(workload, "template"),
            ),
            context=context,
            warnings=(*managed, *warnings, *about_evictions),
            kubectl=(f"kubectl -n {workload.namespace} rollout undo {name} --to-revision={wanted.number}",),
        )


def _wanted_revision(number: int | None, workload: Workload, revisions: list[Revision]) -> Revision:
    # A revision that differs only by a restart would bring back the very version that is to be left.
    others = [
        revision
        for revision in revisions
        if revision.version != version_of(workload.template) and not revision.of_a_drill
    ]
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
    """Images in full. Of other fields only the names, since their values may be secrets."""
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
