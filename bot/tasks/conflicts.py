"""Keeps the tasks on one workload apart: which has to wait, and how a scale takes over from a temporary one."""

from bot.cards.posting import ChatContext
from bot.execution.run import WRITE_WINDOW_S
from bot.model.errors import Refusal
from bot.model.phrase import Phrase, say
from bot.model.plan import Plan, Step
from bot.model.states import ACTIVE, Reason
from bot.model.task import Task
from bot.operations import OPERATIONS
from bot.operations.inject import Inject
from bot.operations.run_job import RunJob, tasks_that_ran
from bot.store.database import Transaction
from bot.store.locks import SHARED
from bot.tasks import audit, save

# A rollout that has not moved for this long no longer keeps other changes away: one of them may be the cure.
STALLED_AFTER_S = 60


def holder_among(active: list[Task], action: str, now: float) -> Task | None:
    """The first of these tasks that a new `action` on their workload has to wait for."""
    return next((task for task in active if holds_workload(task, action, now)), None)


def holder_of(tx: Transaction, task: Task) -> Task | None:
    """The task that this one would have to wait for, if it began now. It takes the lock of each workload."""
    for plan in sorted(task.plans, key=lambda plan: plan.workload.uid):
        if holder := holder_among(tx.tasks.in_states(ACTIVE, plan.workload.uid), plan.action, tx.now):
            return holder
    return None


def holds_workload(task: Task, against: str, now: float) -> bool:
    """Whether another change to the same workload has to wait."""
    if task.state not in ACTIVE or task.plan is None:
        return False
    if (progress := task.progress) is None:
        return True
    if task.is_drill and task.state == "holding" and against == Inject.name:
        return False  # two drills may overlap, if a second person agrees
    if task.state == "undoing" and progress.trouble and OPERATIONS[against].replaces_pods:
        return False  # new pods end a fault that cannot be stopped, and touch no field of a scale
    if task.state == "undoing":
        writing = len(progress.released) < len(task.plan.steps)
    else:
        writing = progress.applied < len(task.plan.steps) or (task.is_drill and task.is_temporary)
    stalled = progress.trouble is not None or now - progress.moved_at > STALLED_AFTER_S
    return writing or not (task.state == "holding" or stalled)


def busy(holder: Task) -> Refusal:
    assert holder.plan is not None
    state, service = say(f"state.{holder.state}"), holder.plan.workload.name
    return Refusal(say("refuse.busy", task=holder.id, who=holder.authors[0].label, state=state, service=service))


def new_overlap(tx: Transaction, task: Task, plan: Plan) -> Phrase | None:
    """Name a drill that overlaps this one, and has begun since the plan was made."""
    if not plan.is_drill:
        return None
    tx.lock(SHARED)  # two drills that begin together would each miss the other
    for other in tx.tasks.in_states(ACTIVE):
        unseen = other.progress and other.number not in (task.number, *plan.overlapping)
        if unseen and other.plan and other.plan.overlaps(plan.workload, plan.nodes, plan.reach):
            return say("moved.overlap", task=other.id)
    return None


def new_run(tx: Transaction, plan: Plan) -> Phrase | None:
    """Name a task that has run the same job since the plan was made. A run that has ended leaves no premise moved."""
    if plan.action != RunJob.name:
        return None
    unseen = [number for number in tasks_that_ran(tx, plan.workload.uid) if number not in plan.earlier_runs]
    return say("moved.run", task=f"E{unseen[0]}") if unseen else None


def changed_holder(tx: Transaction, task: Task, plan: Plan) -> Phrase | None:
    """Says if the temporary scale that is in force is not the one that the plan takes over from."""
    if plan.resize is None:
        return None
    tx.lock("workload", plan.workload.uid)
    objects = {fact.target.uid for fact in plan.premises}
    holders = [other for other in tx.tasks.in_states(ACTIVE) if other.number != task.number and _holds(other, objects)]
    if plan.takes_over and all(holder.number != plan.takes_over for holder in holders):
        return say("takeover.ended", task=f"E{plan.takes_over}")
    return say("takeover.unseen", task=holders[0].id) if holders and not plan.takes_over else None


def _holds(task: Task, uids: set[str]) -> bool:
    is_temporary_scale = bool(task.plan and task.plan.resize and task.is_temporary)
    return is_temporary_scale and any(step.target.uid in uids for step in task.steps_in_force)


def is_being_taken_over(tx: Transaction, earlier: Task) -> bool:
    """Whether a later scale is between its writes. An undo now would put back half of what that one replaces."""
    return any(
        task.plan.takes_over == earlier.number
        and len(task.plan.steps) > max(task.progress.applied, 1)
        and tx.now <= task.progress.started_at + WRITE_WINDOW_S
        for task in tx.tasks.in_states(["running"])
        if task.plan and task.progress
    )


def hand_over(ctx: ChatContext, tx: Transaction, task: Task, step: Step) -> None:
    """Release the earlier scale from the undo that this step has taken over, and end it once it owes none."""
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
