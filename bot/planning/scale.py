"""Plans a change of size: for good or for a time, directly or through an autoscaler's bounds."""

import json
from dataclasses import dataclass

from bot.model.checks import Converged, Fact
from bot.model.errors import Refusal
from bot.model.intent import Intent
from bot.model.kube import REPLICAS, FieldPath, KubeObject
from bot.model.phrase import Phrase, say
from bot.model.plan import FieldChange, Plan, Resize, SetFields, undo_annotation
from bot.model.task import Task, Unclear
from bot.planning.fleet import Target
from bot.planning.quota import quota_headroom
from bot.planning.sizing import wanted_size
from bot.planning.surroundings import autoscaler_of, keda_warnings, manager_warnings, release_notice, tightest_budget

MINIMUM: FieldPath = ("spec", "minReplicas")
MAXIMUM: FieldPath = ("spec", "maxReplicas")


@dataclass(frozen=True)
class _Scaled:
    """An object to be changed, with what an earlier temporary scale still holds on it."""

    live: KubeObject
    held: SetFields | None
    holder: str | None

    @classmethod
    def under(cls, earlier: Task | None, live: KubeObject) -> "_Scaled":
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
            if change.path == path and change.holds(self.live[path]) and isinstance(change.restore, int):
                return change.restore
        return int(self.live[path])

    def set(self, wanted: dict[FieldPath, int], autoscaled: bool = False) -> list[SetFields]:
        """An object that the earlier task holds always gets a step, so that a workload never has two holders."""
        changes = tuple(
            FieldChange(
                path=path, before=self.live[path], after=value, restore=self.baseline(path), autoscaled=autoscaled
            )
            for path, value in wanted.items()
            if not value == self.live[path] == self.baseline(path)
        )
        return (
            [SetFields(target=self.live.ref, changes=changes, takes_over=self.holder)] if changes or self.held else []
        )

    def premises(self, *paths: FieldPath) -> list[Fact]:
        # The note goes when the earlier task ends, and with it the baseline that this plan inherits.
        notes = [("metadata", "annotations", undo_annotation(self.holder))] if self.holder else []
        return [Fact.of(self.live, path) for path in (*paths, *notes)]


def plan_scale(intent: Intent, target: Target, earlier: Task | None) -> Plan:
    """`earlier` is the temporary scale that is in force on this workload, if there is one."""
    workload = target.workload
    if workload.kind == "DaemonSet":
        raise Refusal(say("refuse.daemonset_scale", service=workload.name))
    sized = _Scaled.under(earlier, workload)
    size = wanted_size(intent, target, sized.baseline(REPLICAS))
    usual = earlier.plan.resize.usual if earlier and earlier.plan and earlier.plan.resize else workload.desired
    resize, temporary = Resize(before=workload.desired, after=size, usual=usual), intent.duration_s is not None
    autoscaler = autoscaler_of(target)
    about_keda = keda_warnings(target, autoscaler)
    bounded = _Scaled.under(earlier, autoscaler) if autoscaler else None
    # An autoscaler cannot go to zero, and sleeps while its workload is there.
    direct = not (bounded and resize.before and resize.after)

    steps = bounded.set(_bounds(bounded, resize, temporary)) if bounded else []
    steps += sized.set({REPLICAS: size if direct else workload.desired}, autoscaled=bool(bounded and size))
    if not steps:
        raise Unclear(say("ask.already", service=workload.name, replicas=size), wants="replicas")
    returns_to_size = any(change.path == REPLICAS for step in steps for change in step.changes)
    managed = manager_warnings(bounded.live if bounded else workload)
    context, warnings = _consequences(target, resize)
    context += release_notice(autoscaler or workload, "replicas", "minReplicas", "maxReplicas")
    if intent.replicas_said_now not in (None, resize.before):
        warnings.append(say("warn.not_from", said=intent.replicas_said_now or 0, now=resize.before))
    taken_over = earlier if any(step.takes_over for step in steps) else None
    return Plan(
        action="scale",
        place=target.place,
        workload=workload.ref,
        steps=tuple(steps),
        checks=(_check(steps, resize),),
        premises=(*sized.premises(REPLICAS), *(bounded.premises(MINIMUM, MAXIMUM) if bounded else ())),
        hold_s=intent.duration_s,
        recovery_checks=(Converged(),) if temporary and returns_to_size else (),
        resize=resize,
        takes_over=taken_over.number if taken_over else None,
        managed=bool(managed),
        headline=resize.headline(intent.duration_s),
        undo=_undo(resize, sized.baseline(REPLICAS), temporary, returns_to_size if temporary else direct),
        details=(*_bound_lines(steps), *([say("detail.takes_over", task=taken_over.id)] if taken_over else ())),
        context=tuple(context),
        warnings=(*managed, *about_keda, *warnings),
        kubectl=tuple(
            _kubectl(step) for step in steps if any(change.before != change.after for change in step.changes)
        ),
    )


def _bounds(autoscaler: _Scaled, resize: Resize, temporary: bool) -> dict[FieldPath, int]:
    """Raise the floor to scale up, and lower the ceiling to scale down. The other bound moves only to make room."""
    lowest, highest = autoscaler.baseline(MINIMUM), autoscaler.baseline(MAXIMUM)
    if not resize.after:
        return {MINIMUM: lowest, MAXIMUM: highest}
    if resize.after >= resize.before:
        return {MINIMUM: resize.after, MAXIMUM: max(highest, resize.after)}
    # A floor that was raised for a time stays up for a time, and never for good.
    return {MINIMUM: min(autoscaler.live[MINIMUM] if temporary else lowest, resize.after), MAXIMUM: resize.after}


def _check(steps: list[SetFields], resize: Resize) -> Converged:
    changes = [(step.target, change) for step in steps for change in step.changes if not change.autoscaled]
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
        for step in steps
        for change in step.changes
        if change.path in names
    ]


def _consequences(target: Target, resize: Resize) -> tuple[list[Phrase], list[Phrase]]:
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


def _kubectl(step: SetFields) -> str:
    target, spec = step.target, {change.path[-1]: change.after for change in step.changes}
    if "replicas" in spec:
        return f"kubectl -n {target.namespace} scale {target.kind.lower()}/{target.name} --replicas={spec['replicas']}"
    return f"kubectl -n {target.namespace} patch hpa/{target.name} -p '{json.dumps({'spec': spec})}'"
