"""Gives each name and quantity of an order its slot. One that fits no slot is a reason to ask."""

from collections.abc import Sequence
from typing import Any

from bot.model.intent import Catalogue, FaultEntry, Intent
from bot.nlu.doubts import Unsettled
from bot.nlu.spans import NAMES, PADDING, QUANTITIES, Span, after, before, kinds

SIZES = ("replicas", "replicas_delta", "replicas_factor")

_BEFORE_PODS = NAMES | kinds("of filler urge in kind article")
_LONGEST_LATENCY_S = 30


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


def put_size(slots: Slots, spans: Sequence[Span], amending: bool) -> None:
    """How many replicas a scale asks for, and for how long."""
    ways = [span for span in spans if span.kind in ("scale", "step", "way", "more") and span.value]
    for span in ways:
        slots.put("direction", span.value, span)
    for index, span in enumerate(spans):
        if span.kind == "duration":
            slots.put("duration_s", span.value, span)
        elif before(spans, index, ("filler", "of")).kind == "from" and span.kind in ("number", "count"):
            if after(spans, index, PADDING | kinds("pods scale set step way back")).kind != "to":
                raise Unsettled("unread", [span])
        elif span.kind in QUANTITIES:
            slots.put(*_size(spans, index, slots.values.get("direction"), amending), span)
        elif span.kind == "article" and after(spans, index, NAMES).kind == "pods":
            slots.put(*_count(1, spans, index, slots.values.get("direction"), amending), span)


def _size(spans: Sequence[Span], index: int, direction: str | None, amending: bool) -> tuple[str, float]:
    span = spans[index]
    lead = before(spans, index, ("filler", "of")).kind
    sign = {"up": 1, "down": -1}.get(direction or "", 0)
    match span.kind:
        case "replicas":
            return "replicas", span.value
        case "number" | "count":
            return _count(span.value, spans, index, direction, amending)
        case "factor" if sign * (float(span.value) - 1) >= 0:
            return "replicas_factor", float(span.value)
        case "half" if sign > 0 and lead != "to":
            return "replicas_factor", 1.5
        case "half" if sign < 0 or (lead == "to" and not sign):
            return "replicas_factor", 0.5
        case "times" if sign >= 0 and span.value == 1 and lead != "to":
            return "replicas_factor", 2.0
        case "times" if sign >= 0 and lead not in ("step", "by"):
            return "replicas_factor", span.value
        case "percent" if sign and lead in ("by", "step", "scale", "way") and span.value * sign > -100:
            return "replicas_factor", round(1 + sign * span.value / 100, 4)
    raise Unsettled("unread", [span])


def _count(value: float, spans: Sequence[Span], index: int, direction: str | None, amending: bool) -> tuple[str, float]:
    lead, trail = before(spans, index, ("filler", "urge")), after(spans, index, ("pods",))
    stepped = (
        lead.kind == "by" or trail.kind == "more" or before(spans, index, PADDING | NAMES | {"pods"}).kind == "step"
    )
    if lead.kind == "to" or (lead.kind == "at" and after(spans, index).kind == "pods"):
        if trail.kind != "more":
            return "replicas", value
    elif stepped or (lead.kind == "scale" and before(spans, index - 1).text == "再"):
        # "to -5" is no step down, and "by 2" alone does not say which way.
        if direction and before(spans, index - 1).kind != "to":
            return "replicas_delta", value if direction == "up" else -value
    elif not direction and lead.kind not in ("at", "for", "in"):
        # With a direction, 扩容 3 个 is "to 3" to some people and "by 3" to others.
        if amending or any(span.kind == "scale" for span in spans):
            return "replicas", value
    raise Unsettled("unread", [span for span in (lead, spans[index]) if span.text])


def put_revision(slots: Slots, spans: Sequence[Span], amending: bool) -> None:
    for index, span in enumerate(spans):
        lead = before(spans, index, ("filler",)).kind
        if span.kind == "revision" and lead == "from" and after(spans, index, kinds("rollback back")).kind == "to":
            continue
        aimed = lead == "to" or (span.kind == "revision" and (lead != "from" and len(spans) > 0))
        if span.kind in ("revision", "number") and (aimed or (amending and lead != "from")):
            slots.put("revision", span.value, span)
        elif span.kind in QUANTITIES:
            raise Unsettled("unread", [span])


def put_fault(slots: Slots, spans: Sequence[Span], catalogue: Catalogue, base: Intent) -> None:
    """The fault that all the fault words agree on, of those that fit the target."""
    words = [span for span in spans if span.kind == "fault"]
    if words:
        named = frozenset.intersection(*(word.value for word in words))
    elif base.fault in catalogue.faults:
        # "Use node-2 instead" turns pod-cpu into node-cpu, if there is such a skill.
        known = set(catalogue.faults[base.fault].words)
        named = frozenset(
            name for name, fault in catalogue.faults.items() if name == base.fault or known & {*fault.words}
        )
    else:
        return
    if not named:
        raise Unsettled("several", words)
    on_node = "node" in slots.values or (base.node and "service" not in slots.values)
    fitting = [name for name in named if (catalogue.faults[name].target == "node") == bool(on_node)]
    if not words and base.fault in fitting:
        fitting = [base.fault]
    if not fitting and not (slots.values.keys() & {"node", "service"} or base.service or base.node):
        fitting = list(named)
    if len(fitting) != 1:
        raise Unsettled("conflict" if fitting else "unsupported", words)
    slots.values["fault"] = fitting[0]


def put_strength(slots: Slots, spans: Sequence[Span], fault: FaultEntry | None, base: Intent) -> None:
    """How hard a fault hits, how many pods, and for how long."""
    takes = {"duration_s", *(fault.parameters if fault else ("percent", "latency_ms"))}
    if not fault or fault.target == "pod":
        takes |= {"pods", "pods_percent"}
    for index, span in enumerate(spans):
        if filled := _strength(spans, index, takes, base):
            if filled[0] not in takes or before(spans, index).kind in ("from", "by"):
                raise Unsettled("unread", [span])
            slots.put(*filled, span)


def _strength(spans: Sequence[Span], index: int, takes: set[str], base: Intent) -> tuple[str, float] | None:
    span = spans[index]
    lead, trail = before(spans, index, ("to", "at", "inject", "strain")), after(spans, index)
    of_pods = after(spans, index, _BEFORE_PODS).kind == "pods"
    match span.kind:
        case "full":
            return "percent", 100
        case "all" | "half":
            return "pods_percent" if of_pods or "percent" not in takes else "unread", 100 if span.kind == "all" else 50
        case "percent":
            share = trail.kind in ("of", "pods") and (of_pods or "percent" not in takes)
            return "pods_percent" if share else "percent", span.value
        case "latency":
            return "latency_ms", span.value
        case "duration":
            beside_fault = "fault" in (lead.kind, after(spans, index, ("of", "filler")).kind)
            delays = "latency_ms" in takes and beside_fault and not any(other.kind == "latency" for other in spans)
            if delays and lead.kind != "for" and not span.text.lower().startswith(("for", "持")):
                return "latency_ms" if span.value <= _LONGEST_LATENCY_S else "unread", span.value * 1000
            return "duration_s", span.value
        case "article":
            return ("pods", 1) if of_pods else None
        case "count" if not of_pods and span.value == 1 and any(later.kind == "fault" for later in spans[index:]):
            return None  # the article in 注入一个 CPU 故障
        case "count" | "number" if of_pods or span.kind == "count" or takes <= {"duration_s", "pods", "pods_percent"}:
            return "pods" if lead.kind != "for" and before(spans, index).kind != "at" else "unread", span.value
        case "number" if base.fault and "percent" in takes and not (base.percent and base.pods):
            return "percent", span.value
    return ("unread", 0) if span.kind in QUANTITIES else None
