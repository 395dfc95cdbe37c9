"""A stored message while it is being read, what may come of it, and what it may reach."""

from dataclasses import dataclass
from typing import NamedTuple

from bot.model.base import Language
from bot.model.card import Card
from bot.model.message import Message
from bot.model.phrase import Phrase
from bot.model.staff import Person
from bot.model.task import Task
from bot.nlu.llm.chain import Chain, Inquiry
from bot.nlu.reading import Reading
from bot.nlu.sentence import ASKING, Sentence
from bot.questions import Private
from bot.skills.switches import SkillSet
from bot.store.inbox import Received
from bot.tasks.context import Deferred, Speaker, TaskContext
from bot.tasks.decisions import TaskDecision


@dataclass(kw_only=True)
class RequestContext(TaskContext):
    """All that a request may reach."""

    skill_set: SkillSet
    models: Chain | None = None
    candidate: Chain | None = None


@dataclass
class Request:
    received: Received
    message: Message
    person: Person
    language: Language
    intent: Reading
    """The best reading so far."""
    sentence: Sentence
    follow_up: TaskDecision | None = None
    recalled: bool = False
    inquiry: Inquiry | None = None

    @property
    def speaker(self) -> Speaker:
        return Speaker(self.person, self.message.conversation, self.language)

    @property
    def may_answer(self) -> bool:
        """Whether it may be meant for an open card. By itself a bare name asks for a status, and "ok" for help."""
        bare = self.intent.action in ("status", "help") and not self.sentence.has(*ASKING, "mark")
        return bare or self.intent.action in ("clarify", "none")


class NotUnderstood(NamedTuple):
    why: Phrase
    card: Card


Response = Phrase | Card | NotUnderstood | Private | Task | TaskDecision | Deferred | None


@dataclass(frozen=True)
class Handled:
    message_id: int
    message: Message
    person: Person | None
    language: Language
    request: Request | None
    """None if the message was refused or ignored before it was read."""
    response: Response
