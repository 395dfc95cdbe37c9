"""Finds the words that make a question finer, as "pods" does in "show me cart's pods".

The scorer reads that as `status`, and knows nothing of the questions that refine it. So a new one needs no weights.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bot.model.action import Frame, plain_type
from bot.model.base import Json
from bot.model.intent import Intent
from bot.nlu.sentence import NAMES, PLACES, TARGETS, Sentence, Span
from bot.nlu.text import HAN, fold
from bot.questions import QUESTIONS
from bot.questions.question import NODE, SERVICE, Question

FINER = {name: question for name, question in QUESTIONS.items() if question.refines}
LONGEST_SEARCHED = 300
"""In spans, from the end of a message. What comes before that is a pasted alert or log."""

_PATTERNS = [(question, re.compile(words, re.ASCII)) for question in FINER.values() for words in question.words]
_PRONOUNS = ("it", "its", "它")
_MASKS = {"service": SERVICE, "pod": SERVICE, "node": NODE}


class Topic(NamedTuple):
    """Words of a message that ask for a finer question."""

    question: type[Question]
    spans: list[Span]
    slots: Json
    """The values that its words give to the question's own slots."""
    in_slots: list[Span]
    needs_service: bool

    @property
    def cue(self) -> Span:
        return next((span for span in self.spans if span.kind not in NAMES), self.spans[0])

    @property
    def frame(self) -> Frame:
        return Frame(f"words of {self.question.name}", "")

    def lacking(self, slots: Json) -> str | None:
        return "no_target" if self.needs_service and "service" not in slots else None

    def refined(self, slots: Json) -> Json:
        return slots | self.slots | {"action": self.question.name}

    def fits(self, cue: Span, targets: set[Span], slots: Json) -> bool:
        """Whether it is about the reading with this cue, these names and these slots."""
        is_near = any(span.clause == cue.clause or span in targets for span in self.spans)
        names = slots.keys() & NAMES
        # "List the pods in prod" is for the overview.
        is_too_wide = self.needs_service and names and "service" not in names
        return is_near and names <= self.question.takes and not is_too_wide and targets.isdisjoint(self.in_slots)


def topics_in(sentence: Sentence) -> list[Topic]:
    """The first match of each question, in the order of their ranks."""
    characters = list(_masked(sentence))
    text, found = "".join(character for character, _ in characters), dict[str, Topic]()

    def spans_of(match: re.Match[str], group: int | str = 0) -> list[Span]:
        return list(dict.fromkeys(span for _, span in characters[slice(*match.span(group))] if span))

    for question, pattern in _PATTERNS:
        if question.name not in found and (match := pattern.search(text)) and spans_of(match):
            given = {slot: spans_of(match, slot) for slot, said in match.groupdict().items() if said}
            slots = {
                slot: spans[0].value if match[slot] == SERVICE else plain_type(question.model_fields[slot])(match[slot])
                for slot, spans in given.items()
            }
            in_slots = [span for spans in given.values() for span in spans]
            # "How much memory does it use" is about one service, and not about all.
            clause = sentence.clauses[spans_of(match)[0].clause]
            is_of_one = "service" in question.takes and any(fold(span.text) in _PRONOUNS for span in clause.spans)
            found[question.name] = Topic(
                question, spans_of(match), slots, in_slots, question.needs_service or is_of_one
            )
    return list(found.values())


def _masked(sentence: Sentence) -> Iterator[tuple[str, Span | None]]:
    """Each character of the text as `Question.words` sees it, with its span."""
    spans = [
        span
        for span in sentence.spans[-LONGEST_SEARCHED:]
        if not (span.quoted or span.kind in PLACES or (span.kind == "in" and sentence.after(span).kind in PLACES))
    ]
    last, last_word = None, ""
    for span in spans:
        word = _MASKS[span.kind] if span.kind in TARGETS else " ".join(fold(span.text).split())
        word = re.sub(f" (?={HAN.pattern})|(?<={HAN.pattern}) ", "", word)
        if last and span.clause != last.clause and span.kind != "and":
            is_a_port = word.isdigit() and sentence.text[last.end : span.start] == ":"
            yield ":" if is_a_port else ",", None
        elif last and span.start > last.end and not (HAN.match(word) or HAN.match(last_word[-1:])):
            yield " ", None
        yield from ((character, span) for character in word)
        last, last_word = span, word


def coarse(slots: Json) -> Json:
    """A finer question as the one that it refines, with only its target."""
    if (question := FINER.get(slots["action"])) is None:
        return slots
    return {"action": question.refines} | {slot: value for slot, value in slots.items() if slot in NAMES}


def as_labelled(intent: Intent) -> Json:
    """The intent in the form of the labelled corpora, where "which drills are running" is a status with no target."""
    slots = {slot: value for slot, value in intent.slots().items() if slot not in ("config_map", "item")}
    return {"action": "status"} if slots == {"action": "tasks"} else coarse(slots)
