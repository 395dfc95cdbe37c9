"""The types of quantity that a slot can take, and each way in which a span can give one."""

from collections.abc import Callable, Iterator
from typing import Any

from bot.nlu.sentence import Span

_COUNTS = "number count replicas article"

# The role's name, the kinds of span that can play it, and its value from theirs. The scorer chooses among roles.
_ROLES: dict[str, list[tuple[str, str, Callable[[Any], float]]]] = {
    "count": [("count", _COUNTS, float)],
    "step": [("more", _COUNTS, float), ("fewer", _COUNTS, lambda n: -n)],
    "factor": [
        ("times", "factor times", float),
        ("times", "half", lambda _: 0.5),
        ("times", "percent", lambda n: n / 100),
        ("times more", "times", lambda n: 2 if n == 1 else 0),
        ("times more", "half", lambda _: 1.5),
        ("times more", "percent", lambda n: 1 + n / 100),
        ("times fewer", "percent", lambda n: 1 - n / 100),
    ],
    "level": [("level", "percent number", float), ("level", "half", lambda _: 50)],
    "share": [("share", "percent", float), ("share", "half", lambda _: 50), ("share", "all", lambda _: 100)],
    "delay": [("delay", "latency number", float), ("delay", "duration", lambda n: n * 1000)],
    "duration": [("duration", "duration", float)],
    "revision": [("revision", "revision number", float)],
}


def roles_of(span: Span, quantity: str) -> Iterator[tuple[str, float]]:
    """Each role in which the span gives that type of quantity, with its value."""
    for role, kinds, convert in _ROLES[quantity]:
        if not (span.kind in kinds.split() or (span.can_be("article") and "article" in kinds)):
            continue
        value = round(convert(1 if span.can_be("article") else span.value), 4)
        if quantity == "factor":
            yield from [(role, float(value))] if value > 0 and value != 1 else []
        elif value == int(value) and not (quantity == "step" and span.value == 0):
            yield role, int(value)
