"""Holds a model's answer against the message. It is taken, put to the person as a question, or thrown away.

A change is taken only if the unknown words are all asides, and without them the grammar comes to the same intent.
"""

from collections.abc import Sequence

from bot.nlu.amending import understood
from bot.nlu.clauses import Clause
from bot.nlu.filters import with_filters
from bot.nlu.lifetime import with_lifetime
from bot.nlu.llm.prompt import SPOKEN, Reply
from bot.nlu.llm.tracing import Ungrounded, traced
from bot.nlu.moods import ASKING, wonders
from bot.nlu.plan_only import as_what_if, says_plan_only
from bot.nlu.reading import Reading, ReadingDoubt
from bot.nlu.recurrence import speaks_of_recurring
from bot.nlu.remarks import QUALIFIERS, qualifies
from bot.nlu.sentence import Sentence
from bot.nlu.spans import NAMES, PADDING, QUANTITIES, VERBS, Span, Words, wording
from bot.nlu.text import fold

LONGEST_MESSAGE = 500
LONGEST_UNREAD = 200

_WRITES = (*SPOKEN, "recover")


def needs_a_model(sentence: Sentence, reading: Reading) -> bool:
    """Whether it is words that the grammar lacks. What a careful colleague would ask about, no model can settle."""
    doubt = reading.doubt
    if doubt and (doubt.candidates or doubt.kind not in ("unread", "unsupported", "unknown_name", "no_fault")):
        return False
    if reading.action not in ("clarify", "none") or len(sentence.text) > LONGEST_MESSAGE:
        return False
    beyond_a_model = "unsupported" in sentence.ordered or sentence.words.has("glass", "task")
    return sentence.may_ask_in_other_words and not beyond_a_model and not speaks_of_recurring(sentence.text)


def ground(reply: Reply, sentence: Sentence, model: str) -> Reading:
    """Raise `Ungrounded` unless the action, each name and each number can be found in the message."""
    intent = _grounded(reply, sentence, model)
    return as_what_if(intent) if says_plan_only(sentence.text) else intent


def _grounded(reply: Reply, sentence: Sentence, model: str) -> Reading:
    quoted = _quoted(reply, sentence)
    if sentence.is_negated or any(clause.has("not") and _overlap(clause, quoted) for clause in sentence.clauses):
        raise Ungrounded("the message holds a negation")
    if sentence.ordered - {reply.action}:
        raise Ungrounded("the message orders something else")
    _trace_action(reply.action, quoted, sentence)
    intent, guessed = traced(reply, sentence.clauses, sentence.grammar)
    if reply.action not in _WRITES:
        intent = with_filters(intent, sentence.text)
        return _guess(intent, model) if guessed else intent.but(read_by=model)
    _require_an_order_for_now(sentence, quoted)
    if reply.action == "recover":
        return intent.but(read_by=model)  # which only lists what could be ended
    asides = [span for clause in sentence.clauses if _is_aside(clause) for span in clause.spans]
    rest = [span for span in sentence.spans if span not in asides]
    known = [span for span in rest if span.kind != "unknown"]
    second = sentence.grammar.read_spans(sentence.text, known, None)
    agreed = understood(second)
    if agreed and agreed.action in _WRITES and not guessed:
        if agreed.slots() != intent.slots():
            raise Ungrounded("the grammar reads its values otherwise")
        if known == rest:
            return _marked(second, model, asides)
    if not (intent.service or intent.node) or (second.doubt and second.doubt.kind in ("conflict", "several")):
        raise Ungrounded("it has no one target and value")
    lasting = with_lifetime(intent, sentence.spans, None)
    return lasting if lasting.doubt else _guess(lasting, model)


def _quoted(reply: Reply, sentence: Sentence) -> Words:
    quote = fold(reply.quote or "").strip()
    start = fold(sentence.text).find(quote)
    if not quote or start < 0:
        raise Ungrounded("its quote is not in the message")
    return Words(tuple(span for span in sentence.spans if span.start < start + len(quote) and span.end > start))


def _overlap(clause: Clause, quoted: Words) -> bool:
    return any(span in clause.spans for span in quoted.spans)


def _trace_action(action: str, quoted: Words, sentence: Sentence) -> None:
    """The quote holds the grammar's own word for this action, or a word that may be one."""
    spoken_of = {each for clause in sentence.clauses if _overlap(clause, quoted) for each in clause.actions}
    if spoken_of - {action}:
        raise Ungrounded("its quote speaks of another action")
    if not (quoted.has("unknown") or (spoken_of if action in _WRITES else quoted.has(*ASKING, "symptom"))):
        raise Ungrounded("its quote states no such action")


def _require_an_order_for_now(sentence: Sentence, quoted: Words) -> None:
    for clause in sentence.clauses:
        stating = _overlap(clause, quoted) or bool(clause.actions)
        if clause.mood == "question" or (stating and wonders(clause) and not clause.supposed):
            raise Ungrounded("the message asks a question")
        narrated = any(span.kind in VERBS and span.can_be("inflected") for span in clause.spans)
        if stating and clause.mood != "order" and (narrated or clause.may_have("past", "aspect", "said", "quote")):
            raise Ungrounded("the message reports")
        setting = clause.kinds & (QUALIFIERS | {"time"}) - ({"if"} if clause.supposed else set())
        # "Slow after the deploy" only dates a symptom.
        if setting and (stating or qualifies(clause)):
            raise Ungrounded("the message sets a condition or a time")


def _is_aside(clause: Clause) -> bool:
    """A remark in unknown words that holds nothing to alter an order. A word or two might still be a name."""
    altering = clause.actions or clause.has(*NAMES, *QUANTITIES, "said", "quote", "not", "part", "confirm")
    plain = clause.mood == "remark" and not (altering or clause.joined or qualifies(clause))
    return plain and clause.has("unknown") and sum(span.kind not in PADDING for span in clause.spans) > 2


def _marked(intent: Reading, model: str, left_out: Sequence[Span]) -> Reading:
    if intent.doubt and intent.doubt.partial:
        partial = _marked(intent.doubt.partial, model, left_out)
        return intent.but(doubt=intent.doubt.model_copy(update={"partial": partial}))
    return intent.but(read_by=model, unread=wording(left_out)[:LONGEST_UNREAD])


def _guess(intent: Reading, model: str) -> Reading:
    return Reading(action="clarify", doubt=ReadingDoubt(kind="guess", partial=intent.but(read_by=model)))
