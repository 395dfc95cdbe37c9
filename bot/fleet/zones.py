"""Finds the zone that a request names, by the nodes' label."""

from bot.fleet.lookup import Fleet, locate_node
from bot.model.base import Place
from bot.model.errors import ClusterError, unmet, unreachable
from bot.model.intent import Intent
from bot.model.phrase import say, verbatim
from bot.model.task import MOST_CHOICES, Choice, Unclear
from bot.model.workload import ZONE_LABEL, Node


def locate_zone(fleet: Fleet, intent: Intent) -> tuple[Node, list[Place]]:
    """Like `locate_node`, for the first node of the zone. Ask if the request names no zone, or more than one."""
    firsts: dict[str, Node] = {}
    lacking = unmet(say("refuse.no_zones", label=ZONE_LABEL))
    for name in dict.fromkeys(place.cluster for place in fleet.places(intent)):
        try:
            nodes = sorted(
                map(Node.of, fleet.clusters[name].find("Node", "")), key=lambda node: node.name, reverse=True
            )
        except ClusterError as error:
            if not error.permanent:
                raise unreachable(name, str(error)) from error
            nodes, lacking = [], unreachable(name, str(error))
        # By UID, since two configured entries may be one cluster.
        firsts |= {node.uid: node for node in {node.zone: node for node in nodes if node.zone}.values()}
    if not firsts:
        raise lacking
    said = (intent.zone or "").lower()
    meant = [node for node in firsts.values() if node.zone.lower() == said]
    meant = meant or [node for node in firsts.values() if said and _is_short_for(said, node.zone.lower())]
    if len(meant) == 1:
        return locate_node(fleet, intent.but(node=meant[0].name, cluster=meant[0].cluster))
    offered = sorted(meant or firsts.values(), key=lambda node: (node.cluster, node.zone))
    choices = (
        Choice(label=verbatim(f"{node.cluster} · {node.zone}"), intent=intent.but(zone=node.zone, cluster=node.cluster))
        for node in offered[:MOST_CHOICES]
    )
    raise Unclear(say("ask.unknown_zone", zone=said) if said and not meant else say("ask.zone"), *choices)


def _is_short_for(said: str, zone: str) -> bool:
    """As `b` is for `zone-b` and `us-east-1b`."""
    return zone.endswith(said) and not zone.removesuffix(said)[-1:].isalpha()
