"""Whether a clause orders, asks, forbids or merely tells."""

from itertools import dropwhile, pairwise
from typing import Literal

from bot.nlu.spans import DETAILS, EVIDENCE, NAMES, REMEDIES, VERBS, Words, after, before, kinds

Mood = Literal[
    "order",
    "detail",  # only names and quantities, which complete an order or a question: "for 5 minutes"
    "question",
    "denial",  # "don't restart it", "not prod"
    "withdrawal",  # "never mind"
    "remark",  # anything else: a reason, a report, chatter
]

ASKING = kinds("logs events diagnose status help tasks whoami look which")
_RESULTS = kinds("past polite symptom")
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
        return "remark" if states and not actions else "denial"
    if actions:
        return "order" if supposed or _is_conditional(words) or not _reports(words, actions) else "remark"
    extra = kinds("set version back look which") if supposed else kinds("set version back")
    if words.has("duration"):
        extra |= {"drill", "keep"}  # 演练时间设为 5 分钟, 保留 6 小时
    if words.has("pods", "pod", "count"):
        extra |= {"random"}  # 挑两个 pod
    if words.has(*NAMES) and not words.may_have("outage"):
        extra |= {"drill"}  # 给 cart 做个演练
    if words.has("to") and words.has("percent", "latency", "duration"):
        extra |= {"step"}  # 加到 500ms
    return "detail" if words.kinds <= DETAILS | extra else "remark"


def wonders(words: Words) -> bool:
    """True of "restart cart?" and cart 能重启吗, but not of "can you restart cart?" and 能重启一下 cart 吗."""
    requested = words.has("request") or (words.has("modal") and words.has("urge"))
    # 可以停了 gives leave.
    return (words.has("mark") or (words.has("modal") and not words.has("aspect"))) and not requested


def _asks(words: Words, actions: frozenset[str]) -> bool:
    first, last = words.spans[0], words.spans[-1]
    if words.opening == "not" and not words.has("mark"):
        return False
    # English puts "did" and "is" first. Chinese puts 是不是 and 了没 anywhere.
    yes_or_no = first.kind == "whether" or first.can_be("inverting")
    if yes_or_no or (words.has("whether") and not last.text.isascii()):
        return True
    if last.can_be("querying") and words.has(*NAMES) and before(words.spans, len(words.spans) - 1).kind in _RESULTS:
        return True  # 重启成功没有
    if words.has("set") and words.has("unsupported") and not words.has("mark", "which"):
        return False  # "change the log level to debug"
    if words.has("diagnose", "help", "tasks", "whoami") or _asks_for_records(words):
        return True
    if words.has("not") and not words.has("mark") and (last.kind != "not" or last.text.isascii()):  # a final 没 asks
        return False
    if words.opening in ("subject", "condition") and words.has("past") and not words.has("mark", "which", "request"):
        return False  # 我看了下日志是死锁, 等我看完监控
    if words.may_have("well") and words.has("past") and not words.has("mark", "look", "not", "which"):
        return False
    if words.opening == "subject" and not words.has("mark") and (words.has("aspect") or not words.has("look", "set")):
        return False
    if next((span.kind for span in words.spans if span.kind in VERBS | ASKING), None) in ASKING:
        return not (
            actions in ({"scale"}, {"rollback"}) and words.may_have("wish") and words.has("to", "more", "back")
        )  # "get cart to 12"
    end = len(words.spans) - (2 if last.kind in ("aspect", "mark") and len(words.spans) > 1 else 1)
    last, modifier = words.spans[end], before(words.spans, end)
    if last.kind in ("logs", "events", "status") and not modifier.text.isascii() and modifier.kind in _MODIFIERS:
        return not words.has("inject") or last.kind != "status"  # 重启前的日志, 回滚进度
    return words.has("logs", "events", "status", "which") and actions <= {"inject"} and not words.has("inject")


def _asks_for_records(words: Words) -> bool:
    """As in 打了什么日志 and 重启前后的日志调出来."""
    return words.has("logs", "events") and (words.has("which") or words.spans[-1].kind == "look")


def _is_conditional(words: Words) -> bool:
    """An order with a condition is still an order, so that it gets an answer."""
    first = words.spans[0]
    commands = first.kind in REMEDIES and first.text.isascii() and not first.can_be("inflected")
    hedged = commands and words.has("doubt", "subject")  # "roll back the thing we changed"
    return hedged or (words.has("if", "condition") and words.opening in VERBS | {"if", "condition"})


def _reports(words: Words, actions: frozenset[str]) -> bool:
    """Whether the words tell what happened, or what somebody else does."""
    spans = words.spans
    verbs = [index for index, span in enumerate(spans) if span.kind in VERBS]
    if _has_lasted(words) and not words.has(*VERBS - {"fault"}):
        return True
    if words.may_have("past", "bygone") or words.has("said", "subject", "copula"):
        return True
    if not verbs and words.opening in NAMES and spans[-1].can_be("outcome") and not words.has("request"):
        return True  # "cart back to stable"
    if (verbs and _is_narrated(words, verbs[0], actions)) or any(_is_symptom(words, verb) for verb in verbs):
        return True
    if words.may_have("participle") and spans[0].kind not in VERBS and not words.may_have("gerund"):
        return True
    if words.has("aspect"):
        # 把故障撤了 orders. 把 cart 扩到 12 了 and 故障撤了 report.
        if spans[-1].kind == "aspect" and _gives_leave(words):
            return False
        blaming = words.opening in ("version", "time", "occasion", "metric")  # 这次发布把 cart 搞挂了
        urged = words.has("urge", "request", "close", "random") and not (blaming and actions == {"inject"})
        return not (urged and any(after(spans, verb, ("filler",)).kind == "aspect" for verb in verbs))
    if actions == {"inject"} and words.has("metric") and not words.has("inject", "drill", "set", "step", "urge"):
        return not (words.has("full") and words.has("fault"))  # 硬盘在报警, 线程池占满
    return actions == {"inject"} and words.has("symptom") and not words.has("inject", "drill", "full", "set")


def _gives_leave(words: Words) -> bool:
    """As in 可以缩到 2 了 and 演练可以取消了."""
    rest = dropwhile(lambda span: not span.can_be("permitting"), words.spans)
    return any(span.kind in VERBS | {"reject"} for span in rest)


def _has_lasted(words: Words) -> bool:
    """As in "packet loss for an hour now"."""
    return any(one.kind == "duration" and then.can_be("lasting") for one, then in pairwise(words.spans))


def _is_narrated(words: Words, verb: int, actions: frozenset[str]) -> bool:
    """As in "restarted", "cart restart ok", 在重启, 重启失败 and 你重启的."""
    spans, last = words.spans, words.spans[-1]
    asked_for = before(spans, verb).can_be("gerund")
    progressive = (spans[verb].can_be("inflected") and not asked_for) or before(spans, verb).can_be("progressive")
    nominal = (
        after(spans, verb).can_be("nominal")
        and not before(spans, verb).can_be("intending")
        and actions.isdisjoint(("inject", "recover"))
    )
    praised = last.can_be("outcome") and not (last.kind == "version" and words.has("to"))
    judged = praised or (last.kind == "symptom" and (verb > 0 or not last.text.isascii()))
    settled = last.can_be("settled") and spans[0].kind in NAMES and not words.has("urge", "request", "drill", "set")
    # 回滚是张三做的
    explained = after(spans, verb).can_be("affirming") and last.can_be("nominal")
    return explained or progressive or nominal or judged or settled


def _is_symptom(words: Words, verb: int) -> bool:
    """Whether a verb is used as in "cpu spike" and "cart hit 90%"."""
    span = words.spans[verb]
    return (
        span.kind != "fault"
        and span.can_be("symptom")
        and before(words.spans, verb).kind in NAMES | {"fault", "metric"}
    )
