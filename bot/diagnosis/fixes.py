"""Chooses the repair that a diagnosis offers for its root cause, with the values filled in."""

import math
import re
from collections.abc import Callable
from dataclasses import replace

from bot.cards.changes import short_image
from bot.diagnosis.snapshot import KEDA_LABEL, Snapshot
from bot.fleet.jobs import Batch
from bot.fleet.revisions import safe_way_back
from bot.fleet.surroundings import quantity
from bot.model.cause import Cause, CauseCode, Fix
from bot.model.errors import ClusterError
from bot.model.intent import Intent
from bot.model.kube import dig, epoch, last_seen
from bot.model.phrase import Phrase, say
from bot.model.workload import Node, main_container
from bot.operations.earlier_values import Earlier, of_config_maps, of_services
from bot.store.database import Store

# A release is blamed only while it is this new, or has not finished.
NEW_FOR_S = 86400
MIB = 2**20
LEAST_MORE_MEMORY = 128 * MIB
MORE_REPLICAS = 1.5

Repair = Callable[[Snapshot, Cause, Store], Fix | None]


def fix_for(snapshot: Snapshot, cause: Cause, store: Store) -> Fix | None:
    """The first repair for this cause that can be made. `snapshot` is of the workload in which the cause lies."""
    try:
        return next(filter(None, (repair(snapshot, cause, store) for repair in REPAIRS.get(cause.code, ()))), None)
    except ClusterError:
        return None  # the cause is worth telling without its button


def _request(snapshot: Snapshot, label: Phrase, action: str, remedy: str = "", **slots: object) -> Fix:
    return Fix(label=label, intent=snapshot.target.pin(Intent(action=action).but(**slots)), remedy=remedy or action)


def _roll_back(snapshot: Snapshot, _cause: Cause, _store: Store) -> Fix | None:
    workload, name = snapshot.workload, snapshot.workload.name
    if isinstance(workload, Batch) or workload["spec", "paused"]:
        return None
    released = [epoch(each.created) for each in snapshot.revisions if each.template["spec"] == snapshot.spec]
    is_new = workload.updated < workload.present or min(released, default=0) > snapshot.at - NEW_FOR_S
    if not is_new or (number := safe_way_back(workload, snapshot.revisions)) is None:
        return None
    earlier = next(revision for revision in snapshot.revisions if revision.number == number)
    if (image := main_container(name, earlier.template).spec["image"]) == workload.main_container.spec["image"]:
        label = say("fix.rollback", service=name, revision=number)
    else:
        label = say("fix.rollback_image", service=name, image=short_image(image).partition(":")[2] or image)
    return _request(snapshot, label, "rollback", revision=number)


def _raise_the_limit(snapshot: Snapshot, _cause: Cause, _store: Store) -> Fix | None:
    killed = [container for container, end in snapshot.failures if end.get("reason") == "OOMKilled"]
    own = [each for each in killed if each.name in snapshot.own_containers and not isinstance(snapshot.workload, Batch)]
    if not (own and (limit := dig(own[0].spec, "resources", "limits", "memory"))):
        return None
    size = max(2 * quantity(limit), quantity(limit) + LEAST_MORE_MEMORY)
    amount = f"{math.ceil(size / MIB)}Mi"
    label = say("fix.memory", service=snapshot.workload.name, amount=amount)
    slots = {"resource": "memory", "bound": "limit", "amount": amount, "container": own[0].name}
    return _request(snapshot, label, "set-resources", "", **slots)


def _lower_the_request(snapshot: Snapshot, cause: Cause, _store: Store) -> Fix | None:
    """Ask for so little that all its pods would take half of the emptiest node."""
    if (room := cause.room) is None or room.resource not in ("cpu", "memory") or isinstance(snapshot.workload, Batch):
        return None
    resource, workload = room.resource, snapshot.workload
    largest = max(workload.containers, key=lambda each: quantity(dig(each, "resources", "requests", resource) or 0))
    share = room.free / (2 * max(1, workload.desired))
    count, unit = (math.floor(share * 1000), "m") if resource == "cpu" else (math.floor(share / MIB), "Mi")
    if not count:
        return None
    amount = f"{count}{unit}"
    label = say("fix.request", service=workload.name, resource=resource, amount=amount)
    slots = {"resource": resource, "bound": "request", "amount": amount, "container": largest["name"]}
    return _request(snapshot, label, "set-resources", "", **slots)


def _scale_back(snapshot: Snapshot, _cause: Cause, _store: Store) -> Fix | None:
    """To the size before it went to zero: by the journal, by its events, or else to one."""
    if any(KEDA_LABEL in autoscaler.labels for autoscaler in snapshot.autoscalers):
        return None  # what is broken is its trigger
    workload = snapshot.workload
    journal = [change.before for change in snapshot.journal(workload.kind, workload.name) if change.field == "replicas"]
    events = sorted(snapshot.target.events([]), key=last_seen, reverse=True)
    scaled = [re.search(r"to 0 from (\d+)|from (\d+) to 0", event.body.get("message", "")) for event in events]
    known = [*journal, *(found[found.lastindex or 0] for found in scaled if found)]
    replicas = next((int(size) for size in known if size and size.isdecimal() and int(size)), 1)
    label = say("fix.scale", service=workload.name, replicas=replicas)
    return _request(snapshot, label, "scale", "scale-up", replicas=replicas)


def _replace_the_pod(snapshot: Snapshot, cause: Cause, _store: Store) -> Fix | None:
    if not cause.pods or isinstance(snapshot.workload, Batch):
        return None
    if len(cause.pods) > 1 and len(cause.pods) == len(snapshot.pods):
        return _request(snapshot, say("fix.restart", service=snapshot.workload.name), "restart")
    return _request(snapshot, say("fix.replace", pod=cause.pods[0]), "replace-pod", pod=cause.pods[0])


def _put_the_service_back(snapshot: Snapshot, _cause: Cause, store: Store) -> Fix | None:
    found = of_services(replace(snapshot.target, cached=False), store, snapshot.here.workloads)
    if (latest := max(filter(_may_be_offered, found), key=lambda each: each.at, default=None)) is None:
        return None
    key = "fix.selector" if latest.part == "selector" else "fix.ports"
    return _request(snapshot, say(key, name=latest.live.name), "put-back", part=latest.part)


def _put_the_config_back(snapshot: Snapshot, cause: Cause, store: Store) -> Fix | None:
    found = of_config_maps(snapshot.target, store, None)
    if not any(each.live.name == cause.config_map and _may_be_offered(each) for each in found):
        return None
    label = say("fix.config", name=cause.config_map)
    return _request(snapshot, label, "put-back", part="config", config_map=cause.config_map)


def _may_be_offered(earlier: Earlier) -> bool:
    return not (earlier.obstacle or earlier.is_own)


def _raise_the_maximum(snapshot: Snapshot, _cause: Cause, _store: Store) -> Fix | None:
    for autoscaler in snapshot.autoscalers:
        if autoscaler.condition("ScalingLimited").get("reason") == "TooManyReplicas":
            most = math.ceil(autoscaler["spec", "maxReplicas"] * MORE_REPLICAS)
            return _request(
                snapshot,
                say("fix.maximum", service=snapshot.workload.name, most=most),
                "set-autoscaler",
                max_replicas=most,
            )
    return None


def _run_the_job(snapshot: Snapshot, cause: Cause, _store: Store) -> Fix:
    name = snapshot.workload.name
    if snapshot.workload["spec", "suspend"] and cause.severity != "bad":
        return _request(snapshot, say("fix.resume", name=name), "resume-job")
    return _request(snapshot, say("fix.run", name=name), "run-job")


def _mend_the_node(snapshot: Snapshot, cause: Cause, _store: Store) -> Fix | None:
    """Uncordon the one node that the pods may run on, move them off a dead one, or keep more off a strained one."""
    if (found := snapshot.objects("Node").get(cause.node)) is None:
        return None
    node = Node.of(found)
    is_cordoned, has_its_pods = (
        node["spec", "unschedulable"],
        any(pod["spec", "nodeName"] == node.name for pod in snapshot.all_pods),
    )
    if not node.ailments:
        action, label = "uncordon", say("fix.uncordon", node=node.name)
    elif has_its_pods and (is_cordoned or "NotReady" in node.ailments):
        action, label = "drain", say("fix.drain", node=node.name)
    elif has_its_pods:
        action, label = "cordon", say("fix.cordon", node=node.name)
    else:
        return None
    return Fix(label=label, intent=Intent(action=action, node=node.name, cluster=node.cluster), remedy=action)


_FROM_A_RELEASE: tuple[CauseCode, ...] = (
    "image", "config-missing", "command", "init-container", "port-in-use", "crash", "liveness-probe", "readiness-probe",
    "volume", "evicted", "dns", "dependency", "service-account", "admission",
)  # fmt: skip
# A version that is known to have worked comes before a value that is only likely to.
REPAIRS: dict[CauseCode, tuple[Repair, ...]] = {
    **dict.fromkeys(_FROM_A_RELEASE, (_roll_back,)),
    "out-of-memory": (_roll_back, _raise_the_limit),
    "no-capacity": (_roll_back, _lower_the_request),
    "placement": (_mend_the_node, _roll_back),
    "node": (_mend_the_node,),
    "config-changed": (_put_the_config_back,),
    "service": (_put_the_service_back,),
    "scaled-to-zero": (_scale_back,),
    "one-pod": (_replace_the_pod,),
    "disk-full": (_replace_the_pod,),
    "autoscaler": (_raise_the_maximum,),
    "job": (_run_the_job,),
}
