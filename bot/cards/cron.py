"""Puts a cron expression into words: "every Wednesday at 14:00", 每周三 14:00."""

from collections.abc import Collection, Iterable, Sequence
from datetime import UTC, datetime
from itertools import pairwise

from cronsim import CronSim, CronSimError
from cronsim.cronsim import SpecItem

from bot.model.phrase import Phrase, listed, say, verbatim

HOUR, DAY = 60, 1440
MOST_TIMES = 4
# What a Kubernetes CronJob may have in place of five fields.
MACROS = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}


def in_words(expression: str) -> Phrase:
    """An expression that cannot be parsed stays as it is written."""
    fields = MACROS.get(expression.strip(), expression).replace("?", "*").split()
    if len(fields) != 5:
        return verbatim(expression)
    try:
        cron = CronSim(" ".join(fields), datetime(2000, 1, 1, tzinfo=UTC))
    except CronSimError:
        return verbatim(expression)
    days, times = _days(cron), sorted(hour * HOUR + minute for hour in cron.hours for minute in cron.minutes)
    if len(times) <= MOST_TIMES:
        said = say("cron.at", days=days or say("cron.daily"), times=listed(map(_clock, times)))
    else:
        said = say("cron.often", days=days, often=_often(cron, times)) if days else _often(cron, times)
    if len(cron.months) == 12:
        return said
    return say("cron.in_months", said=said, months=listed(say("cron.month", month=n) for n in sorted(cron.months)))


def _days(cron: CronSim) -> Phrase | None:
    """None if it runs every day."""
    dates, weekdays = _dates(cron.days), _weekdays(cron.weekdays)
    if dates and weekdays:
        both = {"dates": dates, "weekdays": weekdays}
        return Phrase(key="cron.both" if cron.day_and else "cron.either", values=both)
    return (dates or weekdays) if cron.day_and else None


def _dates(days: Collection[int]) -> Phrase | None:
    numbers = [day for day in days if day > 0]
    if len(numbers) == 31:
        return None
    named = {CronSim.LAST: say("cron.last_day"), CronSim.LAST_WEEKDAY: say("cron.last_weekday")}
    numbered = [say("cron.dates", dates=_spans(numbers))] if numbers else []
    return say("cron.monthly", days=listed([*numbered, *(named[day] for day in named if day in days)]))


def _weekdays(weekdays: Collection[SpecItem]) -> Phrase | None:
    weekly = sorted({day or 7 for day in weekdays if isinstance(day, int)})
    if len(weekly) == 7:
        return None
    said = [say("cron.weekly", days=listed(map(_weekday, weekly)))] if weekly else []
    if weekly == [1, 2, 3, 4, 5]:
        said = [say("cron.weekdays")]
    for day, nth in sorted(each for each in weekdays if isinstance(each, tuple)):
        which = say("cron.last") if nth == CronSim.LAST else say("cron.nth", nth=nth)
        said.append(say("cron.monthly", days=say("cron.nth_weekday", which=which, day=_weekday(day or 7))))
    return listed(said)


def _often(cron: CronSim, times: Sequence[int]) -> Phrase:
    """More times of day than can be listed."""
    gap, *other_gaps = {later - earlier for earlier, later in pairwise(times)}
    is_even_all_day = not other_gaps and gap * len(times) == DAY
    if is_even_all_day and times[0] == 0:
        return say("cron.hourly") if gap == HOUR else say("cron.every", gap=gap * 60)
    if len(cron.hours) == 24:
        return say("cron.each_hour", minutes=_spans(cron.minutes))
    if other_gaps:
        return say("cron.some_hours", minutes=_spans(cron.minutes), hours=_spans(cron.hours))
    return say("cron.between", gap=gap * 60, first=_clock(times[0]), last=_clock(times[-1]))


def _weekday(number: int) -> Phrase:
    return say("cron.weekday", day=number)


def _clock(minutes: int) -> str:
    return f"{minutes // HOUR:02}:{minutes % HOUR:02}"


def _spans(numbers: Iterable[int]) -> Phrase:
    """As in "1–7, 15"."""
    runs: list[list[int]] = []
    for number in sorted(numbers):
        if runs and runs[-1][-1] == number - 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    return listed(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
