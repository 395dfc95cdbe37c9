"""Hands a request to whatever answers it, plans it or acts on it. What comes back is not stored yet."""

from collections.abc import Callable
from typing import NamedTuple, get_args

from bot.app import (
    answer,
    asking,
    decide,
    emergency,
    propose,
    respond,
    schedules,
    skills,
)
from bot.app.context import App
from bot.app.decision import Decision
from bot.app.follow_up import open_question
from bot.app.interpret import Request, interpret
from bot.app.rerun import rerun
from bot.model.card import Card, Line
from bot.model.intent import Change, Intent
from bot.model.intent import Decision as DecisionAction
from bot.model.llm import Usage
from bot.model.phrase import Phrase, say
from bot.model.task import Task, Unclear
from bot.nlu.amending import understood
from bot.store.agenda import Lease
from bot.store.database import Transaction

Deferred = Callable[[Transaction], Phrase]
"""Something that is done in the message's own transaction, and what to say of it."""


class NotUnderstood(NamedTuple):
    why: Phrase
    card: Card


Response = Phrase | Card | NotUnderstood | answer.Private | Task | Decision | Deferred | None


def response_to(app: App, request: Request, lease: Lease) -> Response:
    sent_at = request.message.sent_at
    # A stop that waited in a queue is wanted more than ever.
    if app.now() - sent_at > app.guard.limits.card_lifetime and not request.intent.everything:
        late = say("outcome.arrived_late", at=sent_at)
        if request.intent.action not in get_args(Change):
            return late
        task = _new_task(app, request, request.intent)
        task.finish("expired", late, app.now())
        return task
    interpret(app, request, lease)
    return request.follow_up or _by_action(app, request, request.intent)


def _by_action(app: App, request: Request, intent: Intent) -> Response:
    person, message, language = request.person, request.message, request.language
    if (known := understood(intent)) and known.action == "extend":
        intent = request.intent = known  # its task is checked first, and then a missing duration is asked for
    if intent.everything:
        return lambda tx: emergency.stop_everything(app, tx, person, request.received.id)
    if intent.action in ("inject", "clarify") and (
        fault := skills.unsimulated_fault(app, intent, request.sentence.words)
    ):
        task = _new_task(app, request, understood(intent) or Intent(action="inject", fault=fault))
        task.finish("refused", skills.not_simulated(fault), app.now())
        return task
    match intent.action:
        case "resume":
            return lambda tx: emergency.resume(app, tx, person, message, request.received.id)
        case "skills":
            return skills.run_command(app, intent, person, message.conversation, language)
        case "schedules":
            return schedules.run_command(app, intent, person, message, language)
        case "incidents":
            return respond.run_command(app, intent, person, message.conversation, language)
        case "rerun":
            return rerun(app, intent, person, message.conversation, language)
        case action if action in get_args(DecisionAction):
            return decide.from_words(app, person, message, intent, language)
        case "none" | "clarify" if not (intent.doubt and intent.doubt.partial):
            return _not_understood(app, request, intent)
    return _task_or_answer(app, request, intent)


def _not_understood(app: App, request: Request, intent: Intent) -> NotUnderstood:
    why, away = asking.why_unclear(app, intent), bool(request.inquiry and not request.inquiry.was_answered)
    voice = app.voice(request.language)
    card = asking.with_nearest(why, intent, request.sentence, voice, model_away=away)
    # It may have been a mistyped answer.
    if (task := open_question(app, request.message, request.person)) and task.ask:
        waits = Line(text=voice(say("ask.still_open", task=task.id, question=task.ask.prompt)))
        card = card.model_copy(update={"lines": (*card.lines, waits)})
    return NotUnderstood(why, card)


def _task_or_answer(app: App, request: Request, intent: Intent) -> Task | Card | answer.Private:
    """A question becomes a task only if it has to be asked back."""
    if (known := understood(intent)) and known.fault and known.fault in app.shelf.disabled:
        # Before any question about its target, which it would be no use to answer.
        task = _new_task(app, request, known)
        task.finish("refused", say("refuse.skill_disabled", name=known.fault), app.now())
        return task
    task, person, message = _new_task(app, request, intent), request.person, request.message
    if intent.action in ("clarify", *get_args(Change)):
        propose.draft(app, task, person)
        return task
    try:
        return answer.answer(app, intent, person, message.sender.user_id, message.conversation, request.language)
    except Unclear as unclear:
        task.ask = unclear.ask
        return task


def _new_task(app: App, request: Request, intent: Intent) -> Task:
    task = propose.new_task(app, intent, request.person, request.message.conversation, request.language)
    if request.inquiry and request.inquiry.attempts:
        task.model_usage, task.model_version = Usage.of(request.inquiry.attempts), request.inquiry.version
    task.note = say("note.recalled", target=intent.service or intent.node or "") if request.recalled else None
    return task
