"""Lets a cordoned node take new pods again."""

from bot.model.base import Place
from bot.model.errors import Refusal
from bot.model.intent import Intent
from bot.model.phrase import say
from bot.model.plan import Plan
from bot.model.workload import Node
from bot.operations.cordon import NODE_CHANGE, plan_cordon
from bot.operations.operation import Operation, Planning, Remedy


class Uncordon(Operation):
    name = "uncordon"
    takes = NODE_CHANGE
    also_needs = ("inject-node", "inject")
    remedies = {name: Remedy("uncordon(?:ed)?|解除封锁", has_button=False)}

    def plan_on_node(self, node: Node, places: list[Place], planning: Planning) -> Plan:
        if not node.cordoned:
            raise Refusal(say("refuse.not_cordoned", node=node.name))
        headline, undo = say("uncordon", node=node.name), say("undo.uncordon", node=node.name)
        plan = plan_cordon(self.name, node, places[0], planning, cordoned=False, headline=headline, undo=undo)
        still_sick = say("warn.still_sick", node=node.name, ailments=", ".join(node.ailments))
        return plan.but(warnings=(still_sick,)) if node.ailments else plan

    def way_back(self, plan: Plan) -> Intent:
        return Intent(action="cordon")
