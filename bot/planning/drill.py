"""Plans a fault from its skill: what is done, what should be measured, and what would halt it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from jinja2 import TemplateError

from bot.model.base import Json
from bot.model.checks import Fact, Gauge, Watch
from bot.model.engine import Engine
from bot.model.errors import Refusal
from bot.model.intent import Intent
from bot.model.phrase import say, verbatim
from bot.model.plan import Evict, Plan, Radius, Reach, Resize, RunFault, SetFields, Step
from bot.model.site import Bound
from bot.model.task import Choice, Task, Unclear
from bot.planning import drill_text
from bot.planning.drill_checks import checks_of, gauge_of
from bot.planning.drill_text import UNITS
from bot.planning.recipes import StepMaker, as_kubectl
from bot.planning.subject import Subject
from bot.skills.adaptation import Adaptation, adapt
from bot.skills.expressions import evaluate
from bot.skills.skill import Skill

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
    unbounded: tuple[str, ...] = ()


def plan_drill(intent: Intent, subject: Subject, skill: Skill, context: DrillContext) -> Plan:
    try:
        return _plan(intent, subject, skill, context)
    except (TemplateError, ArithmeticError, TypeError, ValueError) as error:
        raise Refusal(say("refuse.broken_skill", skill=skill.name, why=str(error))) from error


def _plan(intent: Intent, subject: Subject, skill: Skill, context: DrillContext) -> Plan:
    hold_s = _duration(intent, skill, context)
    overlapping = [
        task
        for task in context.active
        if task.plan and task.plan.overlaps(subject.main.ref, subject.nodes, subject.reach)
    ]
    adapted = adapt(skill, _given(intent, subject, skill, context, hold_s, overlapping), context.adaptations)
    values, maker = adapted.values, StepMaker(skill, subject, adapted.values, context.image)
    engine = context.engines[context.engine] if context.engine in skill.engines else None
    steps = maker.engine_steps(context.engine, engine) if engine else maker.native_steps()
    _require_free_fields(steps, context.active)
    reach = _reach(subject, skill, values, overlapping)
    radius = _worst(reach, subject) or _radius(intent, subject, skill, values, overlapping)
    checks, recovery_checks = checks_of(subject, skill, values, steps)
    gauges = tuple(gauge_of(source, subject, steps) for source in adapted.watch)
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
        watch=_watch(subject, skill, radius, overlapping, context, gauges),
        nodes=subject.nodes,
        neighbours=subject.neighbours,
        overlapping=tuple(task.number for task in overlapping),
        second_person=adapted.second_person,
        headline=drill_text.headline(skill, values, hold_s),
        undo=drill_text.undo(steps, hold_s),
        details=drill_text.details(subject, skill, adapted, radius),
        context=drill_text.context(skill, engine, radius),
        warnings=drill_text.warnings(subject, skill, values, steps),
        kubectl=tuple(map(as_kubectl, steps)),
    )


def _given(
    intent: Intent, subject: Subject, skill: Skill, context: DrillContext, hold_s: int | None, overlapping: list[Task]
) -> Json:
    """What the skill's expressions start from, unless it refuses to run on that."""
    given = subject.facts | _parameters(intent, skill) | {"tag": context.tag, "tolerance": DEFAULT_TOLERANCE}
    given |= {"seconds": hold_s or ONCE_S, "overlapping": ", ".join(task.id for task in overlapping)}
    if context.engine in skill.engines:
        # An engine puts its fault into the container's own cgroup.
        given |= {"shared_cpu_limit": given["cpu_limit"], "shared_memory_limit": given["memory_limit"]}
    for condition in skill.refuse:
        if evaluate(condition.when, given):
            raise Refusal(say("refuse.requirement", why=condition.say.said(given)))
    return given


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
    ours = {(step.target.uid, change.path) for step in steps if isinstance(step, SetFields) for change in step.changes}
    for task in active:
        for step in task.plan.steps if task.plan and task.is_temporary else ():
            if isinstance(step, SetFields) and any((step.target.uid, change.path) in ours for change in step.changes):
                raise Refusal(say("refuse.field_held", task=task.id, name=step.target.name))


def _reach(subject: Subject, skill: Skill, values: Json, overlapping: list[Task]) -> list[Reach]:
    return [
        reach.model_copy(
            update={"radius": _with_others(reach.radius, reach.radius.hit, reach.workload.uid, overlapping)}
        )
        for reach in subject.reach
        if evaluate(skill.radius, values)
    ]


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
    ruled = [reached.radius for reached in reach if reached.place.env == subject.place.env]
    return max(ruled, key=lambda radius: radius.hit / radius.ready, default=None)


def _watch(
    subject: Subject,
    skill: Skill,
    radius: Radius | None,
    overlapping: list[Task],
    context: DrillContext,
    gauges: tuple[Gauge, ...],
) -> Watch:
    hit = [host.uid for host in subject.hosts if skill.target == "pod"]
    hit += [uid for task in overlapping if task.plan and task.plan.watch for uid in task.plan.watch.hit]
    spared = radius.ready - radius.hit if radius and skill.target != "node" else 0
    return Watch(hit=tuple(hit), spared=spared, bounds=context.bounds, unbounded=context.unbounded, gauges=gauges)


def _premises(subject: Subject, steps: list[Step]) -> list[Fact]:
    fields = [
        Fact(target=step.target, path=change.path, value=change.before)
        for step in steps
        if isinstance(step, SetFields)
        for change in step.changes
    ]
    hosts = {step.target.uid for step in steps if isinstance(step, RunFault | Evict)}
    return fields + [Fact.of(host, ("metadata", "deletionTimestamp")) for host in subject.hosts if host.uid in hosts]


def _resize(subject: Subject, steps: list[Step]) -> Resize | None:
    """A drill that adds pods is held to the replica limit too."""
    changes = [change for step in steps if isinstance(step, SetFields) for change in step.changes]
    sizes = [
        change.after
        for change in changes
        if change.path[-1] in ("replicas", "minReplicas") and isinstance(change.after, int)
    ]
    now = subject.facts["replicas"]
    return Resize(before=now, after=max(sizes), usual=now) if sizes else None
