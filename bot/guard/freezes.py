"""Times in which nothing may be changed: once, every week or every day."""

import re
import unicodedata
from datetime import datetime, timedelta
from typing import Annotated, Self
from zoneinfo import ZoneInfo

from pydantic import BeforeValidator, Field, model_validator

from bot.model.base import Env, Frozen
from bot.model.documents import OneOrMore, Zone
from bot.model.site import Place

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
A_MONDAY = datetime.min  # noqa: DTZ901 - only ever compared with wall-clock times


class Moment(Frozen):
    """A wall-clock time, which comes round again after `period` if there is one."""

    first: datetime
    period: timedelta | None


def _moment(value: object) -> Moment:
    plain = " ".join(unicodedata.normalize("NFKC", str(value)).lower().split())
    match = re.fullmatch(r"(?:(\d{4})[-/](\d\d?)[-/](\d\d?)[ t]|([a-z]{3,9}) )?(\d\d?):(\d\d)(?::00)?", plain)
    weekdays = [index for index, name in enumerate(WEEKDAYS) if match and name.startswith(match[4] or "mon")]
    if not match or not weekdays or int(match[6]) > 59 or (int(match[5]), int(match[6])) > (24, 0):
        unclear = f"{value} is not clear; " if value else ""
        raise ValueError(f"{unclear}write a time as 2027-11-10 20:00 (once), fri 18:00 (weekly) or 18:00 (daily)")
    time = timedelta(hours=int(match[5]), minutes=int(match[6]))
    if match[1]:
        return Moment(first=A_MONDAY.replace(*map(int, match.groups()[:3])) + time, period=None)  # type: ignore[arg-type]
    return Moment(first=A_MONDAY + timedelta(days=weekdays[0]) + time, period=timedelta(days=7 if match[4] else 1))


class Freeze(Frozen):
    name: str
    start: Annotated[Moment, BeforeValidator(_moment)] = Field(alias="from")
    until: Annotated[Moment, BeforeValidator(_moment)]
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
