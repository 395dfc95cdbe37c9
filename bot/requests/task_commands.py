"""The commands about a task that can be typed: the decisions of its buttons, and `rerun`."""

from typing import cast

from bot.model.base import Language
from bot.model.card import Card
from bot.model.errors import Refusal
from bot.model.message import CardAction, Conversation, Message
from bot.model.phrase import say
from bot.model.staff import Person
from bot.model.task import Pointer, Task, task_number
from bot.nlu.reading import Reading
from bot.operations import OPERATIONS
from bot.operations.rollback import Rollback
from bot.questions.tasks import tasks_card
from bot.tasks import propose
from bot.tasks.context import TaskContext
from bot.tasks.decisions import TaskDecision


def typed_decision(
    ctx: TaskContext, person: Person, message: Message, intent: Reading, language: Language
) -> TaskDecision | Card:
    """The decision that the words mean, or a card that asks which task is to end."""
    if intent.task:
        pointer = Pointer(number=task_number(intent.task), revision=intent.task_revision)
        text = intent.glass or intent.reason
        return TaskDecision(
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
        return TaskDecision(person, message, "recover", drills[0].pointer())
    # Ending a temporary change is a change, so it takes a tap even when there is only one.
    return tasks_card(drills or in_force, ctx.locale(language), say("ask.which_to_end"), endable=True)


def _could_be_meant(task: Task, intent: Reading) -> bool:
    if task.plan is None or not task.is_temporary:
        return False
    actual = task.plan.place.model_dump() | {"fault": Reading.of(task.intent).fault}
    actual |= {"service": task.intent.service or "", "node": task.intent.node or ""}
    return all(getattr(intent, slot) in (None, value) for slot, value in actual.items())


def rerun(ctx: TaskContext, order: Reading, person: Person, conversation: Conversation, language: Language) -> Task:
    """Plan an earlier task's request again, as a new request of whoever asks now."""
    assert order.task is not None
    with ctx.store.read() as tx:
        earlier = tx.tasks.named(task_number(order.task))
    if earlier is None or not ctx.guard.may_see(person, earlier):
        raise Refusal(say("refuse.no_task"))
    # A model's guess that was never accepted is nobody's request.
    if earlier.intent.action not in OPERATIONS or earlier.intent.cron or (earlier.intent.read_by and not earlier.plan):
        raise Refusal(say("refuse.not_rerunnable", task=earlier.id))
    where = earlier.plan.place.model_dump() if earlier.plan and not earlier.plan.on_node else {}
    # "The previous version" would now be the very one that the rollback left.
    revision = earlier.plan.revision if earlier.plan else Rollback.of(earlier.intent).revision
    intent = earlier.intent.but(**where, revision=revision, reason="", glass="", replicas_said_now=None)
    task = propose.new_task(ctx, intent, person, conversation, language)
    task.note = say("note.rerun", task=earlier.id)
    propose.draft(ctx, task, person)
    return task
