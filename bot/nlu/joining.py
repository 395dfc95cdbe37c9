"""Phrases that the scanner cannot find word by word."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from bot.nlu.spans import NAMES, PADDING, QUANTITIES, VERBS, Span, after, before, kinds
from bot.nlu.text import key_of
from bot.nlu.vocabulary import Vocabulary

_OBJECT = NAMES | kinds("filler of article count number percent random all pods kind fault inject drill part in urge")
_ATTRIBUTE = NAMES | kinds("subject whether past inject run urge filler step")
_ENDING = kinds("stop recover undo reject rollback")
_LONGEST_OBJECT = 6


def with_relative_verbs(spans: Sequence[Span], vocabulary: Vocabulary) -> list[Span]:
    """In "an experiment that kills a pod", "kills" is "kill". Anywhere else it only tells."""
    read = list(spans)
    for index, span in enumerate(spans):
        relative = span.kind == "unknown" and before(spans, index).can_be("relative")
        if relative and before(spans, index - 1).kind == "drill":
            meanings = vocabulary.meanings(span.text.lower().removesuffix("s"))
            if meanings and meanings[0].kind in VERBS:
                read[index - 1 : index + 1] = spans[index - 1].taken_as("filler"), span.meaning(meanings)
    return read


def without_attributes(spans: Sequence[Span]) -> list[Span]:
    """Which drill is meant is no report: 刚才注入的故障, "the fault that I injected earlier"."""
    if not any(span.kind in _ENDING or span.value == "down" for span in spans):
        return list(spans)
    idle: set[int] = set()
    for index, span in enumerate(spans):
        if span.can_be("nominal") and after(spans, index, NAMES | kinds("of filler")).kind in ("drill", "fault"):
            idle.update(_attribute(spans, range(index - 1, -1, -1)))
        elif span.kind in ("drill", "fault", "strain") and _opens_an_attribute(spans, index):
            idle.update(_attribute(spans, range(index + 1, len(spans))))
    return [span.taken_as("filler") if index in idle else span for index, span in enumerate(spans)]


def _opens_an_attribute(spans: Sequence[Span], index: int) -> bool:
    """As "I" and "that was" do after a fault."""
    following = after(spans, index, ("filler",)).kind
    return following == "subject" or (following == "whether" and after(spans, index).can_be("relative"))


def _attribute(spans: Sequence[Span], indexes: range) -> Iterator[int]:
    """The run of words that says who started something, and when."""
    nearby = indexes[:_LONGEST_OBJECT]
    run = takewhile(lambda index: spans[index].kind in _ATTRIBUTE or spans[index].can_be("ago"), nearby)
    # The 把 that opens the order stays, and so does the step down that is its verb.
    return (index for index in run if spans[index].kind not in NAMES | {"urge"} and spans[index].value != "down")


def with_split_phrases(spans: Sequence[Span], vocabulary: Vocabulary) -> list[Span]:
    """Join the halves of a verb that has its object in the middle: "spin cart up", 杀掉 cart 的容器."""
    joined = list(spans)
    for index, first in enumerate(joined):
        if first.kind in NAMES | QUANTITIES | PADDING or not vocabulary.continues(opening := key_of(first.text)):
            continue
        for last in range(index + 2, min(index + _LONGEST_OBJECT + 2, len(spans))):
            if spans[last - 1].kind not in _OBJECT:
                break
            meanings = vocabulary.meanings(f"{opening} {key_of(spans[last].text)}")
            if meanings and meanings[0].kind in VERBS and not _is_a_preposition(spans, last, meanings[0].kind):
                # Containers are counted as the pods that hold them.
                counted = meanings[0].kind == "fault" and spans[last].kind == "part"
                joined[index] = first.meaning(meanings)
                joined[last] = spans[last].taken_as("pods" if counted else "filler")
                break
    return joined


def _is_a_preposition(spans: Sequence[Span], index: int, verb: str) -> bool:
    """As in "take it out of service" and "take cart up to 15"."""
    following = after(spans, index).kind
    sizing = verb == "inject" and following == "to" and after(spans, index + 1).kind in ("number", "count")
    return spans[index].kind == "way" and (following == "of" or sizing)
