"""Gives another value to a literal environment variable of a container, for good or for a time."""

from pydantic import Field

from bot.model.action import Name
from bot.model.masking import masked_setting
from bot.model.phrase import Phrase, say
from bot.operations.operation import CHANGE, Operation, Remedy


class SetVariable(Operation):
    name = "set-variable"
    also_needs = ("restart",)
    takes = CHANGE | {"duration_s"}
    replaces_pods = True
    remedies = {"set-variable": Remedy("set[ -]?variable|修?改环境变量", has_button=False)}

    variable: str | None = Field(
        None, pattern=r"^[A-Za-z0-9_.-]+$", max_length=253, description="The name of an environment variable."
    )
    value: str | None = Field(None, min_length=1, max_length=300, description="Its new value.")
    container: Name | None = Field(None, description="One of the pod's containers. By default, the service's own.")

    def command(self, target: str | Phrase) -> Phrase:
        name, value = self.variable or "NAME", masked_setting(self.variable or "", self.value or "VALUE")
        command = say("command.set-variable", target=target, variable=name, value=value)
        return say("command.container", command=command, container=self.container) if self.container else command
