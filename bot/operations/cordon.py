"""Keeps new pods off a node until it is uncordoned. With a duration, it is the drill `node-cordon` instead."""

from collections.abc import Iterator

from bot.model.action import PLACE
from bot.model.base import Place
from bot.model.checks import Cordoned, Fact
from bot.model.errors import Refusal, suppress_permanent
from bot.model.intent import Intent
from bot.model.phrase import Phrase, say
from bot.model.plan import FieldChange, Plan, SetFields
from bot.model.workload import UNSCHEDULABLE, Node
from bot.operations.operation import Operation, Planning, Remedy

NODE_CHANGE = PLACE | {"node", "dry_run", "reason", "glass"}


class Cordon(Operation):
    name = "cordon"
    takes = NODE_CHANGE
    also_needs = ("inject-node", "inject")
    remedies = {name: Remedy("cordon(?:ed)?|封锁(?:节点)?", has_button=False)}

    def plan_on_node(self, node: Node, places: list[Place], planning: Planning) -> Plan:
        if node.cordoned:
            raise Refusal(say("refuse.cordoned", node=node.name))
        headline, undo = say("cordon", node=node.name), say("undo.cordon", node=node.name)
        return plan_cordon(self.name, node, places[0], planning, cordoned=True, headline=headline, undo=undo)

    def way_back(self, plan: Plan) -> Intent:
        return Intent(action="uncordon")


def plan_cordon(
    action: str, node: Node, place: Place, planning: Planning, *, cordoned: bool, headline: Phrase, undo: Phrase
) -> Plan:
    """Plan to close a node to new pods, or to open it."""
    if planning.intent.duration_s or planning.intent.temporary:
        raise Refusal(say("refuse.node_duration", node=node.name))
    change = FieldChange(path=UNSCHEDULABLE, before=node[UNSCHEDULABLE], after=cordoned or None)
    return Plan(
        action=action,
        place=place,
        workload=node.ref,
        steps=(SetFields(target=node.ref, changes=(change,)),),
        checks=(Cordoned(wanted=cordoned),),
        premises=(Fact.of(node, UNSCHEDULABLE),),
        headline=headline,
        undo=undo,
        context=(say("detail.node_now", node=node.name, state=", ".join(node.ailments) or "Ready"),),
        warnings=tuple(_if_the_last(node, planning)) if cordoned else (),
        kubectl=(f"kubectl {action} {node.name}",),
    )


def _if_the_last(node: Node, planning: Planning) -> Iterator[Phrase]:
    """Warn if no other node would take new pods."""
    with suppress_permanent():
        others = [Node.of(each) for each in planning.fleet.clusters[node.cluster].find("Node", "")]
        if all(other.cordoned or other.ailments for other in others if other.uid != node.uid):
            yield say("warn.last_node")
