"""The types of quantity that a slot can take, and each way in which a span can give one."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from bot.nlu.numerals import value_of
from bot.nlu.patterns import AMOUNT
from bot.nlu.sentence import Span
from bot.nlu.text import fold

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
    "least": [("least", "number count", float)],
    "most": [("most", "number count", float)],
}
# By the way that a unit starts.
_UNITS = {"milli": "m", "gig": "G", "meg": "M", "兆": "M", "c": "", "v": "", "核": ""}


def amount_of(span: Span) -> str | None:
    """As Kubernetes writes it. 256M stays 256M, and 512m stays 512m, for the plan to ask what was meant."""
    if span.kind in ("size", "duration") and re.fullmatch("[0-9]+[mM]", span.text):
        return span.text
    if span.kind == "size" and (match := AMOUNT.fullmatch(fold(span.text))):
        unit = next((unit for start, unit in _UNITS.items() if match["unit"].startswith(start)), None)
        return f"{value_of(match['n']):.10g}{match['unit'].removesuffix('b').capitalize() if unit is None else unit}"
    return f"{span.value:.10g}" if span.kind in ("number", "count") else None


def resource_of(span: Span) -> str | None:
    """What a unit measures. The m of 512m may be a slip for Mi."""
    amount = amount_of(span) if span.kind == "size" else None
    return None if amount is None or amount.endswith("m") else "cpu" if amount[-1].isdigit() else "memory"


def _tag_of(span: Span) -> str | None:
    tag = span.meanings.get("tag")
    return tag if isinstance(tag, str) else span.text if span.can_be("tag", "decimal") else None


def _literal_of(span: Span) -> str | None:
    return span.meanings.get("literal", span.text if span.kind == "number" and span.text[0].isdigit() else None)


_TEXTS: dict[str, Callable[[Span], str | None]] = {
    "amount": amount_of,
    "tag": _tag_of,
    "literal": _literal_of,
    "variable": lambda span: span.meanings.get("variable"),
}


def roles_of(span: Span, quantity: str) -> Iterator[tuple[str, float | str]]:
    """Each role in which the span gives that type of quantity, with its value."""
    if quantity in _TEXTS and (text := _TEXTS[quantity](span)):
        yield quantity, text
    for role, kinds, convert in _ROLES.get(quantity, ()):
        if not (span.kind in kinds.split() or span.can_be(*{"article", "revision"} & {*kinds.split()})):
            continue
        value = round(convert(1 if span.can_be("article") else span.value), 4)
        if quantity == "factor":
            yield from [(role, float(value))] if value > 0 and value != 1 else []
        elif value == int(value) and not (quantity == "step" and span.value == 0):
            yield role, int(value)
