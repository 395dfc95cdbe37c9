"""Lets a cordoned node take new pods again."""

from bot.operations.cordon import NODE_CHANGE
from bot.operations.operation import Operation, Remedy


class Uncordon(Operation):
    name = "uncordon"
    takes = NODE_CHANGE
    also_needs = ("inject-node",)
    remedies = {name: Remedy("uncordon(?:ed)?|解除封锁", has_button=False)}
