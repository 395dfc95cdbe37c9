"""The flags of `muster run` that come from the declared operations and questions. A sentence does without them."""

from inspect import Parameter, Signature
from typing import Annotated, Any

import typer

from bot.config.documents import validate
from bot.config.errors import SetupError
from bot.model.action import plain_type
from bot.model.base import Json
from bot.requests.order import ACTIONS, SLOTS, Order

TYPES: dict[str, type] = {name: plain_type(slot) for name, slot in SLOTS.items()} | {"pod": str, "kind": str}


def slot_options() -> list[Any]:
    """One option for each slot, whose help names the actions that take it."""

    def holder() -> None: ...

    parameters = []
    for name, slot in SLOTS.items():
        users = ", ".join(action for action, declared in ACTIONS.items() if name in declared.public_slots())
        option = typer.Option(f"--{name.replace('_', '-')}", help=f"{users}: {slot.description}", show_default=False)
        annotation = Annotated[TYPES[name] | None, option]  # type: ignore[valid-type]
        parameters.append(Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=annotation))
    holder.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    holder.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    cli = typer.Typer(add_completion=False)
    cli.command()(holder)
    return typer.main.get_command(cli).params


def checked_order(given: Json, pairs: list[str]) -> Json:
    """Validate the flags, together with the `pairs` of `--param`, as an order."""
    given = dict(given)
    for name, _, value in (pair.partition("=") for pair in pairs):
        if name not in TYPES or name in given:
            raise SetupError(f"--param: write NAME=VALUE, once each, with one of {', '.join(TYPES)}")
        given[name] = validate(TYPES[name], value, f"--param {name}")
    return validate(Order, given, "the options").model_dump(exclude_defaults=True)
