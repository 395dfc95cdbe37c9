"""A cluster's nodes: their zones, where a pod is placed, and what becomes of a node that is cut off."""

import math
from collections import Counter
from typing import NamedTuple

from adapters.practice.containers import environment
from adapters.practice.namespace import Namespace, name_of, owners_of
from adapters.practice.selectors import matches_labels
from bot.model.base import Json
from bot.model.kube import dig
from bot.model.workload import ZONE_LABEL

UNLISTED_NODE = "practice-node"
"""Runs every pod of a cluster that was given no nodes. It cannot be read, as where Muster has no right to."""
NOTICED_AFTER_S = 45
UNREACHABLE = "node.kubernetes.io/unreachable"
DEFAULT_TOLERATION = {"key": UNREACHABLE, "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 300}
CAPACITY = {"cpu": "16", "memory": "64Gi", "ephemeral-storage": "100Gi", "pods": "110"}


class Outage(NamedTuple):
    node: str
    start: float
    end: float


def cuts_off_until(pod: Json) -> int | None:
    """When the node comes back, if this is the pod that takes it off the network."""
    end = environment(pod["spec"]["containers"][0]).get("MUSTER_END_BY") if pod["spec"].get("hostNetwork") else None
    return int(end) if end else None


class Nodes:
    """Every namespace reads these. So whoever changes them first brings every namespace up to that moment."""

    def __init__(self) -> None:
        self.zones: dict[str, str] = {}
        """The zone of each node. Fill it before any pod is made."""
        self.objects = Namespace("")
        self.outages: dict[str, Outage] = {}
        """By the UID of the pod that causes each."""

    def sync(self) -> None:
        """Do what the node controller does."""
        objects = self.objects
        for name, zone in self.zones.items():
            labels = _labels_of(name) | {ZONE_LABEL: zone}
            node = objects.find("Node", name) or objects.add("Node", {"metadata": {"name": name, "labels": labels}})
            spec = {key: value for key, value in node.get("spec", {}).items() if key != "taints"}
            is_lost = self.lost_since(name, objects) is not None
            taints = [{"key": "node.kubernetes.io/unschedulable", "effect": "NoSchedule"}] * bool(
                spec.get("unschedulable")
            )
            taints += [{"key": UNREACHABLE, "effect": "NoExecute"}] * is_lost
            ready = objects.condition(node, "Ready", *(("Unknown", "NodeStatusUnknown") if is_lost else (True,)))
            status = {"capacity": CAPACITY, "allocatable": CAPACITY, "conditions": [ready]}
            objects.update(node, spec=spec | ({"taints": taints} if taints else {}), status=status)

    def is_down(self, node: str, moment: float) -> bool:
        return any(each.node == node and each.start <= moment < each.end for each in self.outages.values())

    def down_since(self, node: str, clock: Namespace) -> float | None:
        """When the node went down, if it is down at that namespace's moment. The namespace wakes at the next change."""
        for outage in self.outages.values():
            if outage.node == node and clock.reached(outage.start) and not clock.reached(outage.end):
                return outage.start
        return None

    def lost_since(self, node: str, clock: Namespace) -> float | None:
        """Like `down_since`, from when the control plane has noticed."""
        since = self.down_since(node, clock)
        return since + NOTICED_AFTER_S if since is not None and clock.reached(since + NOTICED_AFTER_S) else None

    def choose_for(self, pod: Json, namespace: Namespace) -> str | None:
        """The node for a pod, if any takes it. An owner's pods are spread over the zones, and then over their nodes."""
        if not self.zones:
            return UNLISTED_NODE if _fits(pod, {"metadata": {"labels": _labels_of(UNLISTED_NODE)}}) else None
        placed = [each for each in namespace.all("Pod") if each["spec"].get("nodeName")]
        siblings = [each for each in placed if owners_of(each) == owners_of(pod)]
        on_node, in_all = (Counter(each["spec"]["nodeName"] for each in pods) for pods in (siblings, placed))
        in_zone = Counter(self.zones.get(name) for name in on_node.elements())
        open_nodes = (
            name_of(node)
            for node in self.objects.all("Node")
            if not node["spec"].get("unschedulable") and self.lost_since(name_of(node), namespace) is None
            if _fits(pod, node)
        )
        return min(open_nodes, key=lambda name: (in_zone[self.zones[name]], on_node[name], in_all[name]), default=None)


def patience_of(pod: Json) -> float:
    """How long the pod may stay on a node that is lost."""
    fitting = (each for each in pod["spec"].get("tolerations", ()) if each.get("key", UNREACHABLE) == UNREACHABLE)
    return float(min((each.get("tolerationSeconds", math.inf) for each in fitting), default=0))


def _labels_of(name: str) -> Json:
    return {"kubernetes.io/hostname": name, "kubernetes.io/os": "linux"}


def _fits(pod: Json, node: Json) -> bool:
    """Whether the node meets the pod's `nodeSelector`, and the node affinity that it requires."""
    required = dig(pod, "spec", "affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution") or {}
    # A term's fields are matched as labels are. The only one is the node's name.
    labels = node["metadata"]["labels"] | {"metadata.name": node["metadata"]["labels"]["kubernetes.io/hostname"]}
    selectors = (
        {"matchLabels": pod["spec"].get("nodeSelector", {})}
        | {"matchExpressions": [*term.get("matchExpressions", ()), *term.get("matchFields", ())]}
        for term in required.get("nodeSelectorTerms") or [{}]
    )
    return any(matches_labels(selector, {"metadata": {"labels": labels}}) for selector in selectors)
