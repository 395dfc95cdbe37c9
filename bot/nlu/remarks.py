"""What stands around an order. It has to be plainly a reason: anything that could alter the order is asked about."""

from collections.abc import Sequence
from itertools import dropwhile

from bot.nlu.clauses import DETAILS, VERBS, Clause
from bot.nlu.doubts import Unsettled
from bot.nlu.spans import EVIDENCE, NAMES, PADDING, QUANTITIES, Span, after, before, kinds, wording

QUALIFIERS = kinds("if condition after except elsewhere doubt")
"""Words that make an order depend on something, or narrow it."""

_STATEMENTS = EVIDENCE | kinds("because ticket link plea drill past aspect copula excess inflected")
_COURTESY = kinds("polite request greeting close")
_COULD_FILL = {
    "scale": kinds("number count replicas factor times half duration"),
    "rollback": kinds("revision"),
    "inject": kinds("count duration"),
}


def check_remark(clause: Clause, action: str) -> None:
    evident = clause.may_have(*EVIDENCE) or clause.opening == "because"
    if not (clause.pasted or clause.may_have(*_STATEMENTS)):
        raise Unsettled("unread", clause.spans)
    if clause.pasted:
        return
    if clause.has("said", "quote", "task") or _qualifies(clause) or (clause.has("time") and not evident):
        raise Unsettled("unread", clause.spans)
    if clause.has("excess") and not evident:
        return
    # "I restarted cart, restart it again" is fine, but "restart cart, I'll do it" and "..., we need 9" are not.
    if not evident and clause.has("subject") and not clause.may_have("past", "aspect", "inflected", "plea"):
        raise Unsettled("unread", clause.spans)
    for index, span in enumerate(clause.spans):
        if span.kind in QUANTITIES and not (evident and _is_observed(clause, index, action)):
            raise Unsettled("conflict", [span])
        if span.kind == "in" and after(clause.spans, index, ("filler",)).kind == "unknown":
            raise Unsettled("unread", clause.spans[index:])


def _qualifies(clause: Clause) -> bool:
    """Whether the clause sets a condition. "Errors after the deploy" only dates a symptom."""
    found = clause.kinds & QUALIFIERS
    dated = clause.has("symptom") and "after" not in (clause.opening, clause.spans[-1].kind)
    return bool(found - {"after"} if dated else found)


def _is_observed(clause: Clause, index: int, action: str) -> bool:
    span = clause.spans[index]
    if span.kind not in _COULD_FILL.get(action, ()):
        return True
    if span.kind == "duration":
        return clause.has("past", "aspect") and clause.may_have("symptom", "resource", "metric")
    return clause.has("symptom") or (
        clause.may_have("metric", "resource") and after(clause.spans, index).kind != "pods"
    )


def names_in(remarks: Sequence[Clause], ordered: Sequence[Span]) -> list[Span]:
    """The names that remarks lend to an order, as in "cart is stuck, restart it"."""
    stated = {(span.kind, span.value) for span in ordered}
    lent = []
    for clause in remarks:
        for index, span in enumerate(clause.spans):
            if span.kind not in NAMES or (span.kind, span.value) in stated:
                continue
            # In 华南 cart 挂了 and "cart's database is down", the name is only part of what is meant.
            beside = (before(clause.spans, index, PADDING), after(clause.spans, index, PADDING))
            troubled = clause.may_have(*EVIDENCE, "way") or clause.actions
            if clause.pasted or not troubled or any(word.kind == "unknown" and not word.others for word in beside):
                raise Unsettled("unread", clause.spans)
            lent.append(span)
    return lent


def check_denial(clause: Clause, action: str, ordered: Sequence[Span]) -> None:
    """Pass "don't roll back, restart" and "staging, not prod": denials of something that the order replaces."""
    if clause.has("plea"):
        return
    stated = {(span.kind, span.value) for span in ordered}
    denied = [span for span in clause.spans if span.kind in NAMES | QUANTITIES]
    if clause.kinds <= DETAILS | VERBS | kinds("not aspect back symptom"):
        if clause.actions and action not in clause.actions and not clause.has(*(NAMES - {"service"})):
            return
        replaced = [_is_replaced(span, stated) for span in denied]
        if any(replaced) and (all(replaced) or clause.actions):
            return
    raise Unsettled("conflict", clause.spans)


def _is_replaced(span: Span, stated: set[tuple[str, object]]) -> bool:
    alike = ("number", "count") if span.kind in ("number", "count") else (span.kind,)
    values = {value for kind, value in stated if kind in alike}
    return bool(values) and span.value not in values


def reason_of(clauses: Sequence[Clause]) -> str:
    """The remarks and tickets, in the person's own words."""
    parts = []
    for clause in clauses:
        if clause.mood != "remark":
            parts.append(wording(span for span in clause.spans if span.kind in ("ticket", "link")))
        elif not clause.has("plea", "excess"):
            parts.append(wording(_trimmed(_trimmed(clause.spans)[::-1])[::-1]))
    return ", ".join(filter(None, parts))


def _trimmed(spans: Sequence[Span]) -> list[Span]:
    return list(dropwhile(lambda span: span.kind in _COURTESY, spans))
