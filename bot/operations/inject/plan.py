"""Plans a fault from its skill: what is done, what should be measured, what would halt it, and what its card says."""

from collections.abc import Mapping, Sequence

from jinja2 import TemplateError

from bot.config.site import Site
from bot.fleet.drift import manager_warnings
from bot.model.base import Json
from bot.model.checks import Fact, Watch
from bot.model.errors import Refusal, unmet
from bot.model.intent import Intent
from bot.model.phrase import Phrase, say, verbatim
from bot.model.plan import DrillStep, Evict, Plan, Radius, Reach, Resize, RunFault, field_changes
from bot.model.ports import Engine
from bot.model.states import Reason
from bot.model.task import Choice, Task, Unclear
from bot.model.workload import CONTAINER_LISTS
from bot.operations.inject.recipes import StepMaker, as_kubectl, checks_of, gauge_of
from bot.operations.inject.subject import Subject
from bot.operations.operation import Planning
from bot.skills.adaptation import Adapted, adapt
from bot.skills.expressions import evaluate
from bot.skills.skill import Skill

DEFAULT_TOLERANCE = 0.4
# How long the container of a fault that happens once may take to start and do it.
ONCE_S = 15

Strengths = Mapping[str, int | None]
"""The stated value of each parameter that a skill may have."""
UNITS = {"percent": "%", "latency_ms": " ms", "bandwidth_kbps": " kbit/s"}


def plan_drill(skill: Skill, strengths: Strengths, subject: Subject, planning: Planning) -> Plan:
    try:
        return _plan(skill, strengths, subject, planning)
    except (TemplateError, ArithmeticError, TypeError, ValueError) as error:
        raise Refusal(say("refuse.broken_skill", skill=skill.name, why=str(error)), Reason.BROKEN_SKILL) from error


def _plan(skill: Skill, strengths: Strengths, subject: Subject, planning: Planning) -> Plan:
    faults, drills, cluster = planning.site.faults, planning.drills, subject.place.cluster
    # Kubernetes would not refuse it, since a probe needs the same right to create pods.
    if skill.on_nodes and skill.does("run_fault", "cut_off") and not planning.site.clusters[cluster].node_faults:
        raise unmet(say("refuse.no_node_faults", cluster=cluster))
    hold_s = _duration(planning.intent, skill, drills.default_duration_s)
    overlapping = [
        task
        for task in planning.active
        if task.plan and task.plan.overlaps(subject.main.ref, subject.nodes, subject.reach)
    ]
    given = _given(_parameters(planning.intent, strengths, skill), subject, skill, planning, hold_s, overlapping)
    adapted = adapt(skill, given, drills.adaptations)
    values, maker = adapted.values, StepMaker(skill, subject, adapted.values, faults.image, planning.now)
    engine = drills.engines[faults.engine] if faults.engine in skill.engines else None
    steps = maker.engine_steps(faults.engine, engine) if engine else maker.native_steps()
    _require_free_fields(steps, planning.active)
    if subject.share.container and not any(map(_aims_at_a_container, steps)):
        raise Refusal(say("refuse.whole_pod", fault=skill.title.phrase))
    reach = _reach(subject, skill, values, overlapping)
    radius = _worst(reach, subject) or _radius(subject, skill, values, overlapping)
    checks, recovery_checks = checks_of(subject, skill, values, steps)
    gauges = tuple(gauge_of(source, subject, steps) for source in adapted.watch)
    return Plan(
        action="inject",
        place=subject.place,
        workload=subject.main.ref,
        zone=subject.zone,
        own_right=skill.own_right,
        steps=tuple(steps),
        checks=tuple(checks),
        premises=(*subject.premises, *_premises(subject, steps)),
        hold_s=hold_s,
        recovery_checks=tuple(recovery_checks),
        resize=_resize(subject, steps),
        radius=radius,
        reach=tuple(reach),
        watch=_watch(subject, skill, radius, overlapping, planning.site).but(gauges=gauges),
        nodes=subject.nodes,
        neighbours=subject.neighbours,
        others=subject.others,
        overlapping=tuple(task.number for task in overlapping),
        second_person=adapted.second_person,
        headline=_headline(skill, values, hold_s),
        undo=_undo_text(skill, steps, hold_s),
        details=_details(subject, skill, adapted, radius),
        context=_context(skill, engine, radius),
        warnings=_warnings(subject, skill, values, steps),
        kubectl=tuple(map(as_kubectl, steps)),
    )


def _given(
    parameters: Json, subject: Subject, skill: Skill, planning: Planning, hold_s: int | None, overlapping: list[Task]
) -> Json:
    """Collect the values for the skill's expressions, and apply its `refuse` conditions to them."""
    given = subject.facts | parameters | {"tag": planning.tag, "tolerance": DEFAULT_TOLERANCE}
    given |= {"seconds": hold_s or ONCE_S, "overlapping": ", ".join(task.id for task in overlapping)}
    if planning.site.faults.engine in skill.engines:
        # An engine puts its fault into the container's own cgroup.
        given |= {"shared_cpu_limit": given["cpu_limit"], "shared_memory_limit": given["memory_limit"]}
    for condition in skill.refuse:
        if evaluate(condition.when, given):
            raise unmet(say("refuse.requirement", why=condition.say.said(given)))
    return given


def _duration(intent: Intent, skill: Skill, default_s: int) -> int | None:
    if skill.once and intent.duration_s is not None:
        prompt = say("ask.no_duration", fault=skill.title.phrase)
        raise Unclear(prompt, Choice(label=say("choice.once"), intent=intent.but(duration_s=None)))
    return None if skill.once else default_s if intent.duration_s is None else intent.duration_s


def _parameters(intent: Intent, strengths: Strengths, skill: Skill) -> Json:
    title = skill.title.phrase
    for name, value in strengths.items():
        if value is not None and name not in skill.parameters:
            raise Refusal(say("refuse.no_such_parameter", fault=title, value=f"{value}{UNITS[name]}"))
    for name, parameter in skill.parameters.items():
        value, unit = strengths[name], UNITS[name]
        if value is None:
            choices = [
                Choice(label=verbatim(f"{option}{unit}"), intent=intent.but(**{name: option}))
                for option in parameter.suggest
            ]
            raise Unclear(say("ask.strength", fault=title), *choices)
        if not parameter.min <= value <= parameter.max:
            allowed = f"{parameter.min}–{parameter.max}{unit}"
            why = say("refuse.range", fault=title, value=f"{value}{unit}", allowed=allowed)
            if intent.dry_run:  # whoever asks what would happen still learns it for the nearest strength
                nearest = min(max(value, parameter.min), parameter.max)
                raise Unclear(
                    why, Choice(label=verbatim(f"{nearest}{unit}"), intent=intent.but(**{name: nearest})), wants=name
                )
            raise Refusal(why)
    return {name: strengths[name] for name in skill.parameters}


def _require_free_fields(steps: list[DrillStep], active: Sequence[Task]) -> None:
    """Refuse a field that another temporary task holds. Each undo would take the other's value as final."""
    ours = {(target.uid, change.path) for target, change in field_changes(steps)}
    for task in active:
        for target, change in field_changes(task.plan.steps if task.plan and task.is_temporary else ()):
            if (target.uid, change.path) in ours:
                raise Refusal(say("refuse.field_held", task=task.id, name=target.name))


def _reach(subject: Subject, skill: Skill, values: Json, overlapping: list[Task]) -> list[Reach]:
    return [
        reach.but(radius=_with_others(reach.radius, reach.radius.hit, reach.workload.uid, overlapping))
        for reach in subject.reach
        if evaluate(skill.radius, values)
    ]


def _radius(subject: Subject, skill: Skill, values: Json, overlapping: list[Task]) -> Radius | None:
    hit = int(evaluate(skill.radius, values))
    if subject.radius is None:
        return None
    counted = subject.share.pods is not None or subject.share.pods_percent is not None
    if skill.target == "workload" and (subject.share.pod or (counted and hit != values["pods"])):
        raise Refusal(say("refuse.whole_workload", fault=skill.title.phrase))
    return _with_others(subject.radius, hit, subject.main.uid, overlapping)


def _with_others(radius: Radius, hit: int, workload_uid: str, overlapping: list[Task]) -> Radius:
    others = [task.plan.radii.get(workload_uid) for task in overlapping if task.plan]
    hit += max((other.hit for other in others if other), default=0)
    return radius.but(hit=min(hit, radius.ready))


def _worst(reach: list[Reach], subject: Subject) -> Radius | None:
    """The radius of the hardest-hit workload, for the card. The guard judges them all."""
    ruled = [reached.radius for reached in reach if reached.place.env == subject.place.env]
    return max(ruled, key=lambda radius: radius.hit / radius.ready, default=None)


def _watch(subject: Subject, skill: Skill, radius: Radius | None, overlapping: list[Task], site: Site) -> Watch:
    hit = [host.uid for host in subject.hosts if skill.target == "pod"]
    hit += [uid for task in overlapping if task.plan and task.plan.watch for uid in task.plan.watch.hit]
    spared = radius.ready - radius.hit if radius and not skill.on_nodes else 0
    names = dict.fromkeys((subject.main.name, *subject.neighbours))
    bounds = tuple(bound for name in names for bound in site.bounds_of(name))
    unbounded = tuple(name for name in subject.neighbours if not site.bounds_of(name))
    return Watch(hit=tuple(hit), spared=spared, bounds=bounds, unbounded=unbounded)


def _premises(subject: Subject, steps: list[DrillStep]) -> list[Fact]:
    fields = [Fact(target=target, path=change.path, value=change.before) for target, change in field_changes(steps)]
    hosts = {step.target.uid for step in steps if isinstance(step, RunFault | Evict)}
    return fields + [Fact.of(host, ("metadata", "deletionTimestamp")) for host in subject.hosts if host.uid in hosts]


def _resize(subject: Subject, steps: list[DrillStep]) -> Resize | None:
    """The change of size, if the drill makes one, so that the replica limit applies to it."""
    values = [change.after for _, change in field_changes(steps) if change.path[-1] in ("replicas", "minReplicas")]
    sizes = [value for value in values if isinstance(value, int)]
    now = subject.facts["replicas"]
    return Resize(before=now, after=max(sizes), usual=now) if sizes else None


def not_simulated(fault: str) -> Refusal:
    return unmet(say("refuse.requirement", why=say("skill.unsimulated", name=fault)))


def _headline(skill: Skill, values: Json, hold_s: int | None) -> Phrase:
    if hold_s is None:
        return say("drill.once", fault=skill.title.phrase)
    strength = "".join(f" {values[name]}{UNITS[name]}" for name in skill.parameters)
    strength += f" → {values['dependency']}" if skill.needs_dependency else ""
    return say("drill.held", fault=skill.title.phrase, strength=strength, hold=hold_s)


def _undo_text(skill: Skill, steps: list[DrillStep], hold_s: int | None) -> Phrase:
    if hold_s is None:
        return say("undo.restart_drill" if skill.does("restart") else "undo.evict")
    if skill.does("cut_off"):
        return say("undo.cut_off")
    return say("undo.by_muster") if field_changes(steps) else say("undo.fault")


def _details(subject: Subject, skill: Skill, adapted: Adapted, radius: Radius | None) -> tuple[Phrase, ...]:
    # The rule for nodes takes the place of this reason on the card.
    node_overlap = [adapted.second_person] if adapted.second_person and skill.on_nodes else []
    return skill.effect.said(adapted.values), *_radius_lines(subject, skill, radius), *adapted.notes, *node_overlap


def _context(skill: Skill, engine: Engine | None, radius: Radius | None) -> tuple[Phrase, ...]:
    how = say("detail.engine", engine=engine.title if engine else say("engine.native"), risk=say(f"risk.{skill.risk}"))
    if radius and radius.budget:
        return say("detail.budget", budget=radius.budget, allows=radius.budget_allows or 0), how
    return (how,)


def _warnings(subject: Subject, skill: Skill, values: Json, steps: list[DrillStep]) -> tuple[Phrase, ...]:
    cautions = [condition.say.said(values) for condition in skill.warn if evaluate(condition.when, values)]
    if subject.container_doubt and any(map(_aims_at_a_container, steps)):
        cautions.append(subject.container_doubt)
    return (
        *subject.warnings,
        *cautions,
        *(manager_warnings(subject.main) if skill.does("set_fields") and field_changes(steps) else ()),
    )


def _aims_at_a_container(step: DrillStep) -> bool:
    if isinstance(step, RunFault):
        return not step.changes_network
    return any(section in change.path for _, change in field_changes([step]) for section in CONTAINER_LISTS)


def _radius_lines(subject: Subject, skill: Skill, radius: Radius | None) -> list[Phrase]:
    if radius is None or skill.on_nodes:
        return subject.details
    if skill.target == "workload":
        return [
            say("detail.radius_at_most" if radius.hit else "detail.radius_none", hit=radius.hit, ready=radius.ready)
        ]
    pods = ", ".join(pod.name for pod in subject.hosts)
    container = [say("detail.container", container=subject.share.container)] if subject.share.container else []
    wording = "detail.radius_in_all" if radius.hit > len(subject.hosts) else "detail.radius"
    return [*subject.details, say(wording, hit=radius.hit, ready=radius.ready, pods=pods), *container]
