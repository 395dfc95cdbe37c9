"""What a message means: by itself, as an answer to an open card, after the last request, or as a model reads it."""

from dataclasses import dataclass
from functools import partial

from bot.app import last_request
from bot.app.consult import consult
from bot.app.context import App
from bot.app.decision import Decision
from bot.app.follow_up import as_follow_up
from bot.model.base import Language
from bot.model.intent import Intent
from bot.model.message import Message
from bot.model.staff import Person
from bot.nlu.context import in_context
from bot.nlu.llm.chain import Inquiry
from bot.nlu.llm.grounding import needs_a_model
from bot.nlu.moods import ASKING
from bot.nlu.sentence import Sentence
from bot.store.agenda import Lease
from bot.store.inbox import Received


@dataclass
class Request:
    received: Received
    message: Message
    person: Person
    language: Language
    intent: Intent
    """The best reading so far."""
    sentence: Sentence
    follow_up: Decision | None = None
    recalled: bool = False
    inquiry: Inquiry | None = None

    @property
    def may_answer(self) -> bool:
        """Whether it may be meant for an open card. By itself a bare name asks for a status, and "ok" for help."""
        bare = self.intent.action in ("status", "help") and not self.sentence.words.has(*ASKING, "mark")
        return bare or self.intent.action in ("clarify", "none")


class NeedsAModel(Exception):
    """The message goes on to workers of its own, so that a slow model holds up no other."""


def interpret(app: App, request: Request, lease: Lease) -> None:
    alone, message, sentence = request.intent, request.message, request.sentence
    if message.intent:
        return
    unsettled = alone.action in ("clarify", "none")
    if lease.kind == "reading":
        if unsettled:
            request.inquiry = consult(app, lease, request.received, message.conversation, request.person, sentence)
            request.intent = (request.inquiry and request.inquiry.intent) or alone
        return
    if request.may_answer:
        request.follow_up = as_follow_up(app, message, request.person)
    if request.follow_up or not (unsettled or alone.action == "diagnose"):
        return
    previous = last_request.recall(app, request.person, message.conversation, request.received.id)
    amend = partial(app.reader.read, message.text, patient=False)
    if previous and (completed := in_context(alone, sentence, previous, amend)):
        request.intent, request.recalled = completed, True
    elif app.models and needs_a_model(sentence, alone):
        raise NeedsAModel
