"""Turns text into typed spans."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.model.redaction import MASK
from bot.nlu.joining import with_relative_verbs, with_split_phrases, without_attributes
from bot.nlu.patterns import shapes_at
from bot.nlu.senses import in_context
from bot.nlu.spans import NAMES, Meaning, Span, after, before
from bot.nlu.text import fold, tokens
from bot.nlu.vocabulary import Vocabulary

_BREAKS = frozenset(",;.:()[]|-")
_LINKS = frozenset({"set", "to", "filler", "correction", "doubt", "copula", "random"})
_DECORATION = frozenset("\"'`*_~")
_QUOTED = re.compile(
    r"""```.*?```|"[^"\n]*"|(?<![a-z0-9])'[^'\n]*'(?![a-z0-9])|^ {0,3}>[^\n]*|(?<!\S)~~?[^~\n]+~(?!\w)""", re.M | re.S
)
_DNS_LABEL = re.compile(r"[a-z0-9][a-z0-9-]{0,62}")
_TICKET = re.compile(r"[A-Z]{2,10}-[0-9]{3,9}")


def scan(text: str, vocabulary: Vocabulary) -> list[Span]:
    return in_context(spans_in(text, vocabulary))


def spans_in(text: str, vocabulary: Vocabulary) -> list[Span]:
    """The spans, each still with every meaning that it can have."""
    # A masked secret is one unknown word. Its brackets would end the clause.
    folded = fold(text).replace(MASK, f" {MASK[1:-1]} ")
    spans = list(_longest_matches(text, folded, vocabulary))
    spans = _with_places(_with_labels(_without_quotations(spans, text, folded)))
    spans = with_split_phrases(with_relative_verbs(spans, vocabulary), vocabulary)
    return without_attributes(spans)


def _longest_matches(text: str, folded: str, vocabulary: Vocabulary) -> Iterator[Span]:
    words = tokens(folded)
    ends = {word.end() for word in words}
    position = 0
    for index, word in enumerate(words):
        start = word.start()
        if start < position:
            continue
        position, meanings = _best_phrase_at(words, index, vocabulary)
        if folded[start - 1 : start + 2] == " / ":
            meanings = (Meaning("break"),)  # "INC-7 / cart / restart", unlike deploy/cart
        for end, shape in shapes_at(folded, start):
            if end > position and end in ends:
                position, meanings = end, shape
        if not meanings:
            position = word.end()
            meanings = vocabulary.derived(word[0]) or _unlisted(word, text)
        if meanings:
            yield Span(*meanings[0], start, position, text[start:position], meanings[1:])


def _best_phrase_at(
    words: Sequence[re.Match[str]], first: int, vocabulary: Vocabulary
) -> tuple[int, tuple[Meaning, ...]]:
    """The longest phrase and where it ends, unless it takes half of the next word, as 下回 does in 试下回滚."""
    found = _phrases_at(words, first, vocabulary)
    if not found:
        return 0, ()
    last = max(found)
    if last - 1 in found and not words[last][0].isascii():
        overlaps = max(_phrases_at(words, last, vocabulary), default=last) > last
        if overlaps and not _phrases_at(words, last + 1, vocabulary):
            last -= 1
    return words[last].end(), found[last]


def _phrases_at(words: Sequence[re.Match[str]], first: int, vocabulary: Vocabulary) -> dict[int, tuple[Meaning, ...]]:
    """The meanings of each phrase that starts at this word, by the index of its last word."""
    found = {}
    key = ""
    for index in range(first, len(words)):
        key = f"{key} {words[index][0]}".lstrip(" ")
        if meanings := vocabulary.meanings(key):
            found[index] = meanings
        if not vocabulary.continues(key):
            break
    return found


def _unlisted(word: re.Match[str], text: str) -> tuple[Meaning, ...]:
    token, following = word[0], word.string[word.end() : word.end() + 1]
    if token == "\n":
        return (Meaning("newline"),)
    if token in "-." and following.isdigit():
        return (Meaning("step", "down") if token == "-" else Meaning("unknown"),)
    if token in _BREAKS and not (token == "-" and (following == "-" or following.isalpha())):
        return (Meaning("break"),)
    if token in _DECORATION or unicodedata.category(token[0]) in ("So", "Sk", "Mn"):
        return ()
    return (Meaning("ticket" if _TICKET.fullmatch(text[word.start() : word.end()]) else "unknown"),)


def _without_quotations(spans: list[Span], text: str, folded: str) -> list[Span]:
    """What is quoted is data, unless it is a single word, such as a name, or a command that is to be run."""
    kept: list[Span] = []
    index = 0
    for quotation in _QUOTED.finditer(folded):
        inside: list[Span] = []
        while index < len(spans) and spans[index].start < quotation.end():
            (inside if spans[index].start >= quotation.start() else kept).append(spans[index])
            index += 1
        start, end = quotation.span()
        handed = bool(kept and inside) and kept[-1].kind == "run" and inside[0].can_be("program")
        kept += inside if len(inside) <= 1 or handed else [Span("quote", None, start, end, text[start:end])]
    return kept + spans[index:]


def _with_labels(spans: list[Span]) -> list[Span]:
    """Join `namespace X` and `X 集群` to their names. A label with no name stays, and is asked about."""
    spans = list(spans)
    for index, label in enumerate(spans):
        if label.kind != "label":
            continue
        following = index + 1 + (after(spans, index).text in ("=", ":", "/", "："))
        sides = [side for side in (following, index - 1) if 0 <= side < len(spans)]
        if label.text.startswith("-"):
            sides = [side for side in sides if side > index]
        elif not label.text.isascii():
            sides.reverse()
        named = [(side, name) for side in sides if (name := _known(spans[side], label))]
        linked = after(spans, index, _LINKS)
        if not named and linked.kind == label.value:
            spans[index] = label.taken_as("filler")  # 环境改成预发
            continue
        named += [(side, name) for side in sides if (name := _unlisted_namespace(spans[side], label))]
        if named:
            side, spans[side] = named[0]
            for joined in range(index, max(side, index + 1)):
                spans[joined] = spans[joined].taken_as("filler")
    return spans


def _known(name: Span, label: Span) -> Span | None:
    if name.kind == "env" and label.value == "cluster" and not label.text.startswith("-"):
        return name
    if name.can_be(label.value):
        return name.taken_as(label.value)
    return name if name.kind == "cluster" and label.value == "env" else None


def _unlisted_namespace(name: Span, label: Span) -> Span | None:
    """Kept, so that the guard can refuse it by name."""
    spelling = fold(name.text)
    free = name.kind in ("unknown", "elsewhere", "env") or label.text.startswith("-")
    if label.value == "namespace" and free and _DNS_LABEL.fullmatch(spelling):
        return replace(name, kind="namespace", value=spelling, others=())
    return None


def _with_places(spans: list[Span]) -> list[Span]:
    """A word that is a place and something else is the place in `restart cart in shop` and `shop 的 cart`."""
    services = sum(span.kind in ("service", "pod") for span in spans)
    settled = []
    for index, span in enumerate(spans):
        place = next((other.kind for other in span.others if other.kind in ("cluster", "namespace")), None)
        placed = before(spans, index).kind == "in" or after(spans, index, ("of", "filler")).kind in NAMES
        if place and span.kind != "env" and placed and services > (span.kind == "service"):
            services -= span.kind == "service"
            span = span.taken_as(place)
        elif span.can_be("service") and (before(spans, index).kind == "and" and span.kind == "filler"):
            span = span.taken_as("service")
        settled.append(span)
    return settled
