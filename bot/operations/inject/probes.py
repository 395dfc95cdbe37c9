"""Decides what a drill probes: which Services, on which paths and ports, and from where."""

import re
from collections.abc import Iterator
from typing import Annotated

import yaml
from pydantic import Field, ValidationError

from bot.fleet.lookup import Target, locate_node
from bot.fleet.surroundings import chooses, quota_headroom
from bot.model.base import Json
from bot.model.errors import Refusal, unmet, unreachable
from bot.model.intent import Intent
from bot.model.kube import TEMPLATE, KubeObject, dig
from bot.model.phrase import say
from bot.model.plan import Plan, RunFault
from bot.model.probe import PATH, PROBE_KEY, Probe, ProbeSettings, ProbeSource, Unprobed
from bot.model.workload import Workload
from bot.operations.operation import Planning

MOST_PROBES = 5
AILING = "node.kubernetes.io/"
TOPOLOGY_KEYS = ("topology-mode", "topology-aware-hints")
SaidProbe = Annotated[str, Field(pattern=rf"^([a-z0-9][-a-z0-9.]{{0,252}}( ?{PATH})?|{PATH})$")]
"""A workload, a path, or both: `frontend /checkout`."""


def with_probes(plan: Plan, said: str | None, planning: Planning) -> Plan:
    """Add a probe for each workload that the drill hits, and the one that was said, or the reason why there is none."""
    assert plan.watch is not None
    probes, unprobed = [], []
    unreached: tuple[str, ...] = ()
    if said:
        caller = _whom(said, plan, planning)
        reached, unreached = _reached_from(caller, plan, planning)
        probes.append(_as_said(said, caller, plan, planning).but(is_unrelated=bool(unreached and not reached)))
    for target in sorted(_hit(plan, planning), key=lambda target: not _is_declared(target, planning)):
        wanted = _is_declared(target, planning)
        if said and not (wanted or probes[0].is_unrelated):
            continue  # the caller's view counts, whatever the health path would say
        try:
            if len(probes) == MOST_PROBES:
                raise Refusal(say("unprobed.too_many", most=MOST_PROBES))
            own = _probe(target, *_settings(target, planning), plan, planning)
            if own.but(source="said") not in probes:
                probes.append(own)
        except Refusal as refusal:
            unprobed.append(Unprobed(workload=target.workload.name, why=refusal.why, was_wanted=wanted))
    return plan.but(watch=plan.watch.but(probes=tuple(probes), unprobed=tuple(unprobed), unreached=unreached))


def _hit(plan: Plan, planning: Planning) -> Iterator[Target]:
    reached = [(reach.place, reach.workload) for reach in plan.reach]
    for place, ref in reached if plan.on_node else [(plan.place, plan.workload)]:
        cluster = planning.fleet.clusters[place.cluster]
        if found := cluster.get(ref.kind, ref.namespace, ref.name):
            yield Target(place, Workload.of(found), cluster)


def _whom(said: str, plan: Plan, planning: Planning) -> Target:
    name, slash, path = (part.strip() for part in said.partition("/"))
    if slash and not re.fullmatch(PATH, slash + path):
        raise Refusal(say("refuse.probe_path", path=slash + path))
    if not name and plan.on_node:
        raise Refusal(say("refuse.probe_whom", path=said))
    return _find(name or plan.workload.name, plan, planning)


def _reached_from(caller: Target, plan: Plan, planning: Planning) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The names of the workloads that are hit: those that a request to the caller may pass through, and the others."""
    behind = planning.called_from(caller)
    if plan.on_node and not plan.reach:  # a cordon knows its neighbours only by name
        hit = [(name, any(each.name == name for each in behind)) for name in plan.neighbours]
    else:
        refs = [reach.workload for reach in plan.reach] or [plan.workload]
        hit = [(ref.name, any(each.uid == ref.uid for each in behind)) for ref in refs]
    return tuple(name for name, is_behind in hit if is_behind), tuple(name for name, is_behind in hit if not is_behind)


def _as_said(said: str, target: Target, plan: Plan, planning: Planning) -> Probe:
    """The probe that the request names. It takes from its workload's own probe whatever was not said."""
    _, slash, path = (part.strip() for part in said.partition("/"))
    try:
        if slash and not _is_declared(target, planning):
            return _probe(target, ProbeSettings(path=slash + path), "said", plan, planning)
        settings, source = _settings(target, planning)
        if slash and slash + path != settings.path:
            settings, source = settings.but(path=slash + path, status=None), "said"
        return _probe(target, settings, source if source == "kubelet" else "said", plan, planning)
    except Refusal as refusal:
        raise unmet(say("refuse.probe", service=target.workload.name, why=refusal.why)) from refusal


def _find(name: str, plan: Plan, planning: Planning) -> Target:
    """A workload in a namespace that the drill hits, or else the only one of that name in its cluster."""
    fleet, intent = planning.fleet, Intent(action="status", service=name, cluster=plan.place.cluster)
    near, places = {plan.place}, fleet.places(intent)
    if plan.on_node:  # several entries, such as prod and staging, may share it
        near, places = {reach.place for reach in plan.reach}, locate_node(fleet, intent.but(node=plan.nodes[0]))[1]
    survey = fleet.search(places, name, None)
    for place, why in survey.unknown.items():
        raise unreachable(place.cluster, why)
    found = [target for target in survey.found if target.place in near] or survey.found
    if len(found) > 1:
        raise Refusal(say("refuse.probe_which", service=name))
    if not found:
        raise fleet.not_found(intent)
    return found[0]


def _is_declared(target: Target, planning: Planning) -> bool:
    return bool(planning.site.probe_of(target.workload.name)) or PROBE_KEY in target.workload.annotations


def _settings(target: Target, planning: Planning) -> tuple[ProbeSettings, ProbeSource]:
    workload = target.workload
    if configured := planning.site.probe_of(workload.name):
        return configured, "configured"
    if (text := workload.annotations.get(PROBE_KEY)) is not None:
        try:
            return ProbeSettings.model_validate(
                {"path": text} if text[:1] == "/" else yaml.safe_load(text)
            ), "annotated"
        except (ValidationError, yaml.YAMLError, RecursionError):
            raise Refusal(say("unprobed.bad_annotation", key=PROBE_KEY)) from None
    for check in _health_checks(workload):
        try:
            return ProbeSettings(path=check.get("path") or "/", port=check["port"]), "kubelet"
        except ValidationError:
            continue
    raise Refusal(say("unprobed.no_path"))


def _health_checks(workload: Workload) -> Iterator[Json]:
    """The plain HTTP requests that the kubelet makes of the main container."""
    for kind in ("readinessProbe", "livenessProbe"):
        check = dig(workload.main_container.spec, kind, "httpGet")
        if check and check.get("scheme", "HTTP") == "HTTP" and not check.get("host"):
            yield check


def _probe(target: Target, settings: ProbeSettings, source: ProbeSource, plan: Plan, planning: Planning) -> Probe:
    workload = target.workload
    service, port = _door(target, settings.port, behind_it=source == "kubelet")
    _require_room(target, plan)
    headless = service["spec", "clusterIP"] in (None, "None")
    radius = plan.radii.get(workload.uid)
    usual = (200, 399 if source == "kubelet" else 299)
    return Probe(
        workload=workload.name,
        place=target.place,
        service=service.name,
        # Nothing stands between a headless Service's name and its pods, so their own port is called.
        address=f"{service.name}.{service.namespace}.svc" if headless else service["spec", "clusterIP"],
        port=_behind(port, workload) if headless else port["port"],
        path=settings.path,
        source=source,
        statuses=(settings.status, settings.status) if settings.status else usual,
        min_success=settings.min_success,
        max_latency_ms=settings.max_latency,
        image=planning.site.faults.image,
        placement=_placement(workload, plan, planning),
        steered_by=_steering(service) if radius and 0 < radius.hit < radius.ready and not headless else "",
    )


def _steering(service: KubeObject) -> str:
    """The setting, if any, by which a Service sends each caller to only some of its pods."""
    modes = (service.annotations.get(f"service.kubernetes.io/{key}", "") for key in TOPOLOGY_KEYS)
    settings = {
        "sessionAffinity": service["spec", "sessionAffinity"] == "ClientIP",
        "internalTrafficPolicy": service["spec", "internalTrafficPolicy"] == "Local",
        "trafficDistribution": bool(service["spec", "trafficDistribution"]),
        "topology-mode": any(mode.lower() == "auto" for mode in modes),
    }
    return next((name for name, is_on in settings.items() if is_on), "")


def _door(target: Target, wanted: int | str | None, *, behind_it: bool) -> tuple[KubeObject, Json]:
    """The Service to call, and its port. `wanted` is a port of either side, and with `behind_it` one of the pod's."""
    workload = target.workload
    services = [each for each in target.nearby("Service") if chooses(each["spec", "selector"], workload)]
    if not services:
        raise Refusal(say("unprobed.no_service"))
    services.sort(key=lambda each: (each["spec", "clusterIP"] == "None", each.name != workload.name, each.name))
    doors = [
        (service, port)
        for service in services
        for port in service["spec", "ports"] or ()
        if port.get("protocol", "TCP") == "TCP" and _behind(port, workload)
    ]
    if wanted is None:
        doors.sort(key=lambda door: (services.index(door[0]), door[1].get("name") != "http"))
    else:
        in_front = [door for door in doors if wanted in (door[1]["port"], door[1].get("name")) and not behind_it]
        doors = in_front or [door for door in doors if _behind(door[1], workload) == _number(wanted, workload)]
    if not doors:
        raise Refusal(say("unprobed.no_port", port=wanted or "TCP"))
    return doors[0]


def _behind(port: Json, workload: Workload) -> int:
    return _number(port.get("targetPort") or port["port"], workload)


def _number(port: int | str, workload: Workload) -> int:
    """The number of a pod's port, or 0 for a name that it does not have."""
    named = {
        each.get("name"): each["containerPort"]
        for container in workload[*TEMPLATE, "spec", "containers"]
        for each in container.get("ports") or ()
    }
    return port if isinstance(port, int) else int(named.get(port, 0))


def _require_room(target: Target, plan: Plan) -> None:
    """The probe must not take the room that a new pod of the drill's needs."""
    makes_pods = not all(isinstance(step, RunFault) for step in plan.steps)
    if makes_pods and (room := quota_headroom(target)) and room[1] == 1:
        raise Refusal(say("unprobed.quota", quota=room[0]))


def _placement(workload: Workload, plan: Plan, planning: Planning) -> Json:
    """Among the nodes that the workload may run on, or for a drill on nodes, on any that no drill has hit."""
    spec = workload.template["spec"]
    copied = {
        "imagePullSecrets": spec.get("imagePullSecrets"),
        "nodeSelector": None if plan.on_node else spec.get("nodeSelector"),
        # A node agent may tolerate a node that is closed or down, where a probe would measure nothing.
        "tolerations": [
            each for each in spec.get("tolerations") or () if not (each.get("key") or AILING).startswith(AILING)
        ],
    }
    placement = {key: value for key, value in copied.items() if value}
    drills = [plan, *(task.plan for task in planning.active if task.plan and task.is_drill)]
    if hit := sorted({node for drill in drills if drill.on_node for node in drill.nodes}):
        elsewhere = [{"key": "metadata.name", "operator": "NotIn", "values": [node]} for node in hit]
        required = {"nodeSelectorTerms": [{"matchFields": elsewhere}]}
        placement["affinity"] = {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": required}}
    return placement
