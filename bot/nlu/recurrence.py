"""Takes 每周三 14:00 or "every weekday at 9am" off a request, as a cron expression."""

import re
from typing import Literal, NamedTuple

from bot.model import schedule
from bot.nlu.numerals import NUMERAL, value_of
from bot.nlu.text import fold

_ENGLISH_DAYS = ("sun", "mon", "tue", "wed", "thu", "fri", "sat")
_CHINESE_DAYS = {"天": 0} | {name: index for index, name in enumerate("日一二三四五六")}

_WEEK = "(?:周|星期|礼拜)"
_ZH_DAY = "[一二三四五六日天]"
_EN_DAY = r"(?:sun|mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?)(?:day)?s?\b"
_ZH_DAYS = rf"{_WEEK}{_ZH_DAY}(?: ?(?:[,和到至-] ?{_WEEK}?|{_WEEK})?{_ZH_DAY}(?![点十]))*"
_EN_DAYS = rf"{_EN_DAY}(?:(?:,? and |, ?|/| to | ?- ?){_EN_DAY})*"
_DAYS = (
    r"(?P<daily>每[天日]|(?:every|each) ?day|(?<![a-z0-9/_=.-])daily(?![a-z0-9/_-]))"
    r"|(?P<weekdays>每个?工作日|(?:every|each) weekday|on weekdays)"
    rf"|(?:每个?月 ?|monthly on the |every month on the )(?P<date>{NUMERAL})(?: ?[号日]|st|nd|rd|th)"
    rf"|(?:每个?|(?:every|each|weekly on) |on (?=[a-z]+days))(?P<listed>{_ZH_DAYS}|{_EN_DAYS})"
)
_TIME = (
    rf"(?:at )?(?P<part>凌晨|早上|上午|中午|下午|傍晚|晚上)? ?(?:(?P<noon>noon)|(?P<hour>{NUMERAL})"
    rf"(?::(?P<minute>[0-9]{{2}})| ?[点时](?:(?P<half>半)|[整钟]| ?(?P<minutes>{NUMERAL}) ?分|(?P<digits>[0-9]{{2}}))?"
    r"|(?= ?[ap]m\b)|(?<=at [0-9])|(?<=at [0-9]{2}))(?: ?(?P<meridiem>[ap])m\b)?)"
)
_FORMS = [
    re.compile(r'cron ?"(?P<cron>[^"\n]{9,60})"'),
    re.compile(rf"(?:{_DAYS})[ ,]{{0,2}}的?{_TIME}"),
    re.compile(rf"{_TIME} (?:{_DAYS})"),
    re.compile(_DAYS),
]
_NOTICE = re.compile(
    rf"提前 ?(?P<zh>{NUMERAL}) ?(?P<zh_unit>分钟|个?小时)(?:通知|提醒|预告)"
    rf"|(?:with )?(?P<en>{NUMERAL}) ?(?P<en_unit>m|mins?|minutes?|h|hours?)'? (?:of )?notice"
)
_LEAD = re.compile(r"(?:请|帮我|麻烦|定时|安排|改成|改到|改为|换成|please|schedule|make it|[ ,:/])*")
_TAIL = re.compile(r"(?:执行|进行|跑|一次|吧|please|instead|[ ,.;!])*")


_BARE_TIME = re.compile(rf"{_LEAD.pattern}{_TIME}{_TAIL.pattern}")
_HALF_OF_THE_DAY = re.compile(r"(?:in the )?(?:(?P<morning>am|morning|凌晨|早上|上午)|pm|afternoon|evening|下午|晚上)")
_RECURRING = re.compile(
    r"每个?[天日周月晚隔星礼工]|天天|定期|定时|例行|recurr|regular|cron"
    r"|(?<![/_=-])(?:dai|week|month|night|hour)ly(?![/_-])|schedule (?:a|an|the|this|that|it)\b|a schedule"
)


class Recurrence(NamedTuple):
    cron: str | None
    """None for a day that never comes. Its hour may be `UNCLEAR`."""
    notice_s: int | None
    words: str
    rest: str
    touches: Literal["start", "end"] | None
    """The side of the rest that it stands against, with no comma between."""


def speaks_of_recurring(text: str) -> bool:
    return _RECURRING.search(fold(text)) is not None


def recurrence_in(text: str) -> Recurrence | None:
    """Only at the start or the end. Elsewhere it is likelier to say when something goes wrong."""
    notice_s = None
    if notice := _NOTICE.search(fold(text)):
        hours = (notice["zh_unit"] or notice["en_unit"]).lstrip("个")[0] in "小h"
        notice_s = round(value_of(notice["zh"] or notice["en"]) * (3600 if hours else 60))
        text = text[: notice.start()] + text[notice.end() :]
    folded = fold(text)
    match = next(filter(None, (form.search(folded) for form in _FORMS)), None)
    if match is None:
        return None
    touches: Literal["start", "end"] | None
    if _LEAD.fullmatch(folded, 0, match.start()):
        rest = text[match.end() :]
        touches = None if fold(rest).lstrip().startswith(",") else "start"
    elif _TAIL.fullmatch(folded, match.end()):
        rest = re.sub(r"(?i)^\s*(?:please )?schedule\b", "", text[: match.start()])
        touches = None if fold(rest).rstrip().endswith(",") else "end"
    else:
        return None
    words = text[match.start() : match.end()].strip()
    return Recurrence(_cron(match.groupdict()), notice_s, words, rest.strip(" ,:，："), touches)


def at_another_time(expression: str, text: str) -> str | None:
    """The same days at the time that `text` gives, if it gives nothing else: 改成 15:00."""
    if (half := _HALF_OF_THE_DAY.fullmatch(fold(text).strip(" .;"))) and (both := schedule.readings(expression, ())):
        return min(both.items())[1] if half["morning"] else max(both.items())[1]
    match = _BARE_TIME.fullmatch(fold(text))
    return _valid(_time(match.groupdict()), expression.split(maxsplit=2)[2]) if match else None


def _cron(said: dict[str, str | None]) -> str | None:
    if expression := said.get("cron"):
        return _checked(expression)
    date = round(value_of(said["date"])) if said["date"] else "*"
    weekdays = "1-5" if said["weekdays"] else _weekdays(said["listed"]) if said["listed"] else "*"
    return _valid(_time(said), f"{date} * {weekdays}")


def _valid(time: tuple[int | str, int] | None, days: str) -> str | None:
    if time and _checked((timed := f"{time[1]} {time[0]} {days}").replace(schedule.UNCLEAR, "")):
        return timed
    return _checked(f"0 0 {days}") and f"0 {schedule.UNCLEAR} {days}"


def _checked(expression: str) -> str | None:
    try:
        return schedule.checked(expression)
    except ValueError:
        return None


def _weekdays(listed: str) -> str:
    days: list[int] = []
    for through, name in re.findall(rf"([到至-]|to)? ?{_WEEK}?({_ZH_DAY}|{_EN_DAY})", listed):
        day = _CHINESE_DAYS[name] if name in _CHINESE_DAYS else _ENGLISH_DAYS.index(name[:3])
        days += [(days[-1] + step) % 7 for step in range((day - days[-1]) % 7 + 1)] if through else [day]
    return ",".join(map(str, sorted(set(days))))


def _time(said: dict[str, str | None]) -> tuple[int | str, int] | None:
    if said.get("noon"):
        return 12, 0
    if not (typed := said.get("hour")) or "." in typed:
        return None
    hour, part, meridiem = round(value_of(typed)), said["part"], said["meridiem"]
    minute = 30 if said["half"] else round(value_of(said["minute"] or said["minutes"] or said["digits"] or "0"))
    if meridiem:
        return (hour % 12 + 12 * (meridiem == "p"), minute) if 1 <= hour <= 12 else None
    if part in ("凌晨", "早上", "上午"):
        return (hour, minute) if hour < 12 else None
    if part == "晚上" and not 5 <= hour % 12 <= 11:
        return None  # after midnight, which is another day
    if part == "中午":
        return (hour + 12 * (hour < 3), minute) if hour in (11, 12, 1, 2, 13) else None
    if part:
        return hour + 12 * (hour < 12), minute
    return f"{schedule.UNCLEAR}{hour}" if 1 <= hour <= 7 and not typed.startswith("0") else hour, minute
