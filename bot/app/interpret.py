"""What a message means: by itself, as an answer to an open card, after the last request, or as a model reads it."""

from dataclasses import dataclass
from functools import partial

from bot.app import last_request
from bot.app.consult import consult
from bot.app.context import App
from bot.app.decision import Decision
from bot.app.follow_up import as_follow_up, names_a_task
from bot.model.base import Language
from bot.model.intent import Intent
from bot.model.message import Message
from bot.model.staff import Person
from bot.nlu.context import in_context
from bot.nlu.llm.chain import Inquiry
from bot.nlu.llm.grounding import needs_a_model
from bot.nlu.moods import ASKING
from bot.nlu.replies import declines
from bot.nlu.sentence import Sentence
from bot.nlu.spans import PADDING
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
    incomplete = unsettled or alone.action == "diagnose"
    previous = (
        last_request.recall(app, request.person, message.conversation, request.received.id) if incomplete else None
    )
    amend = partial(app.reader.read, message.text, patient=False)
    completed = in_context(alone, sentence, previous, amend) if previous else None
    if previous and (extension := _as_extension(previous, completed, request)):
        request.intent = extension
        return
    if request.may_answer:
        request.follow_up = as_follow_up(app, message, request.person)
    if request.follow_up or not incomplete:
        return
    if completed:
        request.intent, request.recalled = completed, True
    elif app.models and needs_a_model(sentence, alone):
        raise NeedsAModel


def _as_extension(previous: Intent, completed: Intent | None, request: Request) -> Intent | None:
    """The answer to "extend by how long?", which is for no open card. After a bare number or a typo, ask again."""
    if previous.action != "extend" or previous.duration_s is not None or names_a_task(request.message.text):
        return None
    if completed and completed.action == "extend" and completed.duration_s:
        return completed
    said = request.sentence.words.kinds - PADDING
    return previous if said and said <= {"number", "unknown"} and not declines(request.message.text) else None
