"""Looks after a task that waits for a person: plans its next revision, or lets it expire."""

from typing import get_args

from bot.cards import posting
from bot.cards.posting import ChatContext
from bot.model.base import Language
from bot.model.card import Card
from bot.model.errors import Refusal
from bot.model.intent import Intent
from bot.model.phrase import Phrase, say
from bot.model.staff import Person
from bot.model.states import Reason
from bot.model.task import Amendment, Ask, Choice, Objection, Task, Unclear
from bot.nlu import replies
from bot.nlu.amending import amended
from bot.nlu.reading import Reading
from bot.nlu.repairs import REPAIRS
from bot.nlu.text import key_of
from bot.operations import OPERATIONS, command_of
from bot.questions import QUESTIONS, Private, answer
from bot.tasks import audit, conflicts, parts, propose, save
from bot.tasks.context import Speaker, TaskContext

UNITS_TO_OFFER = {"unit.seconds": 1, "unit.minutes": 60, "unit.hours": 3600}
LONGEST_CHOICE = 200


def revise_or_expire(ctx: TaskContext, task: Task) -> None:
    amendment, reply = task.amendment or _after_drill(ctx, task), None
    expired = ctx.now() >= task.expires_at
    if expired:
        if task.ask and task.ask.rejected_by:
            task.finish(Reason.REJECTED, say("outcome.rejected", who=task.ask.rejected_by.label), ctx.now())
        else:
            task.finish(Reason.EXPIRED, say("outcome.expired"), ctx.now())
    elif amendment:
        try:
            reply = _revise(ctx, task, amendment)
        except Refusal as refusal:
            task.finish(refusal.reason, refusal.why, ctx.now())
        except Unclear as unclear:
            _ask_back(ctx, task, amendment, unclear.ask)
        except NoAnswer:
            task.ask, task.amendment = amendment.answers, None
            task.note = say("note.no_answer", answer=amendment.text)

    with ctx.store.write("task", task.number) as tx:
        save.save_task(ctx, tx, task, propose.next_job_at(task, tx.now))
        if amendment or expired:
            audit.verdict(ctx, tx, task)
        if amendment and task.ask and task.objection and task.objection.text == amendment.text:
            for extension in ctx.extensions:
                extension.on_unread_feedback(tx, task)
        if reply:
            card, reader = reply
            posting.post(ctx, tx, f"{task.mark}:answer", task.conversation, card, task.language, reader)


def _ask_back(ctx: TaskContext, task: Task, amendment: Amendment, ask: Ask) -> None:
    if task.plans and not amendment.answers:
        task.objection = Objection(by=amendment.by, text=amendment.text)
    task.ask, task.amendment, task.note = ask, None, None
    task.expires_at = ctx.now() + ctx.guard.limits.card_lifetime


def _after_drill(ctx: ChatContext, task: Task) -> Amendment | None:
    if task.ask is None or task.ask.drill is None:
        return None
    with ctx.store.read() as tx:
        drill = tx.tasks.get(task.ask.drill.number)
    waiting = task.intent if task.ask.part is None else task.intent.parts[task.ask.part]
    if drill and conflicts.holds_workload(drill, waiting.action, ctx.now()):
        return None
    task.start_new_revision(None, Amendment(by=task.authors[-1]))
    return task.amendment


def _revise(ctx: TaskContext, task: Task, amendment: Amendment) -> tuple[Card, str | None] | None:
    """Apply an amendment and plan again. If the task was a question, return its answer and whom that is private to."""
    person = ctx.guard.still_staff(amendment.by)
    if amendment.text:
        if amendment.answers:
            intent = read_answer(ctx, task.intent, amendment.answers, amendment.text)
        else:
            intent = read_feedback(ctx, task, amendment.text, person)
        if intent is None:
            rejected = say("outcome.rejected_because", who=amendment.by.label, feedback=amendment.text)
            task.finish(Reason.REJECTED, rejected, ctx.now())
            return None
        if not propose.may_learn_its_name(ctx, intent, person):
            raise NoAnswer if amendment.answers else Unclear(say("ask.amendment", feedback=amendment.text), wants="any")
        task.intent = intent
    task.former_plan = task.objection = None
    # Whoever supplies a value is an author, and so cannot be the second person for it.
    if task.authors[-1] != amendment.by:
        task.authors.append(amendment.by)
    if task.intent.action in QUESTIONS:
        return _answer(ctx, task, person, amendment.user_id)
    propose.draft(ctx, task, person)
    return None


def _answer(ctx: TaskContext, task: Task, person: Person, user_id: str) -> tuple[Card, str | None]:
    reply = answer(propose.asked(ctx, task.intent, Speaker(person, task.conversation, task.language), user_id))
    if isinstance(reply, Private) and not user_id:
        raise Refusal(say("private.never"))
    task.finish(Reason.ANSWERED, say("outcome.answered"), ctx.now())
    if isinstance(reply, Private):
        return reply.card, user_id
    return reply, None


class NoAnswer(Exception):
    """The text neither answers the question nor calls the request off, so the question stands."""


def read_feedback(ctx: TaskContext, task: Task, text: str, person: Person) -> Intent | None:
    """The amended intent, or None if the feedback only gives a reason for rejecting."""
    intent = ctx.reader.read(text, task.intent)
    if not _is_unread(intent):
        return _replacing(task.intent, intent)
    if task.parts:
        raise Unclear(say("game_day.amendment", feedback=text), wants="any")
    hold_s = task.former_plan.hold_s if task.former_plan else None
    if hold_s and ctx.reader.parser.scan(text).may_have("lengthy"):
        holds = {hold: say("choice.hold", hold=hold) for hold in (hold_s // 2, hold_s * 2)}
        raise _how_long(ctx, task.intent, say("ask.other_duration", hold=hold_s), holds)
    likely = [offer for offer in intent.offers if offer.action not in ("recover", *QUESTIONS)]
    raise Unclear(say("ask.amendment", feedback=text), *propose.offered(ctx, likely, person), wants="any")


def read_answer(ctx: TaskContext, before: Intent, ask: Ask, text: str) -> Intent | None:
    """The completed intent, or None if the answer calls the request off."""
    if ask.part is not None:
        with parts.about_part(before, ask.part):
            part = read_answer(ctx, before.parts[ask.part], ask.but(part=None), text)
        return part and parts.with_part(before, ask.part, part)
    if ask.count and replies.is_unit(text):
        text = f"{ask.count} {text}"
    sentence = ctx.reader.parser.scan(text)
    number = replies.number_without_unit(sentence)
    if number is not None and ask.wants == "duration_s":
        count = f"{number:.10g}"
        holds = {round(number * size): say(unit, count=count) for unit, size in UNITS_TO_OFFER.items()}
        raise _how_long(ctx, before, say("ask.unit", count=count), holds, count)
    # A repair's number may be an amount, a value or either bound, which the reader tells apart.
    is_of_a_repair = before.action in REPAIRS and before.service is not None
    if number is not None and ask.wants != "any" and not is_of_a_repair and replies.is_only_a_number(sentence):
        if ask.wants is None or not number.is_integer():
            raise NoAnswer
        return Intent.model_validate(amended(before.stated(), {ask.wants: int(number)}, ctx.reader.parser.catalogue))
    intent = ctx.reader.read(text, before)
    # It was asked for, so its likeliest reading will do. The plan still has to be confirmed.
    if ask.wants not in (None, "any") and intent.doubt and intent.doubt.kind == "guess":
        intent = next((offer for offer in intent.offers if offer.action == before.action), intent)
    if not _is_unread(intent) and (answered := _replacing(before, intent)):
        return answered
    if replies.calls_off(text, sentence):
        return None
    if is_of_a_repair and (likely := [offer for offer in Reading.of(intent).offers if offer.action == before.action]):
        raise Unclear(say("ask.likely"), *(Choice(label=command_of(offer), intent=offer) for offer in likely))
    raise NoAnswer


def is_a_value(ctx: TaskContext, ask: Ask, text: str) -> bool:
    """Whether a message that means nothing by itself is a number or a unit, and so is meant for this question."""
    is_unit = bool(ask.count) and replies.is_unit(text)
    return is_unit or replies.is_only_a_number(ctx.reader.parser.scan(text))


def _is_unread(intent: Intent) -> bool:
    """Whether the text was not understood. Planning itself asks about an unknown name, and "to 3, or 3 more?"."""
    if (doubt := intent.doubt) is None or intent.action == "none":
        return False
    return not (doubt.partial and (doubt.kind == "unknown_name" or "to_or_by" in doubt.partial.values))


def _replacing(before: Intent, intent: Intent) -> Intent | None:
    """The intent that replaces `before`, or None if it would turn a change into a question or the reverse."""
    same_kind = QUESTIONS if before.action in QUESTIONS else OPERATIONS
    if intent.action not in ("clarify", *same_kind):
        return None
    # These were about the workload that was meant before.
    moved_on = before.service is not None and intent.service != before.service
    return intent.but(kind=None, replicas_said_now=None) if moved_on and intent.kind == before.kind else intent


def _how_long(ctx: TaskContext, intent: Intent, prompt: Phrase, labels: dict[int, Phrase], count: str = "") -> Unclear:
    """Of the durations in `labels`, offer those that the limits allow."""
    limits = ctx.guard.limits
    longest = limits.longest_drill if intent.action == "inject" else limits.longest_change
    choices = [
        Choice(label=label, intent=intent.but(duration_s=hold))
        for hold, label in labels.items()
        if limits.shortest_duration <= hold <= longest
    ]
    return Unclear(prompt, *choices, wants="duration_s", count=count)


def choices_meant(ctx: TaskContext, task: Task, answer: str) -> tuple[Choice, ...]:
    """The buttons that a typed answer leaves of those on the card."""
    if not (task.ask and task.ask.choices and 0 < len(answer) <= LONGEST_CHOICE):
        return ()
    choices, typed = task.ask.choices, key_of(answer)
    locales = [ctx.locale(language) for language in get_args(Language)]
    left = [choice for choice in choices if any(key_of(locale(choice.label)) == typed for locale in locales)]
    left += [choice for choice in choices if choice.intent.pod == answer.strip()]
    asked = [choice.intent if task.ask.part is None else choice.intent.parts[task.ask.part] for choice in choices]
    places = replies.meant(ctx.reader.parser.scan(answer), list(map(Reading.of, asked)))
    return tuple(left or (choices[index] for index in places))
