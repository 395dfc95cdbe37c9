"""Counts the room that the pods' requests leave on each node."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from bot.config.site import Site
from bot.fleet.lookup import Fleet
from bot.fleet.surroundings import quantity, use_per_pod
from bot.model.base import Place
from bot.model.errors import ClusterError, suppress_permanent
from bot.model.kube import KubeObject
from bot.model.phrase import Phrase, say
from bot.model.ports import Cluster
from bot.model.workload import Node, Pod

MOST_NODES_COUNTED_WHOLE = 30
"""On a larger cluster, listing every pod would take too long and too much memory."""
NEARLY_FULL = 0.9
RESOURCES = ("cpu", "memory", "pods")


@dataclass
class Room:
    node: Node
    pods: dict[str, Pod] = field(default_factory=dict)
    """By UID, since two configured entries may be one cluster."""

    def allocatable(self, resource: str) -> float:
        return float(quantity(self.node["status", "allocatable", resource] or 0))

    def free(self, resource: str) -> float:
        requested = sum(use_per_pod(pod.body["spec"], resource) for pod in self.pods.values())
        return max(0, self.allocatable(resource) - float(requested))

    def without(self, pods: Iterable[Pod]) -> "Room":
        gone = {pod.uid for pod in pods}
        return Room(self.node, {uid: pod for uid, pod in self.pods.items() if uid not in gone})

    @cached_property
    def fullness(self) -> float:
        """The share that is taken of whatever runs out first. Read it only once all pods are counted."""
        return max(1 - self.free(resource) / (self.allocatable(resource) or 1) for resource in RESOURCES)

    @property
    def troubles(self) -> list[str]:
        return [*self.node.ailments, *(["SchedulingDisabled"] if self.node["spec", "unschedulable"] else ())]

    @property
    def taints(self) -> list[str]:
        return [taint["key"] for taint in self.node["spec", "taints"] or () if taint["effect"] != "PreferNoSchedule"]

    @property
    def stands_out(self) -> bool:
        return bool(self.troubles) or self.fullness >= NEARLY_FULL


def nodes_of(cluster: Cluster) -> list[Node]:
    """A cache that may not list nodes has none, so then the API server is asked, and says why."""
    return list(map(Node.of, cluster.cache.find("Node", "") or cluster.find("Node", "")))


def count_room(fleet: Fleet, site: Site, name: str, rooms: dict[str, Room]) -> Phrase | None:
    """Add a cluster's nodes and their pods to `rooms`, by UID. Return a warning if not every pod was counted."""
    cluster = fleet.clusters[name]
    nodes = nodes_of(cluster)
    pods, warning = _pods(fleet, site, name, may_list_all=len(nodes) <= MOST_NODES_COUNTED_WHOLE)
    by_name = {node.name: rooms.setdefault(node.uid, Room(node)) for node in nodes}
    for pod in map(Pod.of, pods):
        if not pod.finished and (room := by_name.get(pod["spec", "nodeName"])):
            room.pods[pod.uid] = pod
    return warning


def _pods(fleet: Fleet, site: Site, name: str, *, may_list_all: bool) -> tuple[list[KubeObject], Phrase | None]:
    if may_list_all:
        with suppress_permanent():  # Muster's own Roles do not grant this
            return fleet.clusters[name].find("Pod", "", fields="status.phase!=Succeeded,status.phase!=Failed"), None
    unknown: dict[Place, str] = {}
    counted = fleet.objects([at for at in site.places if at.cluster == name], "Pod", unknown)
    if not counted:
        raise ClusterError(next(iter(unknown.values())))
    warning = say("nodes.partly_counted", cluster=name, count=len(counted))
    return [pod for here in counted.values() for pod in here], warning
