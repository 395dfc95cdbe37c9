"""Finds a node for a drill, and works out whom a fault there would reach."""

import math

from bot.model.checks import Fact
from bot.model.errors import ClusterError, Refusal
from bot.model.intent import Intent
from bot.model.phrase import say, verbatim
from bot.model.plan import Radius, Reach
from bot.model.site import Place
from bot.model.task import Choice, Unclear
from bot.model.workload import Node, quantity
from bot.planning.fleet import Fleet, Target
from bot.planning.pod_facts import MIB
from bot.planning.subject import NO_FACTS, Subject, radius_under
from bot.planning.surroundings import tightest_budget


def locate_node(fleet: Fleet, intent: Intent) -> tuple[Node, list[Place]]:
    """The node, and every listed place that has it, prod first: two entries may be one cluster."""
    assert intent.node is not None
    seen: dict[str, Node] = {}
    for name, cluster in fleet.clusters.items():
        try:
            if found := cluster.get("Node", "", intent.node):
                seen[name] = Node.of(found)
        except ClusterError as error:
            # Whichever entry is silent might have the node too, and might be prod.
            raise Refusal(say("unknown.cluster", cluster=name, why=str(error))) from error
    meant = {seen[place.cluster].uid: place for place in fleet.places(intent) if place.cluster in seen}
    if not meant:
        raise fleet.not_found(intent.but(service=intent.node))
    if len(meant) > 1:
        choices = [Choice(label=verbatim(at.cluster), intent=intent.but(cluster=at.cluster)) for at in meant.values()]
        raise Unclear(say("ask.place", service=intent.node), *choices)
    everywhere = fleet.places(Intent(action="inject"))
    places = [place for place in everywhere if place.cluster in seen and seen[place.cluster].uid in meant]
    places.sort(key=lambda place: place.env != "prod")
    return seen[places[0].cluster], places


def node_subject(fleet: Fleet, node: Node, places: list[Place]) -> Subject:
    if node.ailments:
        raise Refusal(say("refuse.sick_node", node=node.name, ailments=", ".join(node.ailments)))
    survey = fleet.survey(places)
    reached = [
        (target, radius) for target, radius in survey.each(lambda target: (target, _reach(target, node))) if radius.hit
    ]
    for place, why in survey.unknown.items():
        raise Refusal(say("unknown.cluster", cluster=place.cluster, why=why))
    listed = ", ".join(f"{target.workload.name} {radius.hit}/{radius.ready}" for target, radius in reached)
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
        hosts=[node],
        facts=NO_FACTS | facts,
        radius=None,
        premises=[Fact.of(target.workload, ("status", "readyReplicas")) for target, _ in reached],
        details=[say("detail.on_node", workloads=listed) if listed else say("detail.empty_node")],
        neighbours=tuple(target.workload.name for target, _ in reached),
        reach=tuple(
            Reach(workload=target.workload.ref, place=target.place, radius=radius) for target, radius in reached
        ),
    )


def _reach(target: Target, node: Node) -> Radius:
    ready = [pod for pod in target.pods() if pod.ready]
    here = sum(pod["spec", "nodeName"] == node.name for pod in ready)
    return radius_under(tightest_budget(target) if here else None, here, len(ready))
