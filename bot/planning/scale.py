"""Plans a change of size: for good or for a time, directly or through an autoscaler's bounds."""

import json
import math
from dataclasses import dataclass
from fractions import Fraction

from bot.model.errors import Refusal
from bot.model.intent import Intent
from bot.model.kube import REPLICAS, FieldPath, KubeObject
from bot.model.phrase import Phrase, say
from bot.model.plan import Converged, Fact, FieldChange, Plan, Resize, SetFields, undo_annotation
from bot.model.task import Choice, Task, Unclear
from bot.planning.fleet import Target
from bot.planning.surroundings import autoscaler_of, manager_warnings, quota_headroom, scaled_object_of, tightest_budget

MINIMUM: FieldPath = ("spec", "minReplicas")
MAXIMUM: FieldPath = ("spec", "maxReplicas")


@dataclass(frozen=True)
class _Object:
    """An object to be changed, with what an earlier temporary scale still holds on it."""

    live: KubeObject
    held: SetFields | None
    holder: str | None

    @classmethod
    def under(cls, earlier: Task | None, live: KubeObject) -> "_Object":
        if earlier and earlier.plan and earlier.progress:
            for index, step in enumerate(earlier.plan.steps[: earlier.progress.applied]):
                if (
                    isinstance(step, SetFields)
                    and step.target.uid == live.uid
                    and index not in earlier.progress.released
                ):
                    return cls(live, step, earlier.mark)
        return cls(live, None, None)

    def baseline(self, path: FieldPath) -> int:
        """The value from before any temporary change, unless someone has set another since."""
        for change in self.held.changes if self.held else ():
            if change.path == path and change.after == self.live[path] and isinstance(change.restore, int):
                return change.restore
        return int(self.live[path])

    def set(self, wanted: dict[FieldPath, int]) -> list[SetFields]:
        changes = tuple(
            FieldChange(path=path, before=self.live[path], after=value, restore=self.baseline(path))
            for path, value in wanted.items()
            if not value == self.live[path] == self.baseline(path)
        )
        return [SetFields(target=self.live.ref, changes=changes, takes_over=self.holder)] if changes else []

    def premises(self, *paths: FieldPath) -> list[Fact]:
        # The note goes when the earlier task ends, and with it the baseline that this plan inherits.
        notes = [("metadata", "annotations", undo_annotation(self.holder))] if self.holder else []
        return [Fact.of(self.live, path) for path in (*paths, *notes)]


def plan_scale(intent: Intent, target: Target, earlier: Task | None) -> Plan:
    """`earlier` is the temporary scale that is in force on this workload, if there is one."""
    workload = target.workload
    if workload.kind == "DaemonSet":
        raise Refusal(say("refuse.daemonset_scale", service=workload.name))
    resize = Resize(before=workload.desired, after=_wanted_size(intent, target))
    sized = _Object.under(earlier, workload)
    autoscaler = _autoscaler(target)
    # An autoscaler cannot go to zero, and sleeps while its workload is there.
    bounded = _Object.under(earlier, autoscaler) if autoscaler and resize.after else None
    direct = not bounded or not resize.before

    bounds = _bounds(bounded, resize) if bounded else {}
    steps = [*(bounded.set(bounds) if bounded else ()), *(sized.set({REPLICAS: resize.after}) if direct else ())]
    if not steps:
        raise Refusal(say("refuse.already", service=workload.name, replicas=resize.after))
    facts = tuple(Fact(target=step.target, path=one.path, value=one.after) for step in steps for one in step.changes)
    temporary = intent.duration_s is not None
    managed = manager_warnings(bounded.live if bounded else workload)
    details, warnings = _consequences(target, resize)
    taken_over = earlier if any(step.takes_over for step in steps) else None
    return Plan(
        action="scale",
        place=target.place,
        workload=workload.ref,
        steps=tuple(steps),
        checks=(_check(facts, resize),),
        premises=(*sized.premises(REPLICAS), *(bounded.premises(MINIMUM, MAXIMUM) if bounded else ())),
        hold_s=intent.duration_s,
        recovery_checks=(Converged(),) if temporary and direct else (),
        resize=resize,
        takes_over=taken_over.number if taken_over else None,
        managed=bool(managed),
        headline=_headline(resize, intent.duration_s),
        undo=_undo(resize, sized.baseline(REPLICAS), temporary, direct),
        details=(
            *_bound_lines(steps),
            *([say("detail.takes_over", task=taken_over.id)] if taken_over else ()),
            *details,
        ),
        warnings=(*managed, *warnings),
        kubectl=tuple(map(_kubectl, steps)),
    )


def _wanted_size(intent: Intent, target: Target) -> int:
    now, name = target.workload.desired, target.workload.name
    if intent.replicas is not None:
        size = intent.replicas
    elif intent.replicas_delta is not None:
        size = now + intent.replicas_delta
    elif intent.replicas_factor is not None:
        # As a fraction, since 10 * 1.1 is a little over 11 in floating point.
        size = math.ceil(now * Fraction(intent.replicas_factor).limit_denominator(1000))
    else:
        raise Unclear(say("ask.replicas", service=name, now=now), *_sizes_to_offer(intent, target))
    if size < 0:
        raise Refusal(say("refuse.below_zero", service=name, now=now))
    if (intent.direction == "up" and size < now) or (intent.direction == "down" and size > now):
        prompt = say("ask.direction", service=name, now=now, size=size)
        raise Unclear(prompt, _size_choice(intent, target, size), *_by_choice(intent, target))
    return size


def _sizes_to_offer(intent: Intent, target: Target) -> list[Choice]:
    now = target.workload.desired
    sizes = (now - 1, math.ceil(now / 2)) if intent.direction == "down" else (now + 1, now + 2, now * 2)
    return [_size_choice(intent, target, size) for size in dict.fromkeys(sizes) if size > 0 and size != now]


def _by_choice(intent: Intent, target: Target) -> list[Choice]:
    """Whoever says "up to 2" of a workload that has 6 may have meant 2 more."""
    if not intent.replicas:
        return []
    size = target.workload.desired + intent.replicas * (1 if intent.direction == "up" else -1)
    return [_size_choice(intent, target, size)] if size > 0 else []


def _size_choice(intent: Intent, target: Target, size: int) -> Choice:
    exact = target.pin(intent).but(replicas=size, replicas_delta=None, replicas_factor=None, direction=None)
    return Choice(label=say("choice.size", before=target.workload.desired, after=size), intent=exact)


def _autoscaler(target: Target) -> KubeObject | None:
    autoscaler = autoscaler_of(target)
    if autoscaler and (scaled_object := scaled_object_of(autoscaler)):
        raise Refusal(say("refuse.keda", service=target.workload.name, scaled_object=scaled_object))
    return autoscaler


def _bounds(autoscaler: _Object, resize: Resize) -> dict[FieldPath, int]:
    """Raise the floor to scale up, and lower the ceiling to scale down. The other bound moves only to make room."""
    if resize.after >= resize.before:
        return {MINIMUM: resize.after, MAXIMUM: max(autoscaler.baseline(MAXIMUM), resize.after)}
    return {MINIMUM: min(autoscaler.live[MINIMUM], resize.after), MAXIMUM: resize.after}


def _check(facts: tuple[Fact, ...], resize: Resize) -> Converged:
    if resize.after >= resize.before:
        return Converged(facts=facts, at_least=resize.after)
    return Converged(facts=facts, at_most=resize.after)


def _headline(resize: Resize, hold_s: int | None) -> Phrase:
    if hold_s is None:
        return say("scale.permanent", before=resize.before, after=resize.after)
    return say("scale.temporary", before=resize.before, after=resize.after, hold=hold_s)


def _undo(resize: Resize, baseline: int, temporary: bool, direct: bool) -> Phrase:
    if not temporary:
        return say("undo.scale_permanent", before=resize.before) if direct else say("undo.bounds_permanent")
    return say("undo.scale", baseline=baseline) if direct else say("undo.bounds")


def _bound_lines(steps: list[SetFields]) -> list[Phrase]:
    names = {MINIMUM: say("bound.minimum"), MAXIMUM: say("bound.maximum")}
    return [
        say("detail.bound", bound=names[change.path], before=str(change.before), after=str(change.after))
        for step in steps
        for change in step.changes
        if change.path in names
    ]


def _consequences(target: Target, resize: Resize) -> tuple[list[Phrase], list[Phrase]]:
    """Details and warnings: the quota for a scale-up, the disruption budget for a scale-down."""
    added = resize.after - resize.before
    if added > 0 and (quota := quota_headroom(target)):
        if added > quota[1]:
            return [], [say("warn.quota", quota=quota[0], room=quota[1], added=added)]
        return [say("detail.quota", quota=quota[0], room=quota[1])], []
    if added < 0 and (budget := tightest_budget(target)):
        if -added > budget[1]:
            return [], [say("warn.budget", budget=budget[0], allows=budget[1], removed=-added)]
        return [say("detail.budget", budget=budget[0], allows=budget[1])], []
    return [], []


def _kubectl(step: SetFields) -> str:
    target, spec = step.target, {change.path[-1]: change.after for change in step.changes}
    if "replicas" in spec:
        return f"kubectl -n {target.namespace} scale {target.kind.lower()}/{target.name} --replicas={spec['replicas']}"
    return f"kubectl -n {target.namespace} patch hpa/{target.name} -p '{json.dumps({'spec': spec})}'"
