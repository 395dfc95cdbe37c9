"""A worker's turn on a stored message: admit it, read it, `route` it, and `conclude` it."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, cast, get_args

from bot.cards import posting
from bot.cards.posting import ChatContext
from bot.incidents import commands
from bot.model.base import Json, Language
from bot.model.card import Card, Line
from bot.model.errors import Refusal
from bot.model.llm import Usage
from bot.model.message import API, MAX_TEXT_LENGTH, CardAction, Message, Outcome
from bot.model.phrase import Phrase, say
from bot.model.staff import Person
from bot.model.task import Pointer, Task, Unclear, task_number
from bot.nlu.amending import understood
from bot.nlu.context import changes_the_subject, in_context
from bot.nlu.language import language_of
from bot.nlu.llm.grounding import needs_a_model
from bot.nlu.reading import WORKLOAD_QUESTIONS, Reading
from bot.nlu.reading import Decision as DecisionAction
from bot.nlu.replies import declines
from bot.nlu.sentence import Sentence
from bot.nlu.spans import PADDING, REMEDIES
from bot.operations import OPERATIONS
from bot.operations.inject import plan
from bot.questions import QUESTIONS, Private, answer
from bot.questions.tasks import tasks_card
from bot.requests import canary, conversation, identify, ordering, receive, skills
from bot.requests.conversation import as_follow_up, names_a_task, open_question
from bot.requests.models import consult
from bot.requests.request import NotUnderstood, Request, RequestContext, Response
from bot.requests.rerun import rerun
from bot.schedules import manage
from bot.store.database import Transaction
from bot.store.inbox import Received
from bot.store.jobs import Lease
from bot.tasks import audit, clarify, decisions, emergency_stop, propose, save
from bot.tasks.context import TaskContext
from bot.tasks.decisions import Decision

TRIES = 3
LOOK_AGAIN_AFTER_S = 0.25


def handle_message(ctx: RequestContext, lease: Lease) -> None:
    with ctx.store.read() as tx:
        received = tx.inbox.unhandled(lease.subject)
    if received is None:
        return
    if lease.failures < TRIES:
        identify.look_up(ctx, received.arrival)
    if isinstance(received.arrival, Message):
        _read_message(ctx, lease, received, received.arrival)
        return
    with ctx.store.write() as tx:
        tx.inbox.mark_handled(received.id)
        receive.settle_tap(ctx, tx, received.arrival, reply_privately=True)


def _read_message(ctx: RequestContext, lease: Lease, received: Received, message: Message) -> None:
    with ctx.store.read() as tx:
        person = identify.known(ctx, tx, message)
    language = language_of(message.text) or "en"
    request, response = None, None
    try:
        if lease.failures >= TRIES:
            raise Refusal(say("internal_error"))
        request = _admit(ctx, received, message, person, language)
        if request and lease.kind == "message" and ordering.has_to_wait(ctx, request):
            with ctx.store.write() as tx:
                tx.jobs.schedule("message", received.id, tx.now + LOOK_AGAIN_AFTER_S)
            return
        response = response_to(ctx, request, lease) if request else None
    except Refusal as refusal:
        response = refusal.why
    except NeedsAModel:
        with ctx.store.write() as tx:
            tx.jobs.schedule("reading", received.id, tx.now)
        return
    with ctx.store.write() as tx:
        conclude(ctx, tx, Handled(received.id, message, person, language, request, response))
        if waiting := tx.inbox.next_of_sender(received.id):
            tx.jobs.hasten("message", waiting)


def _admit(
    ctx: RequestContext, received: Received, message: Message, person: Person | None, language: Language
) -> Request | None:
    """The grammar's reading, unless the message is refused, or gets no answer at all."""
    limits = ctx.guard.limits
    over_pace = received.in_last_minute - limits.requests_per_minute
    if person is None:
        if over_pace > 0:
            return None
        raise identify.stranger(message)
    if len(message.text) > MAX_TEXT_LENGTH:
        raise Refusal(say("refuse.too_long", limit=MAX_TEXT_LENGTH))
    skills.follow_switches(ctx)
    intent = Reading.of(message.intent) if message.intent else ctx.reader.read(message.text, patient=over_pace <= 0)
    if over_pace > 0 and intent.action != "recover":
        # A flood is told so now and then, and not answered in kind.
        if over_pace % 10 == 1:
            raise Refusal(say("refuse.pace", limit=limits.requests_per_minute))
        return None
    return Request(received, message, person, language, intent, Sentence(message.text, ctx.reader.grammar))


class NeedsAModel(Exception):
    """The message goes on to workers of its own, so that a slow model holds up no other."""


def interpret(ctx: RequestContext, request: Request, lease: Lease) -> None:
    alone, message, sentence = request.intent, request.message, request.sentence
    if message.intent:
        return
    unsettled = alone.action in ("clarify", "none")
    if lease.kind == "reading":
        if unsettled:
            request.inquiry = consult(ctx, lease, request.received, message.conversation, request.person, sentence)
            request.intent = (request.inquiry and request.inquiry.intent) or alone
        return
    incomplete = unsettled or alone.action == "diagnose"
    previous = (
        conversation.recall(ctx, request.person, message.conversation, request.received.id) if incomplete else None
    )
    amend = partial(ctx.reader.read, message.text, patient=False)
    completed = in_context(alone, sentence, previous, amend) if previous else None
    if previous and (extension := _as_extension(previous, completed, request)):
        request.intent = extension
        return
    if request.may_answer:
        request.follow_up = as_follow_up(ctx, message, request.person)
    if request.follow_up or not incomplete:
        return
    if completed:
        request.intent, request.recalled = completed, True
    elif ctx.models and needs_a_model(sentence, alone):
        raise NeedsAModel


def _as_extension(previous: Reading, completed: Reading | None, request: Request) -> Reading | None:
    """The answer to "extend by how long?", which is for no open card. After a bare number or a typo, ask again."""
    if previous.action != "extend" or previous.duration_s is not None or names_a_task(request.message.text):
        return None
    if completed and completed.action == "extend" and completed.duration_s:
        return completed
    said = request.sentence.words.kinds - PADDING
    return previous if said and said <= {"number", "unknown"} and not declines(request.message.text) else None


def response_to(ctx: RequestContext, request: Request, lease: Lease) -> Response:
    sent_at = request.message.sent_at
    # A stop that waited in a queue is wanted more than ever.
    if ctx.now() - sent_at > ctx.guard.limits.card_lifetime and not request.intent.everything:
        late = say("outcome.arrived_late", at=sent_at)
        if request.intent.action not in OPERATIONS:
            return late
        task = _task_for(ctx, request, request.intent)
        task.finish("expired", late, ctx.now())
        return task
    interpret(ctx, request, lease)
    return request.follow_up or _by_action(ctx, request, request.intent)


def _by_action(ctx: RequestContext, request: Request, intent: Reading) -> Response:
    person, message, language = request.person, request.message, request.language
    if (known := understood(intent)) and known.action == "extend":
        intent = request.intent = known  # its task is checked first, and then a missing duration is asked for
    if intent.everything:
        return lambda tx: emergency_stop.stop_everything(ctx, tx, person, request.received.id)
    if intent.action in ("inject", "clarify") and (
        fault := skills.unsimulated_fault(ctx, intent, request.sentence.words)
    ):
        task = _task_for(ctx, request, understood(intent) or Reading(action="inject", fault=fault))
        task.finish("refused", plan.not_simulated(fault), ctx.now())
        return task
    match intent.action:
        case "resume":
            return lambda tx: emergency_stop.resume(ctx, tx, person, message, request.received.id)
        case "skills":
            return skills.run_command(ctx, intent, person, message.conversation, language)
        case "schedules":
            return manage.run_command(ctx, intent, person, message, language)
        case "incidents":
            return commands.run_command(ctx, intent, person, message.conversation, language)
        case "rerun":
            return rerun(ctx, intent, person, message.conversation, language)
        case action if action in get_args(DecisionAction):
            return _typed_decision(ctx, person, message, intent, language)
        case "none" | "clarify" if not (intent.doubt and intent.doubt.partial):
            return _not_understood(ctx, request, intent)
    return _task_or_answer(ctx, request, intent)


def _not_understood(ctx: TaskContext, request: Request, intent: Reading) -> NotUnderstood:
    why, away = clarify.why_unclear(ctx, intent), bool(request.inquiry and not request.inquiry.was_answered)
    locale = ctx.locale(request.language)
    card = clarify.with_nearest(why, intent, request.sentence, locale, model_away=away)
    # It may have been a mistyped answer.
    if (task := open_question(ctx, request.message, request.person)) and task.ask:
        waits = Line(text=locale(say("ask.still_open", task=task.id, question=task.ask.prompt)))
        card = card.model_copy(update={"lines": (*card.lines, waits)})
    return NotUnderstood(why, card)


def _task_or_answer(ctx: RequestContext, request: Request, intent: Reading) -> Task | Card | Private:
    """A question becomes a task only if it has to be asked back."""
    if (known := understood(intent)) and known.fault and known.fault in ctx.skill_set.disabled:
        # Before any question about its target, which it would be no use to answer.
        task = _task_for(ctx, request, known)
        task.finish("refused", say("refuse.skill_disabled", name=known.fault), ctx.now())
        return task
    task, person, message = _task_for(ctx, request, intent), request.person, request.message
    if intent.action in ("clarify", *OPERATIONS):
        propose.draft(ctx, task, person)
        return task
    try:
        return answer(ctx.asked(intent, person, message.sender.user_id, message.conversation, request.language))
    except Unclear as unclear:
        task.ask = unclear.ask
        return task


def _task_for(ctx: TaskContext, request: Request, intent: Reading) -> Task:
    task = propose.new_task(ctx, intent, request.person, request.message.conversation, request.language)
    if request.inquiry and request.inquiry.attempts:
        task.model_usage, task.model_version = Usage.of(request.inquiry.attempts), request.inquiry.version
    task.note = say("note.recalled", target=intent.service or intent.node or "") if request.recalled else None
    return task


def _typed_decision(
    ctx: TaskContext, person: Person, message: Message, intent: Reading, language: Language
) -> Decision | Card:
    if intent.task:
        pointer = Pointer(number=task_number(intent.task), revision=intent.task_revision)
        text = intent.glass or intent.reason
        return Decision(
            person, message, cast(CardAction, intent.action), pointer, text, intent.duration_s, intent.cancels
        )
    if intent.action != "recover":
        example = say(f"typed.{intent.action}", task="E…")
        raise Refusal(say("refuse.name_the_task", example=example))
    with ctx.store.read() as tx:
        in_force = [task for task in tx.tasks.in_states(("running", "holding")) if _could_be_meant(task, intent)]
    drills = [task for task in in_force if task.is_drill]
    in_force = [task for task in in_force if task.is_drill or ctx.guard.may_see(person, task)]
    if not in_force:
        raise Refusal(say("refuse.nothing_active"))
    # Neither a model's reading nor "what if I stop the drill" is acted on without a tap.
    if len(drills) == 1 and not (intent.read_by or intent.dry_run):
        return Decision(person, message, "recover", drills[0].pointer())
    # Ending a temporary change is a change, so it takes a tap even when there is only one.
    return tasks_card(drills or in_force, ctx.locale(language), say("ask.which_to_end"), endable=True)


def _could_be_meant(task: Task, intent: Reading) -> bool:
    if task.plan is None or not task.is_temporary:
        return False
    actual = task.plan.place.model_dump() | {"fault": Reading.of(task.intent).fault}
    actual |= {"service": task.intent.service or "", "node": task.intent.node or ""}
    return all(getattr(intent, slot) in (None, value) for slot, value in actual.items())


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
    reply: Phrase | Card | Private | None = None
    task: int | None = None


def conclude(ctx: RequestContext, tx: Transaction, handled: Handled) -> None:
    message, request = handled.message, handled.request
    task = handled.response if isinstance(handled.response, Task) else None
    tx.inbox.mark_handled(handled.message_id)
    if task:
        task.request = message.text.strip()
        save.save_task(ctx, tx, task, propose.next_look(task, tx.now))
    if request and request.inquiry:
        canary.record(ctx, tx, request.inquiry, task.number if task else None)
    sender = identify.name_in_records(handled.person, message)
    tx.audit.record("request", sender, task.id if task else "", **_audit_details(ctx, handled))
    if handled.person:
        _remember(tx, handled, handled.person)
    if handled.person and _asks_for_a_change(handled):
        conversation.note_change(ctx, tx, handled.person, message.conversation, task)
    conclusion = _carry_out(ctx, tx, handled)
    if conclusion.reply is not None:
        _reply(ctx, tx, handled, conclusion.reply)
    if message.conversation.platform == API:
        tx.calls.conclude(handled.message_id, conclusion.outcome, conclusion.task)


def _audit_details(ctx: ChatContext, handled: Handled) -> Json:
    message, request, response = handled.message, handled.request, handled.response
    where = f"{message.conversation.platform}:{message.conversation.channel}"
    details: Json = {"text": message.text.rstrip(), "channel": where}
    if isinstance(response, Phrase | NotUnderstood):
        details["answer"] = ctx.locale("en")(response.why if isinstance(response, NotUnderstood) else response)
    if request and request.inquiry:
        details |= {"model_calls": request.inquiry.attempts, "model_version": request.inquiry.version}
    if request and request.intent.action in WORKLOAD_QUESTIONS:
        details["question"] = request.intent.slots()
    return details


def _remember(tx: Transaction, handled: Handled, person: Person) -> None:
    request, response = handled.request, handled.response
    remember = partial(conversation.remember, tx, person, handled.message.conversation, handled.message_id)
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
        return response.intent.action not in QUESTIONS
    if isinstance(response, Phrase | NotUnderstood | None):
        return request is None or request.sentence.words.has(*REMEDIES, "roll", "inject", "fault")
    return False


def _carry_out(ctx: TaskContext, tx: Transaction, handled: Handled) -> Conclusion:
    request, response = handled.request, handled.response
    if isinstance(response, Task):
        audit.verdict(ctx, tx, response)
        return Conclusion("task", task=response.number)
    if isinstance(response, NotUnderstood):
        return Conclusion("unclear", response.card)
    if isinstance(response, Card | Private):
        asks_which = request is not None and request.intent.action == "recover"
        return Conclusion("unclear" if asks_which else "answered", response)
    if response is None or isinstance(response, Phrase):
        return Conclusion("refused", response)
    try:
        if not isinstance(response, Decision):
            return Conclusion("answered", response(tx))
        task = decisions.decide(ctx, tx, response)
    except Refusal as refusal:
        return Conclusion("refused", refusal.why)
    conversation.note_decision(ctx, tx, response.person, task)
    locale = ctx.locale(language_of(handled.message.text) or task.language)  # "8" is in no language
    return Conclusion("decided", locale.notice(decisions.noted(task), "neutral"), task.number)


def _reply(ctx: ChatContext, tx: Transaction, handled: Handled, reply: Phrase | Card | Private) -> None:
    to, language = handled.message, handled.language
    card = ctx.locale(language).notice(reply) if isinstance(reply, Phrase) else reply
    shown, reader = (card.card, to.sender.user_id) if isinstance(card, Private) else (card, None)
    posting.post(ctx, tx, f"reply:{handled.message_id}", to.conversation, shown, language, reader)
