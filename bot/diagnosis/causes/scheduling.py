"""Causes that lie in nodes and volumes: a pod has nowhere to run, or runs somewhere sick."""

import re
from collections.abc import Iterator, Sequence

from bot.cards.amounts import amount
from bot.diagnosis.causes.evidence import brief, changed_at, event_line, listed
from bot.diagnosis.causes.starting import absent_config, mount_failures
from bot.diagnosis.services import written
from bot.diagnosis.snapshot import Snapshot
from bot.fleet.surroundings import quantity, selects, use_per_pod
from bot.model.base import Json
from bot.model.cause import Cause, Room
from bot.model.kube import KubeObject, dig
from bot.model.phrase import Phrase, say
from bot.model.workload import Node, Pod

REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
_ABOUT_VOLUMES = re.compile("(?i)persistent ?volume|volume node affinity|max volume count")
_ABOUT_PLACEMENT = re.compile("affinity|selector|spread|taint|unschedulable|free ports|no nodes available")
# The taints that Kubernetes itself puts on a sick or a cordoned node.
_OF_KUBERNETES = "node.kubernetes.io/"


def sick_node(snapshot: Snapshot) -> Iterator[Cause]:
    # A pod on a dead node never finishes terminating. That matters only while nothing has taken its place.
    pods = snapshot.all_pods if snapshot.workload.ready < snapshot.workload.desired else snapshot.pods
    unwell = [pod for pod in pods if not (pod.ready or pod.finished) and pod["spec", "nodeName"]]
    if not unwell:
        return
    # The right to read nodes is optional, and is not missed where each pod tells of its own trouble.
    is_explained = all(pod.problem or snapshot.is_starting(pod) for pod in unwell)
    nodes = (snapshot.here if is_explained else snapshot).objects("Node")
    for name in dict.fromkeys(pod["spec", "nodeName"] for pod in unwell):
        if name in nodes and (ailments := Node.of(nodes[name]).ailments):
            condition = nodes[name].condition("Ready" if ailments[0] == "NotReady" else ailments[0])
            here = sum(pod["spec", "nodeName"] == name for pod in unwell)
            # Pressure makes no running pod unready, so it is not blamed for one that fails in a way of its own.
            is_to_blame = "NotReady" in ailments or not any(pod.problem for pod in unwell)
            yield Cause(
                code="node",
                what=say("cause.node", node=name, ailments=", ".join(ailments)),
                evidence=(say("node.pods_there", count=here, why=brief(condition.get("message"))),),
                since=changed_at(condition),
                severity="bad" if is_to_blame else "warning",
                node=name,
            )


def _unscheduled(snapshot: Snapshot) -> Iterator[tuple[Pod, str]]:
    """The pods that the scheduler has turned down, with its reasons. Of those that are alike, only the newest."""
    seen = set()
    for pod in snapshot.pods:
        if (scheduled := pod.condition("PodScheduled")).get("status") == "False":
            reasons = re.split(" no new claims| preemption:", scheduled.get("message", ""))[0]
            if (pod.revision, reasons) not in seen:
                seen.add((pod.revision, reasons))
                yield pod, reasons


def volume(snapshot: Snapshot) -> Iterator[Cause]:
    for pod, reasons in _unscheduled(snapshot):
        if _ABOUT_VOLUMES.search(reasons):
            found = [each for name in _claims(snapshot, pod) if (each := _claim_trouble(snapshot, name))]
            tied = say("cause.volume_tied", claims=listed(_claims(snapshot, pod)), nodes=_volume_nodes(snapshot, pod))
            what, *evidence = found[0] if found else (tied, say("scheduler.says", why=brief(reasons)))
            yield Cause(code="volume", what=what, evidence=tuple(evidence), since=pod.created_at)
    for container in snapshot.containers:
        for message in mount_failures(snapshot, container)[:1]:
            if not absent_config(snapshot, message) and "timed out waiting for the condition" not in message:
                what = say("cause.no_mount", why=brief(message))
                yield Cause(code="volume", what=what, since=container.pod.created_at)


def _claims(snapshot: Snapshot, pod: Pod) -> list[str]:
    named = [dig(each, "persistentVolumeClaim", "claimName") for each in snapshot.spec.get("volumes") or ()]
    templates = snapshot.workload["spec", "volumeClaimTemplates"] or ()
    return [*filter(None, named), *(f"{template['metadata']['name']}-{pod.name}" for template in templates)]


def _claim_trouble(snapshot: Snapshot, name: str) -> Sequence[Phrase]:
    """The sentence and the evidence for a claim that is missing or unbound."""
    if snapshot.lacks("PersistentVolumeClaim", name):
        return [say("cause.claim_absent", claim=name)]
    claim = snapshot.objects("PersistentVolumeClaim").get(name)
    if claim is None or (claim["status", "phase"] == "Bound" and not claim.terminating):
        return []
    storage_class, events = claim["spec", "storageClassName"], snapshot.events(claim)[:1]
    if storage_class and snapshot.lacks("StorageClass", storage_class):
        return [say("cause.class_absent", claim=name, storage_class=storage_class)]
    size = claim["spec", "resources", "requests", "storage"] or "?"
    return [
        say("cause.claim_unbound", claim=name, size=size, storage_class=storage_class or "–"),
        *map(event_line, events),
    ]


def _volume_nodes(snapshot: Snapshot, pod: Pod) -> str:
    claims, volumes = snapshot.objects("PersistentVolumeClaim"), snapshot.objects("PersistentVolume")
    bound = [volumes.get(claims[name]["spec", "volumeName"]) for name in _claims(snapshot, pod) if name in claims]
    terms = [
        term for each in bound if each for term in each["spec", "nodeAffinity", "required", "nodeSelectorTerms"] or ()
    ]
    return listed(
        value for term in terms for rule in term.get("matchExpressions") or () for value in rule.get("values") or ()
    )


def no_capacity(snapshot: Snapshot) -> Iterator[Cause]:
    for pod, reasons in _unscheduled(snapshot):
        for resource in re.findall(r"Insufficient ([\w./-]*\w)", reasons):
            requests = [dig(each, "resources", "requests", resource) for each in pod["spec", "containers"]]
            wanted = " + ".join(filter(None, requests)) or str(use_per_pod(pod.body["spec"], resource))
            room = _most_free(snapshot, resource)
            yield Cause(
                code="no-capacity",
                room=room,
                what=say("cause.no_room", resource=resource, request=wanted),
                evidence=(_worded(room),) if room else (),
                since=pod.created_at,
            )
        if "Too many pods" in reasons:
            yield Cause(code="no-capacity", what=say("cause.nodes_full"), since=pod.created_at)


def _most_free(snapshot: Snapshot, resource: str) -> Room | None:
    """The room on the emptiest node. Only this namespace's pods are counted, so there may be less."""
    rooms, pods_on = [], snapshot.needing("Pod").pods_on
    for node in snapshot.objects("Node").values():
        size = quantity(node["status", "allocatable", resource] or 0)
        taken = sum(use_per_pod(pod.body["spec"], resource) for pod in pods_on[node.name])
        rooms.append(Room(resource=resource, free=max(float(size - taken), 0), size=float(size)))
    return max(rooms, key=lambda room: (room.free, room.size), default=None)


def _worded(room: Room) -> Phrase:
    if not room.size:
        return say("capacity.none", resource=room.resource)
    is_counted = room.resource not in ("cpu", "memory", "ephemeral-storage")
    free, size = (f"{each:g}" if is_counted else amount(room.resource, each) for each in (room.free, room.size))
    return say("capacity.free", free=free, size=size)


def placement(snapshot: Snapshot) -> Iterator[Cause]:
    """No node fits the pod's own rules, or each that does is cordoned, tainted or sick."""
    for pod, reasons in _unscheduled(snapshot):
        # A node that was turned down for room or for a volume had passed those rules.
        if gates := pod["spec", "schedulingGates"]:
            yield Cause(code="placement", what=say("cause.gated", gates=listed(gate["name"] for gate in gates)))
        elif _ABOUT_PLACEMENT.search(reasons) and not (_ABOUT_VOLUMES.search(reasons) or "Insufficient" in reasons):
            yield _misplaced(snapshot, pod, reasons).but(since=pod.created_at)
    for pod in snapshot.pods:
        if (name := pod["spec", "nodeName"]) and not pod.statuses and snapshot.lacks("Node", name):
            yield Cause(code="placement", what=say("cause.node_absent", node=name))
    if not snapshot.workload.traits.scalable and snapshot.workload.desired == 0 and _node_rules(snapshot.spec):
        yield _no_node_fits(snapshot.spec, list(snapshot.objects("Node").values())).but(severity="warning")


def _misplaced(snapshot: Snapshot, pod: Pod, reasons: str) -> Cause:
    spec, nodes = pod.body["spec"], [Node.of(node) for node in snapshot.objects("Node").values()]
    said = (say("scheduler.says", why=brief(reasons)),)
    if what := _among_pods(spec, reasons):
        return Cause(code="placement", what=what, evidence=said)
    fitting = [node for node in nodes if _fits(spec, node)]
    if _node_rules(spec) and not fitting and (nodes or "selector" in reasons):
        return _no_node_fits(spec, nodes)
    if sick := [node for node in fitting if node.ailments]:
        what = say("cause.node", node=sick[0].name, ailments=", ".join(sick[0].ailments))
        return Cause(code="node", what=what, evidence=said, node=sick[0].name)
    if cordoned := [node.name for node in fitting if node["spec", "unschedulable"]]:
        return Cause(code="placement", what=say("cause.cordoned", nodes=listed(cordoned)), node=listed(cordoned))
    taints = [
        f"{taint['key']}={taint.get('value', '')}:{taint['effect']} ({node.name})".replace("=:", ":")
        for node in fitting
        for taint in node["spec", "taints"] or ()
        if not taint["key"].startswith(_OF_KUBERNETES)
    ]
    if taints:
        return Cause(code="placement", what=say("cause.tainted", taints=listed(taints)))
    return Cause(code="placement", what=say("cause.unplaced"), evidence=said)


def _among_pods(spec: Json, reasons: str) -> Phrase | None:
    """A rule about other pods. The scheduler tries these last, so a node that fails one has passed the others."""
    if "free ports" in reasons:
        ports = [
            port["hostPort"] for each in spec["containers"] for port in each.get("ports") or () if "hostPort" in port
        ]
        return say("cause.host_port", ports=listed(ports))
    if "spread" in reasons:
        rules = spec.get("topologySpreadConstraints") or ()  # the scheduler may have some of its own
        return say("cause.spread", topology=listed(rule["topologyKey"] for rule in rules))
    for words, field, key in (
        ("anti-affinity", "podAntiAffinity", "cause.apart"),
        ("pod affinity", "podAffinity", "cause.together"),
    ):
        if words in reasons:
            terms = dig(spec, "affinity", field, REQUIRED) or ()
            pods = listed(_written_selector(term.get("labelSelector") or {}) for term in terms)
            return say(key, pods=pods, topology=listed(term["topologyKey"] for term in terms))
    return None


def _node_rules(spec: Json) -> list[Json]:
    """Its node selector and required affinity, as label selectors of which a node has to fit one."""
    terms = dig(spec, "affinity", "nodeAffinity", REQUIRED, "nodeSelectorTerms") or [{}]
    rules = [
        {"matchLabels": spec.get("nodeSelector") or {}, "matchExpressions": term.get("matchExpressions") or []}
        for term in terms
    ]
    return [rule for rule in rules if any(rule.values())]


def _fits(spec: Json, node: KubeObject) -> bool:
    return any(selects(rule, node.labels) for rule in _node_rules(spec) or [{}])


def _no_node_fits(spec: Json, nodes: Sequence[KubeObject]) -> Cause:
    rule = _node_rules(spec)[0]
    keys = [*rule["matchLabels"], *(each["key"] for each in rule["matchExpressions"])]
    present = [f"{key}={node.labels[key]}" for key in keys for node in nodes if key in node.labels]
    evidence = (
        say("placement.nodes_have", labels=listed(present))
        if present
        else say("placement.no_label", labels=listed(keys))
    )
    return Cause(
        code="placement", what=say("cause.no_node", rule=_written_selector(rule)), evidence=(evidence,) if nodes else ()
    )


def _written_selector(selector: Json) -> str:
    rules = [
        f"{rule['key']} {rule['operator']} {'|'.join(rule.get('values') or ())}".strip()
        for rule in selector.get("matchExpressions") or ()
    ]
    return ", ".join(filter(None, [written(selector.get("matchLabels") or {}), *rules]))
