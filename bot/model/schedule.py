"""A drill that runs by itself, again and again, and its cron expression.

Cron goes by the wall clock. A fixed time that daylight saving skips runs after the gap, and a repeated one once.
"""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Annotated, Literal
from zoneinfo import ZoneInfo

from cronsim import CronSim, CronSimError
from pydantic import AfterValidator, BaseModel, Field

from bot.model.base import Frozen, Language, Seconds
from bot.model.intent import Intent
from bot.model.message import ChannelName, Conversation
from bot.model.staff import Actor
from bot.model.task import SecondPersonRule

UNCLEAR = "?"
"""Stands for the hour, or before one that could be morning or afternoon, until the person has been asked."""
GRACE_S = 300
"""How far a run may move from its time. One that would be later is reported as missed, and never caught up."""
DEFAULT_NOTICE_S = 900
LONGEST_NOTICE_S = 86400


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


class DrillEntry(Frozen):
    name: Annotated[str, Field(pattern=r"^\S{1,63}$")]
    cron: Cron
    request: str
    owner: str
    announce: ChannelName
    notice: Annotated[Seconds, Field(le=LONGEST_NOTICE_S)] = DEFAULT_NOTICE_S


class Schedule(BaseModel):
    number: int = 0
    version: int = 0
    state: Literal["unapproved", "active", "paused", "deleted"]
    entry: DrillEntry | None = None
    """What the configuration says of it, unless it was made in chat."""

    cron: str
    notice_s: int
    owner: Actor
    announce: Conversation
    language: Language
    next_at: float = 0

    intent: Intent | None = None
    """The drill, with its place pinned. A configured entry has none until it is approved."""
    approver: Actor | None = None
    approved_rule: SecondPersonRule | None = None
    """The rule for which the approver was the second person. It covers no other."""
    approved_rules_of_parts: tuple[SecondPersonRule | None, ...] = ()
    """The same for each step of a game day, since the approval of one does not cover another."""
    proposal: int | None = None
    """The task that asks for an entry's approval."""

    @property
    def id(self) -> str:
        return f"S{self.number}"

    @property
    def label(self) -> str:
        return f"{self.id} ({self.entry.name})" if self.entry else self.id

    def missed_until(self, now: float) -> float:
        """Runs up to this time can no longer be announced. A late run needs its whole notice, or `GRACE_S` of it."""
        return now + min(self.notice_s, GRACE_S) - GRACE_S

    @property
    def job(self) -> str:
        return f"schedule:{self.id}"
