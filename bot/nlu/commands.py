"""Reads what has a fixed form: a decision on a task, and commands for skills, schedules and incidents."""

import re
from collections.abc import Iterable, Mapping
from typing import TypeVar

from bot.nlu.reading import IncidentsCommand, Reading, SchedulesCommand, SkillsCommand, unsure
from bot.nlu.sentence import PADDING, Sentence, Span, Words, kinds, wording
from bot.nlu.text import fold
from bot.operations import REMEDY_WORDS, remedy_named

Command = TypeVar("Command", bound=str)

_DECISIONS = {kind: kind for kind in ("confirm", "reject", "keep", "run", "recover", "extend")}
_DECISIONS |= {"stop": "recover", "undo": "undo", "rollback": "undo"}
_EXTENDING = kinds("extend duration by for step more set tasks drill")
_IGNORED = PADDING - kinds("modal article in")
_PLEASE = "(?:/|please |请 ?|帮我 ?)?"


def read_decision(sentence: Sentence, previous: Reading | None) -> Reading | None:
    """None unless the text names a task, or is nothing but the word for a decision."""
    words = Words([span for span in sentence.spans if span.kind not in _IGNORED])
    # A decision takes no tap, so "shop" must not become "stop".
    if any(span.quoted for span in words.spans[:2]) or any(span.taken_for for span in words.of_kind(*_DECISIONS)):
        return None
    if not (tasks := words.of_kind("task")):
        return _without_a_task(words, previous)
    about = Reading(action="tasks", task=tasks[0].value[0], task_revision=tasks[0].value[1])
    if Words(words.spans[:2]).kinds == {"reject", "task"}:
        reason = sentence.text[words.spans[1].end :].lstrip(" ,.:;，。：；-").strip()
        return about.but(
            action="reject", reason=reason, cancels=bool(reason) and Words(words.spans[:2]).may_have("cancelling")
        )
    if len(tasks) > 1:
        return unsure("several", wording(tasks))
    return _decide(about, Words([span for span in words.spans if span.kind != "task"]))


def _without_a_task(words: Words, previous: Reading | None) -> Reading | None:
    if previous and previous.action == "extend":
        return _extended(previous, words.spans) if words.has("duration") else Reading(action="none")
    if previous:  # as feedback, a bare "cancel" declines the plan and is no decision of its own
        return Reading(action="confirm") if words.kinds == {"confirm"} else None
    only = [span for span in words.spans if span.kind not in (("all", "drill") if words.has("all") else ())]
    if only and all(span.can_be("emergency") for span in only):
        return Reading(action="recover", everything=True)
    if words.has("extend") and words.kinds <= _EXTENDING:
        return _extended(Reading(action="extend"), words.spans)
    if len(words.spans) == 1 and words.may_have("resume"):
        return Reading(action="resume")
    return Reading(action=words.spans[0].kind) if words.kinds in ({"confirm"}, {"reject"}, {"keep"}) else None


def _decide(about: Reading, words: Words) -> Reading:
    if words.has("whether", "which", "diagnose", "status") or words.kinds <= kinds("look tasks mark in"):
        return about
    if words.has("not", "past", "withdraw", "said") and not words.has("mark"):
        return Reading(action="none")
    if words.has("extend") or (words.has("step", "more") and words.has("duration")):
        return _extended(about.but(action="extend"), words.spans)
    if words.spans[0].kind == "stop" and not words.has("if", "condition", "hedge", "time", "after", "duration", "mark"):
        return about.but(action="recover")  # whatever reason follows
    if strays := [span for span in words.spans if span.kind not in {*_DECISIONS, "tasks", "drill", "early"}]:
        return unsure("unread", wording(strays))
    actions = {_DECISIONS[kind] for kind in words.kinds & _DECISIONS.keys()}
    if len(actions) > 1:
        return unsure("several", wording(words.spans))
    return about.but(action=actions.pop()) if actions else about


def _extended(decision: Reading, words: list[Span]) -> Reading:
    durations = [span for span in words if span.kind == "duration"]
    strays = [span for span in words if span.kind not in _EXTENDING or span.value == "down"]
    if not durations and all(span.kind == "number" for span in strays):
        return unsure("no_amount", partial=decision)
    if strays or len(durations) > 1:
        return unsure("unread" if strays else "conflict", wording(strays or durations))
    return decision.but(duration_s=round(durations[0].value))


_SKILL_VERBS: dict[SkillsCommand, str] = {
    "list": "list|ls|列表|列出|有哪些|所有",
    "show": "show|describe|查看|详情|显示",
    "reload": "reload|重新加载|重载|刷新",
    "enable": "enable|启用|开启",
    "disable": "disable|禁用|停用|关闭",
}
_SKILL_VERB = f"(?P<verb>{'|'.join(_SKILL_VERBS.values())})"
_SKILL = "(?:(?<![a-z])(?P<name>[a-z][a-z0-9-]*))"
_SKILL_FORMS = (
    rf"(?:skills?|技能) ?(?:{_SKILL_VERB} ?{_SKILL}?)?",
    r"(?:skill |技能 ?)(?P<name>[a-z][a-z0-9]*(?:-[a-z0-9]+)+)",  # the hyphen tells a name from a mistyped verb
    rf"{_SKILL_VERB} ?(?:skills?|技能) ?{_SKILL}?",
    rf"{_SKILL_VERB} ?{_SKILL} ?技能",
    r"(?:(?:list|show)(?: me)?(?: all)?(?: the)? )?faults|fault list|故障(?:类型)?列表|列出(?:所有)?故障(?:类型)?",
    r"(?:which|what) (?:faults|skills) (?:are there|are available|exist|do you have)|都?有哪些故障(?:类型|可以注入)",
)


def read_skills_command(text: str) -> Reading | None:
    if (parts := _matched(_SKILL_FORMS, text)) is None:
        return None
    command = _named(parts.get("verb") or "list", _SKILL_VERBS)
    if command in ("list", "show"):
        command = "show" if parts.get("name") else "list"
    return Reading(action="skills", command=command, fault=parts.get("name"))


_SCHEDULE_VERBS: dict[SchedulesCommand, str] = {
    "pause": "pause|stop|暂停|停用|停止",
    "resume": "resume|恢复|继续|启用",
    "run": "run|执行|立即执行|现在执行|马上执行|运行|立即运行",
    "delete": "delete|remove|cancel|删除|删掉|取消",
}
_SCHEDULE_VERB = f"(?P<verb>{'|'.join(_SCHEDULE_VERBS.values())})"
_SCHEDULE = "(?:schedules?|scheduled drills?|定时演练|定时任务|演练计划)"
_SCHEDULE_FORMS = (
    rf"(?:(?:list|show|列出|查看|有哪些) ?)?{_SCHEDULE}(?: list|列表)?",
    rf"{_SCHEDULE_VERB} ?(?P<name>s[0-9]{{1,9}})(?: now)?",
    rf"{_SCHEDULE_VERB} ?{_SCHEDULE} ?(?P<name>\S+)(?: now)?",
    rf"{_SCHEDULE} ?{_SCHEDULE_VERB} ?(?P<name>\S+)(?: now)?",
)
_RUN_VERBS = {
    "skip": "skip|跳过",
    "postpone": "postpone|推迟",
    "rerun": "rerun|re-run|重跑|重新执行|再执行一次|再来一次",
}
_RUN_FORMS = (rf"(?P<verb>{'|'.join(_RUN_VERBS.values())}) ?(?P<task>e[0-9]{{1,9}})(?:\.(?P<revision>[0-9]{{1,4}}))?",)


def read_schedules_command(text: str) -> Reading | None:
    if (parts := _matched(_SCHEDULE_FORMS, text)) is not None:
        command = _named(parts["verb"], _SCHEDULE_VERBS) if parts else "list"
        return Reading(action="schedules", command=command, schedule=parts.get("name"))
    if parts := _matched(_RUN_FORMS, text):
        action = _named(parts["verb"], _RUN_VERBS)
        revision = int(parts["revision"]) if parts["revision"] and action != "rerun" else None
        return Reading(action=action, task=parts["task"].upper(), task_revision=revision)
    return None


_INCIDENT_VERBS: dict[IncidentsCommand, str] = {
    "worked": "worked|helped|有效|有用|管用",
    "failed": "failed|didn't work|did not work|didn't help|无效|没用|没效果|不管用",
    "note": "note|cause|备注|原因|根因",
    "close": "close|关闭",
    "try": "try|尝试",
    "show": "show|查看|看下",
}
_INCIDENT_VERB = f"(?P<verb>{'|'.join(_INCIDENT_VERBS.values())})"
_INCIDENT = "inc-(?P<number>[1-9][0-9]{0,7})"
_ATTEMPT = f"(?P<which>e[0-9]{{1,9}}|{'|'.join(REMEDY_WORDS.values())})"
# A note is set off from a verdict, so that 有效吗 and "rollback was never tried" are not taken for one.
_NOTE = "(?: *[,:;] *(?P<note>.*))?"
_INCIDENT_FORMS = [
    re.compile(rf" *(?:/|please +|请 *)?{form}[ .;!]*", re.DOTALL)
    for form in (
        rf"(?P<verb>{_INCIDENT_VERBS['note']}) *{_INCIDENT}(?![0-9])[ ,:]*(?P<note>.*)",
        rf"{_INCIDENT} *(?P<verb>{_INCIDENT_VERBS['note']}) *[ :] *(?P<note>.*)",
        rf"{_INCIDENT_VERB} *{_INCIDENT}(?: *{_ATTEMPT})?{_NOTE}",
        rf"{_INCIDENT}[ :]*(?:{_ATTEMPT} *)?{_INCIDENT_VERB}{_NOTE}",
        rf"{_INCIDENT}",
        rf"(?:the |that |刚才的)?{_ATTEMPT} *(?P<verb>{_INCIDENT_VERBS['worked']}|{_INCIDENT_VERBS['failed']})了?",
    )
]


def read_about_incident(text: str) -> Reading | None:
    """As in `worked INC-14`, `note INC-14 a connection leak` and "the rollback worked", which names no incident."""
    folded = fold(text)
    if (match := next(filter(None, (form.fullmatch(folded) for form in _INCIDENT_FORMS)), None)) is None:
        return None
    parts = match.groupdict()
    command, which = _named(parts.get("verb") or "show", _INCIDENT_VERBS), parts.get("which") or ""
    remedy, note = remedy_named(which), text[match.start("note") :].strip() if parts.get("note") else ""
    if command == "try" and (remedy is None or note):
        return None
    task, number = which.upper() if which and not remedy else None, int(parts["number"]) if "number" in parts else None
    return Reading(action="incidents", command=command, incident=number, remedy=remedy, task=task, reason=note)


def _matched(forms: Iterable[str], text: str) -> dict[str, str] | None:
    """The named parts of the first form that is the whole text."""
    plain = " ".join(fold(text).split()).rstrip(" .;?!")
    match = next(filter(None, (re.fullmatch(f"{_PLEASE}(?:{form})", plain) for form in forms)), None)
    return match.groupdict() if match else None


def _named(verb: str, verbs: Mapping[Command, str]) -> Command:
    return next(command for command, words in verbs.items() if verb in words.split("|"))
