"""Gives each name and quantity of an order its slot. One that fits no slot is a reason to ask."""

from collections.abc import Sequence
from typing import Any

from bot.nlu.doubts import Unsettled
from bot.nlu.spans import NAMES, QUANTITIES, Span, after, before, kinds

SIZES = ("replicas", "replicas_delta", "replicas_factor")


class Slots:
    def __init__(self) -> None:
        self.values: dict[str, Any] = {}
        self._sources: dict[str, Span] = {}

    def put(self, slot: str, value: object, source: Span) -> None:
        if isinstance(value, float) and slot != "replicas_factor":
            if abs(value - round(value)) > 1e-6:
                raise Unsettled("unread", [source])
            value = round(value)
        group = "size" if slot in SIZES else slot.removesuffix("_percent")
        if group in self._sources and self.values.get(slot) != value:
            raise Unsettled("conflict", [self._sources[group], source])
        self.values[slot] = value
        self._sources[group] = source

    def put_names(self, spans: Sequence[Span]) -> None:
        for span in spans:
            if span.kind == "pod":
                self.put("service", span.value, span)
                self.put("pod", span.text.lower(), span)
            elif span.kind in NAMES or span.kind == "kind":
                self.put(span.kind, span.value, span)


def put_revision(slots: Slots, spans: Sequence[Span], amending: bool) -> None:
    for index, span in enumerate(spans):
        lead = before(spans, index, ("filler",)).kind
        goal = after(spans, index, ("filler",))
        if span.kind == "to" and (goal.kind not in ("revision", "number", "version") or goal.can_be("newest")):
            raise Unsettled("unread", spans[index:])
        if span.kind == "revision" and lead == "from":
            if after(spans, index, kinds("rollback back")).kind != "to":
                raise Unsettled("unread", [span])
        elif span.kind == "revision" or (span.kind == "number" and (lead == "to" or (amending and lead != "from"))):
            slots.put("revision", span.value, span)
        elif span.kind in QUANTITIES:
            raise Unsettled("unread", [span])
