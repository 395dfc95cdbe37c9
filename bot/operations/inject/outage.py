"""What a drill that takes nodes out is aimed at: a node or a zone that goes down, or a node that is drained."""

import math
from collections.abc import Iterator
from dataclasses import replace

from bot.fleet import own_nodes
from bot.model.base import Place
from bot.model.checks import Fact
from bot.model.errors import Refusal, unmet
from bot.model.kinds import WORKLOAD_KINDS
from bot.model.phrase import Phrase, say
from bot.model.plan import Radius, Reach
from bot.model.workload import ZONE_LABEL, Node, Pod, controller_of, pods_to_drain
from bot.operations.drain import Evacuation, by_namespace, other_owner, some_of, unlisted_pods
from bot.operations.inject.subject import Subject, node_subject
from bot.operations.operation import Planning
from bot.skills.skill import Skill

_UNREACHABLE = "node.kubernetes.io/unreachable"


def outage_subject(skill: Skill, node: Node, places: list[Place], planning: Planning) -> Subject:
    """The node, or its whole zone. Refuse unless the rest of the cluster is well, and can do without it."""
    if skill.target == "zone" and not node.zone:
        raise unmet(say("refuse.no_zone", node=node.name, label=ZONE_LABEL))
    zone, cluster = node.zone if skill.target == "zone" else "", planning.fleet.clusters[node.cluster]
    everyone = sorted(map(Node.of, cluster.find("Node", "")), key=lambda each: each.name)
    lost = [node, *(each for each in everyone if zone and each.zone == zone and each.uid != node.uid)]
    _require_spare(lost, everyone, zone, planning)
    subject = node_subject(planning.fleet, lost, places)
    if subject.short:
        raise unmet(say("refuse.short_on_node", name=zone or node.name, workloads=some_of(subject.short)))
    listed = by_namespace(places)
    pods = [
        pod
        for namespace in listed
        for each in lost
        for pod in pods_to_drain(cluster.find("Pod", namespace, fields=each.pod_selector))
    ]
    owners = {other_owner(cluster, pod) for pod in pods if not _is_of_a_workload(pod)}
    subject.others = tuple(sorted(((listed[each.namespace], each.name) for each in owners), key=lambda each: each[1]))
    if zone:
        subject.zone, subject.facts = zone, subject.facts | {"name": zone}
        subject.premises += [Fact.of(each, ("metadata", "labels", ZONE_LABEL)) for each in lost]
        subject.details.insert(0, say("detail.zone_nodes", count=len(lost), nodes=", ".join(subject.nodes)))
    if not skill.does("cut_off"):
        return _drained(subject, Evacuation.of(planning.fleet, node, places), pods)
    strangers = [unlisted_pods(cluster, each, places) for each in lost]
    seconds = planning.intent.duration_s or planning.drills.default_duration_s
    subject.warnings = [say("warn.cannot_end"), *_about_evictions(pods, seconds), *_about_strangers(strangers)]
    return subject


def _require_spare(lost: list[Node], everyone: list[Node], zone: str, planning: Planning) -> None:
    if control := next((node for node in lost if node.is_control_plane), None):
        raise Refusal(say("refuse.control_plane", node=control.name))
    with planning.store.read() as tx:
        own_nodes.require_elsewhere(tx, (node.name for node in lost))
    names = {node.name for node in lost}
    # A node that has gone down looks well for most of a minute.
    for task in planning.active:
        plan = task.plan if task.plan and task.plan.on_node and task.plan.place.cluster == lost[0].cluster else None
        if plan and (plan.cuts or plan.drain or plan.workload.name in names):
            raise Refusal(say("refuse.nodes_busy", task=task.id, name=plan.subject_name))
    if sick := next((node for node in everyone if node.ailments), None):
        raise unmet(say("refuse.sick_cluster", node=sick.name, ailments=", ".join(sick.ailments)))
    if all(node.cordoned or node.is_control_plane for node in everyone if node.name not in names):
        raise Refusal(say("refuse.only_zone", zone=zone) if zone else say("refuse.last_node", node=lost[0].name))


def _is_of_a_workload(pod: Pod) -> bool:
    return (controller_of(pod) or pod).kind in ("ReplicaSet", *WORKLOAD_KINDS)


def _drained(subject: Subject, evacuation: Evacuation, pods: list[Pod]) -> Subject:
    if bare := [pod.name for pod in pods if not controller_of(pod)]:
        raise unmet(say("refuse.bare_pods", names=some_of(bare)))
    if evacuation.pinned:
        raise unmet(say("refuse.pinned", names=some_of(evacuation.pinned)))
    if not evacuation.step.moves:
        raise unmet(say("refuse.nothing_to_move", node=subject.main.name))
    moved = {move.owner.uid for move in evacuation.step.moves}
    reach = tuple(_paced(reach) for reach in subject.reach if reach.workload.uid in moved)
    neighbours = tuple(each.workload.name for each in reach)
    details, warnings = list(evacuation.details), list(evacuation.warnings)
    return replace(
        subject, moves=evacuation.step, reach=reach, neighbours=neighbours, details=details, warnings=warnings
    )


def _paced(reach: Reach) -> Reach:
    """Evictions keep to a budget by themselves, so it stands in the way only if it allows none."""
    radius = reach.radius
    return reach.but(radius=Radius(hit=radius.hit, ready=radius.ready)) if radius.budget_allows else reach


def _about_evictions(pods: list[Pod], seconds: int) -> Iterator[Phrase]:
    """Say which pods Kubernetes will give up. Refuse if nothing would start one of them again."""
    evicted = [pod for pod in pods if _tolerates_silence_s(pod) < seconds]
    if bare := [pod.name for pod in evicted if not controller_of(pod)]:
        raise unmet(say("refuse.bare_pods", names=some_of(bare)))
    if evicted:
        soonest = min(map(_tolerates_silence_s, evicted))
        yield say("warn.given_up", count=len(evicted), after=soonest, names=some_of([pod.name for pod in evicted]))


def _tolerates_silence_s(pod: Pod) -> float:
    """How long a pod may stay on a node that has been found unreachable. The API server gives 300 s by default."""
    patiences = (
        toleration.get("tolerationSeconds", math.inf)
        for toleration in pod["spec", "tolerations"] or ()
        if toleration.get("key") in (None, "", _UNREACHABLE) and toleration.get("effect") in (None, "", "NoExecute")
    )
    return float(min(patiences, default=0))


def _about_strangers(on_each_node: list[list[str] | None]) -> Iterator[Phrase]:
    if None in on_each_node:
        yield say("warn.unseen_strangers")
    elif names := [name for on_one in on_each_node for name in on_one or ()]:
        yield say("warn.strangers", count=len(names), pods=some_of(names))
