"""Whether a clause orders, asks, forbids or merely tells."""

from typing import Literal

from bot.nlu.reports import reports
from bot.nlu.spans import DETAILS, EVIDENCE, NAMES, REMEDIES, VERBS, Words, before, kinds

Mood = Literal[
    "order",
    "detail",  # only names and quantities, which complete an order or a question: "for 5 minutes"
    "question",
    "denial",  # "don't restart it", "not prod"
    "withdrawal",  # "never mind"
    "remark",  # anything else: a reason, a report, chatter
]

ASKING = kinds("logs events diagnose status help tasks whoami look which")
_RESULTS = kinds("past polite symptom stop occasion")
_MODIFIERS = REMEDIES | {"of"}


def mood_of(words: Words, actions: frozenset[str], *, supposed: bool) -> Mood:
    """In a what-if, which is `supposed`, "if we halved it" still says what to plan."""
    if words.opening == "because":
        return "remark"
    if words.has("withdraw") or (words.has("reject") and not actions):
        return "withdrawal"
    if not supposed and _asks(words, actions):
        return "question"
    if words.has("not"):
        states = words.has("copula", "which", *EVIDENCE) or (words.has("aspect") and words.opening != "not")
        lapsed = words.may_have("never") and words.has("past")  # 40 天没重启过
        return "remark" if (states and not actions) or lapsed else "denial"
    if actions:
        return "order" if supposed or _is_conditional(words) or not reports(words, actions) else "remark"
    return "detail" if words.kinds <= DETAILS | _also_details(words, supposed) else "remark"


def _also_details(words: Words, supposed: bool) -> frozenset[str]:
    """The kinds that complete an order only beside certain others."""
    extra = kinds("set version back look which") if supposed else kinds("set version back")
    if words.has("duration"):
        extra |= {"drill", "keep"}  # 演练时间设为 5 分钟, 保留 6 小时
    if words.has("pods", "pod", "count"):
        extra |= {"random"}  # 挑两个 pod
    if words.has(*NAMES) and not words.may_have("outage"):
        extra |= {"drill"}  # 给 cart 做个演练
    if words.has("to") and words.has("percent", "latency", "duration"):
        extra |= {"step"}  # 加到 500ms
    return extra


def wonders(words: Words) -> bool:
    """True of "restart cart?" and cart 能重启吗, but not of "can you restart cart?" and 能重启一下 cart 吗."""
    requested = words.has("request") or (words.has("modal") and words.has("urge"))
    # 可以停了 gives leave.
    return (words.has("mark") or (words.has("modal") and not words.has("aspect"))) and not requested


def _asks(words: Words, actions: frozenset[str]) -> bool:
    if words.opening == "not" and not words.has("mark"):
        return False
    if _is_yes_or_no(words):
        return True
    if words.has("set") and words.has("unsupported") and not words.has("mark", "which"):
        return False  # "change the log level to debug"
    if words.has("diagnose", "help", "tasks", "whoami") or _asks_for_records(words):
        return True
    if not words.has("mark") and _only_tells(words):
        return False
    verbs = VERBS - {"set"} if words.has("logs", "events") else VERBS  # "need the logs from before the restart"
    if next((span.kind for span in words.spans if span.kind in verbs | ASKING), None) in ASKING:
        return not _is_a_wish(words, actions)
    if topic := _topic(words):
        return topic != "status" or not words.has("inject")
    return words.has("logs", "events", "status", "which") and actions <= {"inject"} and not words.has("inject")


def _is_yes_or_no(words: Words) -> bool:
    """English puts "did" and "is" first. Chinese puts 是不是 and 了没 anywhere, and the 没有 of 重启成功没有 last."""
    first, last = words.spans[0], words.spans[-1]
    if first.kind == "whether" or first.can_be("inverting") or (words.has("whether") and not last.text.isascii()):
        return True
    end = len(words.spans) - (2 if last.kind == "polite" and len(words.spans) > 1 else 1)
    return words.spans[end].can_be("querying") and words.has(*NAMES) and before(words.spans, end).kind in _RESULTS


def _only_tells(words: Words) -> bool:
    """As in "it is not healthy", 我看了下日志是死锁 and 现已正常, for all their words of asking."""
    last = words.spans[-1]
    if words.has("not") and (last.kind != "not" or last.text.isascii()):  # a final 没 asks
        return True
    if words.has("past") and not words.has("which"):
        recounted = words.opening in ("subject", "condition") and not words.has("request")
        if recounted or (words.may_have("well") and not words.has("look", "not")):
            return True
    return words.opening == "subject" and (words.has("aspect") or not words.has("look", "set"))


def _is_a_wish(words: Words, actions: frozenset[str]) -> bool:
    """As in "get cart to 12"."""
    return actions in ({"scale"}, {"rollback"}) and words.may_have("wish") and words.has("to", "more", "back")


def _topic(words: Words) -> str | None:
    """What is asked for where a verb only describes it: 重启前的日志, 回滚进度."""
    end = len(words.spans) - (2 if words.spans[-1].kind in ("aspect", "mark") and len(words.spans) > 1 else 1)
    last, modifier = words.spans[end], before(words.spans, end)
    described = modifier.kind in _MODIFIERS and not modifier.text.isascii()
    return last.kind if described and last.kind in ("logs", "events", "status") else None


def _asks_for_records(words: Words) -> bool:
    """As in 打了什么日志 and 重启前后的日志调出来."""
    return words.has("logs", "events") and (words.has("which") or words.spans[-1].kind == "look")


def _is_conditional(words: Words) -> bool:
    """An order with a condition is still an order, so that it gets an answer."""
    first = words.spans[0]
    commands = first.kind in REMEDIES and first.text.isascii() and not first.can_be("inflected")
    hedged = commands and words.has("doubt", "subject")  # "roll back the thing we changed"
    if words.has("after") and words.spans[-1].kind == "aspect" and not words.has("urge", "request", "if"):
        return False  # 回滚之后就正常了
    return hedged or (words.has("if", "condition") and words.opening in VERBS | {"if", "condition"})
