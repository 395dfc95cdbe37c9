"""What a rehearsal plays: who asks and taps, which faults strike where, and the budgets."""

from pathlib import Path
from typing import Annotated, Literal, Self

import yaml
from pydantic import BeforeValidator, Field, PositiveInt, model_validator

from bot.config.documents import parse_yaml, read_text, validate
from bot.config.errors import SetupError
from bot.model.base import Frozen, Seconds

Who = Literal["admin", "second-admin", "viewer"]

_ANYWHERE = ("delay", "slow-reply", "timeout-before", "timeout-after", "reset", "die-before", "die-after")
_OVER_HTTP = (*_ANYWHERE, "429", "5xx", "truncated", "malformed")
POINTS: dict[str, tuple[str, ...]] = {
    "cluster": _OVER_HTTP,
    "cluster.read": (*_OVER_HTTP, "duplicate", "stale"),
    "cluster.dry-run": (*_OVER_HTTP, "409"),
    "cluster.write": (*_OVER_HTTP, "409", "twice", "late"),
    "cluster.event": (*_OVER_HTTP, "409", "twice"),
    "cluster.exec": (*_OVER_HTTP, "twice"),
    "chat": _OVER_HTTP,
    "chat.post": (*_OVER_HTTP, "twice"),
    "chat.update": (*_OVER_HTTP, "twice"),
    "store": _ANYWHERE,
    "store.read": _ANYWHERE,
    "store.write": _ANYWHERE,
    "delivery.message": ("delay", "duplicate"),
    "delivery.tap": ("delay", "duplicate"),
}
"""Each point, and the faults that can strike there. A port's own name stands for any call through it."""

_DAY_S = 86400
Span = Annotated[Seconds, Field(le=_DAY_S)]
Pause = Annotated[Span | None, BeforeValidator(lambda value: None if str(value) in ("0", "0s") else value)]


class Press(Frozen):
    press: Literal["confirm", "reject", "recover", "extend"]
    by: Who = "admin"
    after: Pause = None
    """From when the button first shows. The tap is on the card as it was then."""


class ScriptedRequest(Frozen):
    say: Annotated[str, Field(min_length=1)]
    by: Who = "admin"
    at: Pause = None
    taps: tuple[Press, ...] = ()


class PortFault(Frozen):
    at: str
    do: str
    call: PositiveInt = 1
    """Which call at that point it strikes, counted over the whole run."""
    seconds: Span = 3
    """How long a delay is, how much later a late write or a duplicate arrives, or the Retry-After of a 429."""
    lasting: Pause = None
    """It strikes every call at that point for this long."""

    @model_validator(mode="after")
    def _can_strike(self) -> Self:
        if self.at not in POINTS:
            raise ValueError(f"{self.at} is not a point; there are: {', '.join(POINTS)}")
        if self.do not in POINTS[self.at]:
            raise ValueError(f"{self.do} cannot happen at {self.at}; these can: {', '.join(POINTS[self.at])}")
        return self

    def __str__(self) -> str:
        return f"{self.do} at {self.at}, call {self.call}" + (f", lasting {self.lasting} s" if self.lasting else "")


class Budgets(Frozen):
    retries: Annotated[int, Field(ge=0)] = 40
    """How many runs one task or card may spend on calls that fail, in any one minute."""
    resume: Span = 15
    settle: Span = 3600


class Scenario(Frozen):
    version: Annotated[int, Field(ge=1, le=1)] = 1
    seed: Annotated[int, Field(ge=0)] = 0
    """Decides the nonces, and the order of jobs that are due together."""
    idempotent_posts: bool = True
    requests: Annotated[tuple[ScriptedRequest, ...], Field(min_length=1)]
    faults: tuple[PortFault, ...] = ()
    budgets: Budgets = Budgets()

    def to_yaml(self) -> str:
        stated = {"version": self.version} | self.model_dump(mode="json", exclude_defaults=True)
        tree = stated | {"budgets": self.budgets.model_dump()}
        return yaml.safe_dump(tree, sort_keys=False, allow_unicode=True, default_flow_style=None, width=120)


def load_scenario(file: Path) -> Scenario:
    tree = parse_yaml(read_text(file), file)
    if not isinstance(tree, dict):
        raise SetupError(f"{file}: this should hold keys such as requests, faults and budgets")
    return validate(Scenario, tree, file)
