"""Words whose meaning depends on the words around them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from bot.nlu.spans import LONGEST_LATENCY_S, NAMES, PADDING, QUANTITIES, VERBS, Meaning, Span, Words, after, before, kinds
from bot.nlu.text import key_of
from bot.nlu.vocabulary import Vocabulary

_OBJECT = NAMES | kinds("filler of article count number percent random all pods kind fault inject drill")
_ENDS = kinds("nothing break close")
_LONGEST_OBJECT = 6


def in_context(spans: Sequence[Span], vocabulary: Vocabulary) -> list[Span]:
    text = _Text(tuple(_with_split_phrases(_with_relative_verbs(spans, vocabulary), vocabulary)))
    return [text.sense_of(index) for index in range(len(spans))]


def _meaning(span: Span, meanings: Sequence[Meaning]) -> Span:
    return replace(span, kind=meanings[0].kind, value=meanings[0].value, others=tuple(meanings[1:]))


def _with_relative_verbs(spans: Sequence[Span], vocabulary: Vocabulary) -> list[Span]:
    """In "an experiment that kills a pod", "kills" is "kill". Anywhere else it only tells."""
    read = list(spans)
    for index, span in enumerate(spans):
        relative = span.kind == "unknown" and before(spans, index, ("filler", "which")).kind == "drill"
        meanings = vocabulary.meanings(span.text.lower().removesuffix("s")) if relative else ()
        if meanings and meanings[0].kind in VERBS and spans[index - 1].text.lower() in ("that", "which"):
            read[index - 1 : index + 1] = spans[index - 1].taken_as("filler"), _meaning(span, meanings)
    return read


def _with_split_phrases(spans: Sequence[Span], vocabulary: Vocabulary) -> list[Span]:
    """Join the halves of a verb that has its object in the middle: "spin cart up", 杀掉 cart 的容器."""
    joined = list(spans)
    for index, first in enumerate(joined):
        if first.kind in NAMES | QUANTITIES | PADDING or not vocabulary.continues(opening := key_of(first.text)):
            continue
        for last in range(index + 2, min(index + _LONGEST_OBJECT + 2, len(spans))):
            if spans[last - 1].kind not in _OBJECT:
                break
            meanings = vocabulary.meanings(f"{opening} {key_of(spans[last].text)}")
            if meanings and meanings[0].kind in VERBS:
                # Containers are counted as the pods that hold them.
                counted = meanings[0].kind == "fault" and spans[last].kind == "part"
                joined[index] = _meaning(first, meanings)
                joined[last] = spans[last].taken_as("pods" if counted else "filler")
                break
    return joined


@dataclass(frozen=True)
class _Text(Words):
    """The keys under "Second meanings" in the lexicon say which words each rule is for."""

    def sense_of(self, index: int) -> Span:
        span, last = self.spans[index], before(self.spans, index)
        if span.kind == "duration" and span.value <= LONGEST_LATENCY_S and self._is_measured(index):
            return replace(span, kind="latency", value=span.value * 1000)
        if span.kind == "time" and last.text.lower() == "the" and after(self.spans, index, NAMES).kind == "version":
            return span.taken_as("ticket")  # "the 01:15 deploy"
        if span.can_be("shedding") and self._counts(index):
            return replace(span, kind="step", value="down", others=())
        kind = span.others and (self._in_a_drill(index) or self._by_position(index) or self._in_a_retraction(index))
        return span.taken_as(kind) if kind else span

    def _in_a_drill(self, index: int) -> str | None:
        span, last = self.spans[index], before(self.spans, index)
        if span.can_be("complaint") and (self._is_staged or self._is_dosed(index)):
            return "fault"
        if span.can_be("failing") and self._is_staged and before(self.spans, index, ("strain",)).kind == "fault":
            return "inject"
        if span.can_be("arranging") and self._names_a_drill(index):
            return "run"
        if span.kind == "part" and span.can_be("strain") and last.kind in ("fault", "strain", "inject"):
            return "strain"  # "cpu test"
        return None

    def _by_position(self, index: int) -> str | None:
        span, last, following = self.spans[index], before(self.spans, index), after(self.spans, index)
        if span.can_be("kind") and last.kind in VERBS and following.kind == "service":
            return "kind"  # "scale deploy cart"
        if span.can_be("salute") and index == 0 and following.text in ("!", "team", "all", "folks"):
            return "greeting"
        if span.can_be("reaching") and last.kind in ("service", "pods") and self._counts(index):
            return "to"
        if span.can_be("watching") and last.kind in QUANTITIES | {"urge"} and self.has(*VERBS) and following.kind in _ENDS:
            return "filler"  # 压五分钟看看
        if span.can_be("attribute") and (last.kind == "filler" or after(self.spans, index).kind in ("in", "drill")):
            return "filler" if before(self.spans, index, PADDING | NAMES).kind != "copula" else None
        return None

    def _in_a_retraction(self, index: int) -> str | None:
        span = self.spans[index]
        if span.can_be("holding") and self.has("whatif"):
            return "whatif"
        if span.can_be("replacing") and after(self.spans, index, kinds("break filler polite set to")).kind in (
            QUANTITIES - {"duration"}
        ):
            return "correction"
        opens = before(self.spans, index).kind in ("nothing", "break", "filler", "polite", "withdraw")
        return "correction" if span.can_be("preferring") and opens and self.has("close") else None

    @cached_property
    def _is_staged(self) -> bool:
        """Whether a drill is plainly asked for. 故障 alone is also an outage."""
        asked = self.has("urge", "run") and not self.has("aspect")
        announced = any(span.kind == "drill" and (asked or not span.can_be("outage")) for span in self.spans)
        opening = next((span for span in self.spans if span.kind not in ("request", "polite", "filler")), None)
        return announced or self.may_have("staged") or bool(opening and opening.can_be("causing"))

    def _is_dosed(self, index: int) -> bool:
        """As the lag is in "add 200ms of lag" and "lag cart by 200ms"."""
        dose_first = before(self.spans, index, ("of",)).kind == "latency" and after(self.spans, index).kind != "copula"
        return dose_first or (self.has("latency") and after(self.spans, index).kind in NAMES)

    def _names_a_drill(self, index: int) -> bool:
        skipped = PADDING | QUANTITIES
        following = after(self.spans, index, skipped)
        loaded = not following.can_be("resource") or self.has("strain")
        return following.kind == "drill" or (following.kind in ("fault", "strain") and loaded)

    def _is_measured(self, index: int) -> bool:
        """As in "p99 at 4s"."""
        lasting = not self.spans[index].text[0].isdigit()
        return not lasting and before(self.spans, index, ("at", "to", "copula")).kind == "metric"

    def _counts(self, index: int) -> bool:
        return after(self.spans, index, NAMES | {"of"}).kind in ("count", "number") and not self.has("drill", "fault")
