"""Gives each word the meaning that it has among the words around it, by the rules of `senses.yaml`."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

import yaml

from bot.nlu.spans import (
    NAMES,
    NOTHING,
    PADDING,
    PLACES,
    QUANTITIES,
    REMEDIES,
    TARGETS,
    VERBS,
    Meaning,
    Span,
    Words,
    kinds,
)

_GROUPS = {
    "NAMES": NAMES,
    "PLACES": PLACES,
    "TARGETS": TARGETS,
    "QUANTITIES": QUANTITIES,
    "PADDING": PADDING,
    "VERBS": VERBS,
    "REMEDIES": REMEDIES,
    "ACT": VERBS - {"fault"},
    "CHANGE": VERBS - {"set"},
    "COUNT": kinds("count number"),
    "DOSE": kinds("duration percent latency"),
    "START": kinds("nothing break"),
    "END": kinds("nothing break close"),
    "HEDGE": kinds("break filler polite set to excess aspect doubt"),
}
_REACH = 8
"""Looking only a few spans away keeps every rule linear in the length of the text."""


@dataclass(frozen=True)
class Term:
    """One place in a pattern, such as `NAMES|of*` or `!~resource`."""

    first: frozenset[str]
    second: frozenset[str]
    negated: bool
    skipped: bool

    @classmethod
    def parse(cls, text: str) -> "Term":
        names = text.strip("!*").split("|")
        first = frozenset(kind for name in names if name[0] != "~" for kind in _GROUPS.get(name, (name,)))
        second = frozenset(name[1:] for name in names if name[0] == "~")
        return cls(first, second, negated=text.startswith("!"), skipped=text.endswith("*"))

    def fits(self, span: Span) -> bool:
        return (span.kind in self.first or span.can_be(*self.second)) != self.negated

    def occurs_in(self, words: Words) -> bool:
        return words.has(*self.first) or words.may_have(*self.second)


Pattern = tuple[Term, ...]


def _pattern(text: str) -> Pattern:
    return tuple(map(Term.parse, text.split()))


def _patterns(listed: str | list[str]) -> list[Pattern]:
    return [_pattern(text) for text in ([listed] if isinstance(listed, str) else listed)]


def _begins(spans: Sequence[Span], pattern: Pattern) -> bool:
    index = 0
    for term in pattern:
        if term.skipped:
            while index < len(spans) and term.fits(spans[index]):
                index += 1
        elif term.fits(spans[index] if index < len(spans) else NOTHING):
            index += 1
        else:
            return False
    return True


def _stands_between(spans: Sequence[Span], index: int, last: Sequence[Pattern], following: Sequence[Pattern]) -> bool:
    left, right = spans[max(0, index - _REACH) : index][::-1], spans[index + 1 : index + 1 + _REACH]
    return all(_begins(left, pattern) for pattern in last) and all(_begins(right, pattern) for pattern in following)


_OPENS_AN_ORDER = _patterns("polite|filler|modal|in|PLACES* START|request"), _patterns("filler* NAMES|fault")


@dataclass(frozen=True)
class Message(Words):
    @cached_property
    def staged(self) -> bool:
        """Whether a drill is plainly asked for. 故障 alone is also an outage."""
        asked = self.has("urge", "run") and not self.has("aspect")
        announced = any(span.kind == "drill" and (asked or not span.can_be("outage")) for span in self.spans)
        causes = (index for index, span in enumerate(self.spans) if span.can_be("causing"))
        caused = any(_stands_between(self.spans, index, *_OPENS_AN_ORDER) for index in causes)
        return announced or caused or self.may_have("staged")


@dataclass(frozen=True)
class Rule:
    """The fields are explained at the top of `senses.yaml`."""

    words: tuple[str, ...]
    means: Meaning
    as_in: str
    last: list[Pattern] = field(default_factory=list)
    next: list[Pattern] = field(default_factory=list)
    is_: Pattern = ()
    with_: Pattern = ()
    without: Pattern = ()
    only: Pattern = ()
    opening: Pattern = ()
    staged: bool | None = None
    at_most: float | None = None

    @classmethod
    def parse(cls, entry: dict[str, Any]) -> "Rule":
        fields = {f"{name}_" if name in ("is", "with") else name: value for name, value in entry.items()}
        words, (kind, _, value) = fields.pop("word").split("|"), fields.pop("means").partition("=")
        for name in fields.keys() & {"last", "next"}:
            fields[name] = _patterns(fields[name])
        for name in fields.keys() & {"is_", "with_", "without", "only", "opening"}:
            fields[name] = _pattern(fields[name])
        return cls(tuple(words), Meaning(kind, value or None), **fields)

    def applies(self, message: Message, index: int) -> bool:
        span = message.spans[index]
        return (
            all(term.occurs_in(message) for term in self.with_)
            and not any(term.occurs_in(message) for term in self.without)
            and all(message.kinds <= term.first for term in self.only)
            and all(message.opening in term.first for term in self.opening)
            and all(term.fits(span) for term in self.is_)
            and (self.at_most is None or span.value <= self.at_most)
            and _stands_between(message.spans, index, self.last, self.next)
            and (self.staged is None or self.staged == message.staged)
        )


@cache
def rules() -> dict[str, list[Rule]]:
    """By the key of the lexicon that they are for."""
    groups = yaml.load(files("bot.nlu").joinpath("senses.yaml").read_bytes(), yaml.CSafeLoader)
    found = defaultdict(list)
    for rule in (Rule.parse(entry) for entries in groups.values() for entry in entries):
        for word in rule.words:
            found[word].append(rule)
    return dict(found)


def in_context(spans: Sequence[Span]) -> list[Span]:
    message = Message(tuple(spans))
    return [_taken_by(rule_for(message, index), span) for index, span in enumerate(spans)]


def rule_for(message: Message, index: int) -> Rule | None:
    span = message.spans[index]
    for key in (span.kind, *(other.kind for other in span.others)):
        for rule in rules().get(key, ()):
            if rule.applies(message, index):
                return rule
    return None


def _taken_by(rule: Rule | None, span: Span) -> Span:
    if rule is None:
        return span
    return span.meaning([rule.means]) if rule.means.value else span.taken_as(rule.means.kind)
