"""What a rehearsal plays: who asks and taps, which faults strike where, and the budgets. From a file, or a seed."""

from collections.abc import Mapping
from pathlib import Path
from random import Random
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
    "watch": ("dropped", "stalled", "410", "truncated"),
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

# What `generate` picks from.
SERVICES = ("checkout", "accounting")
# A drill in prod needs a second person.
CONFIRMERS: tuple[Who, ...] = ("second-admin", "second-admin", "second-admin", "admin")
ORDERS = {
    "scale {service} to {size} for {seconds}s": 6,
    "scale {service} to {size}": 2,
    "add 1 replica to {service}": 2,
    "restart {service}": 1,
    "roll back {service}": 1,
    "kill one {service} pod": 2,
    "inject 80% cpu into {service} for {seconds}s": 2,
    "status {service}": 1,
}
GAME_DAYS = {
    "game day on {service}: kill one pod, then 80% cpu for {seconds}s": 2,
    "game day on {service}: 50% cpu for {seconds}s, then kill one pod": 1,
}
REPAIRS = {
    "replace the pod of search": 1,
    "set the cpu limit of search to {size}00m for {seconds}s": 1,
    "set the cpu limit of search to {size}00m": 1,
    "set WORKERS to {size} on search for {seconds}s": 1,
    "roll back checkout to 3.2.0": 1,
    "set search hpa max {size} for {seconds}s": 1,
    "set search hpa max {size}": 1,
    "put back the config of search": 1,
    "run job settlement": 1,
    "suspend cronjob settlement for {seconds}s": 1,
}
NODES = {
    "cordon node2": 1,
    "uncordon node4": 1,
    "drain node3": 1,
    "cordon node2 for {seconds}s": 1,
    "drain node3 for {seconds}s": 1,
    "take node1 down for 90s": 1,
    "lose zone b for 90s": 1,
    "restart {service} as a drill": 1,
}
# How often each point is picked, and about how many calls one request makes there.
WEIGHT_AND_CALLS = {
    "cluster": (2, 30),
    "cluster.read": (5, 30),
    "cluster.dry-run": (1, 1),
    "cluster.write": (8, 2),
    "cluster.event": (1, 1),
    "cluster.exec": (1, 1),
    "watch": (3, 8),
    "chat": (1, 3),
    "chat.post": (2, 1),
    "chat.update": (2, 2),
    "store": (1, 60),
    "store.read": (1, 20),
    "store.write": (5, 40),
    "delivery.message": (2, 1),
    "delivery.tap": (2, 1),
}
OUTAGES = ("timeout-before", "reset", "429", "5xx", "malformed", "stale", "dropped", "stalled")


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


def generate(seed: int, orders: Mapping[str, int] = ORDERS | REPAIRS | NODES | GAME_DAYS) -> Scenario:
    chance = Random(seed)
    requests = [_request(chance, index, orders) for index in range(chance.choice([1, 1, 1, 1, 2, 2, 3]))]
    faults = [_fault(chance, len(requests)) for _ in range(chance.randint(2, 6))]
    return Scenario(seed=seed, idempotent_posts=chance.random() < 0.5, requests=tuple(requests), faults=tuple(faults))


def _request(chance: Random, index: int, orders: Mapping[str, int]) -> ScriptedRequest:
    (order,) = chance.choices(list(orders), list(orders.values()))
    text = order.format(service=chance.choice(SERVICES), size=chance.choice([1, 3, 4]), seconds=chance.choice([8, 12]))
    confirmer = chance.choice(CONFIRMERS)
    # The last two fall on either side of the card's expiry.
    confirm = Press(press="confirm", by=confirmer, after=chance.choice([1] * 12 + [5, 20, 596, 610]))
    others = [
        (0.15, confirm),
        (0.1, Press(press="confirm", by="viewer")),
        (0.05, Press(press="reject", after=1)),
        (0.2, Press(press="recover", after=chance.choice([1, 3]))),
        (0.05, Press(press="extend", after=1)),
    ]
    taps = [confirm] * (chance.random() < 0.95) + [tap for odds, tap in others if chance.random() < odds]
    return ScriptedRequest(say=text, at=index * chance.choice([1, 6, 20]), taps=tuple(taps))


def _fault(chance: Random, requests: int) -> PortFault:
    (point,) = chance.choices(list(WEIGHT_AND_CALLS), [weight for weight, _ in WEIGHT_AND_CALLS.values()])
    what = chance.choice(POINTS[point])
    outage = what in OUTAGES and chance.random() < (0.15 if "." in point and what != "stale" else 0.8)
    return PortFault(
        at=point,
        do=what,
        call=chance.randint(1, WEIGHT_AND_CALLS[point][1] * requests),
        seconds=chance.choice([1, 3, 12, 40]),  # a lease is 10 s
        lasting=chance.choice([5, 20, 70]) if outage else None,
    )
