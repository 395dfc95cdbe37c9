"""Cron on the wall clock. A fixed time that daylight saving skips runs after the gap, and a repeated one once."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Annotated
from zoneinfo import ZoneInfo

from cronsim import CronSim, CronSimError
from pydantic import AfterValidator

NO_TIME = "? ?"
"""In place of the minute and the hour, until the person has been asked."""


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
    times = (each.timestamp() for each in CronSim(cron, datetime.fromtimestamp(moment, zone)))
    # Within a repeated hour, the first of its two passes may already be over.
    return (each for each in times if each > moment)


def times_before(cron: str, moment: float, zone: ZoneInfo) -> Iterator[float]:
    """The latest first."""
    times = (each.timestamp() for each in CronSim(cron, datetime.fromtimestamp(moment, zone), reverse=True))
    return (each for each in times if each < moment)
