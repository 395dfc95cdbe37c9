"""Cordons a node, and moves the pods of the listed namespaces off it."""

from bot.operations.cordon import NODE_CHANGE
from bot.operations.operation import Operation, Remedy


class Drain(Operation):
    name = "drain"
    takes = NODE_CHANGE
    also_needs = ("inject-node", "cordon", "restart")
    remedies = {name: Remedy("drain(?:ed)?|排空(?:节点)?", has_button=False)}
