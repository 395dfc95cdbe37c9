"""`stop` ends every drill and drain, and keeps new drills from starting until someone with the right says `resume`."""

from bot.cards import posting
from bot.cards.posting import ChatContext
from bot.model.errors import Refusal
from bot.model.message import Message
from bot.model.phrase import Phrase, say
from bot.model.staff import Actor, Person
from bot.model.states import ACTIVE, Reason
from bot.model.task import Task
from bot.operations.inject import Inject
from bot.skills import switches
from bot.store.database import Transaction
from bot.tasks import audit, save
from bot.tasks.context import TaskContext

STOP_SWITCH = "drills stopped by"
LAST_STOP = "last stop"
"""The memo that holds the id of the latest message that said `stop`."""
LAST_STOP_KEPT_S = 86400


def require_not_stopped(tx: Transaction, task: Task) -> None:
    for part in task.parts:
        require_not_stopped(tx, part)
    switches.require_enabled(tx, Inject.of(task.intent).fault)
    if task.intent.action == "inject" and not task.intent.cron and (who := tx.switches.get(STOP_SWITCH)):
        raise Refusal(say("refuse.stopped", who=who))


def stop_everything(ctx: ChatContext, tx: Transaction, person: Person, message_id: int) -> Phrase:
    """End every drill and drain. Temporary scale-ups stay, since taking capacity away is no help in an emergency."""
    actor = Actor.of(person)
    tx.switches.set(STOP_SWITCH, actor.label)
    tx.memos.put(LAST_STOP, str(max(message_id, _last_stop(tx))), LAST_STOP_KEPT_S)
    drills = [task for task in tx.tasks.in_states(("running", "holding")) if task.is_drill or task.is_drain]
    tx.audit.record("stop", person.id, drills=[task.id for task in drills])
    for task in drills:  # newest first, so a child is saved before its parent reads it again
        call_off(ctx, tx, task, actor)
    said = say("stopped", who=actor.label, drills=", ".join(task.id for task in drills) or say("stopped.none"))
    for task in tx.tasks.in_states(ACTIVE):
        if task.plan and (until := task.down_until) and until > tx.now:
            said = say("stopped.but_outage", stopped=said, task=task.id, name=task.plan.subject_name, at=until)
        elif task.is_drill and task.state == "running" and task.steps_in_force and not task.has_undo:
            said = say("stopped.but_once", stopped=said, task=task.id)
    if lost := tx.tasks.unreadable_drills():
        said = say("stopped.not_all", stopped=said, drills=", ".join(f"E{number}" for number in lost))
    _tell_admins(ctx, tx, said)
    return said


def call_off(ctx: ChatContext, tx: Transaction, task: Task, actor: Actor) -> None:
    """End a drill, a drain or a parent at once, however far it has come."""
    if task.outcome or task.state == "undoing":
        return
    if task.progress is None:
        task.finish(Reason.REJECTED, say("outcome.rejected", who=actor.label), tx.now)
    elif task.parts:
        task.progress.ended_by = actor
        task.begin_undo(tx.now)
        for child in filter(None, (tx.tasks.get(seen.number) for seen in task.children if not seen.outcome)):
            call_off(ctx, tx, child, actor)
    elif task.is_drain:
        task.progress.ended_by = actor
    elif task.has_undo:
        task.progress.ended_by = actor
        task.begin_undo(tx.now)
        audit.undos(tx, task)
    save.save_task(ctx, tx, task, tx.now)


def resume(ctx: TaskContext, tx: Transaction, person: Person, message: Message, message_id: int) -> Phrase:
    ctx.require_sure_sender(message.conversation)
    ctx.guard.require_everywhere(person, "manage")
    if tx.switches.get(STOP_SWITCH) is None:
        return say("resumed.already")
    if message_id < _last_stop(tx):  # a stop goes ahead of the queue, and must not be lifted by what it passed
        raise Refusal(say("refuse.stopped_since"))
    tx.switches.set(STOP_SWITCH, None)
    tx.audit.record("resume", person.id)
    _tell_admins(ctx, tx, said := say("resumed", who=person.label))
    return said


def _last_stop(tx: Transaction) -> int:
    return int(tx.memos.get(LAST_STOP) or 0)


def _tell_admins(ctx: ChatContext, tx: Transaction, what: Phrase) -> None:
    posting.tell_admins(ctx, tx, f"{what.key}:{tx.now}", what, "warning")
