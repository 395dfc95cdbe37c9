"""Sets the bounds of a workload's autoscaler: a HorizontalPodAutoscaler's, or those of KEDA's ScaledObject."""

import math
from dataclasses import replace

from pydantic import Field

from bot.fleet.autoscalers import MAXIMUM, MINIMUM, Autoscaler, ScaledObject, keda_of
from bot.fleet.lookup import Target
from bot.fleet.surroundings import autoscaler_of
from bot.model.action import Count
from bot.model.checks import Check, Converged, Fact, ReadsBack
from bot.model.errors import Refusal
from bot.model.intent import Intent
from bot.model.kube import REPLICAS, FieldPath, KubeObject
from bot.model.phrase import Phrase, say
from bot.model.plan import Plan, field_changes
from bot.model.task import Choice, Unclear
from bot.model.workload import Workload
from bot.operations.operation import CHANGE, Operation, Planning, Remedy
from bot.operations.scale import RESIZING, consequences, kubectl_of, resize_of
from bot.operations.takeover import Held, require_lifetime, temporary_in_force

IDLE = ("spec", "idleReplicaCount")


class SetAutoscaler(Operation):
    name = "set-autoscaler"
    takes = CHANGE | {"duration_s"}
    also_needs = ("scale",)
    remedies = {"set-autoscaler": Remedy("set[ -]?autoscaler|hpa|调整? ?(?:hpa|自动扩缩容)", has_button=False)}

    min_replicas: Count | None = Field(None, description="The autoscaler's new minimum.")
    max_replicas: Count | None = Field(None, description="The autoscaler's new maximum.")

    def command(self, target: str | Phrase) -> Phrase:
        least, most = self.min_replicas, self.max_replicas
        if least is None:
            return say("command.autoscaler_max", target=target, most="N" if most is None else most)
        if most is None:
            return say("command.autoscaler_min", target=target, least=least)
        return say("command.set-autoscaler", target=target, least=least, most=most)

    def plan(self, target: Target, planning: Planning) -> Plan:
        workload, intent, target = target.workload, planning.intent, replace(target, cached=True)
        hpa = autoscaler_of(target)
        autoscaler = _deciding(target, hpa)
        earlier = temporary_in_force(target, planning, *RESIZING)
        bounded, sized = Held.under(earlier, autoscaler), Held.under(earlier, workload)
        wanted = self._wanted(autoscaler, bounded, temporary=intent.duration_s is not None)
        least, most = (autoscaler.bound(path, value) for path, value in wanted.items())
        self._require_sense(autoscaler, least, most, target.pin(intent))
        if not (steps := bounded.set(wanted)):
            raise Refusal(say("refuse.same_bounds", service=workload.name, least=least, most=most))
        require_lifetime(intent, say("ask.bounds_for", least=least, most=most))
        steps += sized.set({REPLICAS: workload.desired}, autoscaled=True) if sized.held else []

        resize = resize_of(target, min(max(workload.desired, least), most), earlier, planning)
        resize = resize.but(ceiling=most if most > autoscaler.bounds[1] else 0)
        context, warnings = consequences(target, resize.but(after=resize.ceiling or resize.after))
        warnings += [say("warn.to_zero")] if 0 in (least, autoscaler[IDLE]) else []
        taken_over = earlier if bounded.held or sized.held else None
        # The size moves all the time, and matters only to how deep a cut is.
        size = [REPLICAS] if most < autoscaler.bounds[1] else []
        return Plan(
            action=self.name,
            place=target.place,
            workload=workload.ref,
            steps=tuple(steps),
            checks=_checks(autoscaler, hpa, wanted),
            premises=(*bounded.premises(*autoscaler.PATHS), *sized.premises(*size)),
            hold_s=intent.duration_s,
            resize=resize,
            takes_over=taken_over.number if taken_over else None,
            headline=_headline(autoscaler, least, most),
            undo=say("undo.bounds") if intent.duration_s else say("undo.bounds_permanent"),
            details=(say("detail.takes_over", task=taken_over.id),) if taken_over else (),
            context=(_effect(workload, resize.after), *context),
            warnings=tuple(warnings),
            kubectl=(kubectl_of(steps[0]),),
        ).lasting(intent.duration_s)

    def way_back(self, plan: Plan) -> Intent:
        kind = ScaledObject if plan.steps[0].target.kind == "ScaledObject" else Autoscaler
        slots = dict(zip(kind.PATHS, ("min_replicas", "max_replicas"), strict=True))
        changes = [change for _, change in field_changes(plan.steps[:1])]
        return Intent(action=self.name).but(
            **{slots[each.path]: kind.bound(each.path, each.restore) for each in changes}
        )

    def _wanted(self, autoscaler: Autoscaler, held: Held, *, temporary: bool) -> dict[FieldPath, int | None]:
        """Both bounds. One that was moved for a time, and is not named now, stays so for a time and never for good."""
        return {
            path: stated if stated is not None else autoscaler[path] if temporary else held.baseline(path)
            for path, stated in zip(autoscaler.PATHS, (self.min_replicas, self.max_replicas), strict=True)
        }

    def _require_sense(self, autoscaler: Autoscaler, least: int, most: int, intent: Intent) -> None:
        def choice(least: int, most: int) -> Choice:
            label = say("choice.bounds", least=least, most=most)
            return Choice(label=label, intent=intent.but(min_replicas=least, max_replicas=most))

        if self.min_replicas is None and self.max_replicas is None:
            offers = (choice(least, higher) for higher in dict.fromkeys((math.ceil(most * 1.5), most * 2)))
            raise Unclear(say("ask.bounds", name=autoscaler.name, least=least, most=most), *offers)
        if most < 1 or least < min(autoscaler.DEFAULTS[0], autoscaler.bounds[0]):
            raise Refusal(say("refuse.zero_bound"))
        if least > most:
            crossed = say("bounds.crossed", least=least, most=most)
            if self.max_replicas is None:
                raise Unclear(say("ask.move_both", crossed=crossed), choice(least, least))
            if self.min_replicas is None:
                raise Unclear(say("ask.move_both", crossed=crossed), choice(most, most))
            raise Refusal(crossed)


def _deciding(target: Target, hpa: KubeObject | None) -> Autoscaler:
    """The object whose bounds decide the workload's size, read afresh. Refuse if new bounds would do nothing."""
    service = target.workload.name
    if (keda := keda_of(target, hpa)) and (live := target.cluster.get(keda.kind, keda.namespace, keda.name)):
        if ScaledObject.of(live).is_paused:
            raise Refusal(say("refuse.keda_paused", scaled_object=keda.name))
        return ScaledObject.of(live)
    if keda or hpa is None:
        raise Refusal(say("refuse.not_autoscaled", service=service))
    if not target.workload.desired:
        raise Refusal(say("refuse.autoscaler_sleeps", service=service))
    return Autoscaler.of(hpa)


def _headline(autoscaler: Autoscaler, least: int, most: int) -> Phrase:
    kind, before = "KEDA" if isinstance(autoscaler, ScaledObject) else "HPA", "{}–{}".format(*autoscaler.bounds)
    return say("set_autoscaler", kind=kind, name=autoscaler.name, before=before, after=f"{least}–{most}")


def _effect(workload: Workload, size: int) -> Phrase:
    if size == workload.desired:
        return say("detail.size_stays", readiness=workload.readiness)
    return say("detail.size_moves", readiness=workload.readiness, after=size)


def _checks(autoscaler: Autoscaler, hpa: KubeObject | None, wanted: dict[FieldPath, int | None]) -> tuple[Check, ...]:
    least, most = (autoscaler.bound(path, value) for path, value in wanted.items())
    facts = tuple(Fact(target=autoscaler.ref, path=path, value=value) for path, value in wanted.items())
    within = Converged(facts=facts, at_least=least if autoscaler[IDLE] is None else 0, at_most=most)
    if not isinstance(autoscaler, ScaledObject):
        return (within,)
    if hpa is None:
        raise Refusal(say("refuse.keda_silent", scaled_object=autoscaler.name))
    # The size may be within the new bounds already, and then says nothing of whether KEDA's operator works.
    passed_on = {MINIMUM: max(least, 1), MAXIMUM: most}
    awaited = say("keda.not_passed_on", hpa=hpa.name)
    return within, *(
        ReadsBack(fact=Fact(target=hpa.ref, path=path, value=value), awaited=awaited)
        for path, value in passed_on.items()
    )
