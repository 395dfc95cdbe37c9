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
_SUBJECT = r"(?P<subject>(?:[^:\n]|(?<=[0-9]):(?=[0-9]))*?)"
_WITH_STEPS = [
    re.compile(rf"{_LEAD}{form} *(?:(?<![0-9]):|:(?![0-9]{{2}}\b(?!%))|\n)\s*(?P<steps>\S.*)", re.DOTALL)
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
_PRONOUN = re.compile(r"\bit(?P<possessive>s)?\b(?!')|它")
_CALLING = ("到", "访问", "调用")
_TOWARDS = {r"\b(?:off )?from\b": "{} ", r"\bto(?:wards)?\b": "from {} ", "|".join(_CALLING): " {} "}
"""The words before a dependency, each with how the caller would be named in front of them."""
_SPOKEN_OF = re.compile(rf"{_WORD} (?:on|for) [\w.-]+(?: in [\w.-]+)?:")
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
        # With other words before it, such as "don't", it must not be read as one drill either.
        spoken_of = _SPOKEN_OF.search(folded)
        return (
            unsure("unread", text[: spoken_of.start()].strip())
            if spoken_of and _has_several(text[spoken_of.end() :])
            else None
        )
    said = {name: text[match.start(name) : match.end(name)].strip() for name, part in match.groupdict().items() if part}
    steps, hypothesis = _without_hypothesis(said.get("steps", ""))
    day = Reading(action=GameDay.name, dry_run="what_if" in said).but(
        file=match.groupdict().get("file"), steps=steps or None, hypothesis=hypothesis or None
    )
    subject = _about(day, said["subject"], read) if said.get("subject") else day
    # "Game day: kill a cart pod" and "game day step 3: …" ask for one drill.
    is_one_drill = steps and not _has_several(steps) and (subject.doubt or not subject.service)
    return None if is_one_drill else subject


def _has_several(steps: str) -> bool:
    return len(list(split_steps(steps))) > 1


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
        if subject and last_named != subject and _PRONOUN.search(fold(words)):
            step = _in_doubt(words, step, _read_step(words, last_named, read))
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


def _read_step(words: str, subject: str | None, read: Read) -> Reading:
    """The one drill that the words surely mean, or else a doubt that offers the likely ones."""
    text = _without_pronouns(words, subject) if subject else words
    step = _read_on(text, subject, read)
    if step.doubt and step.doubt.kind == "unknown_name" and step.choices:
        return step
    calling = []
    if subject and step.service != subject and not (_is_sure(step) and "dependency" in step.values):
        # In "cut off from redis" the subject is the caller, and the service that is named may not be the target.
        as_caller = (read(each, None) for each in _with_caller(text, subject))
        calling = [each for each in as_caller if each.service == subject and "dependency" in each.values][:1]
        if not (step.target or calling or _is_sure(step) or subject in text):
            text = f"{text} on {subject}"
            step = aimed if _is_sure(aimed := read(text, None)) else step
    is_about_a_callee = fold(text).startswith(_CALLING)
    if len(sure := list(filter(_is_sure, calling if is_about_a_callee else [*calling, step]))) == 1:
        return sure[0]
    as_a_drill = read(f"{text} as a drill", None)  # a restart or a drain
    return _in_doubt(words, *calling, as_a_drill if _is_sure(as_a_drill) else step)


def _is_sure(step: Reading) -> bool:
    return _is_a_drill(step) and not (step.inexact or step.reason)


def _read_on(text: str, subject: str | None, read: Read) -> Reading:
    """Read a step by itself and, if it names no target, as a drill on the subject. It is then given no target."""
    step = read(text, None)
    known, doubt = understood(step), step.doubt.kind if step.doubt else None
    if doubt not in (None, "no_target", "guess") or (known and known.target):
        return step
    on = Reading(action="inject", service=subject or _ANY_SERVICE)
    return read(text, on).each(lambda each: each.but(service=None) if each.service == on.service else each)


def _without_pronouns(words: str, subject: str) -> str:
    for pronoun in reversed(list(_PRONOUN.finditer(fold(words)))):
        name = f"{subject}'s" if pronoun["possessive"] else subject
        words = f"{words[: pronoun.start()].rstrip()} {name} {words[pronoun.end() :].lstrip()}".strip()
    return words


def _with_caller(text: str, subject: str) -> Iterator[str]:
    for words, caller in _TOWARDS.items():
        if found := re.search(words, fold(text)):
            yield text[: found.start()] + caller.format(subject) + text[found.start() :]


def _in_doubt(words: str, *readings: Reading) -> Reading:
    likely = tuple(each.but(reason="") for step in readings for each in (step, *step.offers) if _is_a_drill(each))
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
