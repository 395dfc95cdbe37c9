"""A negation beside an order. It passes only if it denies something that the order replaces."""

from collections.abc import Mapping, Sequence

from bot.nlu.clauses import Clause
from bot.nlu.doubts import Unsettled
from bot.nlu.spans import DETAILS, NAMES, PADDING, QUANTITIES, VERBS, Span, kinds

_VALUES = NAMES | QUANTITIES | {"fault"}
_PLAIN = DETAILS | VERBS | kinds("not aspect back symptom version subject")
_KIND_OF_VALUE = {"count": "number", "factor": "number"}


def check_denial(clause: Clause, action: str, stated: Mapping[str, set[object]]) -> None:
    """`stated` holds the values of the order, as `values_by_kind` gives them."""
    if not (
        clause.only_supposes
        or _denies_no_change(clause)
        or _denies_another_change(clause, action)
        or _denies_another_value(clause, stated)
    ):
        raise Unsettled("conflict", clause.spans)


def _denies_no_change(clause: Clause) -> bool:
    """As 不用弹确认 and 别太狠."""
    pleading = clause.has("plea", "confirm") and clause.may_have("needless") and not clause.actions
    return pleading or (clause.has("excess") and clause.kinds <= PADDING | kinds("not excess close aspect"))


def _denies_another_value(clause: Clause, stated: Mapping[str, set[object]]) -> bool:
    """As in "staging, not prod", 别缩了，扩到 10 and 不减了，定成 5 个."""
    if clause.has("step") and clause.kinds <= PADDING | kinds("not step aspect"):
        return "to" in stated
    denied = [span for span in clause.spans if span.kind in _VALUES or (span.kind == "scale" and span.value)]
    replaced = [_is_replaced(span, stated) for span in denied]
    return clause.kinds <= _PLAIN and any(replaced) and (all(replaced) or bool(clause.actions))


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
