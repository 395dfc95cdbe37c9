"""Evicts one pod of a workload, so that its controller starts another."""

from bot.operations.operation import CHANGE, Operation, Remedy


class ReplacePod(Operation):
    name = "replace-pod"
    takes = CHANGE | {"pod"}
    also_needs = ("restart",)
    replaces_pods = True
    remedies = {name: Remedy(r"replac(?:e|ed|ing)[ -](?:the |one |a )?pod|(?:替换|重建) ?pod")}
