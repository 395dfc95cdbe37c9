"""What is recognised by its shape: quantities, times, tickets, quotations, and the flags of pasted commands."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from rapidfuzz.distance import OSA

from bot.nlu.numerals import NUMERAL, value_of
from bot.nlu.sentence import Meanings

_SECONDS_IN = {
    "seconds?|secs?|s|[秒妙]钟?": 1,
    "minutes?|mins?|m|分[钟中]?": 60,
    "刻钟": 900,
    "hours?|hrs?|h|小时|钟头?": 3600,
    "days?|d|天": 86400,
}
UNIT = f"(?:{'|'.join(_SECONDS_IN)})(?![a-z])"
_PERIOD = re.compile(f"({NUMERAL})[ -]?(?:个(?!分(?!钟)))?(半)? ?({UNIT})(半钟?| and a half)?")
_N = f"(?P<n>{NUMERAL})"
_BULLETIN = "(?:通知|通报|公告|记录|纪要|总结|报告|结果|复盘|时间线|周报|日报|同步|备忘)"
_HEADING = "(?:step|case|scenario|round|test|drill|phase|演练|实验|场景|步骤|用例)"
_TRACKER = "(?:inc|chg|cr|req|ops|sre|jira|bug|issue|ticket|pr|tkt|rfc)[-# ]?|(?:chaos|drill|gd|rel|alert|dr|tc)[-#]"
_IS = "[ =]{1,3}"
AMOUNT = re.compile(
    f"{_N} ?个? ?(?P<unit>gig(?:abyte)?s?|meg(?:abyte)?s?|milli(?:core|cpu)s?|[kmgt]i?b|[mg]i|v?cores?|[gc核兆])"
)


def _unit(word: str) -> int:
    return next(seconds for names, seconds in _SECONDS_IN.items() if re.fullmatch(names, word))


def _periods(match: re.Match[str]) -> float:
    parts = _PERIOD.findall(match[0])
    return sum((value_of(number) + 0.5 * bool(half or more)) * _unit(unit) for number, half, unit, more in parts)


def _number(match: re.Match[str]) -> float:
    return value_of(match["n"])


def _nothing(_: re.Match[str]) -> None:
    return None


# The longest match wins, and of two as long, the earlier. A second kind is a second meaning, as in the lexicon.
_SHAPES: list[tuple[str, str, Callable[[re.Match[str]], Any]]] = [
    ("number symptom", "(?P<n>50[234])", _number),
    ("number", _N, _number),
    ("count", f"{_N} ?[个台份]", _number),
    ("percent", f"{_N} ?(?:%|per ?cents?|pct|趴)", _number),
    ("count", "a single|单个", lambda _: 1.0),
    ("count", "(?:a )?dozen", lambda _: 12.0),
    ("count", "(?:half a|a half)[ -]dozen", lambda _: 6.0),
    ("count", f"{_N} dozen", lambda match: _number(match) * 12),
    ("number", f"(?:a |{_N} )?hundred", lambda match: _number(match) * 100 if match["n"] else 100.0),
    ("percent", "(?:a|one) quarter", lambda _: 25.0),
    ("percent", "(?:a|one) fifth", lambda _: 20.0),
    ("percent", "three quarters", lambda _: 75.0),
    ("percent", f"(?P<whole>[三四五十])分之{_N}", lambda match: 100 * _number(match) / value_of(match["whole"])),
    ("percent", "one in (?:every )?(?P<n>two|four|five|ten|twenty)", lambda match: 100 / _number(match)),
    ("percent", f"{_N} ?个点", _number),
    ("percent", f"百分之{_N}", _number),
    ("percent", f"{_N}成", lambda match: _number(match) * 10),
    ("percent", f"{_N}成五", lambda match: _number(match) * 10 + 5),
    ("factor", f"{_N} ?(?:x|times(?: as (?:many|big|large)| more| bigger| (?:its|the) (?:current )?size))", _number),
    ("factor", f"{_N} times (?:the(?= (?:pods|replicas|instances|current|number))|of|what it (?:is|has))", _number),
    ("factor", f"(?:[x*](?![0-9]{{3}})|乘以?|times|multiply by|multiplied by|by a factor of) ?{_N}", _number),
    ("factor", f"÷ ?{_N}", lambda match: 1 / (_number(match) or 1)),
    ("times", f"{_N} ?倍", _number),
    ("latency", f"{_N} ?(?:ms|milliseconds?|millis|毫秒)", _number),
    ("duration lifetime", f"(?:for|持续|let it run) ?{_PERIOD.pattern}(?: ?{_PERIOD.pattern})?", _periods),
    ("hedge", f"(?:give me|gimme|给我|等我) ?{_PERIOD.pattern}", _nothing),
    # Unless `for` says otherwise, 503s are errors and 500m is millicores.
    ("symptom", r"(?:40[0134]|429|499|50[0234])s", _nothing),
    ("size", f"{AMOUNT.pattern}|[0-9]{{3,9}}m", _nothing),
    ("volume", r"[0-9.]{1,9} ?(?:[kw万亿次条]|[qrt]ps)", _nothing),
    ("threshold volume", "[过破上][千万亿]", _nothing),
    ("volume", f"{NUMERAL} times(?! (?:as|its|the|more))", _nothing),
    ("volume", f"{NUMERAL}[万亿]", _nothing),
    ("volume", f"每(?:秒钟?|分钟) ?{NUMERAL} ?[次条笔单万]", _nothing),
    ("duration", f"{_PERIOD.pattern}(?: ?{_PERIOD.pattern}){{0,2}}", _periods),
    ("duration", f"(?:(?:for )?half an? |half[ -]|半个?)(?P<u>{UNIT})", lambda match: _unit(match["u"]) / 2),
    (
        "duration",
        f"(?:an?|a full|a whole|(?:the )?next) (?P<u>{UNIT})( and a half)?",
        lambda match: _unit(match["u"]) * (1.5 if match[2] else 1),
    ),
    (
        "revision",
        f"(?:-{{0,2}}to-revision|revision|rev|version|(?:历史)?(?:修订)?版本号?)[ =#:填用选是为]{{0,3}}{_N}",
        _number,
    ),
    ("duration", f"{_N} and a half (?P<u>{UNIT})", lambda match: (_number(match) + 0.5) * _unit(match["u"])),
    ("duration", "个半钟", lambda _: 5400.0),
    ("duration", "(?:a )?quarter(?: of)?(?: an)? hour", lambda _: 900.0),
    ("revision", "r(?P<n>[0-9]{1,6})", _number),
    ("revision", f"第 ?{_N} ?[个号]? ?(?:(?:修订|历史)?版本?|revision)", _number),
    # No more than a number, since 回滚 2 版 may mean two versions back.
    ("number version", f"(?![一两]版){_N} ?(?:那个|这个|号)?版本?", _number),
    ("except", "两个?版本?", _nothing),
    ("lines", f"{_N} ?(?:行|lines?|(?=log lines))", _number),
    ("lines", f"-{{1,2}}tail{_IS}{_N}", _number),
    ("replicas", f"-{{0,2}}replicas ?= ?{_N}", _number),
    ("replicas", f"-{{1,2}}replicas {_N}", _number),
    ("percent", f"-{{1,2}}(?:[a-z]{{1,9}}-)?percent{_IS}{_N}", _number),
    ("percent", f"percent ?[=:] ?{_N}%?", _number),
    ("duration", f"-{{1,2}}timeout{_IS}{_N}s?", _number),
    ("latency", f"-{{1,2}}time{_IS}{_N}", _number),
    ("count", f"(?:-{{1,2}}(?:evict-count|pods){_IS}|pods=){_N}", _number),
    ("filler", f"-{{1,2}}(?:interface{_IS}eth0|mode{_IS}ram|names|(?:labels|l|selector){_IS}app=)", _nothing),
    ("filler", f"-{{1,2}}(?:record(?:=true)?|(?:o|output){_IS}(?:yaml|json|wide|name))", _nothing),
    ("task", r"#?(e[0-9]{1,9})(?:\.([0-9]{1,4}))?", lambda match: (match[1].upper(), match[2] and int(match[2]))),
    ("ticket", f"(?:{_TRACKER})[0-9][0-9-]{{1,20}}|#[0-9]{{1,9}}", _nothing),
    (
        "ticket",
        rf"p[0-4]|sev[ -]?[0-4]|工单号?[ :#]?[0-9]{{1,20}}|第 ?{NUMERAL} ?(?:[轮次项场期]|阶段|[组条个]?(?:用例|场景))",
        _nothing,
    ),
    ("ticket", f"(?:test )?{_HEADING} ?{NUMERAL}(?:(?: of |/){NUMERAL})?(?= ?:| - )", _nothing),
    ("ticket", f"第 ?{NUMERAL} ?[步节]|(?:round|phase|attempt) {NUMERAL}", _nothing),
    ("polite", "if (?:it|that)(?:'s| is|'s not| isn't| is not) (?:too much|any|no) (?:trouble|bother)", _nothing),
    ("polite", "(?:如果|要是|若)不太?(?:麻烦|耽误|打扰)(?:各位|大家|你|您)?(?:的话)?", _nothing),
    ("plea", "(?:no need|don'?t need|no|without|skip)(?: to| for| of| the| any)* confirm(?:ation|ing)?", _nothing),
    (
        "plea",
        "(?:别|不用|不要|不必|无需|甭|莫)再?(?:[给让找]我)?[弹发走等点]?(?:二次)?确认(?:卡片?|框)?了?",
        _nothing,
    ),
    ("correction", "edit:", _nothing),
    ("filler", r"(?<![^\n])\$", _nothing),
    ("symptom", r"[45]xx|50[0234]ing|报 ?[45][0-9]{2}", _nothing),
    ("tag revision", "v(?P<n>[0-9]{1,6})", _number),
    ("metric", r"p(?:50|75|9[0-9]{1,2})", _nothing),
    (
        "stamp",
        r"[0-9]{4}[-/][0-9]{2}[-/][0-9]{2}[ t][0-9:.]{8,18}z?|level=[a-z]{4,7}|(?:error|warn|info|fatal):",
        _nothing,
    ),
    (
        "stamp",
        r"\[(?:info|warn|warning|error|debug|fatal)\]|(?:normal|warning) {1,9}[a-z]{4,40} {1,9}[0-9]{1,3}[smh]",
        _nothing,
    ),
    ("time", rf"[0-9]{{1,2}}:[0-9]{{2}}(?: ?[ap]m)?|{NUMERAL} ?(?:[ap]m|o'clock|点[半钟]?|[号日月])", _nothing),
    ("time", f"{NUMERAL}点{NUMERAL}分?", _nothing),
    ("past", r"上个?(?:周|星期|礼拜)[一二三四五六日天]?|last (?:mon|tues|wednes|thurs|fri|satur|sun)day", _nothing),
    ("time", r"(?:周|星期|礼拜)[一二三四五六日天]|[0-9]{4}-[0-9]{2}-[0-9]{2}", _nothing),
    (
        "stamp",
        r"[ewif][0-9]{4} [0-9:.]{8,18}|[0-9]{2}:[0-9]{2}:[0-9.]{2,12}\]? \[?(?:info|warn|error|debug|fatal)",
        _nothing,
    ),
    ("stamp", r"[0-9]{2}:[0-9]{2}:[0-9]{2}(?:[.,][0-9]{3,9})?", _nothing),
    ("heading", f"(?:变更|演练|发布|操作|会议)?{_BULLETIN}(?:一?下)? ?:", _nothing),
    ("heading", r"(?:postmortem|drill results?|recap|changelog|timeline|retro) ?:", _nothing),
    ("elsewhere", r"(?:us|eu|ap|cn|sa|ca)-[a-z0-9-]{2,30}", _nothing),
    ("namespace", r"kube-(?:system|public|node-lease)", lambda match: match[0]),
    (
        "whatif",
        r"会(?![员话议计])[^,;?!\n]{0,6}(?:什么|哪[些个]|哪一?版|怎么?样|咋样|啥|如何|谁|多[少大])(?:影响|后果|变化|变更|改动|效果|结果|风险|样子?|版本|事|问题|服务|情况)?",
        _nothing,
    ),
    ("whatif", r"(?:影响|风险|代价|冲击)(?:面|范围)?[会能]?(?:有多[大广]|如何|怎么?样|咋样|是啥|是什么)", _nothing),
    ("whatif", "[只仅光](?:出|给|要|看|做|写|列|生成)?个?(?:计划|方案|规划)", _nothing),
    ("whether", r"[了着]没有?[啊呀呢]?(?![\u3400-\u9fff])", _nothing),
    ("link", r"https?://[!-~]{1,500}", _nothing),
]
_COMPILED = [(kinds.split(), re.compile(pattern), value) for kinds, pattern, value in _SHAPES]
# Most words have no shape, and one search says so faster than forty.
_ANY_SHAPE = re.compile("|".join(re.sub(r"\?P<\w+>", "?:", pattern) for _, pattern, _ in _SHAPES))


def with_unit_respelt(typed: str) -> list[str]:
    """What "3 mims" may have been meant to be."""
    number, _, word = typed.partition(" ")
    units = ("minutes", "minute", "mins", "min", "seconds", "secs", "hours", "hour")
    return [f"{number} {unit}" for unit in units if word[:1] == unit[0] and OSA.distance(word, unit) == 1]


def shapes_at(folded: str, start: int) -> Iterator[tuple[int, Meanings]]:
    """Each shape that starts here, with where it ends."""
    if not _ANY_SHAPE.match(folded, start):
        return
    for kinds, pattern, value in _COMPILED:
        if match := pattern.match(folded, start):
            yield start + len(match[0].rstrip()), dict.fromkeys(kinds, value(match))
