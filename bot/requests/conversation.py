"""Reads a message in its thread: "restart it" after a request, or "make it 3" as feedback on an open card.

Workers read side by side, so `has_to_wait` holds a message back until those that it may depend on have been read.
"""

import re
from functools import partial

from bot.cards.posting import ChatContext
from bot.model.base import Frozen
from bot.model.errors import Refusal
from bot.model.intent import Intent
from bot.model.message import Conversation, Message
from bot.model.phrase import Phrase, say
from bot.model.staff import Person
from bot.model.states import ACTIVE, WAITING, Reason
from bot.model.task import Task, task_number
from bot.nlu.context import adjusts, changes_the_subject, in_context
from bot.nlu.llm.grounding import needs_a_model
from bot.nlu.outcome import distinct
from bot.nlu.reading import WORKLOAD_QUESTIONS, Reading, understood, unsure
from bot.nlu.replies import declines, may_stop_a_drill, only_calls_off
from bot.nlu.sentence import PADDING, TARGETS, VERBS
from bot.operations import OPERATIONS
from bot.operations.game_day import GameDay
from bot.questions import QUESTIONS
from bot.requests.models import consult
from bot.requests.request import Handled, NotUnderstood, Request, RequestContext
from bot.store.database import Transaction
from bot.store.jobs import Lease
from bot.tasks import audit, propose, revise, save
from bot.tasks.context import TaskContext
from bot.tasks.decisions import TaskDecision
from bot.tasks.revise import choices_meant

KEPT_FOR_S = 600
_LEADING_TASK = re.compile(r"\s*[eE](\d{1,9})(?:\.\d+)?[\s,:，：]+(?=\S)")


class NeedsAModel(Exception):
    """The message goes on to workers of its own, so that a slow model holds up no other."""


class _LastRequest(Frozen):
    """What one person last asked for in one thread. It is one intent, so it never grows."""

    message: int
    intent: Intent | None = None
    task: int | None = None
    """A task has the intent as answers and feedback have left it."""


def read_in_context(ctx: RequestContext, request: Request, lease: Lease) -> None:
    """Complete a reading from the last request, tie it to an open card, or have a model read it."""
    alone, message, sentence = request.intent, request.message, request.sentence
    if message.intent:
        return
    unsettled = alone.action in ("clarify", "none")
    incomplete = unsettled or alone.action == "diagnose"
    previous = _last_request(ctx, request.person, message.conversation, request.received.id) if incomplete else None
    if alone.action == "diagnose" and sentence.may_have("fixing") and not (previous and previous.service):
        previous = _about_the_open_incident(ctx, request.person)
    # Only a message with no target of its own can be feedback on the last change.
    amends = previous and previous.action in OPERATIONS and not sentence.has(*TARGETS)
    ranking = ctx.reader.parser.ranking(sentence, previous if amends else None)
    if lease.kind == "reading":
        if needs_a_model(ranking, alone):
            request.inquiry = consult(ctx, lease, request.received.at, message.conversation, request.person, ranking)
            request.intent = (request.inquiry and request.inquiry.intent) or alone
        return
    amend = partial(ctx.reader.read, message.text, patient=False)
    completed = in_context(alone, sentence, previous, amend) if previous else None
    if previous and (extension := _as_extension(previous, completed, request)):
        request.intent = extension
        return
    if request.may_answer:
        request.follow_up = _as_follow_up(ctx, message, request.person)
    if request.follow_up:
        return
    if stop := _as_a_stop(ctx, request, completed or alone):
        request.intent = stop
    elif completed:
        request.intent, request.recalled = completed, True
    elif ctx.models and needs_a_model(ranking, alone):
        raise NeedsAModel


def ending_first(ctx: TaskContext, reading: Reading) -> Reading:
    """While a drill runs, "undo that" ends it. `undo E7` ends whatever E7 has in force."""
    if reading.action != "undo" or reading.undone:
        return reading
    stop = reading.but(action="recover")
    ends = (task.id == stop.task if stop.task else task.is_drill for task in propose.in_force(ctx, stop))
    return stop if any(ends) else reading


def _as_a_stop(ctx: TaskContext, request: Request, otherwise: Reading) -> Reading | None:
    """While a drill or a drain runs, what may mean "stop it" offers that first, and waits for no model."""
    action, stop = request.intent.action, Reading(action="recover")
    if action not in ("clarify", "none", "reject") or not may_stop_a_drill(request.sentence):
        return None
    if action == "reject" and waiting_for(ctx, request.message, request.person):
        return None
    if not any(task.is_drill or task.is_drain for task in propose.in_force(ctx, stop)):
        return None
    others = otherwise.choices or ([otherwise] if understood(otherwise) and action != "reject" else [])
    return unsure("guess", offers=distinct((stop, *others)))


def _last_request(ctx: ChatContext, person: Person, where: Conversation, message_id: int) -> Reading | None:
    """The sender's last request here. Workers read side by side, so None unless it is known to be the latest."""
    with ctx.store.read() as tx:
        overtaking = tx.inbox.is_behind(message_id)
        kept = _kept(tx, person, where)
        if overtaking or kept is None or kept.message > message_id:
            return None
        task = tx.tasks.get(kept.task) if kept.task else None
    intent = kept.intent
    # A model's guess that was never accepted is nobody's request.
    if task and task.authors[-1].id == person.id and not task.schedule and (task.plan or not task.intent.read_by):
        intent = task.intent.but(**task.plan.place.model_dump()) if task.plan and task.intent.service else task.intent
    # Only its target: 换成 50% must neither run a schedule now, nor make it twice, and names no step of a game day.
    if intent and (intent.cron or intent.action == GameDay.name):
        intent = Intent(action="status", **intent.model_dump(include={"service", "env", "cluster", "namespace"}))
    reading = Reading.of(intent) if intent else None
    return reading if reading and (reading.target or reading.task) else None


def _about_the_open_incident(ctx: TaskContext, person: Person) -> Reading | None:
    """The workload that a bare "fix it" means, if the person can see just one open incident."""
    with ctx.store.read() as tx:
        incidents = [each for each in tx.incidents.open() if ctx.guard.sees_incident(person, each)]
    if len(incidents) != 1 or not (alerting := incidents[0].alerting) or (target := alerting.target) is None:
        return None
    return Reading(action="diagnose", service=target.name, kind=target.kind, **target.place.model_dump())


def _as_extension(previous: Reading, completed: Reading | None, request: Request) -> Reading | None:
    """The answer to "extend by how long?", which is for no open card. After a bare number or a typo, ask again."""
    if previous.action != "extend" or previous.duration_s is not None or _LEADING_TASK.match(request.message.text):
        return None
    if completed and completed.action == "extend" and completed.duration_s:
        return completed
    said = request.sentence.kinds - PADDING
    return previous if said and said <= {"number", "unknown"} and not declines(request.message.text) else None


def _as_follow_up(ctx: TaskContext, message: Message, person: Person) -> TaskDecision | None:
    """Feedback on the card that the message names or fits. Only for a message that means nothing by itself."""
    named = _LEADING_TASK.match(message.text)
    text = message.text[named.end() :] if named else message.text
    with ctx.store.read() as tx:
        waiting = [task for task in tx.tasks.in_states(WAITING) if not (task.amendment or task.schedule)]
        moved_on = not named and _has_moved_on(tx, person, message.conversation)
    if named:
        meant = [task for task in waiting if task.number == int(named[1])]
    else:
        meant = [task for task in waiting if task.conversation == message.conversation and person.id in _awaited(task)]
    words = ctx.reader.parser.scan(text)
    if meant and ((declines(text) and meant[0].ask) or (only_calls_off(words) and not moved_on)):
        return TaskDecision(person, message, "reject", meant[0].pointer(), cancels=True)
    if meant and len(picked := choices_meant(ctx, meant[0], text)) == 1 and picked[0].ends:
        return TaskDecision(person, message, "recover", picked[0].ends)
    meant = meant if moved_on else _without_overtaken_questions(ctx, meant, text)
    # A card that has asked for this very message comes before one that it would merely fit.
    fitting = [task for task in meant if task.ask and task.ask.rejected_by]
    fitting = fitting or [task for task in meant if choices_meant(ctx, task, text)]
    # A card of likely readings has no request that a value could complete.
    meant = [task for task in meant if named or task.intent.action != "clarify"]
    fitting = fitting or [task for task in meant if task.ask and (named or revise.is_a_value(ctx, task.ask, text))]
    if not (fitting or moved_on):
        fitting = [task for task in meant if _amends(ctx, task, text)]
        fitting = fitting or (meant[:1] if words.has("excess") and not words.has(*TARGETS) else [])  # "too many"
    fitting = [task for task in fitting if task.ask] or fitting
    # An answer is to the question that was asked last. Feedback could be about any plan.
    if len(fitting) > 1 and not (fitting[0] is meant[0] and fitting[0].ask):
        raise Refusal(say("refuse.which_card", tasks=", ".join(task.id for task in fitting), example=fitting[0].id))
    return TaskDecision(person, message, "reject", fitting[0].pointer(), text) if fitting else None


def _amends(ctx: TaskContext, task: Task, text: str) -> bool:
    return adjusts(Reading.of(task.intent), ctx.reader.read(text, task.intent, patient=False))


def _without_overtaken_questions(ctx: TaskContext, tasks: list[Task], text: str) -> list[Task]:
    """A value that amends their latest plan is no answer to a question that they left open before it."""
    latest = max(tasks, key=lambda task: (task.revised_at, task.number), default=None)
    overtaken = [task for task in tasks if task.ask and not task.ask.rejected_by]
    if latest is None or latest.ask or not overtaken or not _amends(ctx, latest, text):
        return tasks
    return [task for task in tasks if task not in overtaken]


def waiting_for(ctx: ChatContext, message: Message, person: Person) -> list[Task]:
    """The cards here that wait for this person, the latest first."""
    with ctx.store.read() as tx:
        waiting = [task for task in tx.tasks.in_states(WAITING) if not task.schedule]
    return [task for task in waiting if task.conversation == message.conversation and person.id in _awaited(task)]


def open_question(ctx: ChatContext, message: Message, person: Person) -> Task | None:
    """The latest task here that waits for this person's answer."""
    asking = (task for task in waiting_for(ctx, message, person) if task.intent.action != "clarify")
    return next((task for task in asking if task.ask and not task.ask.drill), None)


def _awaited(task: Task) -> set[str]:
    """The staff ids of those whose next message may be meant for this card."""
    if task.ask and task.ask.rejected_by:
        return {task.ask.rejected_by.id}
    return {task.authors[-1].id, *([task.objection.by.id] if task.objection else [])}


def _has_moved_on(tx: Transaction, person: Person, where: Conversation) -> bool:
    """Whether their last change was refused or has run, so that "make it 3" is not about any card that still waits."""
    if (number := tx.memos.get(_change_key(person, where))) is None:
        return False
    task = tx.tasks.get(int(number))
    return task is None or task.state not in (*WAITING, "rejected", "expired")


def remember(ctx: TaskContext, tx: Transaction, handled: Handled, person: Person) -> None:
    """Keep what this message was about, for the next one to refer to."""
    where, response, subject = handled.message.conversation, handled.response, _subject(handled)
    if _asks_for_a_change(handled):
        # A card of likely readings is no plan that "make it 3" could amend, and nor is an older one meant.
        is_a_plan = isinstance(response, Task) and response.intent.action != "clarify"
        _note_change(ctx, tx, person, where, response if isinstance(response, Task) and is_a_plan else None)
    if subject and ((kept := _kept(tx, person, where)) is None or kept.message < subject.message):
        tx.memos.put(_key(person, where), subject.model_dump_json(), KEPT_FOR_S)
        for guess in _guesses(tx) if subject.task or subject.intent else ():
            if (guess.conversation, guess.authors[-1].id) == (where, person.id) and guess.number != subject.task:
                _close(ctx, tx, guess, Reason.EXPIRED, say("outcome.superseded"))


def _guesses(tx: Transaction) -> list[Task]:
    """The cards of likely readings that wait for a tap."""
    return [task for task in tx.tasks.in_states(["asking"]) if task.ask and task.intent.action == "clarify"]


def _close(ctx: TaskContext, tx: Transaction, guess: Task, reason: Reason, outcome: Phrase) -> None:
    if tx.tasks.get(guess.number) == guess:  # this takes its lock, and a tap may have come first
        guess.finish(reason, outcome, tx.now)
        save.save_task(ctx, tx, guess, None)
        audit.verdict(ctx, tx, guess)


def _subject(handled: Handled) -> _LastRequest | None:
    """The message's intent or task. With neither there is nothing to refer to any more, and None changes nothing."""
    request, response, nothing = handled.request, handled.response, _LastRequest(message=handled.message_id)
    if isinstance(response, Task):
        return nothing.but(task=response.number)
    if request and request.intent.action == "extend" and request.intent.duration_s is None:
        return nothing.but(intent=request.intent)  # for the "30m" that answers it
    if isinstance(response, TaskDecision) and response.pointer:
        return nothing.but(task=response.pointer.number)
    if request and request.intent.action in WORKLOAD_QUESTIONS:
        return nothing.but(intent=request.intent)
    return nothing if request is None or changes_the_subject(request.sentence) else None


def _asks_for_a_change(handled: Handled) -> bool:
    """Whether it asked for a change, or may have and was refused before it was read."""
    request, response = handled.request, handled.response
    if isinstance(response, Task) and response.intent.action != "clarify":
        return response.intent.action not in QUESTIONS
    if request and any(offer.action in OPERATIONS for offer in request.intent.offers):
        return True
    if isinstance(response, Task | Phrase | NotUnderstood | None):
        return request is None or request.sentence.has(*VERBS)
    return False


def note_tap(ctx: TaskContext, tx: Transaction, person: Person, task: Task) -> None:
    """Make the tapped task the one that this person means by "it"."""
    kept = _kept(tx, person, task.conversation)
    tapped = _LastRequest(message=kept.message if kept else 0, task=task.number)
    tx.memos.put(_key(person, task.conversation), tapped.model_dump_json(), KEPT_FOR_S)
    note_decision(ctx, tx, person, task)


def note_decision(ctx: TaskContext, tx: Transaction, person: Person, task: Task) -> None:
    if task.state in WAITING:
        _note_change(ctx, tx, person, task.conversation, task)
    elif task.is_drill and task.state == "undoing":
        for guess in _guesses(tx):
            if guess.ask and [each.ends.number for each in guess.ask.choices if each.ends] == [task.number]:
                _close(ctx, tx, guess, Reason.ANSWERED, say("outcome.answered"))


def _note_change(ctx: TaskContext, tx: Transaction, person: Person, where: Conversation, task: Task | None) -> None:
    """Note the change that they last asked for or amended. Without a task, it was refused before it became one."""
    tx.memos.put(_change_key(person, where), str(task.number if task else 0), ctx.guard.limits.card_lifetime)


def _kept(tx: Transaction, person: Person, where: Conversation) -> _LastRequest | None:
    stored = tx.memos.get(_key(person, where))
    return _LastRequest.model_validate_json(stored) if stored else None


def _key(person: Person, where: Conversation) -> str:
    return f"last request:{person.id}:{where.model_dump_json()}"


def _change_key(person: Person, where: Conversation) -> str:
    return f"last change:{person.id}:{where.model_dump_json()}"


def has_to_wait(ctx: ChatContext, request: Request) -> bool:
    """Whether its meaning or its effect may depend on something earlier of its sender's that is still being read."""
    intent, here = request.intent, request.message.conversation
    stands_alone = intent.action in QUESTIONS and intent.action != "diagnose" and not request.may_answer
    if stands_alone or intent.everything or intent.action == "skip":
        return False
    with ctx.store.read() as tx:
        earlier = tx.inbox.unhandled_before(request.received.id)
        if intent.action in OPERATIONS:
            # Its card must not appear under an earlier "make it 3". A slow model is no reason to hold it up.
            return any(each.is_in_line and each.message.conversation == here for each in earlier)
        if intent.action == "recover":
            return bool(earlier) and not _finds_something_to_end(tx, request)
        return bool(earlier) or _is_being_amended(tx, request)


def _finds_something_to_end(tx: Transaction, request: Request) -> bool:
    """Whether a `recover` has something to end now. If not, it may be meant for what an earlier message confirms."""
    if request.intent.task:
        task = tx.tasks.get(task_number(request.intent.task))
        return task is None or task.state not in WAITING
    return any(task.is_drill for task in tx.tasks.in_states(ACTIVE))


def _is_being_amended(tx: Transaction, request: Request) -> bool:
    return any(
        task.amendment
        and task.amendment.by.id == request.person.id
        and task.conversation == request.message.conversation
        for task in tx.tasks.in_states(["asking"])
    )
