"""`rerun E7`: the same request as a new one, of whoever asks now."""

from bot.model.base import Language
from bot.model.errors import Refusal
from bot.model.message import Conversation
from bot.model.phrase import say
from bot.model.staff import Person
from bot.model.task import Task, task_number
from bot.nlu.reading import Reading
from bot.operations import OPERATIONS
from bot.operations.rollback import Rollback
from bot.tasks import propose
from bot.tasks.context import TaskContext


def rerun(ctx: TaskContext, order: Reading, person: Person, conversation: Conversation, language: Language) -> Task:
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
