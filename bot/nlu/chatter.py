"""Whether a message that cannot be read deserves a question or silence."""

from collections.abc import Sequence

from bot.nlu.clauses import Clause, spans_of
from bot.nlu.doubts import Unsettled
from bot.nlu.spans import DETAILS, NAMES, PADDING, QUANTITIES, VERBS, Words, after, kinds

_ASKING_FOR = kinds("urge request set step whatif run") | QUANTITIES - {"lines"}
_UNNAMED = kinds("label pods workload")


def is_chatter(orders: Sequence[Clause], words: Words) -> bool:
    """As in "third page this week": a word for a change, aimed at nothing."""
    aimless = not words.has(*NAMES, "request", "urge", "pods", "label", "kind", "all", "drill", "mark")
    musing = words.has("unknown") and words.has("subject") and not words.may_have("workload")
    idle = all((musing or order.actions == {"unsupported"}) and order.opening not in VERBS for order in orders)
    return (aimless and idle) or _is_a_joke(orders, words)


def _is_a_joke(orders: Sequence[Clause], words: Words) -> bool:
    """As in 奖金能翻倍就好了哈哈: said in jest, of something that is not known."""
    ordering = words.has(*NAMES, "request", "urge") or any(order.opening in VERBS for order in orders)
    return words.may_have("jest") and words.has("unknown") and not words.has("number", "count") and not ordering


def check_for_an_order(clauses: Sequence[Clause]) -> None:
    """Ask about a message that has no verb that is known, and still sounds like an order."""
    for clause in clauses:
        if _may_be_an_order(clause):
            unread = [span for span in clause.spans if span.kind not in NAMES | PADDING]
            raise Unsettled("unread" if clause.mood == "detail" else "unsupported", unread)
    if _is_urged(clauses):
        raise Unsettled("unread", [span for span in spans_of(clauses) if span.kind not in NAMES | PADDING])


def _may_be_an_order(clause: Clause) -> bool:
    if clause.mood not in ("detail", "remark") or clause.pasted or clause.opening == "not":
        return False
    if not clause.has("aspect") and (clause.spans[0].can_be("probing", "staged") or _is_a_sequence(clause)):
        return True
    if _takes_an_object(clause) or _wants_some_drill(clause):
        return True
    return not _tells(clause) and (_points_at_a_name(clause) or _has_an_amount(clause))


def _wants_some_drill(clause: Clause) -> bool:
    """As in "chaos test cart" and 来一个 Pod 故障. cart 故障 tells of an outage."""
    aimed = clause.has("count", "article", "request") or (clause.has(*NAMES) and not clause.may_have("outage"))
    return aimed and clause.has("drill") and clause.kinds <= DETAILS - {"mark"} | {"drill", "strain"}


def _takes_an_object(clause: Clause) -> bool:
    """As in 把节点封了, whatever the verb, and in "cordon the bad node", whatever describes the object."""
    first = after(clause.spans, -1, ("request", "polite", "filler"))
    if first.kind in VERBS and not first.can_be("inflected") and after(clause.spans, 0).can_be("definite", "distal"):
        return clause.spans[-1].can_be(*_UNNAMED)
    told = clause.has("past", "subject", "copula", "said", "to", "plea")
    return first.can_be("fronting") and not told and clause.may_have(*_UNNAMED)


def _tells(clause: Clause) -> bool:
    if clause.has("past", "aspect", "subject", "copula", "said", "quote") or clause.may_have("inflected"):
        return True
    return clause.has("symptom") and not clause.has("by", "urge", "request")


def _is_a_sequence(clause: Clause) -> bool:
    """As in 回滚完再重启."""
    return len(clause.actions) > 1 and clause.may_have("afterwards")


def _points_at_a_name(clause: Clause) -> bool:
    """As in 帮我处理下 cart."""
    return clause.has(*NAMES, "label") and clause.has(*_ASKING_FOR)


def _has_an_amount(clause: Clause) -> bool:
    """As in "nginx to 4 replicas" and 减点."""
    sized = clause.has("unknown") and clause.has("to", "step") and clause.has("number", "count") and clause.has("pods")
    vague = clause.has("step", "more") and clause.has("some")
    return sized or vague or (clause.mood == "remark" and clause.has("percent", "latency"))


def _is_urged(clauses: Sequence[Clause]) -> bool:
    """Whether a change is spoken of in one clause and asked for in the last: cart 得扩容了，搞一下."""
    *told, last = clauses
    urging = last.mood == "detail" and last.has("request", "urge")
    return urging and any(each.mood == "remark" and (each.actions or each.has("drill", "symptom")) for each in told)
