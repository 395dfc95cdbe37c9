"""What has to be measured to show that a fault took effect, and that it has gone."""

from bot.model.base import Json
from bot.model.checks import (
    Check,
    Converged,
    Gauge,
    GaugeSource,
    Injected,
    Metric,
    Reaches,
    Replaced,
    Returns,
    Risen,
    Subsided,
)
from bot.model.errors import Refusal
from bot.model.kube import TEMPLATE
from bot.model.phrase import say
from bot.model.plan import Create, Evict, SetFields, Step
from bot.model.states import Reason
from bot.operations.inject.subject import Subject
from bot.skills.expressions import evaluate
from bot.skills.skill import Skill


def checks_of(subject: Subject, skill: Skill, values: Json, steps: list[Step]) -> tuple[list[Check], list[Check]]:
    """Return the checks of the fault's effect, and those of the recovery."""
    effect: list[Check] = [
        Injected(engine=step.engine, target=step.target) for step in steps if isinstance(step, Create) and step.engine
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
        gauge = gauge_of(check.gauge, subject, steps, check.reasons)
        rises_by, at_most = evaluate(check.rises_by, values), evaluate(check.at_most, values)
        effect.append(Reaches(gauge=gauge, rises_by=rises_by, at_most=at_most, within_s=check.within_s))
        recovery.append(Returns(gauge=gauge))
    if evicted := tuple(step.target for step in steps if isinstance(step, Evict)):
        return [*effect, Replaced(pods=evicted, ready_before=values["ready"])], []
    if skill.target == "node":
        return effect, recovery
    changes = [change for step in steps if isinstance(step, SetFields) for change in step.changes]
    whole = Converged(rollout=any(change.path[: len(TEMPLATE)] == TEMPLATE for change in changes))
    return ([*effect, whole], []) if skill.once else (effect, [*recovery, whole])


def gauge_of(source: GaugeSource, subject: Subject, steps: list[Step], reasons: tuple[str, ...] = ()) -> Gauge:
    if source == "endpoints" and "service" not in subject.related:
        raise Refusal(say("refuse.no_service", service=subject.main.name), Reason.PREREQUISITE_MISSING)
    target = subject.related["service"].ref if source == "endpoints" else subject.main.ref
    claims = [step.target for step in steps if isinstance(step, Create) and source == "pending_claims"]
    container = (subject.facts["container"] or "") if source == "restarts" else ""
    return Gauge(source=source, target=claims[0] if claims else target, reasons=reasons, container=container)
