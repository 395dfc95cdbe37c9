"""A span is a stretch of the text and what it means. Its kinds are the keys of `lexicon.yaml` and `patterns.py`."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple


def kinds(names: str) -> frozenset[str]:
    return frozenset(names.split())


PLACES = kinds("namespace env cluster")
TARGETS = kinds("service pod node")
NAMES = PLACES | TARGETS
QUANTITIES = kinds("number count replicas percent half factor times duration latency revision lines")
VERBS = kinds("restart rollback roll scale step set factor inject full fault recover stop undo unsupported")
REMEDIES = kinds("scale restart rollback")
PADDING = kinds("filler polite greeting request modal urge article of in mark")
"""Words that change nothing about what is asked."""
COURTESY = kinds("polite request greeting close")
DETAILS = NAMES | QUANTITIES | PADDING | kinds("to at by from for way more all pods kind whatif close run ticket")
"""What may stand in any order, or complete one from a clause of its own."""
EVIDENCE = kinds("symptom metric resource occasion strain")
"""Words that show a clause to be about why."""
ARROWS = ("->", "→", "=>")
LONGEST_LATENCY_S = 30
"""A period any longer is not a delay, whatever it stands beside."""


class Meaning(NamedTuple):
    kind: str
    value: Any = None


@dataclass(frozen=True, slots=True)
class Span:
    kind: str
    value: Any
    start: int
    end: int
    text: str
    """As it was typed."""
    others: tuple[Meaning, ...] = ()
    """What else these words can mean."""

    def can_be(self, *wanted: str) -> bool:
        return self.kind in wanted or any(other.kind in wanted for other in self.others)

    def taken_as(self, kind: str) -> "Span":
        """This span in another of its meanings, and only that."""
        value = next((other.value for other in self.others if other.kind == kind), self.value)
        return replace(self, kind=kind, value=value, others=())

    def meaning(self, meanings: Sequence[Meaning]) -> "Span":
        """This span with other meanings than it was found with, likeliest first."""
        return replace(self, kind=meanings[0].kind, value=meanings[0].value, others=tuple(meanings[1:]))


NOTHING = Span("nothing", None, 0, 0, "")


def before(spans: Sequence[Span], index: int, skipping: Collection[str] = ()) -> Span:
    return _nearest(spans, range(index - 1, -1, -1), skipping)


def after(spans: Sequence[Span], index: int, skipping: Collection[str] = ()) -> Span:
    return _nearest(spans, range(index + 1, len(spans)), skipping)


def _nearest(spans: Sequence[Span], indexes: range, skipping: Collection[str]) -> Span:
    # Looking only a few spans away keeps every rule linear in the length of the text.
    for index in indexes[:6]:
        if spans[index].kind not in skipping:
            return spans[index]
    return NOTHING


def wording(spans: Iterable[Span]) -> str:
    """The spans as they were typed, with one space wherever they did not touch."""
    pieces: list[str] = []
    end = None
    for span in spans:
        pieces.append(span.text if end in (None, span.start) else f" {span.text}")
        end = span.end
    return "".join(pieces)


@dataclass(frozen=True)
class Words:
    """Spans that are read together."""

    spans: tuple[Span, ...]

    @cached_property
    def kinds(self) -> frozenset[str]:
        return frozenset(span.kind for span in self.spans)

    @cached_property
    def opening(self) -> str:
        """The kind of the first word that matters."""
        return next((span.kind for span in self.spans if span.kind not in PADDING), "nothing")

    def has(self, *wanted: str) -> bool:
        return not self.kinds.isdisjoint(wanted)

    def may_have(self, *wanted: str) -> bool:
        """Like `has`, but second meanings count too."""
        return self.has(*wanted) or not self._other_kinds.isdisjoint(wanted)

    @cached_property
    def _other_kinds(self) -> frozenset[str]:
        return frozenset(other.kind for span in self.spans for other in span.others)
