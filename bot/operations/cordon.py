"""Keeps new pods off a node until it is uncordoned. With a duration, it is the drill `node-cordon` instead."""

from bot.model.action import PLACE
from bot.operations.operation import Operation, Remedy

NODE_CHANGE = PLACE | {"node", "dry_run", "reason", "glass"}


class Cordon(Operation):
    name = "cordon"
    takes = NODE_CHANGE
    also_needs = ("inject-node",)
    remedies = {name: Remedy("cordon(?:ed)?|封锁(?:节点)?", has_button=False)}
