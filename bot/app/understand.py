"""Reads a stored message, and turns it into an answer, a task or a decision."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, get_args

from bot.app import (
    answer,
    asking,
    canary,
    decide,
    emergency,
    identify,
    last_request,
    propose,
    publish,
    records,
    respond,
    schedules,
    skills,
    taps,
)
from bot.app.context import App
from bot.app.decision import Decision
from bot.app.interpret import ForTheModels, Request, interpret
from bot.app.rerun import rerun
from bot.model.base import Json, Language
from bot.model.card import Card
from bot.model.errors import Refusal
from bot.model.intent import Change, Intent
from bot.model.intent import Decision as DecisionAction
from bot.model.llm import Usage
from bot.model.message import API, MAX_TEXT_LENGTH, Message, Outcome
from bot.model.phrase import Phrase, say
from bot.model.staff import Person
from bot.model.task import Task, Unclear
from bot.nlu.amending import understood
from bot.nlu.context import changes_the_subject
from bot.nlu.language import language_of
from bot.nlu.sentence import Sentence
from bot.store.agenda import Lease
from bot.store.database import Transaction
from bot.store.inbox import Received

TRIES = 3


Order = Callable[[Transaction], Phrase]
"""Something that is done in the message's own transaction, and what to say of it."""


class Puzzled(NamedTuple):
    why: Phrase
    card: Card


class Conclusion(NamedTuple):
    outcome: Outcome
    reply: Phrase | Card | answer.Private | None = None
    task: int | None = None


Response = Phrase | Card | Puzzled | answer.Private | Task | Decision | Order | None


def understand(app: App, lease: Lease) -> None:
    with app.store.read() as tx:
        received = tx.inbox.unhandled(lease.subject)
    if received is None:
        return
    if lease.failures < TRIES:
        identify.look_up(app, received.arrival)
    if isinstance(received.arrival, Message):
        _read_message(app, lease, received, received.arrival)
        return
    with app.store.write() as tx:
        tx.inbox.mark_handled(received.id)
        taps.settle(app, tx, received.arrival, whisper=True)


def _read_message(app: App, lease: Lease, received: Received, message: Message) -> None:
    with app.store.read() as tx:
        person = identify.known(app, tx, message)
    language = language_of(message.text) or "en"
    request, response = None, None
    try:
        if lease.failures >= TRIES:
            raise Refusal(say("internal_error"))
        request = _admit(app, received, message, person, language)
        response = _respond(app, request, lease) if request else None
    except Refusal as refusal:
        response = refusal.why
    except ForTheModels:
        with app.store.write() as tx:
            tx.agenda.schedule("reading", received.id, tx.now)
        return

    with app.store.write() as tx:
        tx.inbox.mark_handled(received.id)
        if isinstance(response, Task):
            response.request = message.text.strip()
            publish.save(app, tx, response, propose.next_look(response, tx.now))
        if request and request.inquiry:
            canary.record(app, tx, request.inquiry, response.number if isinstance(response, Task) else None)
        task_id = response.id if isinstance(response, Task) else ""
        sender = identify.name_in_records(person, message)
        tx.audit.record("request", sender, task_id, **_particulars(app, message, request, response))
        if person:
            _remember(tx, received.id, message, person, request, response)
        outcome, reply, task = _conclude(app, tx, request, response, language)
        if reply is not None:
            _reply(app, tx, received.id, message, language, reply)
        if message.conversation.platform == API:
            tx.calls.conclude(received.id, outcome, task)


def _admit(app: App, received: Received, message: Message, person: Person | None, language: Language) -> Request | None:
    """The grammar's reading, unless the message is refused, or gets no answer at all."""
    limits = app.guard.limits
    over_pace = received.in_last_minute - limits.requests_per_minute
    if person is None:
        if over_pace > 0:
            return None
        raise identify.stranger(message)
    if len(message.text) > MAX_TEXT_LENGTH:
        raise Refusal(say("refuse.too_long", limit=MAX_TEXT_LENGTH))
    skills.follow_switches(app)
    intent = message.intent or app.reader.read(message.text, patient=over_pace <= 0)
    if over_pace > 0 and intent.action != "recover":
        # A flood is told so now and then, and not answered in kind.
        if over_pace % 10 == 1:
            raise Refusal(say("refuse.pace", limit=limits.requests_per_minute))
        return None
    return Request(received, message, person, language, intent, Sentence(message.text, app.reader.grammar))


def _respond(app: App, request: Request, lease: Lease) -> Response:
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
    return request.follow_up or _route(app, request, request.intent)


def _route(app: App, request: Request, intent: Intent) -> Response:
    message = request.message
    if intent.everything:
        return lambda tx: emergency.stop_everything(app, tx, request.person)
    if intent.action == "resume":
        return lambda tx: emergency.resume(app, tx, request.person, message)
    if intent.action == "skills":
        return skills.obey(app, intent, request.person, message.conversation, request.language)
    if intent.action == "schedules":
        return schedules.obey(app, intent, request.person, message, request.language)
    if intent.action == "rerun":
        return rerun(app, intent, request.person, message.conversation, request.language)
    if intent.action == "incidents":
        return respond.obey(app, intent, request.person, message.conversation, request.language)
    if intent.action in get_args(DecisionAction):
        return decide.from_words(app, request.person, message, intent, request.language)
    if intent.action in ("none", "clarify") and not (intent.doubt and intent.doubt.partial):
        why, away = asking.puzzlement(app, intent), bool(request.inquiry and not request.inquiry.was_answered)
        voice = app.voice(request.language)
        return Puzzled(why, asking.with_nearest(why, intent, request.sentence, voice, model_away=away))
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
    task = propose.new_task(app, intent, request.person, request.message.conversation, request.language)
    if request.inquiry and request.inquiry.attempts:
        task.model_usage, task.model_version = Usage.of(request.inquiry.attempts), request.inquiry.version
    task.note = say("note.recalled", target=intent.service or intent.node or "") if request.recalled else None
    return task


def _particulars(app: App, message: Message, request: Request | None, response: Response) -> Json:
    where = f"{message.conversation.platform}:{message.conversation.channel}"
    particulars: Json = {"text": message.text.rstrip(), "channel": where}
    if isinstance(response, Phrase | Puzzled):
        particulars["answer"] = app.voice("en")(response.why if isinstance(response, Puzzled) else response)
    if request and request.inquiry:
        particulars |= {"model_calls": request.inquiry.attempts, "model_version": request.inquiry.version}
    if request and request.intent.action in ("status", "logs", "events", "diagnose"):
        particulars["question"] = request.intent.slots()
    return particulars


def _remember(
    tx: Transaction, message_id: int, message: Message, person: Person, request: Request | None, response: Response
) -> None:
    remember = partial(last_request.remember, tx, person, message.conversation, message_id)
    if isinstance(response, Task):
        remember(task=response.number)
    elif isinstance(response, Decision) and response.pointer:
        remember(task=response.pointer.number)
    elif request and request.intent.action in ("status", "logs", "events", "diagnose"):
        remember(intent=request.intent)
    elif request is None or changes_the_subject(request.sentence.words):
        remember()


def _conclude(app: App, tx: Transaction, request: Request | None, response: Response, language: Language) -> Conclusion:
    if isinstance(response, Task):
        records.verdict(app, tx, response)
        return Conclusion("task", task=response.number)
    if isinstance(response, Puzzled):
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
    return Conclusion("decided", app.voice(language).notice(decide.noted(task), "neutral"), task.number)


def _reply(
    app: App, tx: Transaction, message_id: int, to: Message, language: Language, reply: Phrase | Card | answer.Private
) -> None:
    card = app.voice(language).notice(reply) if isinstance(reply, Phrase) else reply
    shown, reader = (card.card, to.sender.user_id) if isinstance(card, answer.Private) else (card, None)
    publish.post(app, tx, f"reply:{message_id}", to.conversation, shown, language, reader)
