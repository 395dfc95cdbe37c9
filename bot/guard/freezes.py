"""Times in which nothing may be changed: once, every week or every day."""

import math
import re
import unicodedata
from datetime import datetime, timedelta
from functools import partial
from typing import Annotated, Self
from zoneinfo import ZoneInfo

from pydantic import BeforeValidator, Field, model_validator

from bot.config.errors import named
from bot.config.fields import OneOrMore, Zone
from bot.model.base import Env, Frozen, Place

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
CHINESE_WEEKDAYS = dict(zip("一二三四五六日天", (*WEEKDAYS, "sunday"), strict=True))
A_MONDAY = datetime.min  # noqa: DTZ901 - only ever compared with wall-clock times

_DATE = r"(?P<year>\d{4}) ?[-/.年] ?(?P<month>\d\d?) ?[-/.月] ?(?P<day>\d\d?)(?!\d)(?: ?[日号]|t)?"
_WEEKDAY = rf"(?P<weekday>[a-z]{{3,9}})|每?(?:周|星期|礼拜)(?P<chinese>[{''.join(CHINESE_WEEKDAYS)}])"
# 晚上12点 and 晚上1点 are on the next day, and 上午12点 may be either, so these count as unclear.
_TIME = (
    r"(?:(?:凌晨|早上|上午|(?P<later>下午|傍?晚上?(?! ?0?[0-4]\D))) ?(?=(?:0?\d|1[01])\D))?(?P<hour>\d\d?)"
    r"(?::(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d))?|[点时](?:(?P<past>[0-5]?\d)分?|(?P<half>半))?)"
)
_MOMENT = re.compile(rf"(?:{_DATE}|{_WEEKDAY}|每[天日])? ?(?:{_TIME})?")


class Moment(Frozen):
    """A wall-clock time, which comes round again after `period` if there is one."""

    first: datetime
    period: timedelta | None


def _moment(value: object, without_time: timedelta) -> Moment:
    """Parse a freeze's `from` or `until`. A day with no time gets `without_time`, so that it is frozen whole."""
    match = _MOMENT.fullmatch(" ".join(unicodedata.normalize("NFKC", str(value or "")).lower().split()))
    parts = {name: text for name, text in match.groupdict().items() if text} if match else {}
    weekday = parts.get("weekday") or CHINESE_WEEKDAYS.get(parts.get("chinese", ""))
    days = [index for index, name in enumerate(WEEKDAYS) if name.startswith(weekday or "mon")]
    hour, minute, past, second = (int(parts.get(name, 0)) for name in ("hour", "minute", "past", "second"))
    hour, minute = hour + 12 * ("later" in parts), minute + past + 30 * ("half" in parts)
    time = timedelta(hours=hour, minutes=minute, seconds=second) if "hour" in parts else without_time
    if not parts or not days or time > timedelta(days=1):
        unclear = f"{named(value)} is not clear; " if value else ""
        raise ValueError(f"{unclear}write a time as 2027-11-10 20:00 (once), fri 18:00 (weekly) or 18:00 (daily)")
    if "year" in parts:
        date = A_MONDAY.replace(year=int(parts["year"]), month=int(parts["month"]), day=int(parts["day"]))
        # 9999-12-31 is a common way to say "until further notice", and has no next day.
        return Moment(first=min(date, A_MONDAY.replace(year=9999)) + time, period=None)
    return Moment(first=A_MONDAY + timedelta(days=days[0]) + time, period=timedelta(days=7 if weekday else 1))


class Freeze(Frozen):
    name: str
    start: Annotated[Moment, BeforeValidator(partial(_moment, without_time=timedelta()))] = Field(alias="from")
    until: Annotated[Moment, BeforeValidator(partial(_moment, without_time=timedelta(days=1)))]
    timezone: Zone | None = None
    envs: OneOrMore[Env] = ()
    clusters: OneOrMore[str] = ()
    services: OneOrMore[str] = ()

    @model_validator(mode="after")
    def _is_a_window(self) -> Self:
        if self.start.period != self.until.period:
            raise ValueError("write from and until in the same form")
        if self.until == self.start or (not self.start.period and self.until.first < self.start.first):
            raise ValueError("until has to come after from")
        return self

    def covers(self, place: Place, service: str) -> bool:
        scopes = ((self.envs, place.env), (self.clusters, place.cluster), (self.services, service))
        return all(value in listed for listed, value in scopes if listed)

    def over_at(self, default_zone: ZoneInfo) -> float:
        """When the freeze ends for good. That is infinity if it repeats."""
        return (
            math.inf
            if self.until.period
            else self.until.first.replace(tzinfo=self.timezone or default_zone).timestamp()
        )

    def ends_at(self, since: float, lasting: float, default_zone: ZoneInfo) -> float | None:
        """When the freeze ends, if any of that stretch of time lies in it."""
        zone = self.timezone or default_zone
        begin, end = (datetime.fromtimestamp(at, zone).replace(tzinfo=None) for at in (since, since + lasting))
        opens, closes = self.start.first, self.until.first
        if period := self.start.period:
            # On the wall clock, so that the window follows daylight saving time.
            length = (closes - opens) % period or period
            closes = begin + ((closes - begin) % period or period)
            opens = closes - length
        return closes.replace(tzinfo=zone).timestamp() if opens <= end and begin < closes else None
