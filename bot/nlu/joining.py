"""Verbs that the scanner cannot find word by word."""

from collections.abc import Sequence

from bot.nlu.spans import NAMES, PADDING, QUANTITIES, VERBS, Span, after, before, kinds
from bot.nlu.text import key_of
from bot.nlu.vocabulary import Vocabulary

_OBJECT = NAMES | kinds("filler of article count number percent random all pods kind fault inject drill")
_LONGEST_OBJECT = 6


def with_relative_verbs(spans: Sequence[Span], vocabulary: Vocabulary) -> list[Span]:
    """In "an experiment that kills a pod", "kills" is "kill". Anywhere else it only tells."""
    read = list(spans)
    for index, span in enumerate(spans):
        relative = span.kind == "unknown" and before(spans, index).text.lower() in ("that", "which")
        if relative and before(spans, index - 1).kind == "drill":
            meanings = vocabulary.meanings(span.text.lower().removesuffix("s"))
            if meanings and meanings[0].kind in VERBS:
                read[index - 1 : index + 1] = spans[index - 1].taken_as("filler"), span.meaning(meanings)
    return read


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
            preposition = spans[last].kind == "way" and after(spans, last).kind == "of"  # "take it out of service"
            if meanings and meanings[0].kind in VERBS and not preposition:
                # Containers are counted as the pods that hold them.
                counted = meanings[0].kind == "fault" and spans[last].kind == "part"
                joined[index] = first.meaning(meanings)
                joined[last] = spans[last].taken_as("pods" if counted else "filler")
                break
    return joined
