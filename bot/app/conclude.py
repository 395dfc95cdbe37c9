"""Stores all that came of a message in one transaction: its task, its audit entry and its reply."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, get_args

from bot.app import (
    answer,
    canary,
    decide,
    identify,
    last_request,
    propose,
    publish,
    records,
)
from bot.app.context import App
from bot.app.decision import Decision
from bot.app.interpret import Request
from bot.app.route import NotUnderstood, Response
from bot.model.base import Json, Language
from bot.model.card import Card
from bot.model.errors import Refusal
from bot.model.intent import WORKLOAD_QUESTIONS, Question
from bot.model.message import API, Message, Outcome
from bot.model.phrase import Phrase
from bot.model.staff import Person
from bot.model.task import Task
from bot.nlu.context import changes_the_subject
from bot.nlu.language import language_of
from bot.nlu.spans import REMEDIES
from bot.store.database import Transaction


@dataclass(frozen=True)
class Handled:
    message_id: int
    message: Message
    person: Person | None
    language: Language
    request: Request | None
    """None if the message was refused or ignored before it was read."""
    response: Response


class Conclusion(NamedTuple):
    outcome: Outcome
    reply: Phrase | Card | answer.Private | None = None
    task: int | None = None


def conclude(app: App, tx: Transaction, handled: Handled) -> None:
    message, request = handled.message, handled.request
    task = handled.response if isinstance(handled.response, Task) else None
    tx.inbox.mark_handled(handled.message_id)
    if task:
        task.request = message.text.strip()
        publish.save(app, tx, task, propose.next_look(task, tx.now))
    if request and request.inquiry:
        canary.record(app, tx, request.inquiry, task.number if task else None)
    sender = identify.name_in_records(handled.person, message)
    tx.audit.record("request", sender, task.id if task else "", **_audit_details(app, handled))
    if handled.person:
        _remember(tx, handled, handled.person)
    if handled.person and _asks_for_a_change(handled):
        last_request.note_change(app, tx, handled.person, message.conversation, task)
    conclusion = _settle(app, tx, handled)
    if conclusion.reply is not None:
        _reply(app, tx, handled, conclusion.reply)
    if message.conversation.platform == API:
        tx.calls.conclude(handled.message_id, conclusion.outcome, conclusion.task)


def _audit_details(app: App, handled: Handled) -> Json:
    message, request, response = handled.message, handled.request, handled.response
    where = f"{message.conversation.platform}:{message.conversation.channel}"
    details: Json = {"text": message.text.rstrip(), "channel": where}
    if isinstance(response, Phrase | NotUnderstood):
        details["answer"] = app.voice("en")(response.why if isinstance(response, NotUnderstood) else response)
    if request and request.inquiry:
        details |= {"model_calls": request.inquiry.attempts, "model_version": request.inquiry.version}
    if request and request.intent.action in WORKLOAD_QUESTIONS:
        details["question"] = request.intent.slots()
    return details


def _remember(tx: Transaction, handled: Handled, person: Person) -> None:
    request, response = handled.request, handled.response
    remember = partial(last_request.remember, tx, person, handled.message.conversation, handled.message_id)
    if isinstance(response, Task):
        remember(task=response.number)
    elif request and request.intent.action == "extend" and request.intent.duration_s is None:
        remember(intent=request.intent)  # for the "30m" that answers it
    elif isinstance(response, Decision) and response.pointer:
        remember(task=response.pointer.number)
    elif request and request.intent.action in WORKLOAD_QUESTIONS:
        remember(intent=request.intent)
    elif request is None or changes_the_subject(request.sentence.words):
        remember()


def _asks_for_a_change(handled: Handled) -> bool:
    """A message that was refused before it was read may have."""
    request, response = handled.request, handled.response
    if isinstance(response, Task):
        return response.intent.action not in get_args(Question)
    if isinstance(response, Phrase | NotUnderstood | None):
        return request is None or request.sentence.words.has(*REMEDIES, "roll", "inject", "fault")
    return False


def _settle(app: App, tx: Transaction, handled: Handled) -> Conclusion:
    request, response = handled.request, handled.response
    if isinstance(response, Task):
        records.verdict(app, tx, response)
        return Conclusion("task", task=response.number)
    if isinstance(response, NotUnderstood):
        return Conclusion("unclear", response.card)
    if isinstance(response, Card | answer.Private):
        asks_which = request is not None and request.intent.action == "recover"
        return Conclusion("unclear" if asks_which else "answered", response)
    if response is None or isinstance(response, Phrase):
        return Conclusion("refused", response)
    try:
        if not isinstance(response, Decision):
            return Conclusion("answered", response(tx))
        task = decide.settle(app, tx, response)
    except Refusal as refusal:
        return Conclusion("refused", refusal.why)
    voice = app.voice(language_of(handled.message.text) or task.language)  # "8" is in no language
    return Conclusion("decided", voice.notice(decide.noted(task), "neutral"), task.number)


def _reply(app: App, tx: Transaction, handled: Handled, reply: Phrase | Card | answer.Private) -> None:
    to, language = handled.message, handled.language
    card = app.voice(language).notice(reply) if isinstance(reply, Phrase) else reply
    shown, reader = (card.card, to.sender.user_id) if isinstance(card, answer.Private) else (card, None)
    publish.post(app, tx, f"reply:{handled.message_id}", to.conversation, shown, language, reader)
