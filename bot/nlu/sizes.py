"""How many replicas a scale asks for: to a number, by a number, or by a factor."""

from collections.abc import Sequence

from bot.nlu.doubts import Unsettled
from bot.nlu.slots import SIZES, Slots
from bot.nlu.spans import ARROWS, NAMES, PADDING, QUANTITIES, Span, after, before, kinds


def put_size(slots: Slots, spans: Sequence[Span], amending: bool) -> None:
    # When amending, the card has already said that this is a scale.
    scaling = amending or any(span.kind == "scale" for span in spans)
    ways = [span for span in spans if span.kind in ("scale", "step", "way", "more") and span.value]
    for span in ways:
        slots.put("direction", span.value, span)
    for index, span in enumerate(spans):
        if span.kind == "duration":
            slots.put("duration_s", span.value, span)
        elif span.kind == "said_now" or (span.kind in QUANTITIES and _is_starting_point(spans, index)):
            slots.put("replicas_said_now", span.value, span)
        elif span.kind in QUANTITIES:
            slots.put(*_size(spans, index, slots.values.get("direction"), scaling), span)
        elif span.kind == "article" and after(spans, index, NAMES).kind == "pods":
            slots.put(*_count(1, spans, index, slots.values.get("direction"), scaling), span)
    if "to_or_by" in slots.values and (amending or slots.values.keys() & SIZES):
        raise Unsettled("conflict", [span for span in spans if span.kind in QUANTITIES])


def _is_starting_point(spans: Sequence[Span], index: int) -> bool:
    """The 6 of "from 6 to 18", 从 6 个扩到 18 个 and "6 -> 18", but not of the range 加 6 到 8 个."""
    following = after(spans, index, PADDING | kinds("pods scale set step way back"))
    marked = before(spans, index, ("filler", "of", "pods")).kind == "from" or following.text in ARROWS
    returning = after(spans, index, ("pods", "scale")).kind == "back"  # 由 16 缩回 6
    return spans[index].kind in ("number", "count") and marked and (following.kind == "to" or returning)


def _size(spans: Sequence[Span], index: int, direction: str | None, scaling: bool) -> tuple[str, float]:
    span = spans[index]
    lead = before(spans, index, ("filler", "of")).kind
    sign = {"up": 1, "down": -1}.get(direction or "", 0)
    match span.kind:
        case "replicas":
            return "replicas", float(span.value)
        case "number" | "count":
            return _count(span.value, spans, index, direction, scaling)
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
        case "percent" if lead == "to" and after(spans, index).kind == "of" and sign * (span.value - 100) >= 0:
            return "replicas_factor", span.value / 100
        case "percent" if sign and lead in ("by", "step", "scale", "way") and span.value * sign > -100:
            return "replicas_factor", round(1 + sign * span.value / 100, 4)
    raise Unsettled("unread", [span])


def _count(value: float, spans: Sequence[Span], index: int, direction: str | None, scaling: bool) -> tuple[str, float]:
    lead = before(spans, index, ("filler", "urge"))
    more = after(spans, index, ("pods",)).kind == "more"
    added = before(spans, index, PADDING | NAMES | {"pods"}).kind == "step"
    again = lead.kind == "scale" and before(spans, index - 1).can_be("repeating")
    if not more and _is_the_goal(spans, index):
        return "replicas", value
    if not direction and not more and after(spans, index, ("pods",)).can_be("sufficing"):
        return "replicas", value
    # "to -5" is no step down, and "by 2" alone does not say which way.
    if (more or added or again or lead.kind == "by") and direction and before(spans, index - 1).kind != "to":
        return "replicas_delta", value if direction == "up" else -value
    # With a direction, 扩容 3 个 is "to 3" to some people and "by 3" to others.
    if scaling and lead.kind not in ("at", "by", "for", "from", "in", "back", "to"):
        return "to_or_by" if direction and not lead.can_be("total") else "replicas", value
    raise Unsettled("unread", [span for span in (lead, spans[index]) if span.text])


def _is_the_goal(spans: Sequence[Span], index: int) -> bool:
    """Whether a number is the size to end at: "to 5", 缩回 3 个, "I need 5 pods", "set replicas 5"."""
    lead = before(spans, index, ("filler", "urge"))
    of_pods = after(spans, index, NAMES).kind == "pods"
    if lead.kind == "in" and of_pods:  # "put cart on 5 replicas"
        return before(spans, index - 1, NAMES | kinds("filler in")).can_be("assigning")
    if lead.kind == "at":
        # "Scale cart at 5" may give the hour, and "put cart at 5" cannot.
        return of_pods or before(spans, index - 1, NAMES | kinds("filler in")).can_be("assigning", "needing")
    if before(spans, index, NAMES | kinds("filler pods of")).can_be("assigning"):
        # "Change 2 cart pods" counts what is to change.
        return (of_pods and before(spans, index).kind != "set") or before(spans, index, ("set",)).kind == "pods"
    returned = lead.kind == "back" and not lead.text.isascii()
    return lead.kind == "to" or returned or (of_pods and lead.can_be("run", "needing"))
