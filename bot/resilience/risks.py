"""One function for each risk that can be read off a workload. `RISKS` lists them, with what each costs.

A function reads only its snapshot. It raises `Unread` where the answer rests on something that could not be read.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from bot.diagnosis.addresses import containers_of
from bot.diagnosis.causes.calls import is_hidden
from bot.diagnosis.dependencies import Dependency
from bot.diagnosis.inventory import Inventory
from bot.diagnosis.snapshot import Snapshot, patience_s
from bot.fleet.surroundings import config_maps_of, is_native_sidecar
from bot.model.base import Json
from bot.model.intent import Intent
from bot.model.kube import KubeObject, dig
from bot.model.phrase import Phrase, listed, say
from bot.resilience.results import Evidence

PROBE_HANDLERS = ("httpGet", "tcpSocket", "grpc", "exec")
MOST_NAMED = 3


class Finding(NamedTuple):
    what: Phrase
    fix: Phrase
    drills: tuple[Intent, ...] = ()
    """Those that would prove it, the best first. None names the workload or its place."""
    needs_each: bool = False
    """Each of the drills proves one part of it. Otherwise any one will do."""


class Risk(NamedTuple):
    wording: str
    """The key of its name, for when it cannot be checked."""
    points: int
    find: Callable[[Snapshot, Sequence[Evidence]], Finding | None]


class Unread(Exception):
    """Its argument is the kind of object."""


def drill(fault: str, **slots: object) -> Intent:
    return Intent(action="inject").but(fault=fault, **slots)


def one_replica(snapshot: Snapshot, _: Sequence[Evidence]) -> Finding | None:
    workload = snapshot.workload
    if _runs_on_every_node(snapshot):
        return None
    if workload.desired == 1 and not snapshot.autoscalers:
        return Finding(say("weak.one_replica"), say("weak.one_replica.fix"), (drill("pod-kill"),))
    _require(snapshot, "HorizontalPodAutoscaler")
    for autoscaler in snapshot.autoscalers:
        if (autoscaler["spec", "minReplicas"] or 1) == 1:
            drills = (drill("pod-kill"),) if workload.desired == 1 else ()
            return Finding(say("weak.low_minimum"), say("weak.low_minimum.fix", name=autoscaler.name), drills)
    return None


def one_node(snapshot: Snapshot, _: Sequence[Evidence]) -> Finding | None:
    if len(nodes := _nodes_used(snapshot)) != 1:
        return None
    (node,) = nodes
    fix = say("weak.one_node.add") if len(snapshot.here.objects("Node")) == 1 else say("weak.one_node.fix")
    fix = say("weak.one_node.pinned") if snapshot.workload.is_pinned else fix
    return Finding(say("weak.one_node", node=node), fix, (drill("node-down", node=node),))


def one_zone(snapshot: Snapshot, _: Sequence[Evidence]) -> Finding | None:
    """Where the cluster has one zone there is nothing that a workload could do about it."""
    if not (used := _nodes_used(snapshot)):
        return None
    zone_of = _require(snapshot, "Node").zones
    zones = {zone_of.get(name) for name in used}
    if len(zones) != 1 or (zone := zones.pop()) is None or set(zone_of.values()) == {zone}:
        return None
    return Finding(say("weak.one_zone", zone=zone), say("weak.one_zone.fix"), (drill("zone-down", zone=zone),))


def no_budget(snapshot: Snapshot, _: Sequence[Evidence]) -> Finding | None:
    workload = snapshot.workload
    if workload.desired < 2 or _runs_on_every_node(snapshot):
        return None
    here = _require(snapshot, "PodDisruptionBudget")
    budgets = here.budgets_on(workload)
    if any(_may_evict(budget, workload.desired) < workload.desired for budget in budgets):
        return None
    # A drain proves it only where it would evict them all.
    nodes = _nodes_used(snapshot)
    drills = tuple(drill("node-drain", node=node) for node in nodes if len(nodes) == 1)
    if budgets:
        return Finding(say("weak.loose_budget", name=budgets[0].name), say("weak.loose_budget.fix"), drills)
    if namesake := next(filter(here.objects("PodDisruptionBudget").get, (workload.name, f"{workload.name}-pdb")), None):
        return Finding(say("weak.stray_budget", name=namesake), say("weak.stray_budget.fix"), drills)
    return Finding(say("weak.no_budget"), say("weak.no_budget.fix"), drills)


def no_readiness_probe(snapshot: Snapshot, _: Sequence[Evidence]) -> Finding | None:
    """Without a Service, no request waits on it."""
    main = snapshot.workload.main_container
    if "readinessProbe" in main.spec or not _require(snapshot, "Service").fronts(snapshot.workload):
        return None
    fix = say("weak.no_readiness.fix", container=main.name)
    return Finding(say("weak.no_readiness"), fix, (drill("pod-rolling-restart"),))


def bad_liveness_probe(snapshot: Snapshot, _: Sequence[Evidence]) -> Finding | None:
    """The readiness probe's check is fine for it too, if it waits longer."""
    main = snapshot.workload.main_container
    liveness, readiness = main.spec.get("livenessProbe"), main.spec.get("readinessProbe")
    if liveness is None:
        return Finding(
            say("weak.no_liveness"), say("weak.no_liveness.fix", container=main.name), (drill("process-freeze"),)
        )
    if not readiness or any(liveness.get(handler) != readiness.get(handler) for handler in PROBE_HANDLERS):
        return None
    if patience_s(liveness | {"initialDelaySeconds": 0}) > patience_s(readiness | {"initialDelaySeconds": 0}):
        return None
    drills = (*map(_cut_off, _seen_dependencies(snapshot)[:1]), drill("pod-cpu", percent=100))
    return Finding(say("weak.same_probes"), say("weak.same_probes.fix"), drills)


def no_limits(snapshot: Snapshot, _: Sequence[Evidence]) -> Finding | None:
    """It goes by a pod, which has the defaults of a LimitRange. Many leave out the CPU limit, so a request will do."""
    spec = snapshot.pods[0].body["spec"] if snapshot.pods else snapshot.spec
    running = [*spec["containers"], *filter(is_native_sidecar, spec.get("initContainers") or ())]
    own = [container for container in running if container["name"] in snapshot.own_containers]

    def without(resource: str, *bounds: str) -> list[str]:
        def has(owner: Json) -> bool:
            return any(dig(owner, "resources", bound, resource) for bound in bounds)

        return [] if has(spec) else [container["name"] for container in own if not has(container)]

    main = snapshot.workload.main_container.name
    if names := without("memory", "limits"):
        drills = (drill("pod-memory", percent=80),) if main in names else ()
        return Finding(say("weak.no_memory_limit", containers=_some(names)), say("weak.no_memory_limit.fix"), drills)
    if names := without("cpu", "limits", "requests"):
        drills = (drill("pod-cpu", percent=100),) if main in names else ()
        return Finding(say("weak.no_cpu", containers=_some(names)), say("weak.no_cpu.fix"), drills)
    return None


def moving_image(snapshot: Snapshot, _: Sequence[Evidence]) -> Finding | None:
    """An image with no tag is `latest` too. A digest pins it, whatever the tag."""
    names = [
        container["name"]
        for container in containers_of(snapshot.spec)
        if container["image"].rpartition("/")[2].partition(":")[2] in ("", "latest")
    ]
    return Finding(say("weak.latest", containers=_some(names)), say("weak.latest.fix")) if names else None


def undrilled_dependency(snapshot: Snapshot, evidence: Sequence[Evidence]) -> Finding | None:
    drilled = [each.dependency for each in evidence]
    if untried := [each for each in snapshot.dependencies if each not in drilled and not each.is_missing]:
        seen = [each for each in untried if not is_hidden(snapshot, each)]
        names = [*(each.name for each in seen), *["…"] * (len(seen) < len(untried))]
        what = say("weak.undrilled", names=_some(names))
        return Finding(what, say("weak.undrilled.fix"), tuple(map(_cut_off, seen)), needs_each=True)
    if snapshot.dependencies:
        _require(snapshot, "Service")
    if config_maps_of(snapshot.spec):
        _require(snapshot, "ConfigMap")
    return None


RISKS = (
    Risk("weak.risk.replicas", 30, one_replica),
    Risk("weak.risk.node", 15, one_node),
    Risk("weak.risk.readiness", 10, no_readiness_probe),
    Risk("weak.risk.zone", 5, one_zone),
    Risk("weak.risk.budget", 5, no_budget),
    Risk("weak.risk.dependencies", 5, undrilled_dependency),
    Risk("weak.risk.liveness", 5, bad_liveness_probe),
    Risk("weak.risk.limits", 5, no_limits),
    Risk("weak.risk.image", 5, moving_image),
)


def _require(snapshot: Snapshot, kind: str) -> Inventory:
    """Its namespace, once that kind is known to be readable there."""
    here = snapshot.needing(kind)
    if kind in here.unread:
        raise Unread(kind)
    return here


def _runs_on_every_node(snapshot: Snapshot) -> bool:
    return snapshot.workload.kind == "DaemonSet"


def _nodes_used(snapshot: Snapshot) -> set[str]:
    """The nodes of its pods. None for a workload that there is no spreading of."""
    if snapshot.workload.desired < 2 or _runs_on_every_node(snapshot):
        return set()
    if not (nodes := {pod.node for pod in snapshot.pods if pod.node}):
        raise Unread("Pod")
    return nodes


def _may_evict(budget: KubeObject, replicas: int) -> int:
    """How many pods a budget lets go at once while all are ready. It may cover other workloads too."""
    covered = max(replicas, budget["status", "expectedPods"] or 0)

    def pods(setting: int | str) -> int:
        return math.ceil(covered * int(setting[:-1]) / 100) if isinstance(setting, str) else setting

    if (most := budget["spec", "maxUnavailable"]) is not None:
        return pods(most)
    least = budget["spec", "minAvailable"]
    return 0 if least is None else covered - pods(least)


def _seen_dependencies(snapshot: Snapshot) -> list[Dependency]:
    return [each for each in snapshot.dependencies if not (each.is_missing or is_hidden(snapshot, each))]


def _cut_off(dependency: Dependency) -> Intent:
    return drill("dependency-cut", dependency=dependency.address.host)


def _some(names: Sequence[str]) -> Phrase:
    return listed([*names[:MOST_NAMED], "…"] if len(names) > MOST_NAMED else names)
