"""Cron on the wall clock. A fixed time that daylight saving skips runs after the gap, and a repeated one once."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Annotated
from zoneinfo import ZoneInfo

from cronsim import CronSim, CronSimError
from pydantic import AfterValidator

UNCLEAR = "?"
"""Stands for the hour, or before one that could be morning or afternoon, until the person has been asked."""


def readings(expression: str, usual_hours: tuple[int, ...]) -> dict[str, str]:
    """What an expression with an unclear hour may mean, by the time of day. Nothing, if it is clear."""
    minute, hour, days = expression.split(maxsplit=2)
    if not hour.startswith(UNCLEAR):
        return {}
    hours = usual_hours if hour == UNCLEAR else (int(hour[1:]) + 12, int(hour[1:]))
    return {f"{each:02}:{int(minute):02}": f"{minute} {each} {days}" for each in hours}


def checked(expression: str) -> str:
    fields = expression.split()
    if len(fields) != 5:
        raise ValueError('write five fields: minute, hour, day, month and weekday, as in "0 14 * * wed"')
    try:
        next(CronSim(" ".join(fields), datetime(2000, 1, 1, tzinfo=UTC)))
    except (CronSimError, StopIteration) as error:
        raise ValueError(str(error).lower() or "that day never comes") from None
    return " ".join(fields)


Cron = Annotated[str, AfterValidator(checked)]


def times_after(cron: str, moment: float, zone: ZoneInfo) -> Iterator[float]:
    times = (time.timestamp() for time in CronSim(cron, datetime.fromtimestamp(moment, zone)))
    # Within a repeated hour, the first of its two passes may already be over.
    return (time for time in times if time > moment)


def times_before(cron: str, moment: float, zone: ZoneInfo) -> Iterator[float]:
    """Yield the earlier times, the latest first."""
    times = (time.timestamp() for time in CronSim(cron, datetime.fromtimestamp(moment, zone), reverse=True))
    return (time for time in times if time < moment)
