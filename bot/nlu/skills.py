"""Reads a command about the skills themselves: `skills disable pod-cpu`, `禁用技能 pod-cpu`."""

import re

from bot.nlu.commands import as_command, command_named, first_match
from bot.nlu.reading import Reading, SkillsCommand

_VERBS: dict[SkillsCommand, str] = {
    "list": "list|ls|列表|列出|有哪些|所有",
    "show": "show|describe|查看|详情|显示",
    "reload": "reload|重新加载|重载|刷新",
    "enable": "enable|启用|开启",
    "disable": "disable|禁用|停用|关闭",
}
_VERB = "|".join(_VERBS.values())
_NOUN = "(?:skills?|技能)"
_NAME = "(?:(?<![a-z])(?P<name>[a-z][a-z0-9-]*))"
_FORMS = [
    re.compile(rf"(?:please |请 ?)?{form}")
    for form in (
        rf"{_NOUN} ?(?:(?P<verb>{_VERB}) ?{_NAME}?)?",
        rf"(?P<verb>{_VERB}) ?{_NOUN} ?{_NAME}?",
        rf"(?P<verb>{_VERB}) ?{_NAME} ?技能",
    )
]


def read_skills_command(text: str) -> Reading | None:
    """None unless the text is such a command and nothing else."""
    plain = as_command(text)
    match = first_match(_FORMS, plain)
    if match is None:
        return None
    command = command_named(match["verb"] or "list", _VERBS)
    if command in ("list", "show"):
        command = "show" if match["name"] else "list"
    return Reading(action="skills", command=command, fault=match["name"])
