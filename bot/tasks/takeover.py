"""Hands a workload from a temporary scale to the next scale, so that the first one's undo cannot hit the second."""

from bot.cards.posting import ChatContext
from bot.execution.run import WRITE_WINDOW_S
from bot.model.phrase import Phrase, say
from bot.model.plan import Plan, Step
from bot.model.states import ACTIVE, Reason
from bot.model.task import Task
from bot.store.database import Transaction
from bot.tasks import audit, save


def changed_holder(tx: Transaction, task: Task, plan: Plan) -> Phrase | None:
    """Says if the temporary scale that is in force is not the one that the plan takes over from."""
    if plan.resize is None:
        return None
    objects = {fact.target.uid for fact in plan.premises}
    holders = [other for other in tx.tasks.in_states(ACTIVE) if other.number != task.number and _holds(other, objects)]
    if plan.takes_over and all(holder.number != plan.takes_over for holder in holders):
        return say("takeover.ended", task=f"E{plan.takes_over}")
    return say("takeover.unseen", task=holders[0].id) if holders and not plan.takes_over else None


def _holds(task: Task, uids: set[str]) -> bool:
    if not (task.plan and task.plan.resize and task.progress and task.is_temporary):
        return False
    written = enumerate(task.plan.steps[: task.progress.applied])
    return any(step.target.uid in uids and index not in task.progress.released for index, step in written)


def is_under_way(tx: Transaction, earlier: Task) -> bool:
    """Whether a later scale is between its writes. An undo now would put back half of what that one replaces."""
    return any(
        task.plan.takes_over == earlier.number
        and len(task.plan.steps) > max(task.progress.applied, 1)
        and tx.now <= task.progress.started_at + WRITE_WINDOW_S
        for task in tx.tasks.in_states(["running"])
        if task.plan and task.progress
    )


def release(ctx: ChatContext, tx: Transaction, task: Task, step: Step) -> None:
    """The step that was just written carries the earlier task's undo, so that task is rid of it."""
    earlier = tx.tasks.get(task.plan.takes_over) if task.plan and task.plan.takes_over else None
    if not (earlier and earlier.plan and earlier.progress and earlier.state in ACTIVE):
        return
    # With the last step goes whatever is left, which is on objects that no longer exist.
    last = task.plan is not None and step == task.plan.steps[-1]
    held = [index for index, old in enumerate(earlier.plan.steps) if last or old.target == step.target]
    earlier.progress.released = sorted({*earlier.progress.released, *held})
    if len(earlier.progress.released) == len(earlier.plan.steps):
        earlier.progress.readings = []
        earlier.finish(Reason.TAKEN_OVER, say("outcome.taken_over", task=task.id), tx.now)
        audit.outcome(ctx, tx, earlier)
    save.save_task(ctx, tx, earlier, tx.now)
