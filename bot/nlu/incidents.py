"""Reads what is said about an incident: `worked INC-14`, `INC-14 重启 无效`, `note INC-14 a connection leak`."""

import re

from bot.nlu.commands import command_named, first_match
from bot.nlu.reading import IncidentsCommand, Reading
from bot.nlu.text import fold
from bot.operations import REMEDY_WORDS, remedy_named

_VERBS: dict[IncidentsCommand, str] = {
    "worked": "worked|helped|有效|有用|管用",
    "failed": "failed|didn't work|did not work|didn't help|无效|没用|没效果|不管用",
    "note": "note|cause|备注|原因|根因",
    "close": "close|关闭",
    "try": "try|尝试",
    "show": "show|查看|看下",
}
_VERB = f"(?P<verb>{'|'.join(_VERBS.values())})"
_ID = "inc-(?P<number>[1-9][0-9]{0,7})"
_WHICH = f"(?P<which>e[0-9]{{1,9}}|{'|'.join(REMEDY_WORDS.values())})"
# A note is set off from a verdict, so that 有效吗 and "rollback was never tried" are not taken for one.
_NOTE = "(?: *[,:;] *(?P<note>.*))?"
_FORMS = [
    re.compile(rf" *(?:/|please +|请 *)?{form}[ .;!]*", re.DOTALL)
    for form in (
        rf"(?P<verb>{_VERBS['note']}) *{_ID}(?![0-9])[ ,:]*(?P<note>.*)",
        rf"{_ID} *(?P<verb>{_VERBS['note']}) *[ :] *(?P<note>.*)",
        rf"{_VERB} *{_ID}(?: *{_WHICH})?{_NOTE}",
        rf"{_ID}[ :]*(?:{_WHICH} *)?{_VERB}{_NOTE}",
        rf"{_ID}",
    )
]


def read_about_incident(text: str) -> Reading | None:
    folded = fold(text)
    if (match := first_match(_FORMS, folded)) is None:
        return None
    parts = match.groupdict()
    verb, which = parts.get("verb") or "show", parts.get("which") or ""
    command = command_named(verb, _VERBS)
    remedy = remedy_named(which)
    note = text[match.start("note") :].strip() if parts.get("note") else ""
    if command == "try" and (remedy is None or note):
        return None
    task = which.upper() if which and not remedy else None
    return Reading(
        action="incidents", command=command, incident=int(match["number"]), remedy=remedy, task=task, reason=note
    )
