"""Puts back a Service's selector or ports, or a ConfigMap's values with the restart that they need."""

import json
import shlex
from collections.abc import Iterator, Sequence

from pydantic import Field

from bot.fleet.jobs import Batch, survey_jobs
from bot.fleet.lookup import Fleet, Survey, Target
from bot.fleet.surroundings import chooses, config_maps_of
from bot.model.action import Name
from bot.model.change import Difference
from bot.model.checks import Fact, ReadsBack, Served
from bot.model.differences import near_difference
from bot.model.errors import Refusal, unreachable
from bot.model.intent import Intent
from bot.model.kinds import JOB_KINDS
from bot.model.phrase import Phrase, say
from bot.model.plan import FieldChange, Plan, SetFields
from bot.model.task import MOST_CHOICES, Choice, Unclear
from bot.model.workload import Workload
from bot.operations.earlier_values import Earlier, Part, of_config_maps, of_services, path_of
from bot.operations.operation import Operation, Planning, Remedy
from bot.operations.restart import Restart

LONGEST_VALUE = 380
ONE_RELEASE_S = 60


class PutBack(Operation):
    name = "put-back"
    also_needs = ("rollback", "restart")
    remedies = {"put-back": Remedy("put[ -]?back|改回去?|还原配置")}

    part: Part | None = Field(None, description="What to put back. By default, the one that has changed.")
    config_map: Name | None = Field(None, description="One of the ConfigMaps that the service reads.")
    item: str | None = Field(
        None,
        pattern=r"^[-._a-zA-Z0-9]+$",
        max_length=253,
        description="One key of that ConfigMap. By default, all that its last change touched.",
    )

    def command(self, target: str | Phrase) -> Phrase:
        if self.item and self.config_map:
            return say("command.put_item_of_back", target=target, item=self.item, config_map=self.config_map)
        if self.item:
            return say("command.put_item_back", target=target, item=self.item)
        if self.config_map:
            return say("command.put_config_map_back", target=target, config_map=self.config_map)
        return say("command.put-back", target=target, part=_word_for(self.part))

    def search(self, fleet: Fleet, intent: Intent) -> Survey:
        """A job reads ConfigMaps too."""
        survey = super().search(fleet, intent)
        if not (survey.found or survey.unknown):
            survey.found.extend(survey_jobs(fleet, fleet.places(intent), intent.service).found)
        return survey

    def plan(self, target: Target, planning: Planning) -> Plan:
        workload, around = target.workload, planning.fleet.survey([target.place], afresh=True)
        if around.unknown:
            raise unreachable(target.place.cluster, around.unknown[target.place])
        workloads = [each.workload for each in around.found]
        chosen = _choose(self._candidates(target, planning, workloads), target.pin(planning.intent))
        first = chosen[0]
        sharing = sorted({each.name for each in _sharing(chosen, target, workloads) if each.uid != workload.uid})
        written = [
            Fact(target=each.live.ref, path=path, value=value) for each in chosen for path, value in each.values.items()
        ]
        plan = Plan(
            action=self.name,
            place=target.place,
            workload=workload.ref,
            steps=tuple(map(_step, chosen)),
            checks=tuple(ReadsBack(fact=fact) for fact in written),
            premises=tuple(Fact.of(each.live, path) for each in chosen for path in each.values),
            neighbours=tuple(sharing),
            headline=say("put_back", what=_what(first)),
            undo=say("undo.put_back"),
            details=tuple(_line(each, difference) for each in chosen for difference in each.differences),
            context=(_source(first),) if first.seen else (),
            warnings=tuple(_warnings(first, workload, sharing)),
            kubectl=tuple(map(_kubectl, chosen)),
        )
        if first.part != "config":
            return plan.but(checks=(*plan.checks, *(Served(service=each.live.ref) for each in chosen)))
        if workload.kind in JOB_KINDS or not workload.desired:
            later = say("put_back.next_start", name=workload.name)
            checks = tuple(ReadsBack(fact=fact, unmeasured=later) for fact in written)
            return plan.but(checks=checks, context=(*plan.context, later))
        return _followed_by(plan, Restart().plan(target, planning))

    def way_back(self, plan: Plan) -> Intent:
        step = plan.steps[0]
        assert isinstance(step, SetFields)
        if step.target.kind == "Service":
            return Intent(action=self.name).but(part=step.changes[0].path[1])
        item = step.changes[0].path[1] if len(step.changes) == 1 else None
        return Intent(action=self.name).but(part="config", config_map=step.target.name, item=item)

    def _candidates(self, target: Target, planning: Planning, workloads: Sequence[Workload]) -> list[Earlier]:
        """All that the request could mean, newest first. Refuse if there is nothing."""
        service, read = target.workload.name, config_maps_of(target.workload.template)
        part = self.part or ("config" if self.config_map or self.item else None)
        if part != "config" and (self.config_map or self.item):
            raise Refusal(say("refuse.not_config"))
        if self.config_map and self.config_map not in read:
            names = ", ".join(sorted(read)) or "–"
            raise Refusal(say("refuse.other_config_map", service=service, name=self.config_map, names=names))
        found = [] if part == "config" else list(of_services(target, planning.store, workloads))
        if part in (None, "config"):
            of_each = of_config_maps(target, planning.store, self.item)
            found += [each for each in of_each if self.config_map in (None, each.live.name)]
        if not (found := [each for each in found if part in (None, each.part)]):
            what = self.item or self.config_map or _word_for(part)
            raise Refusal(say("refuse.no_earlier_value", service=service, what=what))
        return sorted(found, key=lambda each: -each.at)


def _choose(found: Sequence[Earlier], intent: Intent) -> list[Earlier]:
    """Choose one ConfigMap, or one part of the Services that changed together. Ask if that would be a guess."""
    options: dict[Intent, list[Earlier]] = {}
    for each in found:
        if not each.obstacle:
            name = each.live.name if each.part == "config" else None
            options.setdefault(intent.but(part=each.part, config_map=name), []).append(each)
    obstacle = found[0].obstacle
    if obstacle and not options:
        raise Refusal(obstacle)
    if obstacle or len(options) > 1:
        choices = [Choice(label=_what(group[0]), intent=meant) for meant, group in options.items()]
        prompt = say("ask.put_back_other", why=obstacle) if obstacle else say("ask.put_back")
        raise Unclear(prompt, *choices[:MOST_CHOICES])
    (group,) = options.values()
    return [each for each in group if each.at >= group[0].at - ONE_RELEASE_S]


def _sharing(chosen: Sequence[Earlier], target: Target, workloads: Sequence[Workload]) -> list[Workload]:
    """Whatever reads the ConfigMap, or gains or loses the Services' traffic."""
    if chosen[0].part != "config":
        selectors = [selector for each in chosen for selector in each.selectors]
        return [each for each in workloads if any(chooses(selector, each) for selector in selectors)]
    # Read afresh, since the cache drops a Job's template.
    jobs = [Batch.of(job) for kind in JOB_KINDS for job in target.nearby(kind) if not job.is_a_run]
    live = [job for job in jobs if job.kind == "CronJob" or job.runs([job]).active]
    return [each for each in (*workloads, *live) if chosen[0].live.name in config_maps_of(each.template)]


def _step(earlier: Earlier) -> SetFields:
    live, values = earlier.live, earlier.values
    if earlier.part == "selector":
        now, then = (each or {} for each in earlier.selectors)
        values = {("spec", "selector", key): then.get(key) for key in now | then if now.get(key) != then.get(key)}
    changes = tuple(FieldChange(path=path, before=live[path], after=value) for path, value in values.items())
    return SetFields(target=live.ref, changes=changes)


def _followed_by(plan: Plan, restart: Plan) -> Plan:
    parts = ("steps", "checks", "premises", "context", "warnings", "kubectl")
    joined = {part: getattr(plan, part) + getattr(restart, part) for part in parts}
    return plan.but(**joined, details=(*plan.details, say("detail.then", what=restart.headline)))


def _word_for(part: Part | None) -> Phrase:
    words = {"selector": say("part.selector"), "ports": say("part.ports"), "config": say("part.config")}
    return words[part] if part else say("part.any")


def _what(earlier: Earlier) -> Phrase:
    if earlier.part == "config":
        return say("put_back.config_map", name=earlier.live.name)
    return say("put_back.service", name=earlier.live.name, part=_word_for(earlier.part))


def _line(earlier: Earlier, difference: Difference) -> Phrase:
    """The difference, from what the field holds now to what it gets back."""
    now, then = (
        say("value.absent") if text is None else text.replace("\n", " ⏎ ") or '""'
        for text in near_difference(difference.after, difference.before, LONGEST_VALUE)
    )
    return say("detail.put_back", name=earlier.live.name, field=str(path_of(difference)[-1]), now=now, then=then)


def _source(earlier: Earlier) -> Phrase:
    when = say("detail.changed_at", at=earlier.at)
    return say("change.by", what=when, manager=earlier.seen.manager) if earlier.seen and earlier.seen.manager else when


def _warnings(earlier: Earlier, workload: Workload, sharing: Sequence[str]) -> Iterator[Phrase]:
    if earlier.seen is None:
        yield say("warn.last_applied")
    elif earlier.is_own:
        yield say("warn.own_change")
    if sharing and earlier.part == "config":
        yield say("warn.shared_config", names=", ".join(sharing))
    elif sharing:
        yield say("warn.shared_service", names=", ".join(sharing))
    ports = [port for container in workload.template["spec"]["containers"] for port in container.get("ports") or ()]
    declared = {value for port in ports for value in (port["containerPort"], port.get("name"))}
    for port in earlier.values.get(("spec", "ports")) or ():
        if declared and port["targetPort"] not in declared:
            yield say("warn.undeclared_port", service=workload.name, port=str(port["targetPort"]))


def _kubectl(earlier: Earlier) -> str:
    live, edits = earlier.live, []
    for path, value in earlier.values.items():
        pointer = "/".join(map(str, ("", *path)))
        edits.append(
            {"op": "remove", "path": pointer} if value is None else {"op": "add", "path": pointer, "value": value}
        )
    patch = shlex.quote(json.dumps(edits, ensure_ascii=False))
    return f"kubectl -n {live.namespace} patch {live.kind.lower()}/{live.name} --type json -p {patch}"
