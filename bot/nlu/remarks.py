"""What stands around an order. It has to be plainly a reason: anything that could alter the order is asked about."""

from dataclasses import replace
from itertools import pairwise

from bot.nlu.clauses import Clause
from bot.nlu.doubts import Unsettled
from bot.nlu.figures import check_figures
from bot.nlu.spans import (
    COURTESY,
    EVIDENCE,
    NAMES,
    PADDING,
    PLACES,
    QUANTITIES,
    after,
    kinds,
)

QUALIFIERS = kinds("if condition after except also elsewhere doubt")
"""Words that make an order depend on something, or narrow it."""

_STATEMENTS = kinds("symptom occasion strain because ticket link plea drill past aspect copula excess inflected")
_TELLING = kinds("copula aspect futile benchmark participle subject")
_TO_THE_POINT = kinds("ticket link plea drill excess version fault")
_READINGS = kinds("percent latency volume")


def check_remark(clause: Clause, action: str, order: Clause | None) -> None:
    if clause.pasted or clause.only_supposes:
        return
    # "Monday's build was fine" may name where a rollback is to go.
    praising = action == "rollback" and clause.may_have("outcome") and clause.has("version", "number", "tag")
    stated = _is_statement(clause, action) and (clause.is_evident or not _may_take_back(clause))
    harmless = stated or _is_background(clause, order) or _blames_the_release(clause, action)
    if praising or not harmless or qualifies(_without_loose_words(clause, order)):
        raise Unsettled("unread", clause.spans)
    check_figures(clause, action, leading=_precedes(clause, order))
    for index, span in enumerate(clause.spans):
        if span.kind == "in" and after(clause.spans, index, ("filler",)).kind == "unknown":
            raise Unsettled("unread", clause.spans[index:])


def _without_loose_words(clause: Clause, order: Clause | None) -> Clause:
    """Before the order, the "also" of "it is also slow" adds nothing to it, nor the 每 of 每 30 秒报错一次."""
    if not (order and _precedes(clause, order) and clause.has("symptom", "occasion")):
        return clause
    loose = {"also"} | ({"elsewhere"} if order.has(*PLACES) and clause.has("aspect", "past") else set())
    loose |= {"trial"} if order.has("rollback") else set()
    kept = [span for index, span in enumerate(clause.spans) if not (span.can_be(*loose) or _is_habitual(clause, index))]
    return replace(clause, spans=tuple(kept))


def _is_habitual(clause: Clause, index: int) -> bool:
    told = after(clause.spans, index).kind in ("duration", "symptom")
    return clause.spans[index].can_be("habitual") and clause.has("symptom") and told


def _precedes(clause: Clause, order: Clause | None) -> bool:
    return order is not None and clause.spans[-1].end <= order.spans[0].start


def _is_background(clause: Clause, order: Clause | None) -> bool:
    """Whether the clause tells what led up to the order. Coming first, it cannot take that back, but may quote it."""
    if order is None or not _precedes(clause, order) or clause.has("quote", "task"):
        return False
    if clause.has("said"):
        # 运营说十点有推送 passes on a reason. 运营说 may pass on the order itself.
        quoting = clause.introduces or clause.actions or clause.spans[-1].kind == "said"
        return clause.has("occasion", "symptom") and not quoting
    if clause.introduces or clause.spans[0].kind == "in" or clause.spans[-1].kind in ("copula", "whether", "run"):
        return False
    if clause.has("request"):
        return clause.opening == "because" or (clause.has("aspect") and not clause.actions)
    # With no word that tells, it may be a place or a condition in words that are not known: 阿里云那边, 老王点头.
    evident = clause.may_have(*EVIDENCE) and (order.has("request") or not clause.actions)
    return evident or clause.may_have(*_TELLING)


def _blames_the_release(clause: Clause, action: str) -> bool:
    """Whatever is said of the newest version beside a rollback is why: "the new build charges people twice"."""
    newest = after(clause.spans, -1, PADDING).can_be("newest")
    plain = clause.kinds <= PADDING - {"in", "modal", "request"} | kinds("version metric unknown aspect")
    return action == "rollback" and newest and plain and sum(span.kind == "unknown" for span in clause.spans) > 1


def _is_statement(clause: Clause, action: str) -> bool:
    """Whether the clause says something of its own. "And the cache" or 内存 4G only add to the order."""
    if clause.has("said", "quote", "task", "confirm") or clause.kinds <= PADDING | kinds("past aspect subject copula"):
        return False
    if clause.may_have("futile") and not clause.actions and not clause.has("metric", "resource", "pods", *NAMES):
        return False
    if clause.may_have("comparative") and clause.has("metric", "resource", "fault", "unknown", "unsupported"):
        return False
    # "Just the broken pod", "in the quiet hours" and 撑到活动结束 go on with the order, though they name a symptom.
    narrowing = clause.spans[-1].kind in ("pods", "of", "number") and not clause.has("copula", "aspect")
    if narrowing or after(clause.spans, -1, ("for",)).kind in ("in", "to"):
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
    if clause.has("symptom", "occasion", "past") or _is_over(clause) or clause.opening == "because":
        found -= {"time"}
    measured = clause.has("metric") and clause.has("percent", "latency") and not clause.has("threshold")
    if (clause.has("symptom") or measured) and "after" not in (clause.opening, clause.spans[-1].kind):
        found -= {"after"}
    unfinished = clause.spans[-1].kind == "whether" and clause.spans[-1].text.isascii()  # "the fix was"
    return (
        bool(found)
        or unfinished
        or _awaits(clause)
        or _sets_a_deadline(clause)
        or _sets_a_threshold(clause)
        or _is_subordinate(clause)
    )


def _is_over(clause: Clause) -> bool:
    """As in "secret rotated at 14:00" and 23:15 那次发布搞挂了."""
    return clause.may_have("participle") or (clause.has("version") and clause.has("aspect"))


def _awaits(clause: Clause) -> bool:
    """流量低了再操作, 再报错 and 一报错 speak of what has yet to happen."""
    return any(
        (one.kind in ("aspect", "occasion") and then.can_be("afterwards"))
        or ((one.can_be("afterwards") or (one.kind == "number" and one.value == 1)) and then.kind == "symptom")
        for one, then in pairwise(clause.spans)
    )


def _sets_a_deadline(clause: Clause) -> bool:
    """As in 五分钟没恢复 and "still broken in 5 min"."""
    within = any(one.kind == "in" and then.kind == "duration" for one, then in pairwise(clause.spans))
    told = clause.may_have("aspect", "past", "participle", "volume") or clause.opening == "because"
    return (within or clause.opening == "duration") and clause.has("symptom") and not told


def _sets_a_threshold(clause: Clause) -> bool:
    """As 错误率>5% does. 错误率超过 5% 了 and "errors are over 5%" tell that it was crossed."""
    told = clause.may_have("aspect", "past", "copula", "inflected", "present") or clause.opening == "because"
    passing = any(one.can_be("passing") and then.kind in _READINGS for one, then in pairwise(clause.spans))
    crossing = clause.may_have("threshold") or (passing and not clause.has("symptom", "from"))
    return crossing and clause.may_have(*QUANTITIES, "volume", "size") and not told


def _is_subordinate(clause: Clause) -> bool:
    """Whether an unknown word stands where "if" would, and is no subject: "whenevr it is stuck", 逢报错."""
    index = next((index for index, span in enumerate(clause.spans) if span.kind not in COURTESY), 0)
    first, second = clause.spans[index], after(clause.spans, index)
    if not first.text.isascii():
        alone = first.kind in ("unknown", "number") and second.kind != "unknown"
        return alone and not clause.has("aspect", "past")
    if first.kind != "unknown" or first.can_be("inflected"):
        return False
    pronoun = second.kind in ("filler", "subject", "article", "to") or "'" in second.text
    gerund = first.text.lower().endswith("ing") and not first.text.lower().endswith("thing")
    return pronoun or (gerund and second.kind != "copula")
