"""Reads a drill that is to recur: the drill by itself, and its times as a cron expression."""

import re
from collections.abc import Callable

from bot.nlu.reading import Reading, understood, unsure
from bot.nlu.recurrence import Recurrence, at_another_time, recurrence_in
from bot.nlu.text import fold
from bot.operations import OPERATIONS
from bot.operations.game_day import GameDay

_NOW = re.compile(r"\b(?:now|immediately)\b|现在|马上|立即|立刻")


def read_with_recurrence(
    text: str, previous: Reading | None, read: Callable[[str, Reading | None], Reading]
) -> Reading:
    """`read` is the parser, which takes any talk of later for a reason to ask."""
    if previous and previous.cron and (moved := at_another_time(previous.cron, text)):
        return previous.but(cron=moved)
    if (recurrence := recurrence_in(text)) is None:
        return read(text, previous)
    reading = read(recurrence.rest, previous) if recurrence.rest else previous or Reading(action="none")
    drill = understood(reading.offers[0] if reading.offers else reading)
    if drill is None or drill.action not in OPERATIONS or _is_of_the_reason(recurrence, drill):
        return read(text, previous)
    if now := _NOW.search(fold(text)):
        return unsure("conflict", text[now.start() : now.end()])
    if drill.action not in ("inject", GameDay.name) or drill.pod:
        return unsure("unschedulable")
    if recurrence.cron is None:
        return unsure("no_time", recurrence.words)
    if reading.doubt and reading.offers:
        reading = reading.but(doubt=reading.doubt.but(offers=reading.offers[:1]))
    notice_s = drill.notice_s if recurrence.notice_s is None else recurrence.notice_s
    return reading.each(lambda each: each.but(cron=recurrence.cron, notice_s=notice_s))


def _is_of_the_reason(recurrence: Recurrence, drill: Reading) -> bool:
    """As in "kill a cart pod, it crashes every day at 17:00"."""
    remarks, rest = drill.reason.split(", "), recurrence.rest
    if not (drill.reason and recurrence.touches):
        return False
    return rest.startswith(remarks[0]) if recurrence.touches == "start" else rest.endswith(remarks[-1])
