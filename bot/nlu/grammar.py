"""Reads a sentence with no model: text into spans, spans into clauses, clauses into an intent.

It proposes a write only when it can account for every word of the order. Anything else becomes a `ReadingDoubt`.
"""

from collections.abc import Sequence
from itertools import pairwise

from bot.model.intent import Catalogue, Intent
from bot.nlu.amending import amended, awaits_target, cut_at_corrections, restated, understood
from bot.nlu.changes import CHANGES, ChangeReader, orders_in
from bot.nlu.chatter import check_for_an_order, is_chatter
from bot.nlu.clauses import Clause, clauses_of, spans_of
from bot.nlu.decisions import extended, read_decision
from bot.nlu.doubts import Unsettled, unknown_name
from bot.nlu.filters import read_with_filters
from bot.nlu.lifetime import with_lifetime
from bot.nlu.moods import ASKING, wonders
from bot.nlu.plan_only import as_what_if, says_plan_only
from bot.nlu.questions import read_question
from bot.nlu.reading import WORKLOAD_QUESTIONS, Reading
from bot.nlu.reasons import as_complaints
from bot.nlu.scanning import scan
from bot.nlu.skills import read_skills_command
from bot.nlu.slots import Slots
from bot.nlu.spans import NAMES, PADDING, QUANTITIES, REMEDIES, TARGETS, VERBS, Span, Words
from bot.nlu.vocabulary import Vocabulary

_NONE = Reading(action="none")
_MOST_HOMONYMS = 4
_PUNCTUATION = " \n,.:;-，。：；"


class Grammar:
    """Never changes once built, so threads may share it."""

    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue = catalogue
        self.vocabulary = Vocabulary(catalogue)
        self._changes = ChangeReader(catalogue, self.vocabulary)

    def read(self, text: str, previous: Intent | None = None) -> Reading:
        """What `text` asks for. It may also be feedback on `previous`, or the answer that completes it."""
        # A lone surrogate could be neither validated nor stored.
        text = text.encode(errors="replace").decode()
        if previous is None and (command := read_skills_command(text)):
            return command
        return read_with_filters(text, lambda rest: self._read(rest, understood(previous)))

    def _read(self, text: str, previous: Reading | None) -> Reading:
        spans = scan(text, self.vocabulary)
        if glass := next((span for span in spans if span.kind == "glass"), None):
            intent = self._breaking_glass(text[: glass.start], text[glass.end :], previous)
        else:
            intent = self.read_spans(text, spans, previous)
        return as_what_if(intent) if says_plan_only(text) else intent

    def _breaking_glass(self, before: str, after: str, previous: Reading | None) -> Reading:
        """In "restart cart, break glass: WHY" the rest is free text. In "break glass: restart cart, WHY" it is not."""
        before, after = (part.strip(_PUNCTUATION) for part in (before, after))
        intent = self.read_spans(before or after, scan(before or after, self.vocabulary), previous)
        return intent.but(glass=(after if before else "") or intent.reason)

    def read_spans(self, text: str, spans: Sequence[Span], previous: Reading | None) -> Reading:
        intent = self._attempt(text, spans, previous)
        if intent.action == "clarify" and (explained := as_complaints(spans)) != list(spans):
            remedy = self._attempt(text, explained, previous)
            intent = remedy if remedy.action in REMEDIES else intent
        if any(span.kind in TARGETS for span in spans) or (intent.action != "clarify" and not awaits_target(previous)):
            return intent
        return self._with_homonym(text, spans, previous) or intent

    def _with_homonym(self, text: str, spans: Sequence[Span], previous: Reading | None) -> Reading | None:
        """A service may be called `status` or `scale`. Such a word is the name if just one reading then works."""
        homonyms = [index for index, span in enumerate(spans) if span.can_be("service")][:_MOST_HOMONYMS]
        if not previous and sum(span.kind in VERBS | ASKING for span in spans) < 2:
            homonyms = [index for index in homonyms if spans[index].kind not in VERBS]  # "scale to 3" names nothing
        readings = {
            self._attempt(text, [*spans[:index], spans[index].taken_as("service"), *spans[index + 1 :]], previous)
            for index in homonyms
        }
        settled = [reading for reading in readings if reading.service]
        return settled[0] if len(settled) == 1 else None

    def _attempt(self, text: str, spans: Sequence[Span], previous: Reading | None) -> Reading:
        try:
            intent = read_decision(text, spans, amending=previous is not None) or self._corrected(spans, previous)
        except Unsettled as unsettled:
            intent = unsettled.intent
        # A correction or an answer may replace the whole order, and it is still a what-if.
        supposed = (previous is not None and previous.dry_run) or any(span.kind == "whatif" for span in spans)
        return with_lifetime(as_what_if(intent) if supposed else intent, spans, previous)

    def _corrected(self, spans: Sequence[Span], previous: Reading | None) -> Reading:
        """What follows "no wait" or 不对 amends what came before it, just as feedback on a card does."""
        said, *corrections = cut_at_corrections(spans)
        for correction in corrections:
            try:
                intent = understood(self._sentence(clauses_of(said), previous))
            except Unsettled as unsettled:
                intent = unsettled.doubt.partial
            previous, said = (intent, correction[1:]) if intent else (previous, restated(said, correction))
        return self._sentence(clauses_of(said), previous)

    def _sentence(self, clauses: Sequence[Clause], previous: Reading | None) -> Reading:
        orders = orders_in(clauses, previous)
        if orders and (_calls_off(orders, previous) if previous else is_chatter(orders, Words(spans_of(clauses)))):
            return _NONE
        if orders:
            return self._changes.read_order(orders, clauses, previous)
        questions = Words(spans_of(clauses, "question"))
        # As feedback, "I have to check with the DBA" only explains.
        if questions.spans and (not previous or questions.has(*TARGETS, *ASKING - {"look", "which"})):
            return read_question(clauses, self.vocabulary)
        return self._feedback(clauses, previous) if previous else self._without_verb(clauses)

    def _feedback(self, clauses: Sequence[Clause], previous: Reading) -> Reading:
        details = Words(
            spans_of([clause for clause in clauses if clause.mood in ("detail", "order") or clause.is_deadline])
        )
        if not details.has(*NAMES, *QUANTITIES, "whatif", "fault", "full", "all"):
            return self._without_value(Words(spans_of(clauses)), Words(spans_of(clauses, "remark")), previous)
        if previous.action in CHANGES:
            if (wonders(details) and not (previous.dry_run or details.has("whatif"))) or _only_observes(details):
                raise Unsettled("unread", details.spans)
            intent = self._changes.read(previous.action, clauses, previous)
            return _NONE if intent.but(reason=previous.reason) == previous else intent
        if previous.action == "extend":
            return extended(previous, spans_of(clauses))
        slots = Slots()
        slots.put_names(details.spans)
        answers = slots.values and previous.action in WORKLOAD_QUESTIONS
        return amended(previous, slots.values, self.catalogue) if answers else _NONE

    def _without_value(self, words: Words, remarks: Words, previous: Reading) -> Reading:
        if awaits_target(previous) and words.kinds == {"unknown"}:
            raise unknown_name(words.spans, previous, self.vocabulary)
        if words.has("excess", "more"):
            raise Unsettled("no_amount", partial=previous)
        if remarks.has(*NAMES, *QUANTITIES, "elsewhere"):
            raise Unsettled("unread", remarks.spans)
        return _NONE

    def _without_verb(self, clauses: Sequence[Clause]) -> Reading:
        words = Words(spans_of(clauses))
        if words.kinds <= {"mark"} or (words.has("greeting") and words.kinds <= PADDING):
            return Reading(action="help")
        check_for_an_order(clauses)
        bare = all(clause.mood == "detail" for clause in clauses) and not words.has(*QUANTITIES - {"lines"})
        asked = words.has("mark") and not any(clause.pasted for clause in clauses)
        return read_question(clauses, self.vocabulary) if words.has(*TARGETS) and (bare or asked) else _NONE


def _calls_off(orders: Sequence[Clause], previous: Reading) -> bool:
    """As feedback, "abort" and 撤了吧 decline a plan. Said of a drill, they may be meant to end it."""
    bare = all(order.has("stop") and order.kinds <= PADDING | {"stop", "aspect", "close"} for order in orders)
    return bare and previous.action in REMEDIES


def _only_observes(feedback: Words) -> bool:
    """As in 现在是 5 个 and "staging looks good"."""
    if feedback.has(*QUANTITIES):
        return feedback.spans[0].can_be("present") and not feedback.has("set", "to", "for")
    return any(name.kind in NAMES and then.can_be("approving") for name, then in pairwise(feedback.spans))
