"""Puts back a Service's selector or ports, or a ConfigMap's values with the restart that they need."""

from typing import Literal

from pydantic import Field

from bot.model.action import Name
from bot.model.phrase import Phrase, say
from bot.operations.operation import Operation, Remedy


class PutBack(Operation):
    name = "put-back"
    also_needs = ("rollback", "restart")
    remedies = {"put-back": Remedy("put[ -]?back|改回去?|还原配置")}

    part: Literal["selector", "ports", "config"] | None = Field(
        None, description="What to put back. By default, the one that has changed."
    )
    config_map: Name | None = Field(None, description="One of the ConfigMaps that the service reads.")
    item: str | None = Field(
        None,
        pattern=r"^[-._a-zA-Z0-9]+$",
        max_length=253,
        description="One key of that ConfigMap. By default, all that its last change touched.",
    )

    def command(self, target: str | Phrase) -> Phrase:
        if self.item and self.config_map:
            return say("command.put_item_of_back", target=target, item=self.item, config_map=self.config_map)
        if self.item:
            return say("command.put_item_back", target=target, item=self.item)
        if self.config_map:
            return say("command.put_config_map_back", target=target, config_map=self.config_map)
        parts = {"selector": say("part.selector"), "ports": say("part.ports"), "config": say("part.config")}
        return say("command.put_back", target=target, part=parts[self.part] if self.part else say("part.any"))
