"""Reads a stored message, and turns it into an answer, a task or a decision."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import get_args

from bot.app import answer, decide, emergency, identify, propose, publish, records, skills, taps
from bot.app.context import App
from bot.app.follow_up import as_follow_up
from bot.model.base import Language
from bot.model.card import Card
from bot.model.errors import Refusal
from bot.model.intent import Change, Intent
from bot.model.intent import Decision as DecisionAction
from bot.model.message import MAX_TEXT_LENGTH, Message
from bot.model.phrase import Phrase, say
from bot.model.staff import Person
from bot.model.task import Task, Unclear
from bot.nlu.amending import understood
from bot.nlu.language import language_of
from bot.store.agenda import Lease
from bot.store.database import Transaction
from bot.store.inbox import Received

TRIES = 3


@dataclass(frozen=True)
class Request:
    message: Message
    person: Person
    language: Language


Order = Callable[[Transaction], Phrase]
"""Something that is done in the message's own transaction, and what to say of it."""
Response = Phrase | Card | answer.Private | Task | decide.Decision | Order | None


def understand(app: App, lease: Lease) -> None:
    with app.store.read() as tx:
        received = tx.inbox.unhandled(lease.subject)
    if received is None:
        return
    if lease.failures < TRIES:
        identify.look_up(app, received.arrival)
    if isinstance(received.arrival, Message):
        _read_message(app, received, received.arrival, given_up=lease.failures >= TRIES)
        return
    with app.store.write() as tx:
        tx.inbox.mark_handled(received.id)
        taps.settle(app, tx, received.arrival, whisper=True)


def _read_message(app: App, received: Received, message: Message, given_up: bool) -> None:
    with app.store.read() as tx:
        person = identify.known(app, tx, message)
    language = language_of(message.text) or "en"
    try:
        response = (
            say("internal_error") if given_up else _respond(app, message, received.in_last_minute, person, language)
        )
    except Refusal as refusal:
        response = refusal.why

    with app.store.write() as tx:
        tx.inbox.mark_handled(received.id)
        if isinstance(response, Task):
            publish.save(app, tx, response, propose.next_look(response, tx.now))
        task_id = response.id if isinstance(response, Task) else ""
        refused = {"answer": app.voice("en")(response)} if isinstance(response, Phrase) else {}
        where = f"{message.conversation.platform}:{message.conversation.channel}"
        sender = identify.name_in_records(person, message)
        tx.audit.record("request", sender, task_id, text=message.text.rstrip(), channel=where, **refused)
        if isinstance(response, Task):
            records.verdict(app, tx, response)
        elif isinstance(response, decide.Decision):
            _reply(app, tx, received.id, message, language, _settle_typed(app, tx, response, language))
        elif callable(response):
            _reply(app, tx, received.id, message, language, _carry_out(tx, response))
        elif response is not None:
            _reply(app, tx, received.id, message, language, response)


def _respond(app: App, message: Message, in_last_minute: int, person: Person | None, language: Language) -> Response:
    limits = app.guard.limits
    over_pace = in_last_minute - limits.requests_per_minute
    if person is None:
        return None if over_pace > 0 else identify.stranger(message).why
    if len(message.text) > MAX_TEXT_LENGTH:
        return say("refuse.too_long", limit=MAX_TEXT_LENGTH)
    skills.follow_switches(app)
    intent = app.reader.read(message.text, patient=over_pace <= 0)
    if over_pace > 0 and intent.action != "recover":
        # A flood is told so now and then, and not answered in kind.
        return say("refuse.pace", limit=limits.requests_per_minute) if over_pace % 10 == 1 else None

    request = Request(message, person, language)
    # A stop that waited in a queue is wanted more than ever.
    if app.now() - message.sent_at > limits.card_lifetime and not intent.everything:
        late = say("outcome.arrived_late", at=message.sent_at)
        if intent.action not in get_args(Change):
            return late
        task = _new_task(app, request, intent)
        task.finish("expired", late, app.now())
        return task
    return _route(app, request, intent)


def _route(app: App, request: Request, intent: Intent) -> Response:
    message = request.message
    if intent.everything:
        return lambda tx: emergency.stop_everything(app, tx, request.person)
    if intent.action == "resume":
        return lambda tx: emergency.resume(app, tx, request.person, message)
    if intent.action == "skills":
        return skills.obey(app, intent, request.person, message.conversation, request.language)
    if intent.action in get_args(DecisionAction):
        return decide.from_words(app, request.person, message, intent, request.language)
    if intent.action in ("clarify", "none") and (follow_up := as_follow_up(app, message, request.person)):
        return follow_up
    if intent.action == "none":
        return say("not_a_request")
    if intent.action == "clarify" and not (intent.doubt and intent.doubt.partial):
        return propose.puzzlement(app, intent)
    if (known := understood(intent)) and known.fault and known.fault in app.shelf.disabled:
        # Before any question about its target, which it would be no use to answer.
        task = _new_task(app, request, known)
        task.finish("refused", say("refuse.skill_disabled", name=known.fault), app.now())
        return task
    task = _new_task(app, request, intent)
    if intent.action in ("clarify", *get_args(Change)):
        propose.draft(app, task, request.person)
        return task
    try:
        return answer.answer(
            app, intent, request.person, message.sender.user_id, message.conversation, request.language
        )
    except Unclear as unclear:
        task.ask = unclear.ask
        return task


def _new_task(app: App, request: Request, intent: Intent) -> Task:
    return propose.new_task(app, intent, request.person, request.message.conversation, request.language)


def _carry_out(tx: Transaction, order: Order) -> Phrase:
    try:
        return order(tx)
    except Refusal as refusal:
        return refusal.why


def _settle_typed(app: App, tx: Transaction, decision: decide.Decision, language: Language) -> Phrase | Card:
    try:
        task = decide.settle(app, tx, decision)
    except Refusal as refusal:
        return refusal.why
    return app.voice(language).notice(decide.noted(task), "neutral")


def _reply(
    app: App, tx: Transaction, message_id: int, to: Message, language: Language, reply: Phrase | Card | answer.Private
) -> None:
    card = app.voice(language).notice(reply) if isinstance(reply, Phrase) else reply
    shown, reader = (card.card, to.sender.user_id) if isinstance(card, answer.Private) else (card, None)
    publish.post(app, tx, f"reply:{message_id}", to.conversation, shown, language, reader)
