"""The numbers in a remark. One that could be a second value for the order is a reason to ask."""

from bot.nlu.clauses import Clause
from bot.nlu.doubts import Unsettled
from bot.nlu.spans import PADDING, QUANTITIES, after, before, kinds

_COULD_FILL = {
    "scale": kinds("number count replicas factor times half duration"),
    "rollback": kinds("revision"),
    "inject": kinds("count duration percent latency"),
}


def check_figures(clause: Clause, action: str, *, leading: bool) -> None:
    """A `leading` remark stands before the order."""
    if clause.has("excess") or (leading and _gives_figures(clause, action)):
        return
    for index, span in enumerate(clause.spans):
        if span.kind in QUANTITIES and not (clause.is_evident and _is_observed(clause, index, action)):
            raise Unsettled("conflict", [span])


def _gives_figures(clause: Clause, action: str) -> bool:
    """As in "the timeout is 3s" and "lag hit 12 min". After the order, such a period may be its duration."""
    if action == "inject":
        return clause.may_have("benchmark")
    periods = clause.kinds & QUANTITIES <= {"duration", "factor", "times"}
    told = clause.may_have("symptom", "participle", "inverting")
    return periods and clause.has("metric") and told and not clause.has("occasion")


def _is_observed(clause: Clause, index: int, action: str) -> bool:
    span = clause.spans[index]
    if action == "rollback" and span.kind == "number":
        # "The last two releases are bad" may say how far back to go.
        return not (span.can_be("edition") or clause.has("version") or clause.joined)
    if span.kind not in _COULD_FILL.get(action, ()):
        return True
    if span.kind == "number" and before(clause.spans, index).kind == "at" and clause.has("occasion"):
        return not clause.has("pods")  # "the sale starts at 9"
    if before(clause.spans, index, PADDING).kind == "set":
        return False  # "errors will need 8"
    if action == "inject" and span.kind in ("percent", "latency"):
        return (clause.opening == "because" and clause.may_have("metric", "symptom")) or clause.may_have("benchmark")
    if span.kind == "duration":
        expected = clause.opening == "because" and clause.has("whether", "modal")  # 验证能否在 60 秒内恢复
        ahead = clause.has("occasion") and clause.has("also")  # 秒杀还有 10 分钟开始
        return expected or ahead or (clause.has("past", "aspect") and clause.may_have("symptom", "resource", "metric"))
    return clause.has("symptom") or (
        clause.may_have("metric", "resource") and after(clause.spans, index).kind != "pods"
    )
