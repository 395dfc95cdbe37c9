"""Causes that someone set: a drill, a ConfigMap, a size, an autoscaler's bounds, a pause."""

from collections.abc import Iterator

from bot.diagnosis.causes.evidence import brief, listed
from bot.diagnosis.causes.exits import failing_logs
from bot.diagnosis.snapshot import Snapshot
from bot.fleet.surroundings import scales
from bot.model.cause import Cause
from bot.model.change import Change
from bot.model.kube import KubeObject, dig, epoch
from bot.model.phrase import Phrase, say

# Timestamps are in whole seconds, and one release writes its objects one after another.
SAME_RELEASE_S = 2
# For a running pod, whose log does not reach back far, only a change this recent is blamed.
RELOADS_WITHIN_S = 3600
MOST_KEYS = 2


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


def config_changed(snapshot: Snapshot) -> Iterator[Cause]:
    """It fails, and a ConfigMap that it uses has changed since this version of it last started well."""
    errors = failing_logs(snapshot) or [pattern for each in snapshot.dependencies for pattern in each.failures]
    unready = [
        pod
        for pod in snapshot.sick_pods
        if pod["spec", "nodeName"] and (pod.restarts or snapshot.events(pod, "Unhealthy"))
    ]
    if not (snapshot.failures or unready or errors):
        return
    for name in dict.fromkeys(setting.config_map for setting in snapshot.settings if setting.config_map):
        config_map = snapshot.objects("ConfigMap")[name]
        at, manager = _last_change(config_map)
        used = [setting for setting in snapshot.settings if setting.config_map == name]
        changes = [
            change for change in snapshot.journal("ConfigMap", name) if abs(change.at - at) <= 60 and change.field
        ]
        if changes and not any(
            setting.by_name is False or change.after == setting.value or change.after is None
            for change in changes
            for setting in used
        ):
            continue  # it reads other keys
        if _is_to_blame(snapshot, config_map, at, bool(unready or snapshot.failures)):
            told = [
                say(
                    "config.change",
                    item=change.field.removeprefix("data."),
                    before=change.before or "–",
                    after=change.after or "–",
                )
                for change in changes
            ]
            yield Cause(
                code="config-changed",
                what=say("cause.config_changed", name=name, manager=manager or "?"),
                evidence=tuple(told[:MOST_KEYS] or _suspect_keys(snapshot, config_map, at)),
                since=at,
                quote=None if snapshot.failures or not errors else errors[0].quote,
            )


def _writes(config_map: KubeObject) -> list[tuple[float, str, list[str]]]:
    """When each manager last wrote its data, and which keys it holds."""
    return [
        (epoch(entry["time"]), entry["manager"], [key[2:] for key in keys if key.startswith("f:")])
        for entry in config_map["metadata", "managedFields"] or ()
        if (keys := dig(entry, "fieldsV1", "f:data")) is not None and entry.get("time")
    ]


def _last_change(config_map: KubeObject) -> tuple[float, str]:
    at, manager, _ = max(_writes(config_map), default=(config_map.created_at, "", []))
    return at, manager


def _is_to_blame(snapshot: Snapshot, config_map: KubeObject, at: float, is_sick: bool) -> bool:
    if at <= snapshot.workload.created_at + SAME_RELEASE_S:
        return False
    if any(pod.created_at < at and pod.unready_since < at - SAME_RELEASE_S and not pod.ready for pod in snapshot.pods):
        return False  # it was failing before
    if is_sick and any(
        pod.created_at > at and pod not in snapshot.sick_pods and pod.revision == snapshot.sick_pods[0].revision
        for pod in snapshot.pods
    ):
        return False  # another pod has started well since
    if not is_sick:
        began = min(pattern.times[0] for pattern in snapshot.errors)
        if not (snapshot.at - RELOADS_WITHIN_S < at <= began + SAME_RELEASE_S):
            return False
    if _named_in_errors(snapshot, config_map) and at > config_map.created_at:
        return True
    # A restart makes a new revision, but not another version of the pods.
    same_pods = [
        epoch(revision.created) for revision in snapshot.revisions if revision.template["spec"] == snapshot.spec
    ]
    return at > min(same_pods, default=snapshot.workload.created_at) + SAME_RELEASE_S


def _named_in_errors(snapshot: Snapshot, config_map: KubeObject) -> list[str]:
    """The keys that an error line names, by themselves or by their value."""
    lines = " ".join(pattern.line for pattern in snapshot.errors)
    return [
        key
        for key, value in (config_map.body.get("data") or {}).items()
        if key in lines or (len(value) > 4 and value in lines)
    ]


def _suspect_keys(snapshot: Snapshot, config_map: KubeObject, at: float) -> Iterator[Phrase]:
    """Without the journal, the keys that the last writer holds, narrowed to those that the log names."""
    held = [key for when, _, keys in _writes(config_map) if when == at for key in keys]
    if keys := [key for key in _named_in_errors(snapshot, config_map) if key in held] or held:
        yield say("config.keys", items=listed(keys))


def scaled_to_zero(snapshot: Snapshot) -> Iterator[Cause]:
    """It has no replicas, and a Service that nothing else stands behind expects some."""
    workload = snapshot.workload
    if workload.desired or not workload.traits.scalable:
        return
    services = [
        each for each in snapshot.services if not any(backend.desired for backend in each.backends(snapshot.workloads))
    ]
    if services and not any(
        autoscaler.labels.get("scaledobject.keda.sh/name") for autoscaler in _autoscalers(snapshot)
    ):
        change = next(
            (each for each in snapshot.journal(workload.kind, workload.name) if each.field == "replicas"), None
        )
        callers = [
            caller.name
            for caller, _ in snapshot.resolver.callers(workload)
            if snapshot.may_see(snapshot.target.place, caller.name)
        ]
        yield Cause(
            code="scaled-to-zero",
            what=say("cause.zero", service=listed(service.name for service in services)),
            evidence=(
                *_who_scaled(snapshot, change),
                *([say("zero.callers", callers=listed(callers))] if callers else []),
            ),
            since=change.at if change else None,
            remedy="scale-up",
        )


def _who_scaled(snapshot: Snapshot, change: Change | None) -> Iterator[Phrase]:
    if change:
        yield say("zero.scaled", manager=change.manager or "?", before=change.before or "?")
    elif managers := snapshot.workload.managers_of("spec", "replicas"):
        yield say("zero.scaled_by", manager=listed(sorted(managers)))


def _autoscalers(snapshot: Snapshot) -> list[KubeObject]:
    return [each for each in snapshot.objects("HorizontalPodAutoscaler").values() if scales(each, snapshot.workload)]


def autoscaler(snapshot: Snapshot) -> Iterator[Cause]:
    """Its autoscaler wants more than its maximum, or cannot measure."""
    for found in _autoscalers(snapshot):
        limited, active = found.condition("ScalingLimited"), found.condition("ScalingActive")
        name, least, most = found.name, found["spec", "minReplicas"] or 1, found["spec", "maxReplicas"]
        if limited.get("status") == "True" and limited.get("reason") == "TooManyReplicas":
            condition, what = limited, say("cause.at_maximum", name=name, most=most)
        elif active.get("status") == "False" and active.get("reason") != "ScalingDisabled":
            why = brief(active.get("message", "").rpartition("replica count: ")[2].partition(":")[0])
            condition, what = active, say("cause.blind", name=name, least=least, most=most, why=why)
        else:
            continue
        since = epoch(moment) if (moment := condition.get("lastTransitionTime")) else None
        yield Cause(code="autoscaler", what=what, since=since, severity="warning")


def rollout_paused(snapshot: Snapshot) -> Iterator[Cause]:
    workload = snapshot.workload
    if workload["spec", "paused"] and workload.updated < workload.present:
        progress = say("health.updated", updated=min(workload.updated, workload.desired), desired=workload.desired)
        held = say("paused.holds", image=workload.main_container.spec["image"])
        yield Cause(
            code="rollout-paused", what=say("health.paused", progress=progress), evidence=(held,), severity="warning"
        )
