"""What a drill is aimed at, and the facts about it that a skill may use."""

import math
from dataclasses import dataclass, field

from bot.model.base import Json
from bot.model.checks import Fact
from bot.model.errors import ClusterError, Refusal
from bot.model.intent import Intent
from bot.model.kube import REPLICAS, TEMPLATE, KubeObject
from bot.model.phrase import Phrase, say
from bot.model.plan import Radius, Reach
from bot.model.site import Place
from bot.model.workload import Node, Pod, Workload, quantity
from bot.planning.fleet import Target
from bot.planning.pod_facts import pod_facts
from bot.planning.surroundings import Budget, autoscaler_of, most_unavailable, service_of, tightest_budget

# Every skill and adaptation sees every name, so that a rule for pods is simply false on a node.
NO_FACTS: Json = dict.fromkeys([
    "kind", "name", "container", "image", "volumes", "cpu_limit", "memory_limit", "disk_limit", "liveness_s",
    "readiness_s", "host_network", "shares_processes", "replicas", "ready", "pods", "max_unavailable",
    "autoscaler_min", "autoscaler_max", "service", "node_cpu", "node_memory", "percent", "latency_ms",
    "mounts", "pinned", "deletes_claims", "node_disk", "sidecars", "shared_cpu_limit", "shared_memory_limit",
    "no_cpu_limit", "no_memory_limit", "tmpfs", "writes_node_disk", "writes_claims", "host_pid", "host_cpu",
])  # fmt: skip


@dataclass
class Subject:
    place: Place
    main: KubeObject
    """The workload or the node."""
    hosts: list[KubeObject]
    """Where a fault container would run: some pods, or the node."""
    facts: Json
    radius: Radius | None
    """If every host suffered."""
    premises: list[Fact]
    details: list[Phrase] = field(default_factory=list)
    related: dict[str, KubeObject] = field(default_factory=dict)
    container_index: int = 0
    container_doubt: Phrase | None = None
    neighbours: tuple[str, ...] = ()
    reach: tuple[Reach, ...] = ()

    @property
    def nodes(self) -> tuple[str, ...]:
        return tuple({str(host["spec", "nodeName"] or host.name) for host in self.hosts})


def workload_subject(intent: Intent, target: Target, taken: set[str]) -> Subject:
    """`taken` are the UIDs of the pods that other drills have."""
    workload, pods = target.workload, target.pods()
    ready = _ready_pods(workload, pods)
    victims = _victims(intent, ready, taken)
    nodes = [node for name in {pod["spec", "nodeName"] for pod in victims} if (node := _healthy_node(target, name))]
    budget, autoscaler, service = tightest_budget(target), autoscaler_of(target), service_of(target)
    ready_count = ("status", "numberReady" if workload.kind == "DaemonSet" else "readyReplicas")
    main = workload.main_container_of(victims[0])
    names = [spec["name"] for spec in workload[*TEMPLATE, "spec", "containers"]]
    index = names.index(workload.main_container.name)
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
        facts=NO_FACTS | facts | _workload_facts(workload, len(ready), index) | pod_facts(victims[0], main.spec),
        radius=radius_under(budget, len(victims), len(ready)),
        premises=[
            *(Fact.of(workload, path) for path in (REPLICAS, ready_count, TEMPLATE)),
            # The API server holds only an eviction to the budget.
            *([Fact.of(budget, budget.ALLOWS)] if budget else ()),
        ],
        related={name: found for name, found in (("autoscaler", autoscaler), ("service", service)) if found},
        container_index=index,
        container_doubt=main.doubt,
    )


def radius_under(budget: Budget | None, hit: int, ready: int) -> Radius:
    if budget is None:
        return Radius(hit=hit, ready=ready)
    return Radius(hit=hit, ready=ready, budget=budget.name, budget_allows=budget.allows)


def _ready_pods(workload: Workload, pods: list[Pod]) -> list[Pod]:
    """Refuse a workload that is short of any."""
    ready = [pod for pod in pods if pod.ready]
    if not ready or len(ready) < workload.desired:
        problems = "; ".join(dict.fromkeys(str(pod.problem) for pod in pods if pod.problem))
        readiness = f"{len(ready)}/{workload.desired}"
        raise Refusal(say("refuse.unhealthy", service=workload.name, readiness=readiness, problems=problems))
    return ready


def _workload_facts(workload: Workload, ready: int, container_index: int) -> Json:
    return {
        "kind": workload.kind,
        "name": workload.name,
        "replicas": workload.desired,
        "ready": ready,
        "max_unavailable": min(int(most_unavailable(workload)), ready),
        "volumes": workload[*TEMPLATE, "spec", "volumes"] or [],
        "mounts": workload[*TEMPLATE, "spec", "containers", container_index, "volumeMounts"] or [],
        "pinned": bool(workload[*TEMPLATE, "spec", "nodeName"]),
        "deletes_claims": workload["spec", "persistentVolumeClaimRetentionPolicy", "whenScaled"] == "Delete",
    }


def _victims(intent: Intent, ready: list[Pod], taken: set[str]) -> list[Pod]:
    if intent.pod:
        candidates = [pod for pod in ready if pod.name == intent.pod]
        if not candidates:
            raise Refusal(say("refuse.no_pod", pod=intent.pod, pods=", ".join(pod.name for pod in ready)))
    else:
        candidates = sorted(ready, key=lambda pod: (pod.uid in taken, pod.name))
    count = 1 if intent.pods is None else intent.pods
    if intent.pods_percent is not None:
        # Rounded down, so that a share never takes more than was asked, unless that would be no pod at all.
        count = max(len(ready) * intent.pods_percent // 100, min(intent.pods_percent, 1))
    if not 0 < count <= len(candidates):
        raise Refusal(say("refuse.pod_count", asked=count, ready=len(candidates)))
    return candidates[:count]


def _healthy_node(target: Target, name: str) -> KubeObject | None:
    """The node, if it can be read. Refuse one that is ailing."""
    try:
        node = target.cluster.get("Node", "", name)
    except ClusterError as error:
        if not error.permanent:
            raise
        return None  # a pod drill does not call for the cluster-wide right to read nodes
    if node and (ailments := Node.of(node).ailments):
        raise Refusal(say("refuse.sick_node", node=name, ailments=", ".join(ailments)))
    return node
