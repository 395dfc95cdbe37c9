"""A worker's job on a stored message: admit it, read it, route it, and store the result in one transaction."""

from functools import partial
from typing import NamedTuple, cast, get_args

from bot.cards import posting
from bot.cards.posting import ChatContext
from bot.incidents import commands
from bot.model.base import Json, Language
from bot.model.card import Card
from bot.model.errors import Refusal
from bot.model.llm import Usage
from bot.model.message import API, MAX_TEXT_LENGTH, CardAction, Message, Outcome, Tap
from bot.model.phrase import Phrase, say
from bot.model.staff import Person
from bot.model.states import Reason
from bot.model.task import Pointer, Task, Unclear, task_number
from bot.nlu.reading import WORKLOAD_QUESTIONS, Reading, understood, unsure
from bot.nlu.reading import Decision as DecisionAction
from bot.nlu.text import language_of
from bot.operations import OPERATIONS
from bot.operations.inject.plan import not_simulated
from bot.operations.rollback import Rollback
from bot.questions import Private, answer
from bot.questions.tasks import tasks_card
from bot.requests import conversation, identify, models, skills, taps, undo
from bot.requests.request import Handled, NotUnderstood, Request, RequestContext, Response
from bot.schedules import manage
from bot.store.database import Transaction
from bot.store.inbox import Received
from bot.store.jobs import Lease
from bot.tasks import audit, decisions, emergency_stop, propose, save
from bot.tasks.context import Saving, Speaker, TaskContext
from bot.tasks.decisions import TaskDecision

TRIES = 3
LOOK_AGAIN_AFTER_S = 0.25


class _Result(NamedTuple):
    outcome: Outcome
    reply: Phrase | Card | Private | None = None
    task: int | None = None


def handle_message(ctx: RequestContext, lease: Lease) -> Saving | None:
    """Read one stored message, or apply a tap whose sender first had to be looked up."""
    with ctx.store.read() as tx:
        if (received := tx.inbox.unhandled(lease.subject)) is None:
            return None
        person = identify.known(ctx, tx, received.arrival)
    if person is None and lease.failures < TRIES:
        identify.look_up(ctx, received.arrival)
        with ctx.store.read() as tx:
            person = identify.known(ctx, tx, received.arrival)
    if isinstance(received.arrival, Message):
        return _read_message(ctx, lease, received, received.arrival, person)
    return partial(_apply_deferred_tap, ctx, received.id, received.arrival)


def _apply_deferred_tap(ctx: TaskContext, tap_id: int, tap: Tap, tx: Transaction) -> None:
    tx.inbox.mark_handled(tap_id)
    taps.apply_tap(ctx, tx, tap, reply_privately=True)


def _read_message(
    ctx: RequestContext, lease: Lease, received: Received, message: Message, person: Person | None
) -> Saving | None:
    language = language_of(message.text) or "en"
    request, response = None, None
    try:
        if lease.failures >= TRIES:
            raise Refusal(say("internal_error"))
        request = _admit(ctx, received, message, person, language)
        if request and lease.kind == "message" and conversation.has_to_wait(ctx, request):
            return lambda tx: tx.jobs.schedule("message", received.id, tx.now + LOOK_AGAIN_AFTER_S)
        response = _respond(ctx, request, lease) if request else None
    except Refusal as refusal:
        response = refusal.why
    except conversation.NeedsAModel:
        return lambda tx: tx.jobs.schedule("reading", received.id, tx.now)
    handled = Handled(received.id, message, person, language, request, response)
    if not callable(response):
        return lambda tx: _store_result(ctx, tx, handled)
    with ctx.store.write() as tx:  # a command such as `stop` may touch any task, so it runs alone
        _store_result(ctx, tx, handled)
    return None


def _admit(
    ctx: RequestContext, received: Received, message: Message, person: Person | None, language: Language
) -> Request | None:
    """Read the message, with no model. Refuse a stranger or a flood, or return None to ignore it."""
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
    intent = intent if message.intent else conversation.ending_first(ctx, intent)
    if over_pace > 0 and intent.action != "recover":
        # A flood is told so now and then, and not answered in kind.
        if over_pace % 10 == 1:
            raise Refusal(say("refuse.pace", limit=limits.requests_per_minute))
        return None
    return Request(received, message, person, language, intent, ctx.reader.parser.scan(message.text))


def _respond(ctx: RequestContext, request: Request, lease: Lease) -> Response:
    sent_at = request.message.sent_at
    # A stop that waited in a queue is wanted more than ever.
    if ctx.now() - sent_at > ctx.guard.limits.card_lifetime and not request.intent.everything:
        late = say("outcome.arrived_late", at=sent_at)
        if request.intent.action not in OPERATIONS:
            return late
        task = _task_for(ctx, request, request.intent)
        task.finish(Reason.EXPIRED, late, ctx.now())
        return task
    conversation.read_in_context(ctx, request, lease)
    return request.follow_up or _route(ctx, request, request.intent)


def _route(ctx: RequestContext, request: Request, intent: Reading) -> Response:
    """Hand the request to whatever answers it, plans it or acts on it. Nothing is stored yet."""
    person, message, speaker = request.person, request.message, request.speaker
    if (known := understood(intent)) and known.action == "extend":
        intent = request.intent = known  # its task is checked first, and then a missing duration is asked for
    intent = request.intent = undo.with_ways_back(ctx, intent, speaker)
    if not propose.may_learn_its_name(ctx, intent, person):
        intent = request.intent = unsure("no_target", partial=intent.but(service=None, corrected=""))
    if intent.everything:
        return lambda tx: emergency_stop.stop_everything(ctx, tx, person, request.received.id)
    if intent.action == "uncordon" and (drill := _cordon_drill(ctx, intent)):
        return TaskDecision(person, message, "recover", drill.pointer())
    if refused := _refused_fault(ctx, request, intent):
        return refused
    match intent.action:
        case "resume":
            return lambda tx: emergency_stop.resume(ctx, tx, person, message, request.received.id)
        case "skills":
            return skills.run_command(ctx, intent, speaker)
        case "schedules":
            return manage.run_command(ctx, intent, speaker)
        case "incidents":
            return commands.run_command(ctx, intent, speaker)
        case "rerun":
            return _rerun(ctx, intent, speaker)
        case "undo" | "recover" if intent.task or intent.action == "undo":
            return _undo(ctx, request, intent)
        case action if action in get_args(DecisionAction):
            return _typed_decision(ctx, request, intent)
        case "none" | "clarify" if not (understood(intent) or propose.offered(ctx, intent.offers, person)):
            return _not_understood(ctx, request, intent)
    return _task_or_answer(ctx, request, intent)


def _cordon_drill(ctx: TaskContext, intent: Reading) -> Task | None:
    """The one drill that an `uncordon` ends. A model's reading or a what-if ends none without a tap."""
    meant = [] if intent.read_by or intent.dry_run else propose.in_force(ctx, intent)
    drills = [task for task in meant if task.is_drill and task.plan and task.plan.cordons]
    return drills[0] if len(drills) == 1 else None


def _refused_fault(ctx: RequestContext, request: Request, intent: Reading) -> Task | None:
    """Refuse a fault that cannot run, before any question about its target, which it would be no use to answer."""
    if intent.action not in ("inject", "clarify"):
        return None
    known = understood(intent)
    if fault := skills.unsimulated_fault(ctx, intent, request.sentence):
        refusal = not_simulated(fault)
    elif known and (fault := known.fault) and fault in ctx.skill_set.disabled:
        refusal = Refusal(say("refuse.skill_disabled", name=fault))
    else:
        return None
    task = _task_for(ctx, request, known or Reading(action="inject", fault=fault))
    task.finish(refusal.reason, refusal.why, ctx.now())
    return task


def _not_understood(ctx: TaskContext, request: Request, intent: Reading) -> NotUnderstood:
    why, away = propose.why_unclear(ctx, intent), bool(request.inquiry and not request.inquiry.was_answered)
    locale = ctx.locale(request.language)
    card = locale.notice(why).with_lines(*([locale.line(say("model.away"), "muted")] if away else []))
    # It may have been a mistyped answer.
    if (task := conversation.open_question(ctx, request.message, request.person)) and task.ask:
        card = card.with_lines(locale.line(say("ask.still_open", task=task.id, question=task.ask.prompt)))
    return NotUnderstood(why, card)


def _task_or_answer(ctx: RequestContext, request: Request, intent: Reading) -> Task | Card | Private:
    """Plan an operation, or answer a question. A question becomes a task only if Muster has to ask first."""
    task = _task_for(ctx, request, intent)
    if intent.action in ("clarify", *OPERATIONS):
        propose.draft(ctx, task, request.person)
        return task
    try:
        return answer(propose.asked(ctx, intent, request.speaker, request.message.sender.user_id))
    except Unclear as unclear:
        task.ask = unclear.ask
        return task


def _task_for(ctx: TaskContext, request: Request, intent: Reading) -> Task:
    task = propose.new_task(ctx, intent, request.speaker)
    if request.inquiry and request.inquiry.attempts:
        task.model_usage, task.model_version = Usage.of(request.inquiry.attempts), request.inquiry.version
    if request.inquiry and not request.inquiry.was_answered:
        task.note = say("model.away")
    elif request.recalled:
        task.note = say("note.recalled", target=intent.target or "")
    return task


def _store_result(ctx: RequestContext, tx: Transaction, handled: Handled) -> None:
    """Store all that came of the message: its task, its audit entry and its reply."""
    message, request = handled.message, handled.request
    task = handled.response if isinstance(handled.response, Task) else None
    tx.inbox.mark_handled(handled.message_id)
    if task:
        task.request = message.text.strip()
        save.save_task(ctx, tx, task, propose.next_job_at(task, tx.now))
    sender = identify.name_in_records(handled.person, message)
    tx.audit.record("request", sender, task.id if task else "", **_audit_details(ctx, handled))
    if handled.person:
        conversation.remember(ctx, tx, handled, handled.person)
    result = _carry_out(ctx, tx, handled)
    if request and request.inquiry:
        models.record_trial(ctx, tx, request.inquiry, task.number if task else None)
    if result.reply is not None:
        _reply(ctx, tx, handled, result.reply)
    if message.conversation.platform == API:
        tx.calls.conclude(handled.message_id, result.outcome, result.task)
    if waiting := tx.inbox.next_of_sender(handled.message_id):
        tx.jobs.hasten("message", waiting)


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


def _carry_out(ctx: TaskContext, tx: Transaction, handled: Handled) -> _Result:
    """Do the part of the response that has to share the message's transaction."""
    request, response = handled.request, handled.response
    if isinstance(response, Task):
        audit.verdict(ctx, tx, response)
        return _Result("task", task=response.number)
    if isinstance(response, NotUnderstood):
        return _Result("unclear", response.card)
    if isinstance(response, Card | Private):
        asks_which = request is not None and request.intent.action == "recover"
        return _Result("unclear" if asks_which else "answered", response)
    if response is None or isinstance(response, Phrase):
        return _Result("refused", response)
    try:
        if not isinstance(response, TaskDecision):
            return _Result("answered", response(tx))
        task = decisions.decide(ctx, tx, response)
    except Refusal as refusal:
        return _Result("refused", refusal.why)
    conversation.note_decision(ctx, tx, response.person, task)
    locale = ctx.locale(language_of(handled.message.text) or task.language)  # "8" is in no language
    return _Result("decided", locale.notice(decisions.noted(task), "neutral"), task.number)


def _reply(ctx: ChatContext, tx: Transaction, handled: Handled, reply: Phrase | Card | Private) -> None:
    to, language = handled.message, handled.language
    card = ctx.locale(language).notice(reply) if isinstance(reply, Phrase) else reply
    shown, reader = (card.card, to.sender.user_id) if isinstance(card, Private) else (card, None)
    posting.post(ctx, tx, f"reply:{handled.message_id}", to.conversation, shown, language, reader)


def _typed_decision(ctx: TaskContext, request: Request, intent: Reading) -> TaskDecision | Card:
    """The decision that the words mean, or a card that asks which task is to end."""
    person, message = request.person, request.message
    in_force = propose.in_force(ctx, intent) if not intent.task else []
    own = [
        task.id for task in in_force if task.conversation == message.conversation and task.authors[-1].id == person.id
    ]
    # "Extend" and "keep for good" are for their one temporary change here. "Keep it" may be about anything.
    is_for_own = intent.action == "extend" or (intent.action == "keep" and request.sentence.may_have("permanent"))
    if named := intent.task or (own[0] if len(own) == 1 and is_for_own else None):
        request.intent = intent.but(task=named)
        pointer = Pointer(number=task_number(named), revision=intent.task_revision)
        action, text = cast(CardAction, intent.action), intent.glass or intent.reason
        return TaskDecision(person, message, action, pointer, text, intent.duration_s, intent.cancels)
    if intent.action != "recover":
        waiting = conversation.waiting_for(ctx, message, person)
        if len(waiting) == 1 and intent.action == "reject":
            return TaskDecision(person, message, "reject", waiting[0].pointer())
        # A bare "confirm" runs nothing, since it names no revision.
        is_meant = waiting and intent.action in ("confirm", "reject")
        example = say(f"typed.{intent.action}", task=waiting[0].reference if is_meant else "E…")
        raise Refusal(say("refuse.name_the_task", example=example))
    drills = [task for task in in_force if task.is_drill]
    in_force = [task for task in in_force if task.is_drill or ctx.guard.may_see(person, task)]
    if not in_force:
        raise Refusal(say("refuse.nothing_active"))
    # Neither a model's reading nor "what if I stop the drill" is acted on without a tap.
    if len(drills) == 1 and not (intent.read_by or intent.dry_run):
        return TaskDecision(person, message, "recover", drills[0].pointer())
    # Ending a temporary change is a change, so it takes a tap even when there is only one.
    return tasks_card(drills or in_force, ctx.locale(request.language), say("ask.which_to_end"), endable=True)


def _undo(ctx: TaskContext, request: Request, order: Reading) -> Task | TaskDecision | Card:
    """Plan the way back from a change that has finished. One that is still in force is ended."""
    if order.task is None:
        earlier = undo.task_meant(ctx, order, request.speaker)
        if earlier.is_temporary and not earlier.outcome:  # it was not named, so ending it takes a tap
            return tasks_card([earlier], ctx.locale(request.language), say("ask.which_to_end"), endable=True)
        return undo.plan_undo(ctx, earlier, request.speaker)
    with ctx.store.read() as tx:
        named = tx.tasks.named(task_number(order.task))
    if named and named.outcome and not named.is_drill:
        return undo.plan_undo(ctx, undo.task_meant(ctx, order, request.speaker), request.speaker)
    return _typed_decision(ctx, request, order.but(action="recover"))


def _rerun(ctx: TaskContext, order: Reading, speaker: Speaker) -> Task:
    """Plan an earlier task's request again, as a new request of whoever asks now."""
    assert order.task is not None
    with ctx.store.read() as tx:
        earlier = tx.tasks.named(task_number(order.task))
    if earlier is None or not ctx.guard.may_see(speaker.person, earlier):
        raise Refusal(say("refuse.no_task"))
    # A model's guess that was never accepted is nobody's request.
    if earlier.intent.action not in OPERATIONS or earlier.intent.cron or (earlier.intent.read_by and not earlier.plan):
        raise Refusal(say("refuse.not_rerunnable", task=earlier.id))
    where = earlier.plan.place.model_dump() if earlier.plan and not earlier.plan.on_node else {}
    # "The previous version" would now be the very one that the rollback left.
    revision = earlier.plan.revision if earlier.plan else Rollback.of(earlier.intent).revision
    intent = earlier.intent.but(
        **where, revision=revision, reason="", glass="", corrected="", inexact=False, replicas_said_now=None
    )
    task = propose.new_task(ctx, intent, speaker)
    task.note = say("note.rerun", task=earlier.id)
    propose.draft(ctx, task, speaker.person)
    return task
