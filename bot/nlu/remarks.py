"""What stands around an order. It has to be plainly a reason: anything that could alter the order is asked about."""

from collections.abc import Mapping, Sequence
from itertools import dropwhile, pairwise

from bot.nlu.clauses import Clause, clauses_of
from bot.nlu.doubts import Unsettled
from bot.nlu.spans import (
    DETAILS,
    EVIDENCE,
    NAMES,
    PADDING,
    QUANTITIES,
    TARGETS,
    VERBS,
    Span,
    after,
    before,
    kinds,
    wording,
)

QUALIFIERS = kinds("if condition after except also elsewhere doubt")
"""Words that make an order depend on something, or narrow it."""

_STATEMENTS = kinds("symptom occasion strain because ticket link plea drill past aspect copula excess inflected")
_COMPLAINING = NAMES | EVIDENCE | kinds("fault filler article of in aspect copula because")
_TO_THE_POINT = kinds("ticket link plea drill excess version fault")
_READINGS = kinds("percent latency volume")
_COURTESY = kinds("polite request greeting close")
_KIND_OF_VALUE = {"count": "number"}
_COULD_FILL = {
    "scale": kinds("number count replicas factor times half duration"),
    "rollback": kinds("revision"),
    "inject": kinds("count duration percent latency"),
}


def check_remark(clause: Clause, action: str, order: Clause | None) -> None:
    if clause.pasted or _only_supposes(clause):
        return
    evident = clause.opening == "because" or clause.may_have(*EVIDENCE)
    # "Monday's build was fine" may name where a rollback is to go.
    praising = action == "rollback" and clause.may_have("outcome") and clause.has("version", "number", "tag")
    harmless = _is_background(clause, order) or (
        _is_statement(clause, action) and (evident or not _may_take_back(clause))
    )
    if praising or not harmless or qualifies(clause):
        raise Unsettled("unread", clause.spans)
    for index, span in enumerate(clause.spans):
        if span.kind in QUANTITIES and not (clause.has("excess") or (evident and _is_observed(clause, index, action))):
            raise Unsettled("conflict", [span])
        if span.kind == "in" and after(clause.spans, index, ("filler",)).kind == "unknown":
            raise Unsettled("unread", clause.spans[index:])


def _only_supposes(clause: Clause) -> bool:
    """Whether the clause is like "just curious" or 不要执行 beside a what-if, which changes nothing in any case."""
    return clause.supposed and not clause.has(
        *NAMES, *QUANTITIES, *VERBS, "elsewhere", "except", "also", "said", "subject"
    )


def _is_background(clause: Clause, order: Clause | None) -> bool:
    """Whether the clause tells what led up to the order. Coming first, it cannot take that back, but may quote it."""
    if order is None or order.spans[0].start < clause.spans[-1].end or clause.has("said", "quote", "task"):
        return False
    if clause.introduces or clause.spans[0].kind == "in" or clause.spans[-1].kind in ("copula", "whether", "run"):
        return False
    if clause.has("request"):
        return clause.opening == "because" or (clause.has("aspect") and not clause.actions)
    told = clause.has("copula", "aspect") or (clause.has("subject") and clause.may_have("past", "inflected", "whether"))
    measured = clause.has("metric") and clause.has("size", "volume", "number", "count") and not clause.has(*VERBS)
    return (
        measured
        or clause.may_have("aspect", "futile")
        or (order.has("request") and (told or clause.may_have(*EVIDENCE)))
    )


def _is_statement(clause: Clause, action: str) -> bool:
    """Whether the clause says something of its own. "And the cache" or 内存 4G only add to the order."""
    if clause.has("said", "quote", "task", "confirm") or clause.kinds <= PADDING | kinds("past aspect subject copula"):
        return False
    if clause.may_have("futile") and not clause.actions and not clause.has("metric", "resource", "pods", *NAMES):
        return False
    # "Just the broken pod" and "in the quiet hours" go on with the order, though they name a symptom.
    narrowing = clause.spans[-1].kind in ("pods", "of", "number") and not clause.has("copula", "aspect")
    if narrowing or clause.spans[0].kind == "in":
        return False
    if clause.joined and (clause.actions or not clause.has("symptom", "copula", "aspect", "plea", "because")):
        return False
    reading = clause.may_have("metric", "resource") and clause.has(*_READINGS) and action != "inject"
    # 硬盘在报警, 线程池占满
    alarming = clause.has("metric") and clause.has("fault", "full") and not clause.has("unknown")
    return (
        reading or alarming or (clause.may_have(*_STATEMENTS) and (len(clause.spans) > 1 or not clause.has("unknown")))
    )


def _may_take_back(clause: Clause) -> bool:
    """Whether a clause that names no trouble is like "I'll do it myself" or "that was a joke"."""
    if clause.has("unknown", "part") and not clause.has(*_TO_THE_POINT):
        return True
    return clause.has("subject") and not clause.may_have("past", "aspect", "inflected", "plea")


def qualifies(clause: Clause) -> bool:
    """Whether the clause sets a condition or a time. "Errors after the 2am deploy" only dates a symptom."""
    found = clause.kinds & (QUALIFIERS | {"time"})
    if clause.has("symptom", "occasion", "past") or clause.opening == "because":
        found -= {"time"}
    if clause.has("symptom") and "after" not in (clause.opening, clause.spans[-1].kind):
        found -= {"after"}
    return bool(found) or _awaits(clause) or _is_subordinate(clause)


def _awaits(clause: Clause) -> bool:
    """流量低了再操作, 再报错 and 一报错 speak of what has yet to happen."""
    return any(
        (one.kind in ("aspect", "occasion") and then.text == "再")
        or (one.text in ("再", "一") and then.kind == "symptom")
        for one, then in pairwise(clause.spans)
    )


def _is_subordinate(clause: Clause) -> bool:
    """Whether an unknown word stands where "if" would, and is no subject: "whenevr it is stuck", 逢报错."""
    index = next((index for index, span in enumerate(clause.spans) if span.kind not in _COURTESY), 0)
    first, second = clause.spans[index], after(clause.spans, index)
    if not first.text.isascii():
        alone = first.kind in ("unknown", "number") and second.kind != "unknown"
        return alone and not clause.has("aspect", "past")
    if first.kind != "unknown" or first.can_be("inflected"):
        return False
    pronoun = second.kind in ("filler", "subject", "article", "to") or "'" in second.text
    return pronoun or (first.text.lower().endswith("ing") and second.kind != "copula")


def _is_observed(clause: Clause, index: int, action: str) -> bool:
    span = clause.spans[index]
    if action == "rollback" and span.kind == "number":
        return not (
            span.text.endswith(("版", "本")) or clause.has("version") or clause.joined
        )  # "the last two releases are bad"
    if span.kind not in _COULD_FILL.get(action, ()):
        return True
    if before(clause.spans, index, PADDING).kind == "set":
        return False  # "errors will need 8"
    if action == "inject" and span.kind in ("percent", "latency"):
        return clause.opening == "because"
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
            about_it = clause.has(*TARGETS) or all(span.start < word.start for word in ordered[:1])
            troubled = about_it and (clause.may_have(*EVIDENCE, "way") or clause.actions)
            if clause.pasted or not troubled or any(map(_may_be_a_name, beside)):
                raise Unsettled("unread", clause.spans)
            lent.append(span)
    return lent


def _may_be_a_name(word: Span) -> bool:
    return (word.kind == "unknown" and not word.others) or word.can_be("part", "neighbour")


def check_denial(clause: Clause, action: str, stated: Mapping[str, set[object]]) -> None:
    """Pass "don't roll back, restart" and "staging, not prod": denials of something that the order replaces."""
    if clause.has("plea") or _only_supposes(clause):
        return
    denied = [span for span in clause.spans if span.kind in NAMES | QUANTITIES | {"fault"}]
    if clause.kinds <= DETAILS | VERBS | kinds("not aspect back symptom version subject"):
        if clause.actions and action not in clause.actions and not clause.has(*(NAMES - {"service"})):
            return
        replaced = [_is_replaced(span, stated) for span in denied]
        if any(replaced) and (all(replaced) or clause.actions):
            return
    raise Unsettled("conflict", clause.spans)


def values_by_kind(spans: Sequence[Span]) -> dict[str, set[object]]:
    values: dict[str, set[object]] = {}
    for span in spans:
        values.setdefault(_KIND_OF_VALUE.get(span.kind, span.kind), set()).add(span.value)
    return values


def _is_replaced(span: Span, stated: Mapping[str, set[object]]) -> bool:
    values = stated.get(_KIND_OF_VALUE.get(span.kind, span.kind), set())
    return bool(values) and span.value not in values


def reason_of(clauses: Sequence[Clause]) -> str:
    """The remarks and tickets, in the person's own words."""
    parts: list[list[Span]] = []
    for clause in clauses:
        if clause.mood != "remark":
            kept = [span for span in clause.spans if span.kind in ("ticket", "link")]
        else:
            kept = [] if clause.has("plea", "excess") else _trimmed(_trimmed(clause.spans)[::-1])[::-1]
        # "5xx since the deploy" is two clauses, and was typed as one.
        if kept and parts and kept[0].kind == "because" and kept[0].start - parts[-1][-1].end == 1:
            parts[-1] += kept
        elif kept:
            parts.append(kept)
    return ", ".join(map(wording, parts))


def _trimmed(spans: Sequence[Span]) -> list[Span]:
    return list(dropwhile(lambda span: span.kind in _COURTESY, spans))


def as_complaints(spans: Sequence[Span]) -> list[Span]:
    """The spans, with "bad image" in "roll back cart, bad image" taken for the reason and not for a second order."""
    if any(span.kind in ("inject", "drill") for span in spans):
        return list(spans)
    telling = {span.start for clause in clauses_of(spans) if clause.kinds <= _COMPLAINING for span in clause.spans}
    return [span.taken_as("symptom") if span.start in telling and _may_complain(span) else span for span in spans]


def _may_complain(span: Span) -> bool:
    return span.kind == "fault" and span.can_be("symptom")
