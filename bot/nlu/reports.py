"""Tells a report of a change from an order for one."""

from itertools import dropwhile, pairwise

from bot.nlu.spans import NAMES, VERBS, Words, after, before


def reports(words: Words, actions: frozenset[str]) -> bool:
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
        return not (_gives_leave(words) or _urges(words, verbs, actions))
    if actions == {"inject"} and words.has("metric") and not words.has("inject", "drill", "set", "step", "urge"):
        return not (words.has("full") and words.has("fault"))  # 硬盘在报警, 线程池占满
    return actions == {"inject"} and words.has("symptom") and not words.has("inject", "drill", "full", "set")


def _urges(words: Words, verbs: list[int], actions: frozenset[str]) -> bool:
    """As 把故障撤了 does. 故障撤了, 把 cart 扩到 12 了 and 这次发布把 cart 搞挂了 report."""
    blaming = words.opening in ("version", "time", "occasion", "metric") and actions == {"inject"}
    urged = words.has("urge", "request", "close", "random") and not blaming
    return urged and any(after(words.spans, verb, ("filler",)).kind == "aspect" for verb in verbs)


def _gives_leave(words: Words) -> bool:
    """As in 可以缩到 2 了 and 演练可以取消了."""
    rest = dropwhile(lambda span: not span.can_be("permitting"), words.spans)
    return words.spans[-1].kind == "aspect" and any(span.kind in VERBS | {"reject"} for span in rest)


def _has_lasted(words: Words) -> bool:
    """As in "packet loss for an hour now"."""
    return any(one.kind == "duration" and then.can_be("lasting") for one, then in pairwise(words.spans))


def _is_narrated(words: Words, verb: int, actions: frozenset[str]) -> bool:
    """As in "restarted", "cart restart ok", 在重启 and 重启失败."""
    spans, last = words.spans, words.spans[-1]
    caused = spans[verb].can_be("participle") and before(spans, verb).kind in NAMES  # "I need cart restarted"
    asked_for = before(spans, verb, NAMES | {"in", "filler"} if caused else ()).can_be("gerund")
    progressive = (spans[verb].can_be("inflected") and not asked_for) or before(spans, verb).can_be("progressive")
    praised = last.can_be("outcome") and not (last.kind == "version" and words.has("to"))
    judged = praised or (last.kind == "symptom" and (verb > 0 or not last.text.isascii()))
    settled = last.can_be("settled") and spans[0].kind in NAMES and not words.has("urge", "request", "drill", "set")
    return progressive or judged or settled or _is_a_noun(words, verb, actions)


def _is_a_noun(words: Words, verb: int, actions: frozenset[str]) -> bool:
    """As the verb is in 你重启的 and 回滚是张三做的, but not in 该重启的是 cart."""
    following = after(words.spans, verb)
    if following.can_be("affirming"):
        return words.spans[-1].can_be("nominal")
    intended = before(words.spans, verb).can_be("intending")
    return following.can_be("nominal") and not intended and actions.isdisjoint(("inject", "recover"))


def _is_symptom(words: Words, verb: int) -> bool:
    """Whether a verb is used as in "cpu spike" and "cart hit 90%"."""
    span = words.spans[verb]
    return (
        span.kind != "fault"
        and span.can_be("symptom")
        and before(words.spans, verb).kind in NAMES | {"fault", "metric"}
    )
