"""Plans a fault from its skill: what is done, what should be measured, and what would halt it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from jinja2 import TemplateError

from bot.model.base import Json
from bot.model.checks import (
    Check,
    Converged,
    Fact,
    Gauge,
    GaugeSource,
    Injected,
    Metric,
    Reaches,
    Replaced,
    Returns,
    Risen,
    Subsided,
    Watch,
)
from bot.model.engine import Engine
from bot.model.errors import Refusal
from bot.model.intent import Intent
from bot.model.kube import TEMPLATE
from bot.model.phrase import Phrase, say, verbatim
from bot.model.plan import Create, Evict, Plan, Radius, Reach, Resize, RunFault, SetFields, Step
from bot.model.site import Bound
from bot.model.task import Choice, Task, Unclear
from bot.planning.recipes import StepMaker, as_kubectl
from bot.planning.subject import Subject
from bot.planning.surroundings import manager_warnings
from bot.skills.adaptation import Adaptation, adapt
from bot.skills.expressions import evaluate
from bot.skills.skill import Skill

UNITS = {"percent": "%", "latency_ms": " ms"}
DEFAULT_TOLERANCE = 0.4
# How long the container of a fault that happens once may take to start and do it.
ONCE_S = 15


@dataclass(frozen=True)
class DrillContext:
    """What the installation and the moment add to a drill."""

    image: str
    engine: str
    engines: Mapping[str, Engine]
    default_duration_s: int
    adaptations: list[Adaptation]
    bounds: tuple[Bound, ...]
    active: Sequence[Task]
    tag: str
    """The name of whatever the drill creates."""


def plan_drill(intent: Intent, subject: Subject, skill: Skill, context: DrillContext) -> Plan:
    try:
        return _plan(intent, subject, skill, context)
    except (TemplateError, ArithmeticError, TypeError, ValueError) as error:
        raise Refusal(say("refuse.broken_skill", skill=skill.name, why=str(error))) from error


def _plan(intent: Intent, subject: Subject, skill: Skill, context: DrillContext) -> Plan:
    hold_s = _duration(intent, skill, context)
    nodes = tuple({str(host["spec", "nodeName"] or host.name) for host in subject.hosts})
    overlapping = [
        task for task in context.active if task.plan and task.plan.overlaps(subject.main.ref, nodes, subject.reach)
    ]
    given = subject.facts | _parameters(intent, skill) | {"tag": context.tag, "tolerance": DEFAULT_TOLERANCE}
    given |= {"seconds": hold_s or ONCE_S, "overlapping": ", ".join(task.id for task in overlapping)}
    for condition in skill.refuse:
        if evaluate(condition.when, given):
            raise Refusal(say("refuse.requirement", why=condition.say.said(given)))
    adapted = adapt(skill, given, context.adaptations)
    values, maker = adapted.values, StepMaker(skill, subject, adapted.values, context.image)
    engine = context.engines[context.engine] if context.engine in skill.engines else None
    steps = maker.engine_steps(context.engine, engine) if engine else maker.native_steps()
    _require_free_fields(steps, context.active)

    reach = [
        one.model_copy(update={"radius": _with_others(one.radius, one.radius.hit, one.workload.uid, overlapping)})
        for one in subject.reach
        if evaluate(skill.radius, values)
    ]
    radius = _worst(reach, subject) or _radius(intent, subject, skill, values, overlapping)
    hit = [host.uid for host in subject.hosts if skill.target == "pod"]
    hit += [uid for task in overlapping if task.plan and task.plan.watch for uid in task.plan.watch.hit]
    checks, recovery_checks = _checks(subject, skill, values, steps)
    strength = "".join(f" {values[name]}{UNITS[name]}" for name in skill.parameters)
    cautions = [condition.say.said(values) for condition in skill.warn if evaluate(condition.when, values)]
    # The rule for nodes takes the place of this reason on the card.
    node_overlap = [adapted.second_person] if adapted.second_person and skill.target == "node" else []
    sets_fields = any(isinstance(step, SetFields) for step in steps)
    return Plan(
        action="inject",
        place=subject.place,
        workload=subject.main.ref,
        steps=tuple(steps),
        checks=tuple(checks),
        premises=(*subject.premises, *_premises(subject, steps)),
        hold_s=hold_s,
        recovery_checks=tuple(recovery_checks),
        resize=_resize(subject, steps),
        radius=radius,
        reach=tuple(reach),
        watch=Watch(
            hit=tuple(hit),
            spared=radius.ready - radius.hit if radius and skill.target != "node" else 0,
            bounds=context.bounds,
            gauges=tuple(_gauge(source, subject, steps) for source in adapted.watch),
        ),
        nodes=nodes,
        neighbours=subject.neighbours,
        overlapping=tuple(task.number for task in overlapping),
        second_person=adapted.second_person,
        headline=say("drill.held", fault=skill.title.phrase, strength=strength, hold=hold_s)
        if hold_s is not None
        else say("drill.once", fault=skill.title.phrase),
        undo=say("undo.evict") if hold_s is None else say("undo.by_muster") if sets_fields else say("undo.fault"),
        details=(skill.effect.said(values), *_radius_lines(subject, skill, radius), *adapted.notes, *node_overlap),
        context=(
            *(
                [say("detail.budget", budget=radius.budget, allows=radius.budget_allows or 0)]
                if radius and radius.budget
                else ()
            ),
            say(
                "detail.engine", engine=engine.title if engine else say("engine.native"), risk=say(f"risk.{skill.risk}")
            ),
        ),
        warnings=(*cautions, *(manager_warnings(subject.main) if sets_fields else ())),
        kubectl=tuple(map(as_kubectl, steps)),
    )


def _duration(intent: Intent, skill: Skill, context: DrillContext) -> int | None:
    if skill.once and intent.duration_s is not None:
        prompt = say("ask.no_duration", fault=skill.title.phrase)
        raise Unclear(prompt, Choice(label=say("choice.once"), intent=intent.but(duration_s=None)))
    return None if skill.once else context.default_duration_s if intent.duration_s is None else intent.duration_s


def _parameters(intent: Intent, skill: Skill) -> Json:
    for name in UNITS:
        if getattr(intent, name) is not None and name not in skill.parameters:
            raise Refusal(say("refuse.no_such_parameter", fault=skill.title.phrase, value=_shown(intent, name)))
    for name, parameter in skill.parameters.items():
        value = getattr(intent, name)
        if value is None:
            options = [intent.but(**{name: suggested}) for suggested in parameter.suggest]
            choices = [Choice(label=verbatim(_shown(option, name)), intent=option) for option in options]
            raise Unclear(say("ask.strength", fault=skill.title.phrase), *choices)
        if not parameter.min <= value <= parameter.max:
            allowed = f"{parameter.min}–{parameter.max}{UNITS[name]}"
            raise Refusal(say("refuse.range", fault=skill.title.phrase, value=_shown(intent, name), allowed=allowed))
    return {name: getattr(intent, name) for name in skill.parameters}


def _shown(intent: Intent, parameter: str) -> str:
    return f"{getattr(intent, parameter)}{UNITS[parameter]}"


def _require_free_fields(steps: list[Step], active: Sequence[Task]) -> None:
    """Two undos of one field would each take the other's value for someone's decision, and leave it for good."""
    ours = {(step.target.uid, one.path) for step in steps if isinstance(step, SetFields) for one in step.changes}
    for task in active:
        for step in task.plan.steps if task.plan and task.is_temporary else ():
            if isinstance(step, SetFields) and any((step.target.uid, one.path) in ours for one in step.changes):
                raise Refusal(say("refuse.field_held", task=task.id, name=step.target.name))


def _radius(intent: Intent, subject: Subject, skill: Skill, values: Json, overlapping: list[Task]) -> Radius | None:
    hit = int(evaluate(skill.radius, values))
    if subject.radius is None:
        return None
    counted = intent.pods is not None or intent.pods_percent is not None
    if skill.target == "workload" and (intent.pod or (counted and hit != values["pods"])):
        raise Refusal(say("refuse.whole_workload", fault=skill.title.phrase))
    return _with_others(subject.radius, hit, subject.main.uid, overlapping)


def _with_others(radius: Radius, hit: int, workload_uid: str, overlapping: list[Task]) -> Radius:
    others = [task.plan.radii.get(workload_uid) for task in overlapping if task.plan]
    hit += max((other.hit for other in others if other), default=0)
    return radius.model_copy(update={"hit": min(hit, radius.ready)})


def _worst(reach: list[Reach], subject: Subject) -> Radius | None:
    """For the card. The guard judges each one."""
    ruled = [one.radius for one in reach if one.place.env == subject.place.env]
    return max(ruled, key=lambda radius: radius.hit / radius.ready, default=None)


def _radius_lines(subject: Subject, skill: Skill, radius: Radius | None) -> list[Phrase]:
    if radius is None or skill.target == "node":
        return subject.details
    if skill.target == "workload":
        return [
            say("detail.radius_at_most" if radius.hit else "detail.radius_none", hit=radius.hit, ready=radius.ready)
        ]
    return [say("detail.radius", hit=radius.hit, ready=radius.ready, pods=", ".join(pod.name for pod in subject.hosts))]


def _premises(subject: Subject, steps: list[Step]) -> list[Fact]:
    fields = [
        Fact(target=step.target, path=one.path, value=one.before)
        for step in steps
        if isinstance(step, SetFields)
        for one in step.changes
    ]
    hosts = {step.target.uid for step in steps if isinstance(step, RunFault | Evict)}
    return fields + [Fact.of(host, ("metadata", "deletionTimestamp")) for host in subject.hosts if host.uid in hosts]


def _resize(subject: Subject, steps: list[Step]) -> Resize | None:
    """A drill that adds pods is held to the replica limit too."""
    changes = [one for step in steps if isinstance(step, SetFields) for one in step.changes]
    sizes = [one.after for one in changes if one.path[-1] in ("replicas", "minReplicas") and isinstance(one.after, int)]
    now = subject.facts["replicas"]
    return Resize(before=now, after=max(sizes), usual=now) if sizes else None


def _gauge(source: GaugeSource, subject: Subject, steps: list[Step], reasons: tuple[str, ...] = ()) -> Gauge:
    if source == "endpoints" and "service" not in subject.related:
        raise Refusal(say("refuse.no_service", service=subject.main.name))
    target = subject.related["service"].ref if source == "endpoints" else subject.main.ref
    claims = [step.target for step in steps if isinstance(step, Create) and source == "pending_claims"]
    return Gauge(source=source, target=claims[0] if claims else target, reasons=reasons)


def _checks(subject: Subject, skill: Skill, values: Json, steps: list[Step]) -> tuple[list[Check], list[Check]]:
    """Those of the effect, and those of the recovery."""
    effect: list[Check] = [
        Injected(engine=one.engine, target=one.target) for one in steps if isinstance(one, Create) and one.engine
    ]
    recovery: list[Check] = []
    if measure := skill.measure:
        metric = Metric(
            hosts=tuple(host.ref for host in subject.hosts),
            label=measure.label,
            unit=measure.unit,
            rise=evaluate(measure.rise, values),
            ceiling=evaluate(measure.ceiling, values),
            tolerance=values["tolerance"],
        )
        effect, recovery = [*effect, Risen(metric=metric)], [Subsided(metric=metric)]
    for check in skill.checks:
        gauge = _gauge(check.gauge, subject, steps, check.reasons)
        rises_by, at_most = evaluate(check.rises_by, values), evaluate(check.at_most, values)
        effect.append(Reaches(gauge=gauge, rises_by=rises_by, at_most=at_most, within_s=check.within_s))
        recovery.append(Returns(gauge=gauge))
    if evicted := tuple(step.target for step in steps if isinstance(step, Evict)):
        return [*effect, Replaced(pods=evicted, ready_before=values["ready"])], []
    if skill.target == "node":
        return effect, recovery
    changes = [one for step in steps if isinstance(step, SetFields) for one in step.changes]
    whole = Converged(rollout=any(one.path[: len(TEMPLATE)] == TEMPLATE for one in changes))
    return ([*effect, whole], []) if skill.once else (effect, [*recovery, whole])
