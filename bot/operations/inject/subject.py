"""What a drill is aimed at, and the facts about it that a skill may use."""

import math
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from bot.fleet.lookup import Fleet, Target
from bot.fleet.surroundings import (
    Budget,
    autoscaler_of,
    is_native_sidecar,
    most_unavailable,
    peak_of_containers,
    quantity,
    service_of,
    tightest_budget,
)
from bot.model.base import Json, Place
from bot.model.checks import Fact
from bot.model.errors import Refusal, suppress_permanent, unmet, unreachable
from bot.model.kube import REPLICAS, TEMPLATE, FieldPath, KubeObject, dig
from bot.model.phrase import Phrase, say
from bot.model.plan import MovePods, Radius, Reach
from bot.model.workload import CONTAINER_LISTS, MainContainer, Node, Pod, Workload

MIB = 2**20
_UNITS = {"cpu": Decimal("0.001"), "memory": Decimal(MIB), "ephemeral-storage": Decimal(MIB)}
# Every skill and adaptation sees every name, so that a rule for pods is simply false on a node.
NO_FACTS: Json = dict.fromkeys([
    "kind", "name", "container", "image", "volumes", "cpu_limit", "memory_limit", "disk_limit", "liveness_s",
    "readiness_s", "host_network", "shares_processes", "replicas", "ready", "pods", "max_unavailable",
    "autoscaler_min", "autoscaler_max", "service", "node_cpu", "node_memory", "percent", "latency_ms",
    "mounts", "pinned", "deletes_claims", "node_disk", "sidecars", "shared_cpu_limit", "shared_memory_limit",
    "no_cpu_limit", "no_memory_limit", "tmpfs", "writes_node_disk", "writes_claims", "host_pid", "host_cpu",
    "bandwidth_kbps", "dependency", "dependency_routes", "dependency_name", "dependency_probe", "meshed",
])  # fmt: skip


class Share(NamedTuple):
    """Which of a workload's pods a drill is to hit. By default it is one."""

    pod: str | None = None
    pods: int | None = None
    pods_percent: int | None = None
    container: str | None = None


@dataclass
class Subject:
    place: Place
    main: KubeObject
    """The workload or the node."""
    hosts: list[KubeObject]
    """Where a fault container would run: some pods, or the node."""
    facts: Json
    radius: Radius | None
    """How many pods would be hit if every host were."""
    premises: list[Fact]
    details: list[Phrase] = field(default_factory=list)
    related: dict[str, KubeObject] = field(default_factory=dict)
    warnings: list[Phrase] = field(default_factory=list)
    container_path: FieldPath = ()
    """Where the container is in the `spec` of the pod template. Empty for one that a webhook adds to each pod."""
    container_doubt: Phrase | None = None
    neighbours: tuple[str, ...] = ()
    reach: tuple[Reach, ...] = ()
    short: list[str] = field(default_factory=list)
    """The workloads with a pod on the nodes that lack ready pods already."""
    others: tuple[tuple[Place, str], ...] = ()
    zone: str = ""
    moves: MovePods | None = None
    share: Share = field(default_factory=Share)

    @property
    def nodes(self) -> tuple[str, ...]:
        return tuple(sorted({str(host["spec", "nodeName"] or host.name) for host in self.hosts}))


def workload_subject(share: Share, target: Target, taken: set[str]) -> Subject:
    """Choose the pods to hit, and gather their facts. `taken` are the UIDs of the pods that other drills have."""
    workload, pods = target.workload, target.pods()
    ready = _ready_pods(workload, pods)
    victims = _victims(share, ready, taken)
    nodes = [node for name in sorted({pod.node for pod in victims}) if (node := _healthy_node(target, name))]
    budget, autoscaler, service = tightest_budget(target), autoscaler_of(target), service_of(target)
    main = _named_container(share.container, victims) if share.container else workload.main_container_of(victims[0])
    path = _container_path(workload, share.container or workload.main_container.name)
    facts = {
        "pods": len(victims),
        "host_cpu": min(
            (math.floor(quantity(node["status", "capacity", "cpu"]) * 1000) for node in nodes), default=None
        ),
        "autoscaler_min": autoscaler and autoscaler["spec", "minReplicas"],
        "autoscaler_max": autoscaler and autoscaler["spec", "maxReplicas"],
        "service": service and service.name,
    }
    return Subject(
        place=target.place,
        main=workload,
        hosts=list(victims),
        facts=NO_FACTS | facts | _workload_facts(workload, len(ready), path) | _pod_facts(victims[0], main.spec),
        radius=_radius_under(budget, len(victims), len(ready)),
        premises=[
            *(Fact.of(workload, path) for path in (REPLICAS, workload.traits.counts.ready, TEMPLATE)),
            # The API server holds only an eviction to the budget.
            *([Fact.of(budget, budget.ALLOWS)] if budget else ()),
        ],
        related={name: found for name, found in (("autoscaler", autoscaler), ("service", service)) if found},
        container_path=path,
        container_doubt=main.doubt,
        share=share,
    )


def _named_container(name: str, pods: list[Pod]) -> MainContainer:
    for pod in pods:
        running = {spec["name"]: spec for spec in _long_running(pod)}
        if name not in running:
            raise Refusal(say("refuse.drill_container", pod=pod.name, container=name, containers=", ".join(running)))
    return MainContainer(running[name])


def _container_path(workload: Workload, name: str) -> FieldPath:
    for section in CONTAINER_LISTS:
        for index, spec in enumerate(workload[*TEMPLATE, "spec", section] or ()):
            if spec["name"] == name:
                return section, index
    return ()


def _radius_under(budget: Budget | None, hit: int, ready: int) -> Radius:
    if budget is None:
        return Radius(hit=hit, ready=ready)
    return Radius(hit=hit, ready=ready, budget=budget.name, budget_allows=budget.allows)


def _ready_pods(workload: Workload, pods: list[Pod]) -> list[Pod]:
    """Return the ready pods, or refuse if the workload is short of any."""
    ready = [pod for pod in pods if pod.ready]
    if not ready or len(ready) < workload.desired:
        problems = "; ".join(dict.fromkeys(str(pod.problem) for pod in pods if pod.problem))
        readiness = f"{len(ready)}/{workload.desired}"
        raise unmet(say("refuse.unhealthy", service=workload.name, readiness=readiness, problems=problems))
    return ready


def _workload_facts(workload: Workload, ready: int, container_path: FieldPath) -> Json:
    return {
        "kind": workload.kind,
        "name": workload.name,
        "replicas": workload.desired,
        "ready": ready,
        "max_unavailable": min(most_unavailable(workload), ready),
        "volumes": workload[*TEMPLATE, "spec", "volumes"] or [],
        "mounts": workload[*TEMPLATE, "spec", *container_path, "volumeMounts"] or [],
        "pinned": workload.is_pinned,
        "deletes_claims": workload["spec", "persistentVolumeClaimRetentionPolicy", "whenScaled"] == "Delete",
    }


def _victims(share: Share, ready: list[Pod], taken: set[str]) -> list[Pod]:
    if share.pod:
        candidates = [pod for pod in ready if pod.name == share.pod]
        if not candidates:
            raise Refusal(say("refuse.no_pod", pod=share.pod, pods=", ".join(pod.name for pod in ready)))
    else:
        candidates = sorted(ready, key=lambda pod: (pod.uid in taken, pod.name))
    count = 1 if share.pods is None else share.pods
    if share.pods_percent is not None:
        # Rounded down, so that a share never takes more than was asked, unless that would be no pod at all.
        count = max(len(ready) * share.pods_percent // 100, min(share.pods_percent, 1))
    if not 0 < count <= len(candidates):
        raise Refusal(say("refuse.pod_count", asked=count, ready=len(candidates)))
    return candidates[:count]


def _healthy_node(target: Target, name: str) -> KubeObject | None:
    """Return the node if it can be read, or refuse if it has a bad condition."""
    with suppress_permanent():  # a pod drill does not call for the cluster-wide right to read nodes
        if node := target.cluster.get("Node", "", name):
            return _require_healthy(Node.of(node))
    return None


def _require_healthy(node: Node) -> Node:
    if node.ailments:
        raise unmet(say("refuse.sick_node", node=node.name, ailments=", ".join(node.ailments)))
    return node


def node_subject(fleet: Fleet, nodes: list[Node], places: list[Place]) -> Subject:
    """One node, or those of a zone. What a workload has on each of them adds up."""
    node, *_ = map(_require_healthy, nodes)
    survey = fleet.survey(places, afresh=True)
    present = list(filter(None, survey.each(lambda target: _reach(target, {each.name for each in nodes}))))
    reached = [(target, radius) for target, radius in present if radius.hit]
    short = [(target.workload, radius.ready) for target, radius in present if radius.ready < target.workload.desired]
    for place, why in survey.unknown.items():
        raise unreachable(place.cluster, why)
    listed = ", ".join(f"{target.workload.name} {radius.hit}/{radius.ready}" for target, radius in reached)
    where = say("detail.on_nodes" if nodes[1:] else "detail.on_node", workloads=listed)
    facts = {
        "kind": "Node",
        "name": node.name,
        "pods": 1,
        "node_cpu": math.floor(quantity(node["status", "capacity", "cpu"]) * 1000),
        "node_memory": math.floor(quantity(node["status", "capacity", "memory"]) / MIB),
        "node_disk": math.floor(quantity(node["status", "capacity", "ephemeral-storage"] or "0") / MIB),
    }
    return Subject(
        place=places[0],
        main=node,
        hosts=list(nodes),
        facts=NO_FACTS | facts,
        radius=None,
        premises=[Fact.of(target.workload, ("status", "readyReplicas")) for target, _ in reached],
        details=[where if listed else say("detail.empty_node")],
        short=[f"{workload.name} {ready}/{workload.desired}" for workload, ready in short],
        neighbours=tuple(target.workload.name for target, _ in reached),
        reach=tuple(
            Reach(workload=target.workload.ref, place=target.place, radius=radius) for target, radius in reached
        ),
    )


def _reach(target: Target, nodes: set[str]) -> tuple[Target, Radius] | None:
    pods = target.pods()
    if not (here := [pod for pod in pods if pod.node in nodes and not pod.finished]):
        return None
    hit, ready = (sum(pod.ready for pod in each) for each in (here, pods))
    return target, _radius_under(tightest_budget(target), hit, ready)


def _pod_facts(pod: Pod, container: Json) -> Json:
    def patience(probe: str) -> int | None:
        """How long the probe may fail before the kubelet acts."""
        settings = container.get(probe)
        return settings and settings.get("periodSeconds", 10) * settings.get("failureThreshold", 3)

    def own_limit(resource: str) -> int | None:
        return _limit(container, resource) or _limit(pod.body["spec"], resource)

    volumes = {volume["name"]: volume for volume in pod["spec", "volumes"] or ()}
    writable = [volumes[mount["name"]] for mount in container.get("volumeMounts") or () if not mount.get("readOnly")]
    return {
        "container": container["name"],
        "image": container["image"],
        "sidecars": ", ".join(other["name"] for other in _long_running(pod) if other["name"] != container["name"]),
        "cpu_limit": own_limit("cpu"),
        "memory_limit": own_limit("memory"),
        "disk_limit": own_limit("ephemeral-storage"),
        "shared_cpu_limit": _pod_limit(pod, "cpu"),
        "shared_memory_limit": _pod_limit(pod, "memory"),
        "no_cpu_limit": ", ".join(_without_limit(pod, "cpu")),
        "no_memory_limit": ", ".join(_without_limit(pod, "memory")),
        "tmpfs": [name for name, volume in volumes.items() if _is_tmpfs(volume)],
        "writes_node_disk": not dig(container, "securityContext", "readOnlyRootFilesystem")
        or any("hostPath" in volume or ("emptyDir" in volume and not _is_tmpfs(volume)) for volume in writable),
        "writes_claims": any("persistentVolumeClaim" in volume or "ephemeral" in volume for volume in writable),
        "liveness_s": patience("livenessProbe"),
        "readiness_s": patience("readinessProbe"),
        "host_network": bool(pod["spec", "hostNetwork"]),
        "host_pid": bool(pod["spec", "hostPID"]),
        "shares_processes": bool(pod["spec", "hostPID"] or pod["spec", "shareProcessNamespace"]),
    }


def _limit(owner: Json, resource: str) -> int | None:
    """The limit of a container or of a pod's spec, in millicores or MiB."""
    amount = dig(owner, "resources", "limits", resource)
    return (math.ceil(quantity(amount) / _UNITS[resource]) or None) if amount else None


def _pod_limit(pod: Pod, resource: str) -> int | None:
    """The limit of the pod's cgroup, as the kubelet works it out. An ephemeral container is held by nothing else."""
    if (stated := _limit(pod.body["spec"], resource)) or _without_limit(pod, resource):
        return stated
    return int(peak_of_containers(pod.body["spec"], lambda container: _limit(container, resource) or 0))


def _without_limit(pod: Pod, resource: str) -> list[str]:
    """The containers with no limit. Any one leaves the pod without a limit, even a finished init container."""
    containers = (*(pod["spec", "initContainers"] or ()), *pod["spec", "containers"])
    return [container["name"] for container in containers if not _limit(container, resource)]


def _long_running(pod: Pod) -> list[Json]:
    return [*filter(is_native_sidecar, pod["spec", "initContainers"] or ()), *pod["spec", "containers"]]


def _is_tmpfs(volume: Json) -> bool:
    return bool(dig(volume, "emptyDir", "medium") == "Memory")
