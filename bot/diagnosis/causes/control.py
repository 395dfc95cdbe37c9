"""Causes that someone set: a drill, a size, an autoscaler's bounds, a pause."""

from collections.abc import Iterator

from bot.diagnosis.causes.evidence import brief, changed_at, listed
from bot.diagnosis.services import Service
from bot.diagnosis.snapshot import Snapshot
from bot.model.cause import Cause
from bot.model.change import Change
from bot.model.phrase import Phrase, say


def drill(snapshot: Snapshot) -> Iterator[Cause]:
    for task in snapshot.drills:
        assert task.plan and task.progress
        yield Cause(
            code="drill",
            what=say("cause.drill", task=task.id, what=task.plan.headline, who=task.authors[0].label),
            since=task.progress.started_at,
            severity="bad" if snapshot.sick_pods else "warning",
            drill=task.id,
        )


def scaled_to_zero(snapshot: Snapshot) -> Iterator[Cause]:
    """It has no replicas, and a Service that nothing else stands behind expects some."""
    workload = snapshot.workload
    if workload.desired or not workload.traits.scalable or snapshot.is_asleep:
        return
    if not (services := [service.name for service in snapshot.services if _is_deserted(snapshot, service)]):
        return
    change = next((each for each in snapshot.journal(workload.kind, workload.name) if each.field == "replicas"), None)
    evidence = list(_who_scaled(snapshot, change))
    if callers := [caller for caller, _ in snapshot.resolver.callers(workload)]:
        evidence.append(say("zero.callers", callers=listed(snapshot.names_seen(callers))))
    yield Cause(
        code="scaled-to-zero",
        what=say("cause.zero", service=listed(services)),
        evidence=tuple(evidence),
        since=change.at if change else None,
        mentions=snapshot.mentions(callers),
        # An autoscaler of KEDA's would take the pods away again.
    )


def _is_deserted(snapshot: Snapshot, service: Service) -> bool:
    if any(backend.desired for backend in snapshot.here.backends(service)):
        return False
    # Endpoints that are not its own last pods are another controller's, as when a Rollout has taken its template.
    return bool(snapshot.all_pods) or not snapshot.here.has_endpoints(service)


def _who_scaled(snapshot: Snapshot, change: Change | None) -> Iterator[Phrase]:
    if change and change.before and change.manager:
        yield say("zero.scaled", manager=change.manager, before=change.before)
    elif change and change.before:  # `kubectl scale` leaves no name behind
        yield say("zero.scaled_from", before=change.before)
    elif managers := snapshot.workload.managers_of("spec", "replicas"):
        yield say("zero.scaled_by", manager=listed(sorted(managers)))


def autoscaler(snapshot: Snapshot) -> Iterator[Cause]:
    """Its autoscaler wants more than its maximum, or cannot measure."""
    for found in snapshot.autoscalers:
        limited, active = found.condition("ScalingLimited"), found.condition("ScalingActive")
        name, least, most = found.name, found["spec", "minReplicas"] or 1, found["spec", "maxReplicas"]
        if limited.get("status") == "True" and limited.get("reason") == "TooManyReplicas":
            condition, what = limited, say("cause.at_maximum", name=name, most=most)
        elif active.get("status") == "False" and active.get("reason") != "ScalingDisabled":
            why = brief(active.get("message", "").rpartition("replica count: ")[2].partition(":")[0])
            condition, what = active, say("cause.blind", name=name, least=least, most=most, why=why)
        else:
            continue
        yield Cause(code="autoscaler", what=what, since=changed_at(condition), severity="warning")


def rollout_paused(snapshot: Snapshot) -> Iterator[Cause]:
    workload = snapshot.workload
    if workload["spec", "paused"] and workload.updated < workload.present:
        progress = say("health.updated", updated=min(workload.updated, workload.desired), desired=workload.desired)
        held = say("paused.holds", image=workload.main_container.spec["image"])
        yield Cause(
            code="rollout-paused", what=say("health.paused", progress=progress), evidence=(held,), severity="warning"
        )
