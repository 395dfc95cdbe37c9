"""A negation beside an order. It passes only if it denies something that the order replaces."""

from collections.abc import Mapping, Sequence

from bot.nlu.clauses import Clause
from bot.nlu.doubts import Unsettled
from bot.nlu.spans import DETAILS, NAMES, PADDING, QUANTITIES, VERBS, Span, kinds

_PLAIN = DETAILS | VERBS | kinds("not aspect back symptom version subject")
_KIND_OF_VALUE = {"count": "number", "factor": "number"}


def check_denial(clause: Clause, action: str, stated: Mapping[str, set[object]]) -> None:
    """Pass "don't roll back, restart" and "staging, not prod": denials of something that the order replaces."""
    pleading = clause.has("plea", "confirm") and clause.may_have("needless") and not clause.actions
    moderating = clause.has("excess") and clause.kinds <= PADDING | {"not", "excess", "close", "aspect"}  # 别太狠
    restating = (
        clause.has("step") and clause.kinds <= PADDING | kinds("not step aspect") and "to" in stated
    )  # 不减了，定成 5 个
    if pleading or moderating or restating or clause.only_supposes:
        return
    denied = [
        span
        for span in clause.spans
        if span.kind in NAMES | QUANTITIES | {"fault"} or (span.kind == "scale" and span.value)
    ]
    if _denies_another_change(clause, action):
        return
    if clause.kinds <= _PLAIN:
        replaced = [_is_replaced(span, stated) for span in denied]
        if any(replaced) and (all(replaced) or clause.actions):
            return
    raise Unsettled("conflict", clause.spans)


def _denies_another_change(clause: Clause, action: str) -> bool:
    """As 加副本没意义 and 副本别动 do beside a restart."""
    denied = clause.actions or ({"scale"} if clause.has("set") and clause.has("pods") and action != "inject" else set())
    plain = clause.kinds <= _PLAIN | kinds("unknown copula more") and not clause.has(*NAMES - {"service"})
    return plain and bool(denied) and action not in denied


def spared_in(clauses: Sequence[Clause], action: str) -> list[Span]:
    """The service of "don't restart cart, roll back", for an order that names none."""
    denials = [clause for clause in clauses if clause.mood == "denial" and _denies_another_change(clause, action)]
    return [span for clause in denials if not clause.has("unknown") for span in clause.spans if span.kind == "service"]


def values_by_kind(spans: Sequence[Span]) -> dict[str, set[object]]:
    values: dict[str, set[object]] = {}
    for span in spans:
        values.setdefault(_KIND_OF_VALUE.get(span.kind, span.kind), set()).add(span.value)
    return values


def _is_replaced(span: Span, stated: Mapping[str, set[object]]) -> bool:
    values = stated.get(_KIND_OF_VALUE.get(span.kind, span.kind), set())
    if span.kind == "number" and not values:  # "3 hours, not 1"
        values = {value for kind in ("duration", "percent", "latency", "revision") for value in stated.get(kind, ())}
    return bool(values) and span.value not in values
