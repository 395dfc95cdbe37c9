"""A message as spans in clauses. A span's kinds are the keys of `lexicon.yaml` and of `patterns.py`."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

Meanings = dict[str, Any]
"""Each kind of word that a phrase can be, with its value as that kind. The likeliest is first."""


def kinds(names: str) -> frozenset[str]:
    return frozenset(names.split())


PLACES = kinds("namespace env cluster")
TARGETS = kinds("service pod node")
NAMES = PLACES | TARGETS
QUANTITIES = kinds("number count replicas percent half factor times duration latency revision lines")
SETTINGS = kinds("size tag variable literal")
"""The values that only a repair takes."""
VERBS = kinds("restart rollback roll scale step set factor inject full fault recover stop undo unsupported")
VERBS |= kinds("drain rerun suspend unsuspend replacing uncordon")
ASKING = kinds("status logs events diagnose look whether which help tasks whoami")
STOPPING = kinds("stop recover undo ending blunt withdraw reject")
PADDING = kinds("filler polite greeting request modal urge article of in close")
"""Words that change nothing about what is asked."""
OF_AN_ORDER = (VERBS - {"unsupported"}) | (ASKING - {"which", "whether", "help"}) | PADDING
OF_AN_ORDER |= kinds(
    "to at by from for way more all pods kind run back version strain drill random early keep label whatif"
)
"""Words that may stand in a request without being a reason for it."""

_FAMILIES = dict.fromkeys(TARGETS, "target") | dict.fromkeys(("env", "cluster"), "place")
_FAMILIES |= dict.fromkeys(("count", "replicas", "revision"), "number")
_FAMILIES |= dict.fromkeys(("restart", "rollback", "scale", "logs", "events"), "remedy")
_REACH = 8


@dataclass(slots=True, eq=False)
class Span:
    meanings: Meanings
    start: int = 0
    end: int = 0
    text: str = ""
    """As it was typed."""
    taken_for: str = ""
    """The word that it was corrected to."""
    quoted: bool = False
    index: int = 0
    clause: int = -1
    kind: str = field(init=False)
    """The first of its meanings. It is read thousands of times for one message, so `mean` keeps it."""

    def __post_init__(self) -> None:
        self.mean(self.meanings)

    def mean(self, meanings: Meanings) -> None:
        self.meanings, self.kind = meanings, next(iter(meanings))

    @property
    def value(self) -> Any:
        return self.meanings[self.kind]

    @property
    def family(self) -> str:
        """Spans of one family compete for one slot."""
        return _FAMILIES.get(self.kind, self.kind)

    def can_be(self, *wanted: str) -> bool:
        return not self.meanings.keys().isdisjoint(wanted)

    def take_as(self, kind: str, value: object = None) -> None:
        self.mean({kind: self.meanings.get(kind, value)} | dict.fromkeys(self.meanings.keys() & {"misspelt"}))


NOTHING = Span({"nothing": None})


@dataclass(frozen=True, eq=False)
class Words:
    """Spans that are read together."""

    spans: list[Span]

    @cached_property
    def kinds(self) -> frozenset[str]:
        """The likeliest kind of each span."""
        return frozenset(span.kind for span in self.spans)

    @cached_property
    def possible_kinds(self) -> frozenset[str]:
        return frozenset(kind for span in self.spans for kind in span.meanings)

    @cached_property
    def opening(self) -> Span:
        """The first word that matters."""
        return next((span for span in self.spans if span.kind not in PADDING and span.kind != "and"), NOTHING)

    @cached_property
    def targets(self) -> list[Span]:
        return self.of_kind(*TARGETS)

    def has(self, *wanted: str) -> bool:
        return not self.kinds.isdisjoint(wanted)

    def may_have(self, *wanted: str) -> bool:
        return not self.possible_kinds.isdisjoint(wanted)

    def of_kind(self, *wanted: str) -> list[Span]:
        return [span for span in self.spans if span.kind in wanted]


@dataclass(frozen=True, eq=False)
class Sentence(Words):
    text: str
    clauses: list[Words]

    def before(self, span: Span, skipping: Collection[str] = ()) -> Span:
        """The nearest earlier span of the same clause that is of none of those kinds."""
        return next(self.walk(span, -1, skipping), NOTHING)

    def after(self, span: Span, skipping: Collection[str] = ()) -> Span:
        return next(self.walk(span, 1, skipping), NOTHING)

    def walk(self, span: Span, step: int, skipping: Collection[str] = ()) -> Iterator[Span]:
        # Looking only a few spans away keeps a reading linear in the length of the text.
        for index in range(span.index + step, span.index + step * (_REACH + 1), step):
            if not 0 <= index < len(self.spans) or self.spans[index].clause != span.clause:
                return
            if self.spans[index].kind not in skipping:
                yield self.spans[index]


def wording(spans: Iterable[Span]) -> str:
    """The spans as they were typed, with one space wherever they did not touch."""
    pieces: list[str] = []
    end = None
    for span in spans:
        pieces.append(span.text if end in (None, span.start) else f" {span.text}")
        end = span.end
    return "".join(pieces)
