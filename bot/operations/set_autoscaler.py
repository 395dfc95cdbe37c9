"""Sets the bounds of a workload's autoscaler: a HorizontalPodAutoscaler's, or those of KEDA's ScaledObject."""

from pydantic import Field

from bot.model.action import Count
from bot.model.phrase import Phrase, say
from bot.operations.operation import CHANGE, Operation, Remedy


class SetAutoscaler(Operation):
    name = "set-autoscaler"
    takes = CHANGE | {"duration_s"}
    also_needs = ("scale",)
    remedies = {"set-autoscaler": Remedy("set[ -]?autoscaler|hpa|调整? ?(?:hpa|自动扩缩容)", has_button=False)}

    min_replicas: Count | None = Field(None, description="The autoscaler's new minimum.")
    max_replicas: Count | None = Field(None, description="The autoscaler's new maximum.")

    def command(self, target: str | Phrase) -> Phrase:
        least, most = self.min_replicas, self.max_replicas
        if least is None:
            return say("command.autoscaler_max", target=target, most="N" if most is None else most)
        if most is None:
            return say("command.autoscaler_min", target=target, least=least)
        return say("command.autoscaler_both", target=target, least=least, most=most)
