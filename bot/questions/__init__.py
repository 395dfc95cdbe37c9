"""The questions that Muster answers, one module each. Whatever lists questions is derived from `QUESTIONS`."""

from dataclasses import dataclass

from bot.model.action import declared_in
from bot.model.card import Card
from bot.model.phrase import say
from bot.questions.question import Asked, Question

QUESTIONS = declared_in(__name__, Question)


@dataclass(frozen=True)
class Private:
    """A card for the asker alone."""

    card: Card


def answer(asked: Asked) -> Card | Private:
    """Run the question that the intent names, and add the notes that any answer may need."""
    intent, locale = asked.intent, asked.locale
    question = QUESTIONS[intent.action].of(intent)
    card = question.answer_on_node(asked) if intent.node else question.answer(asked)
    if intent.unread and not question.reports_unread:
        card = card.with_lines(locale.line(say("answer.unread", words=intent.unread), "warning"))
    if intent.corrected:
        card = card.with_lines(locale.line(say("note.corrected", words=intent.corrected), "muted"))
    if intent.read_by:
        card = card.with_lines(locale.line(say("model.was_used", model=intent.read_by), "muted"))
    return Private(card) if question.is_private and not asked.guard.site.channel(asked.conversation).logs else card
