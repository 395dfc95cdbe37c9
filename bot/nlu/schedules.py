"""Reads what is said about running later or again: a drill with a recurrence, `pause S2`, `跳过 E7`, `rerun E7`."""

import re
from collections.abc import Callable

from bot.nlu.amending import understood
from bot.nlu.commands import as_command, command_named, first_match
from bot.nlu.reading import Reading, ReadingDoubt, SchedulesCommand
from bot.nlu.recurrence import Recurrence, at_another_time, recurrence_in
from bot.nlu.text import fold
from bot.operations import OPERATIONS

_VERBS: dict[SchedulesCommand, str] = {
    "pause": "pause|stop|暂停|停用|停止",
    "resume": "resume|恢复|继续|启用",
    "run": "run|执行|立即执行|现在执行|马上执行|运行|立即运行",
    "delete": "delete|remove|cancel|删除|删掉|取消",
}
_VERB = "|".join(_VERBS.values())
_NOUN = "(?:schedules?|scheduled drills?|定时演练|定时任务|演练计划)"
_PLEASE = "(?:/|please |请 ?|帮我 ?)?"
_LIST = re.compile(rf"{_PLEASE}(?:(?:list|show|列出|查看|有哪些) ?)?{_NOUN}(?: list|列表)?")
_COMMANDS = [
    re.compile(rf"{_PLEASE}{form}(?: now)?")
    for form in (
        rf"(?P<verb>{_VERB}) ?(?P<name>s[0-9]{{1,9}})",
        rf"(?P<verb>{_VERB}) ?{_NOUN} ?(?P<name>\S+)",
        rf"{_NOUN} ?(?P<verb>{_VERB}) ?(?P<name>\S+)",
    )
]
_NOW = re.compile(r"\b(?:now|immediately)\b|现在|马上|立即|立刻")
_TASK = r"(?P<task>e[0-9]{1,9})(?:\.(?P<revision>[0-9]{1,4}))?"
_ABOUT_A_RUN = re.compile(rf"{_PLEASE}(?:(?P<skip>skip|跳过)|postpone|推迟) ?{_TASK}")
_RERUN = re.compile(rf"{_PLEASE}(?:re-?run|重跑|重新执行|再执行一次|再来一次) ?{_TASK}")

Read = Callable[[str, Reading | None], Reading]


def read_with_schedules(text: str, previous: Reading | None, read: Read) -> Reading:
    """`read` is the grammar, which takes any talk of later for a reason to ask."""
    if previous is None and (command := _command(as_command(text))):
        return command
    if previous and previous.cron and (moved := at_another_time(previous.cron, text)):
        return previous.but(cron=moved)
    if (recurrence := recurrence_in(text)) is None or _NOW.search(fold(text)):
        return read(text, previous)
    intent = read(recurrence.rest, previous) if recurrence.rest else previous or Reading(action="none")
    drill = understood(intent)
    if drill is None or drill.action not in OPERATIONS or _is_of_the_reason(recurrence, drill):
        return read(text, previous)
    if drill.action != "inject" or drill.pod:
        return Reading(action="clarify", doubt=ReadingDoubt(kind="unschedulable"))
    if recurrence.cron is None:
        return Reading(action="clarify", doubt=ReadingDoubt(kind="no_time", words=recurrence.words))
    drill = drill.but(
        cron=recurrence.cron, notice_s=drill.notice_s if recurrence.notice_s is None else recurrence.notice_s
    )
    return intent.but(doubt=intent.doubt.model_copy(update={"partial": drill})) if intent.doubt else drill


def _is_of_the_reason(recurrence: Recurrence, drill: Reading) -> bool:
    """As in "kill a cart pod, it crashes every day at 17:00"."""
    remarks, rest = drill.reason.split(", "), recurrence.rest
    if not (drill.reason and recurrence.touches):
        return False
    return rest.startswith(remarks[0]) if recurrence.touches == "start" else rest.endswith(remarks[-1])


def _command(plain: str) -> Reading | None:
    if _LIST.fullmatch(plain):
        return Reading(action="schedules", command="list")
    if match := first_match(_COMMANDS, plain):
        command = command_named(match["verb"], _VERBS)
        return Reading(action="schedules", command=command, schedule=match["name"])
    if match := _RERUN.fullmatch(plain):
        return Reading(action="rerun", task=match["task"].upper())
    if match := _ABOUT_A_RUN.fullmatch(plain):
        revision = int(match["revision"]) if match["revision"] else None
        return Reading(
            action="skip" if match["skip"] else "postpone", task=match["task"].upper(), task_revision=revision
        )
    return None
