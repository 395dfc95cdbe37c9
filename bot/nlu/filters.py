"""Reads the filters of a question (`-c envoy`, `| grep timeout`, 最近 10 分钟), and notes those it cannot use."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from bot.nlu.numerals import NUMERAL, value_of
from bot.nlu.patterns import shapes_at
from bot.nlu.reading import WORKLOAD_QUESTIONS, Reading, understood
from bot.nlu.text import fold
from bot.questions import QUESTIONS

ERROR_WORDS = "error|fatal|panic|exception|错误|异常"
LONGEST_UNREAD = 200

_FLAG = "(?<![a-z0-9-])--?"
_NAME = "[a-z0-9][-a-z0-9]{0,62}"
_NO_NAME = "(?!(?:the|an?|its|this|that|of|for|from|in|logs?|main|previous|last|crashed|show|get|me|and)(?![-a-z0-9]))"
_TERM = r"""(?:"(?P<value>[^"\n]{1,200})"|'(?P<value2>[^'\n]{1,200})'|(?P<value3>[^\s,;?"'-][^\s,;?的]{0,199}))"""
_LOG = "(?:container |容器)?(?:logs?|log lines|lines|日志)"
_IN_LOGS = "in (?:the )?(?:[^ ]{1,64} )?logs?"


class Filter(NamedTuple):
    slot: str
    """Empty for one that is not offered."""
    value: Any
    start: int
    end: int


def _count(text: str) -> int:
    return max(1, int(value_of(fold(text))))


# Of two that overlap, the earlier wins.
_FORMS: list[tuple[str, str, Callable[[str], Any]]] = [
    ("grep", rf"(?:\| ?|(?<![a-z0-9]))(?:--)?[ef]?grep(?: -[ief]{{1,3}})*[ =]{_TERM}", str),
    ("log_lines", rf"\| ?tail (?:-n ?|-)(?P<value>{NUMERAL})", _count),
    ("", r"\| ?(?:[ef]?grep|head|awk|sed|jq|wc|sort|uniq|cut)\b[^|\n]*", str),
    ("", rf"(?:\b(?:first|oldest|earliest)|最?[前早]的?) ?{NUMERAL} ?(?:log lines|lines?|[行条])", str),
    ("", rf"(?:\b(?:without|excluding|except|not containing) |不包?含|排除|过滤掉|去掉) ?{_TERM}", str),
    ("grep", rf"(?:\b(?:containing|matching|mentioning|(?:that|which) contains?|filter(?:ed)? (?:by|for|on)) "
             rf"|包含|含有|关键[字词][是为:]?|过滤|搜索) ?{_TERM}", str),
    ("log_lines", rf"最[后近新]的? ?(?P<value>{NUMERAL}) ?[行条]", _count),
    ("container", rf"{_FLAG}(?:c|container)[ =](?P<value>{_NAME})", str.lower),
    ("container", rf"(?<![-a-z0-9=]){_NO_NAME}(?P<value>{_NAME}) ?(?:container\b(?!=)|容器)", str.lower),
    ("container", rf"(?:\bcontainer[ =:]|容器[ :]?){_NO_NAME}(?P<value>{_NAME})", str.lower),
    ("container", r"(?<![-a-z0-9])sidecar(?![-a-z0-9])|边车", lambda _: "sidecar"),
    ("container", "初始化容器", lambda _: "init"),
    ("previous", rf"{_FLAG}(?:p|previous)(?:=true)?(?![-a-z0-9=])", bool),
    ("previous", rf"\bprevious(?: run| container| instance)?(?! {NUMERAL}| version| revision| release| day| hour)"
                 r"|\b(?:from )?before (?:the|its|it) (?:last )?(?:crash|restart)(?:ed)?", bool),
    ("previous", r"(?:上一?次)?(?:崩溃|重启|退出|挂掉)之?前|上一?次(?:运行|崩溃)?(?=的?日志)|上一个容器", bool),
    ("grep", rf"\berrors?(?= {_LOG}| {_IN_LOGS})|\b(?:for|with|only) errors\b|\berrors only"
             r"|(?:错误|报错|异常)(?=的?日志)|(?<=日志[里中])(?:的|有没有)(?:错误|报错|异常)", lambda _: ERROR_WORDS),
    ("grep", r"\bwarnings?(?= events| logs?)", lambda _: "warn"),
]  # fmt: skip
_COMPILED = [(slot, re.compile(pattern), value) for slot, pattern, value in _FORMS]
_SINCE = re.compile(
    rf"(?:{_FLAG}since[ =]|\bsince |\b(?:(?:in|from|for|over|of) )?(?:the )?(?:last|past) |最?近|过去) ?"
    rf"(?P<unit>(?:minute|hour|day)\b)?|(?<![0-9])(?=(?:{NUMERAL}|半) ?\w{{1,3}}(?:内|以来))"
)
_UNITS = {"minute": 60, "hour": 3600, "day": 86400}


def read_with_filters(text: str, read: Callable[[str], Reading]) -> Reading:
    """Read the text without its filters. Unless that leaves a question about a workload, read it whole."""
    filters = _filters_in(text)
    # In "cart container logs" the name is the service's.
    for tried in dict.fromkeys((filters, tuple(each for each in filters if each.slot != "container"))):
        if not tried:
            break
        intent = read(_without(text, tried))
        question = understood(intent)
        is_named = question and (question.service or all(each.slot != "container" for each in tried))
        if question and question.action in WORKLOAD_QUESTIONS and is_named:
            return intent.each(partial(_applied, text=text, filters=tried))
    return read(text)


def with_filters(question: Reading, text: str) -> Reading:
    """Add the filters to a question that was read some other way."""
    filters = _filters_in(text)
    return _applied(question, text, tuple(each for each in filters if each.value != question.service))


def _applied(question: Reading, text: str, filters: tuple[Filter, ...]) -> Reading:
    values: dict[str, Any] = {}
    unread, slots = [question.unread], QUESTIONS[question.action].model_fields if question.action in QUESTIONS else {}
    for each in filters:
        if each.slot in slots and values.setdefault(each.slot, each.value) == each.value:
            continue
        unread.append(text[each.start : each.end].strip())
    return question.but(**values, unread=" ".join(filter(None, unread))[:LONGEST_UNREAD])


def _filters_in(text: str) -> tuple[Filter, ...]:
    folded = fold(text)
    taken: list[Filter] = []
    for found in (*_forms_in(text, folded), *_periods_in(folded)):
        if all(found.end <= other.start or found.start >= other.end for other in taken):
            taken.append(found)
    return tuple(sorted(taken, key=lambda each: each.start))


def _forms_in(text: str, folded: str) -> Iterator[Filter]:
    for slot, pattern, value in _COMPILED:
        for match in pattern.finditer(folded):
            start, end = match.span(match.lastgroup or 0)
            yield Filter(slot, value(text[start:end]), *match.span())


def _periods_in(folded: str) -> Iterator[Filter]:
    for lead in _SINCE.finditer(folded):
        periods = [(end, shape["duration"]) for end, shape in shapes_at(folded, lead.end()) if "duration" in shape]
        end, seconds = (lead.end(), _UNITS[lead["unit"]]) if lead["unit"] else max(periods, default=(0, 0))
        if seconds >= 1:
            closing = re.compile("(?: ago|以?内|以来)?").match(folded, end)
            yield Filter("since_s", int(seconds), lead.start(), closing.end() if closing else end)


def _without(text: str, filters: tuple[Filter, ...]) -> str:
    for each in reversed(filters):
        text = f"{text[: each.start]} {text[each.end :]}"
    return text
