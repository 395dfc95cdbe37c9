"""Reads a game day: its subject or its file's name, each of its steps, and feedback on one of them."""

import re
from collections.abc import Callable, Iterator

from bot.model.action import PLACE
from bot.model.intent import Intent
from bot.nlu.numerals import NUMERAL, value_of
from bot.nlu.reading import Reading, understood, unsure
from bot.nlu.text import fold
from bot.operations.game_day import GameDay

Read = Callable[[str, Reading | None], Reading]

_ANY_SERVICE = "-"
"""Stands for the subject while it is not known, so that "80% cpu" is still read as a fault in pods."""
_WORD = r"(?:game[ -]?days?(?![\w-]|\s*#)|演练日)"
_LEAD = (
    r"\s*(?:/|please |请 ?|帮我 ?)?(?P<what_if>plan |preview |dry[ -]run:? |what if |预览 ?)?"
    r"(?:(?:run|start|do) (?:an? |the )?|(?:运行|执行|开始|做|跑|来)一?[个次场]? ?)?"
)
_SUBJECT = r"(?P<subject>[^:\n]*?)"
_WITH_STEPS = [
    re.compile(rf"{_LEAD}{form} *[:\n]\s*(?P<steps>\S.*)", re.DOTALL)
    for form in (
        rf"{_WORD}(?: (?:on|for|of))?{_SUBJECT}",
        rf"(?:给|对|针对)?{_SUBJECT} ?(?:做|跑|来)?一?[个次场]?的?演练日",
    )
]
_WITHOUT_STEPS = [
    re.compile(rf"{_LEAD}{form}[ :.;!?]*")
    for form in (
        rf"(?:list |show )?{_WORD}(?:列表)?",
        rf"{_WORD} (?:on|for) (?P<subject>[\w.-]+(?: in [\w.-]+)?)",
        rf"{_WORD} ?(?P<file>[a-z0-9][a-z0-9-]*)(?:\.ya?ml)?(?P<subject> (?:on|in) [\w. -]+?)?",
        r"(?P<subject>[\w.-]+ )演练日",
    )
]
_HYPOTHESIS = re.compile(r"(?:^|[;,.\n]) *(?:hypothesis|假设) *: *(?P<hypothesis>[^\n]*)")
_BETWEEN_STEPS = re.compile(
    r"[;\n→]|->|\b(?:and )?(?:then|after that|afterwards|finally)\b"
    r"|然后再?|接着|随后|最后再?|(?:^|(?<=[, ]))(?:之后|再(?!次))"
)
_ORDINAL = re.compile(r"[\s,:.]*(?:[-*•] |[0-9]{1,2}[.)] |\(?[0-9]{1,2}\) ?|first,? |首先|先(?![别不]))?")
_PRONOUN = re.compile(r"\bits?\b|它")
_STEP = rf"(?:step ?#?|第 ?|步骤 ?)(?P<number>{NUMERAL})(?: ?步)?"
_DROPPED = re.compile(rf"\s*(?:drop|remove|skip|without|删掉|删除|去掉|跳过|不要) ?{_STEP}[ .;!]*")
_AMENDED = re.compile(rf"\s*(?:make )?{_STEP}[ ,:]*(?P<rest>\S.*)", re.DOTALL)


def read_with_game_days(read: Read, text: str, previous: Reading | None) -> Reading:
    """`read` is the parser. A game day's steps stay text here, since its subject may first have to be asked about."""
    if game_day := _game_day_in(text, read):
        return game_day
    if (known := understood(previous)) and known.action == GameDay.name:
        return _amended(known, text, read)
    return read(text, previous)


def _game_day_in(text: str, read: Read) -> Reading | None:
    folded = fold(text)
    if (match := next(filter(None, (form.fullmatch(folded) for form in _WITH_STEPS + _WITHOUT_STEPS)), None)) is None:
        return None
    said = {name: text[match.start(name) : match.end(name)].strip() for name, part in match.groupdict().items() if part}
    steps, hypothesis = _without_hypothesis(said.get("steps", ""))
    day = Reading(action=GameDay.name, dry_run="what_if" in said).but(
        file=match.groupdict().get("file"), steps=steps or None, hypothesis=hypothesis or None
    )
    subject = _about(day, said["subject"], read) if said.get("subject") else day
    # "Game day: kill a cart pod" and "game day step 3: …" ask for one drill.
    is_one_drill = steps and len(list(split_steps(steps))) < 2 and (subject.doubt or not subject.service)
    return None if is_one_drill else subject


def _without_hypothesis(text: str) -> tuple[str, str]:
    if (match := _HYPOTHESIS.search(fold(text))) is None:
        return text, ""
    return (text[: match.start()] + text[match.end() :]).strip(), text[match.start("hypothesis") : match.end()].strip()


def _about(day: Reading, subject: str, read: Read) -> Reading:
    """The game day on the service and in the place that these words name."""
    named = read(f"status {subject}", None)
    known = understood(named)
    if (
        known is None
        or known.action != "status"
        or known.unread
        or known.node
        or known.zone
        or known.pod
        or known.values
    ):
        return unsure("unread", subject)
    if len(re.split(r",|\band\b|和|与", fold(subject))) > 1:
        return unsure("several")
    where = {"service", "kind", *PLACE, "corrected", "inexact"}
    return named.each(lambda each: day.but(**each.model_dump(include=where, exclude_defaults=True)))


def split_steps(text: str) -> Iterator[str]:
    folded, start = fold(text), 0
    for end, following in [*(cut.span() for cut in _BETWEEN_STEPS.finditer(folded)), (len(text), len(text))]:
        ordinal = _ORDINAL.match(folded, start, end)
        if step := text[ordinal.end() if ordinal else start : end].strip(" \t\r,.，。、"):
            yield step
        start = following


def read_steps(steps: list[str], subject: str | None, read: Read) -> tuple[Reading, ...]:
    """One reading for each step. One that names no target has none yet, and one that is unsure holds its doubt."""
    readings: list[Reading] = []
    last_named = subject
    for words in (each for step in steps for each in _one_fault_each(step, read)):
        step = _read_step(words, subject or last_named, read)
        if subject and last_named != subject and _is_without_target(step) and _PRONOUN.search(fold(words)):
            either = (step.but(service=subject), step.but(service=last_named))
            step = unsure("guess", words, partial=Reading(action="inject"), offers=either)
        readings.append(step)
        last_named = step.service or subject or last_named
    return _with_shared_probe(readings)


def _with_shared_probe(steps: list[Reading]) -> tuple[Reading, ...]:
    """A probe that is said once, at the end, is for the whole day. A bare path is of that step's service alone."""
    if not steps or not (probe := steps[-1].values.get("probe")) or any("probe" in step.values for step in steps[:-1]):
        return tuple(steps)
    return tuple(
        step.but(probe=probe) if _is_a_drill(step) and (probe[0] != "/" or step.service == steps[-1].service) else step
        for step in steps
    )


def _one_fault_each(step: str, read: Read) -> list[str]:
    """Cut "kill a pod, 80% cpu" in two, but not "80% cpu, for 2m"."""
    pieces: list[str] = []
    has_fault = False
    for clause in re.split(r"(?<=[，、])|(?<=, )", step):
        names_one = _is_a_drill(read(clause, Reading(action="inject", service=_ANY_SERVICE)))
        if pieces and not (has_fault and names_one):
            pieces[-1] += clause
        else:
            pieces.append(clause)
        has_fault |= names_one
    return [piece.strip(" ,，、") for piece in pieces]


def _is_without_target(step: Reading) -> bool:
    return not (step.doubt or step.target)


def _read_step(words: str, subject: str | None, read: Read) -> Reading:
    """Read a step by itself and, if it names no target, as a drill on the subject. Words left over make it unsure."""
    step = read(words, None)
    known, doubt = understood(step), step.doubt.kind if step.doubt else None
    if doubt == "unknown_name" and step.choices:
        return step
    if doubt in (None, "no_target", "guess") and not (known and known.target):
        on = Reading(action="inject", service=subject or _ANY_SERVICE)
        step = read(words, on).each(lambda each: each.but(service=None) if each.service == on.service else each)
    if _is_a_drill(step) and not (step.inexact or step.reason):
        return step
    likely = tuple(each.but(reason="") for each in (step, *step.offers) if _is_a_drill(each))
    return unsure("guess" if likely else "unread", words, partial=Reading(action="inject"), offers=likely)


def _is_a_drill(step: Reading) -> bool:
    return step.action in GameDay.made_of and step.fault is not None and not (step.cron or step.glass)


def _amended(day: Reading, text: str, read: Read) -> Reading:
    """Feedback on a game day changes or drops one step, or moves the day. Any other request takes its place."""
    folded, steps = fold(text), list[Intent](day.parts)
    if match := _DROPPED.fullmatch(folded) or _AMENDED.fullmatch(folded):
        index = round(value_of(match["number"])) - 1
        if not 0 <= index < len(steps):
            return unsure("unread", text)
        if "rest" not in match.groupdict():
            del steps[index]
        elif _is_a_drill(step := read(text[match.start("rest") :], Reading.of(steps[index]))) and not step.inexact:
            steps[index] = step
        else:
            return unsure("unread", text)
        return day.but(parts=tuple(steps), file=None) if steps else unsure("unread", text)
    if not steps:  # its subject or its file is being asked about
        return _about(day, text, read)
    moved = read(f"status {text}", None)
    place = moved.model_dump(include=set(PLACE))
    if any(place.values()) and moved == Reading(action="status", **place):
        nowhere = dict.fromkeys((*PLACE, "pod"))
        return day.but(**place, parts=tuple(step.but(**nowhere) for step in steps), file=None)
    other = read(text, Reading(action="status", **day.model_dump(include={"service", "dry_run", *PLACE})))
    names_no_step = other.action == "status" or (other.action == "none" and re.search("[0-9]", folded))
    return unsure("unread", text) if names_no_step else other
