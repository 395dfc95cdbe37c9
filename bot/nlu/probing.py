"""Reads what a drill is to probe: "while probing frontend /checkout". It is cut out, as its service is no target."""

import re
from collections.abc import Callable

from bot.nlu.reading import Reading, understood, unsure
from bot.nlu.text import key_of
from bot.nlu.vocabulary import Vocabulary

_CUE = (
    r"\b(?:(?:while|whilst|and|with|also) )?(?:probing|(?:a )?probe(?: on| of| at|:)?)(?: the)? "
    r"|(?:同时|并且?|期间|过程中|一边)?(?:持续|一直)?(?:探测|拨测|探活)(?:一下)? ?"
)
_NAME = r"[A-Za-z0-9][\w.-]*[A-Za-z0-9]|[\u3400-\u9fff]{1,12}?(?= ?(?:服务)?的? ?(?:/|[,，。;；]|$))"
_PATH = r"/(?:[!-~]*[^\x00- ,.;:!?\x7f-\U0010ffff])?"
_CLAUSE = re.compile(
    rf"[,，;；]? ?(?:{_CUE})(?:"
    rf"(?P<first>{_PATH}) (?:on|of|at) (?!for\b)(?P<owner>{_NAME})"
    rf"|(?:(?P<name>{_NAME})(?:'s| service| ?服务)?(?:(?: at| on| ?的)? ?(?=/))?)?(?P<path>{_PATH})?"
    r")(?: ?(?:接口|路径)| endpoint)?",
    re.ASCII | re.IGNORECASE,
)


def read_with_probe(
    read: Callable[[str, Reading | None], Reading], text: str, previous: Reading | None, vocabulary: Vocabulary
) -> Reading:
    """`read` is the rest of the parser. If the message is no drill without the clause, it gets the whole of it."""
    said = {probe: match for match in _CLAUSE.finditer(text) if (probe := _probe(match, vocabulary))}
    if not said:
        return read(text, previous)
    if len(said) > 1:
        return unsure("conflict", ", ".join(said))
    ((probe, match),) = said.items()
    rest = f"{text[: match.start()]} {text[match.end() :]}".strip(" ,，.。")
    reading = read(rest, previous) if rest else understood(previous)
    if rest and reading and reading.action == "restart":  # under a probe, a restart is a drill
        reading = read(f"{rest}, as a drill", previous)
    drill = understood(reading.offers[0] if reading and reading.offers else reading)
    if not (reading and drill and drill.action == "inject"):
        return read(text, previous)
    typed = _name_in(match)
    return reading.each(lambda each: _probing(each, probe, typed, vocabulary) if each.action == "inject" else each)


def _probing(drill: Reading, probe: str, typed: str, vocabulary: Vocabulary) -> Reading:
    """Add the probe. The card says so if a label, such as `frontend`, was taken for `shop-frontend`."""
    if not (service := _labelled(typed, vocabulary)):
        return drill.but(probe=probe)
    corrected = ", ".join(filter(None, (drill.corrected, f"{typed} → {service}")))
    return drill.but(probe=probe, corrected=corrected, inexact=True)


def _probe(match: re.Match[str], vocabulary: Vocabulary) -> str | None:
    """A word that is no known service counts only before a path: "the probe fails" names nothing."""
    word, path = _name_in(match), match["path"] or match["first"] or ""
    service = _named(word, vocabulary) or _labelled(word, vocabulary)
    return f"{service or word.lower()} {path}".strip() if service or path else None


def _name_in(match: re.Match[str]) -> str:
    return match["name"] or match["owner"] or ""


def _named(word: str, vocabulary: Vocabulary) -> str | None:
    known = (vocabulary.meanings(key_of(each)).get("service") for each in (word, f"{word}服务") if word)
    return next(filter(None, known), None)


def _labelled(word: str, vocabulary: Vocabulary) -> str | None:
    """The one service that goes by this word without being called so."""
    found = None if _named(word, vocabulary) else vocabulary.spoken_name([word])
    return found[1] if found and found[0] == "service" else None
