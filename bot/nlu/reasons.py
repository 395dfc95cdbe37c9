"""What an order takes from the remarks around it: a target, and the reason that goes on the card."""

from collections.abc import Sequence
from itertools import dropwhile

from bot.nlu.clauses import Clause, clauses_of, spans_of
from bot.nlu.doubts import Unsettled
from bot.nlu.spans import COURTESY, EVIDENCE, NAMES, PADDING, TARGETS, Span, Words, after, before, kinds, wording

_COMPLAINING = NAMES | EVIDENCE | kinds("fault filler article of in aspect copula because")


def names_in(remarks: Sequence[Clause], ordered: Sequence[Span]) -> list[Span]:
    """The names that remarks lend to an order, as in "cart is stuck, restart it"."""
    stated = {(span.kind, span.value) for span in ordered}
    # An alert names its subject for an order that has none, unless it speaks of a place that is not known.
    alerted = not Words(tuple(ordered)).has(*NAMES) and _is_plain_alert([remark for remark in remarks if remark.pasted])
    lent = []
    for clause in remarks:
        for index, span in enumerate(clause.spans):
            if span.kind not in NAMES or (span.kind, span.value) in stated:
                continue
            # In 华南 cart 挂了 and "cart's database is down", the name is only part of what is meant.
            beside = (before(clause.spans, index, PADDING), after(clause.spans, index, PADDING))
            about_it = clause.has(*TARGETS) or all(span.start < word.start for word in ordered[:1])
            troubled = about_it and (clause.may_have(*EVIDENCE, "way", "version", "excess") or clause.actions)
            if (
                (clause.pasted and not alerted)
                or not troubled
                or _may_be_a_name(beside[0])
                or _may_end_a_name(beside[1])
            ):
                raise Unsettled("unread", clause.spans)
            lent.append(span)
    return lent


def _is_plain_alert(pasted: Sequence[Clause]) -> bool:
    return not Words(spans_of(pasted)).has("stamp", "elsewhere", "label")


def _may_be_a_name(word: Span) -> bool:
    return (word.kind == "unknown" and not word.others) or word.can_be("part", "neighbour")


def _may_end_a_name(word: Span) -> bool:
    """Chinese goes straight on from a name to its verb, so there only a known noun counts: cart 网关."""
    return _may_be_a_name(word) and (word.text.isascii() or word.kind != "unknown")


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
    return list(dropwhile(lambda span: span.kind in COURTESY, spans))


def as_complaints(spans: Sequence[Span]) -> list[Span]:
    """The spans, with "bad image" in "roll back cart, bad image" taken for the reason and not for a second order."""
    if any(span.kind in ("inject", "drill") for span in spans):
        return list(spans)
    telling = {span.start for clause in clauses_of(spans) if clause.kinds <= _COMPLAINING for span in clause.spans}
    return [span.taken_as("symptom") if span.start in telling and _may_complain(span) else span for span in spans]


def _may_complain(span: Span) -> bool:
    return span.kind == "fault" and span.can_be("symptom")
