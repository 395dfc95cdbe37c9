"""Lists the nodes, with the room that the pods' requests leave on each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from bot.cards.amounts import amount
from bot.cards.locale import Styled
from bot.fleet.surroundings import quantity, use_per_pod
from bot.model.action import PLACE
from bot.model.base import Place
from bot.model.card import Card
from bot.model.errors import ClusterError, Refusal, suppress_permanent
from bot.model.kube import KubeObject
from bot.model.phrase import Phrase, say
from bot.model.ports import Cluster
from bot.model.workload import Node, Pod
from bot.questions.question import MOST_LISTED, Asked, Question

MOST_NODES_COUNTED_WHOLE = 30
"""On a larger cluster, listing every pod would take too long and too much memory."""
NEARLY_FULL = 0.9
RESOURCES = ("cpu", "memory", "pods")


@dataclass
class _Room:
    node: Node
    pods: dict[str, Pod] = field(default_factory=dict)
    """By UID, since two configured entries may be one cluster."""

    def allocatable(self, resource: str) -> float:
        return float(quantity(self.node["status", "allocatable", resource] or 0))

    def free(self, resource: str) -> float:
        requested = sum(use_per_pod(pod.body["spec"], resource) for pod in self.pods.values())
        return max(0, self.allocatable(resource) - float(requested))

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


class Nodes(Question):
    name = "nodes"
    rank = 20
    takes = PLACE | {"node"}
    examples = ("example.nodes",)
    refines = "status"
    words = (
        r"\bnodes\b|\b(?:which|any|each|every) node\b|(?:^|,)node (?:list|status|capacity)\b",
        r"\b(?:headroom|allocatable|(?:cluster|node|spare|free) capacity|room (?:is )?(?:left|in|on|for))\b",
        r"¤[^,]{0,12}(?:\b(?:cpu|memory|room|capacity|usage)\b|内存|资源|余量|容量|剩)|\b(?:cpu|memory)\b[^,]{0,16}¤",
        r"^[^¤]*?(?:节点|列出的?node|集群[^,]{0,6}(?:余量|容量|资源|还能放))[^¤]*$",
    )

    def answer(self, asked: Asked) -> Card:
        places, locale = asked.places(), asked.locale
        clusters = list(dict.fromkeys(place.cluster for place in places))
        rooms, notes = dict[str, _Room](), list[Styled]()
        for cluster in clusters:
            try:
                notes.append((_count(asked, cluster, rooms), "warning"))
            except ClusterError as error:
                notes.append((say("nodes.unreadable", cluster=cluster, why=str(error)), "warning"))
        found = [room for room in rooms.values() if asked.intent.node in (None, room.node.name)]
        if asked.intent.node and rooms and not found:
            raise Refusal(say("refuse.not_found", service=asked.intent.node, searched=", ".join(clusters)))
        found.sort(key=lambda room: (not room.troubles, -room.fullness, room.node.name))
        with_cluster = len({room.node.cluster for room in found}) > 1
        rows: list[Styled] = [(lead, "lead") for lead in _totals(found, with_cluster)]
        rows += [(_row(room, with_cluster), "warning" if room.stands_out else "plain") for room in found[:MOST_LISTED]]
        notes.append((say("nodes.by_requests") if found else None, "muted"))
        return Card(
            title=locale(say("nodes.title", clusters=", ".join(clusters))),
            tone="warning" if not found or any(room.stands_out for room in found) else "neutral",
            lines=(*locale.lines(rows), *locale.and_more(len(found), MOST_LISTED), *locale.lines(notes)),
        )

    def answer_on_node(self, asked: Asked) -> Card:
        return self.answer(asked)


def nodes_of(cluster: Cluster) -> list[Node]:
    """A cache that may not list nodes has none, so then the API server is asked, and says why."""
    return list(map(Node.of, cluster.cache.find("Node", "") or cluster.find("Node", "")))


def _count(asked: Asked, name: str, rooms: dict[str, _Room]) -> Phrase | None:
    """Add a cluster's nodes and their pods to `rooms`, by UID. Return a warning if not every pod was counted."""
    cluster = asked.fleet.clusters[name]
    nodes = nodes_of(cluster)
    pods, warning = _pods(asked, name, may_list_all=len(nodes) <= MOST_NODES_COUNTED_WHOLE)
    by_name = {node.name: rooms.setdefault(node.uid, _Room(node)) for node in nodes}
    for pod in map(Pod.of, pods):
        if not pod.finished and (room := by_name.get(pod["spec", "nodeName"])):
            room.pods[pod.uid] = pod
    return warning


def _pods(asked: Asked, name: str, *, may_list_all: bool) -> tuple[list[KubeObject], Phrase | None]:
    if may_list_all:
        with suppress_permanent():  # Muster's own Roles do not grant this
            return asked.fleet.clusters[name].find(
                "Pod", "", fields="status.phase!=Succeeded,status.phase!=Failed"
            ), None
    unknown: dict[Place, str] = {}
    counted = asked.fleet.objects([at for at in asked.guard.site.places if at.cluster == name], "Pod", unknown)
    if not counted:
        raise ClusterError(next(iter(unknown.values())))
    warning = say("nodes.partly_counted", cluster=name, count=len(counted))
    return [pod for here in counted.values() for pod in here], warning


def _totals(rooms: Sequence[_Room], with_cluster: bool) -> Iterator[Phrase]:
    """For each cluster, the room on the nodes that take any pod."""
    for cluster in dict.fromkeys(room.node.cluster for room in rooms):
        here = [room for room in rooms if room.node.cluster == cluster]
        usable = [room for room in here if not (room.troubles or room.taints)]
        cpu, memory = (amount(each, sum(room.free(each) for room in usable)) for each in ("cpu", "memory"))
        total = say("nodes.total", usable=len(usable), count=len(here), cpu=cpu, memory=memory)
        yield say("status.at", place=cluster, ready=total) if with_cluster else total


def _row(room: _Room, with_cluster: bool) -> Phrase:
    node = room.node
    cpu, memory = (
        f"{amount(each, room.free(each))}/{amount(each, room.allocatable(each))}" for each in ("cpu", "memory")
    )
    name = f"{node.cluster}/{node.name}" if with_cluster else node.name
    pods = f"{len(room.pods)}/{room.allocatable('pods'):.0f}"
    row = say("nodes.row", node=name, cpu=cpu, memory=memory, pods=pods)
    if room.troubles:
        return say("pods.marked", row=row, marks=", ".join(room.troubles))
    return say("nodes.tainted", row=row, taints=", ".join(room.taints)) if room.taints else row
