"""Sets a container's request or limit of CPU or memory, for good or for a time."""

from typing import Literal

from pydantic import Field

from bot.model.action import Name
from bot.model.phrase import Phrase, say
from bot.operations.operation import CHANGE, Operation, Remedy

Resource = Literal["cpu", "memory"]
Side = Literal["limit", "request"]


class SetResources(Operation):
    name = "set-resources"
    also_needs = ("restart",)
    takes = CHANGE | {"duration_s"}
    exclusive = (("amount", "factor"),)
    replaces_pods = True
    remedies = {"set-resources": Remedy("set[ -]?resources|调整资源", has_button=False)}

    resource: Resource | None = Field(None, description="cpu or memory.")
    bound: Side | None = Field(None, description="limit or request.")
    amount: str | None = Field(None, min_length=1, max_length=30, description="The new amount, such as 1Gi or 500m.")
    factor: float | None = Field(None, gt=0, le=1000, description="What to multiply the amount by.")
    container: Name | None = Field(None, description="One of the pod's containers. By default, the service's own.")

    def command(self, target: str | Phrase) -> Phrase:
        what = say(f"resources.{self.resource or 'any'}.{self.bound or 'any'}")
        if self.factor:
            command = say("command.resources_times", target=target, what=what, factor=f"{self.factor:g}")
        else:
            command = say("command.set-resources", target=target, what=what, amount=self.amount or "N")
        return say("command.container", command=command, container=self.container) if self.container else command
