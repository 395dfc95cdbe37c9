"""Plans a change of size: for good or for a time, directly or through an autoscaler's bounds."""

import json
import math
from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from typing import Annotated, Literal

from pydantic import Field, StrictInt

from bot.fleet.autoscalers import MAXIMUM, MINIMUM, keda_of
from bot.fleet.lookup import Target
from bot.fleet.surroundings import (
    autoscaler_of,
    quota_headroom,
    tightest_budget,
)
from bot.model.action import Count, Frame, InWordsOnly
from bot.model.checks import Converged, Fact
from bot.model.errors import Refusal
from bot.model.intent import Intent
from bot.model.kube import REPLICAS, FieldPath, KubeObject
from bot.model.phrase import Phrase, say
from bot.model.plan import Plan, Resize, SetFields, field_changes
from bot.model.task import Choice, Task, Unclear
from bot.operations.operation import CHANGE, Operation, Planning, Remedy
from bot.operations.takeover import Held, require_lifetime, temporary_in_force

RESIZING = ("scale", "set-autoscaler")
"""Each takes over from a temporary one of either."""
CUTS_ADD_UP_S = 3600
MOST_RECENT_TASKS = 200


class Scale(Operation):
    name = "scale"
    rank = 1
    takes = CHANGE | {"duration_s"}
    exclusive = (("replicas", "replicas_delta", "replicas_factor"),)
    examples = ("example.scale", "example.add")
    frames = (
        Frame("scale", "scale cart to 5"),
        Frame("factor|times|replicas", "double cart"),
        Frame("step|more count|number|article|percent|half|pods", "购物车加两个副本"),
        Frame("set|to|needing|run|keep|back|recover count|number|half", "take cart to 5"),
        Frame("pods|count count|number", "cart 5 replicas please"),
    )
    quantities = {"replicas": "count", "replicas_delta": "step", "replicas_factor": "factor"}
    remedies = {
        "scale-up": Remedy("scaled?[ _-]?(?:up|out)|扩容", {"direction": "up"}),
        "scale-down": Remedy("scaled?[ _-]?(?:down|in)|缩容", {"direction": "down"}),
    }

    replicas: Count | None = Field(None, description="The size to scale to.")
    replicas_delta: StrictInt | None = Field(None, ge=-1_000_000, le=1_000_000, description="How many more, or fewer.")
    replicas_factor: float | None = Field(None, gt=0, le=1000, description="What to multiply the size by.")
    direction: Annotated[Literal["up", "down"] | None, InWordsOnly] = None
    """Which way the words go (扩容, "scale down"), so that a number which disagrees is noticed."""
    to_or_by: Annotated[int | None, InWordsOnly] = None
    """The 3 of 扩容 3 个, which is a size to some people and a step to others."""
    replicas_said_now: Annotated[int | None, InWordsOnly] = None
    """The 6 of "from 6 to 8"."""

    def command(self, target: str | Phrase) -> Phrase:
        if self.replicas_factor:
            return say("command.scale_times", target=target, factor=f"{self.replicas_factor:g}")
        if delta := self.replicas_delta:
            return say("command.add" if delta > 0 else "command.remove", target=target, count=abs(delta))
        return say("command.scale", target=target, count="N" if self.replicas is None else self.replicas)

    @classmethod
    def remedy_of(cls, plan: Plan) -> str:
        return "scale-down" if plan.resize and plan.resize.after < plan.resize.before else "scale-up"

    def way_back(self, plan: Plan) -> Intent | None:
        changes = field_changes(plan.steps)
        slots = {MINIMUM: "min_replicas", MAXIMUM: "max_replicas"}
        if bounds := {slots[change.path]: change.restore for _, change in changes if change.path in slots}:
            return Intent(action="set-autoscaler").but(**bounds)
        return Intent(action=self.name).but(replicas=plan.resize.usual) if plan.resize else None

    def plan(self, target: Target, planning: Planning) -> Plan:
        intent, workload = planning.intent, target.workload
        if not workload.traits.scalable:
            raise Refusal(say("refuse.daemonset_scale", service=workload.name))
        earlier = temporary_in_force(target, planning, *RESIZING)
        sized = Held.under(earlier, workload)
        size = _wanted_size(self, intent, target, sized.baseline(REPLICAS))
        resize = resize_of(target, size, earlier, planning)
        temporary = intent.duration_s is not None

        target = replace(target, cached=True)  # for what surrounds it
        autoscaler = autoscaler_of(target)
        about_keda = _about_keda(target, autoscaler, size, intent)
        bounded = Held.under(earlier, autoscaler) if autoscaler else None
        # An autoscaler cannot go to zero, and sleeps while its workload is there.
        direct = not (bounded and resize.before and resize.after)
        steps = bounded.set(_bounds(bounded, resize, temporary)) if bounded else []
        steps += sized.set({REPLICAS: size if direct else workload.desired}, autoscaled=bool(bounded and size))
        if not steps:
            raise Unclear(say("ask.already", service=workload.name, replicas=size), wants="replicas")

        returns_to_size = any(change.path == REPLICAS for _, change in field_changes(steps))
        context, warnings = consequences(target, resize)
        if self.replicas_said_now not in (None, resize.before):
            warnings.append(say("warn.not_from", said=self.replicas_said_now or 0, now=resize.before))
        taken_over = earlier if any(step.takes_over for step in steps) else None
        return Plan(
            action=self.name,
            place=target.place,
            workload=workload.ref,
            steps=tuple(steps),
            checks=(_check(steps, resize),),
            premises=(*sized.premises(REPLICAS), *(bounded.premises(MINIMUM, MAXIMUM) if bounded else ())),
            hold_s=intent.duration_s,
            recovery_checks=(Converged(),) if temporary and returns_to_size else (),
            resize=resize,
            takes_over=taken_over.number if taken_over else None,
            headline=resize.headline(intent.duration_s),
            undo=_undo(resize, sized.baseline(REPLICAS), temporary, returns_to_size if temporary else direct),
            details=(*_bound_lines(steps), *([say("detail.takes_over", task=taken_over.id)] if taken_over else ())),
            context=tuple(context),
            warnings=(*about_keda, *warnings),
            kubectl=tuple(
                kubectl_of(step) for step in steps if any(change.before != change.after for change in step.changes)
            ),
        )


def _about_keda(target: Target, autoscaler: KubeObject | None, size: int, intent: Intent) -> tuple[Phrase, ...]:
    """KEDA would undo a scale, so offer to move its bounds. If it is paused, only warn."""
    if (keda := keda_of(target, autoscaler)) is None:
        return ()
    if keda.is_paused:
        return (say("warn.keda_paused", scaled_object=keda.name),)
    service, is_up = target.workload.name, size >= target.workload.desired
    if not size:
        raise Refusal(say("refuse.keda", service=service, scaled_object=keda.name))
    least = size if is_up or size < keda.bounds[0] else None
    most = size if not is_up or size > keda.bounds[1] else None
    bounds = target.pin(intent.but(action="set-autoscaler", values={})).but(min_replicas=least, max_replicas=most)
    label = say("choice.at_least", count=size) if is_up else say("choice.at_most", count=size)
    raise Unclear(say("ask.keda", service=service, scaled_object=keda.name), Choice(label=label, intent=bounds))


def _bounds(autoscaler: Held, resize: Resize, temporary: bool) -> dict[FieldPath, int]:
    """Raise the floor to scale up, and lower the ceiling to scale down. The other bound moves only to make room."""
    lowest, highest = autoscaler.baseline(MINIMUM), autoscaler.baseline(MAXIMUM)
    if not resize.after:
        return {MINIMUM: lowest, MAXIMUM: highest}
    # A bound that was raised for a time stays up for a time, and never for good.
    if resize.after >= resize.before:
        ceiling = max(highest, autoscaler.live[MAXIMUM]) if temporary else highest
        return {MINIMUM: resize.after, MAXIMUM: max(ceiling, resize.after)}
    return {MINIMUM: min(autoscaler.live[MINIMUM] if temporary else lowest, resize.after), MAXIMUM: resize.after}


def _check(steps: list[SetFields], resize: Resize) -> Converged:
    changes = [(target, change) for target, change in field_changes(steps) if not change.autoscaled]
    facts = tuple(Fact(target=target, path=change.path, value=change.after) for target, change in changes)
    if resize.after >= resize.before:
        return Converged(facts=facts, at_least=resize.after)
    return Converged(facts=facts, at_most=resize.after)


def _undo(resize: Resize, baseline: int, temporary: bool, direct: bool) -> Phrase:
    if not temporary:
        return say("undo.scale_permanent", before=resize.before) if direct else say("undo.bounds_permanent")
    return say("undo.scale", baseline=baseline) if direct else say("undo.bounds")


def _bound_lines(steps: list[SetFields]) -> list[Phrase]:
    names = {MINIMUM: say("bound.minimum"), MAXIMUM: say("bound.maximum")}
    return [
        say("detail.bound", bound=names[change.path], before=str(change.before), after=str(change.after))
        for _, change in field_changes(steps)
        if change.path in names
    ]


def consequences(target: Target, resize: Resize) -> tuple[list[Phrase], list[Phrase]]:
    """Context and warnings: the quota for a scale-up, the disruption budget for a scale-down."""
    added = resize.after - resize.before
    if added > 0 and (quota := quota_headroom(target)):
        if added > quota[1]:
            return [], [say("warn.quota", quota=quota[0], room=quota[1], added=added)]
        return [say("detail.quota", quota=quota[0], room=quota[1])], []
    if added < 0 and (budget := tightest_budget(target)):
        if -added > budget.allows:
            return [], [say("warn.budget", budget=budget.name, allows=budget.allows, removed=-added)]
        return [say("detail.budget", budget=budget.name, allows=budget.allows)], []
    return [], []


def kubectl_of(step: SetFields) -> str:
    target, spec = step.target, {change.path[-1]: change.after for change in step.changes}
    if "replicas" in spec:
        return f"kubectl -n {target.namespace} scale {target.kind.lower()}/{target.name} --replicas={spec['replicas']}"
    kind = "hpa" if target.kind == "HorizontalPodAutoscaler" else target.kind.lower()
    return f"kubectl -n {target.namespace} patch {kind}/{target.name} --type merge -p '{json.dumps({'spec': spec})}'"


def _wanted_size(scale: Scale, intent: Intent, target: Target, baseline: int) -> int:
    """Work out the size that is meant, or ask. `baseline` is the size before any temporary change."""
    now, name = target.workload.desired, target.workload.name
    size = _stated_size(scale, intent, target, baseline)
    if size < 0:
        raise Refusal(say("refuse.below_zero", service=name, now=now))
    if (scale.direction == "up" and size < now) or (scale.direction == "down" and size > now):
        # Whoever says "up to 2" of a workload that has 6 may have meant 2 more.
        prompt = say("ask.direction", service=name, now=now, size=size)
        raise Unclear(prompt, *_choices(intent, target, (size, _stepped(scale, now, size))), wants="replicas")
    require_lifetime(intent, say("ask.duration", before=now, after=size))
    return size


def _stated_size(scale: Scale, intent: Intent, target: Target, baseline: int) -> int:
    now, name = target.workload.desired, target.workload.name
    if scale.replicas is not None:
        return scale.replicas
    if scale.replicas_delta is not None:
        return now + scale.replicas_delta
    if scale.replicas_factor is not None:
        # As a fraction, since 10 * 1.1 is a little over 11 in floating point.
        return math.ceil(now * Fraction(scale.replicas_factor).limit_denominator(1000))
    if scale.to_or_by is not None:
        sizes = (scale.to_or_by, _stepped(scale, now, scale.to_or_by))
        prompt = say(
            "ask.to_or_more" if scale.direction == "up" else "ask.to_or_by", service=name, now=now, count=scale.to_or_by
        )
        raise Unclear(prompt, *_choices(intent, target, sizes), wants="replicas")
    usual = (now - 1, math.ceil(now / 2)) if scale.direction == "down" else (now + 1, now + 2, now * 2)
    choices = _choices(intent, target, (baseline, *usual))
    raise Unclear(say("ask.replicas", service=name, now=now), *choices, wants="replicas")


def _stepped(scale: Scale, now: int, step: int) -> int:
    return now + step if scale.direction == "up" else now - step


def _choices(intent: Intent, target: Target, sizes: Iterable[int]) -> list[Choice]:
    now = target.workload.desired
    exact = intent.but(replicas_delta=None, replicas_factor=None, direction=None, to_or_by=None)
    return [
        Choice(label=say("choice.size", before=now, after=size), intent=target.pin(exact).but(replicas=size))
        for size in dict.fromkeys(sizes)
        if size > 0 and size != now
    ]


def resize_of(target: Target, size: int, earlier: Task | None, planning: Planning) -> Resize:
    """The change of size, with the earlier sizes against which the guard judges a cut."""
    now = target.workload.desired
    usual = earlier.plan.resize.usual if earlier and earlier.plan and earlier.plan.resize else now
    return Resize(
        before=now, after=size, usual=usual, recent=_largest_recent_size(target, planning) if size < now else 0
    )


def _largest_recent_size(target: Target, planning: Planning) -> int:
    """The largest size that a scale began from in the last hour, so that the guard can add up small cuts."""
    with planning.store.read() as tx:
        tasks = tx.tasks.begun_on(target.workload.uid, MOST_RECENT_TASKS)
    recent = [task.plan for task in tasks if task.progress and task.progress.started_at > planning.now - CUTS_ADD_UP_S]
    return max((plan.resize.before for plan in recent if plan and plan.resize), default=0)
