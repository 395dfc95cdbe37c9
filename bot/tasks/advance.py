"""Gives a task one turn: reads it, does one bounded piece of work, and stores its new state and when to look again."""

from bot.cards.posting import ChatContext
from bot.execution import executor
from bot.execution.convergence import first_moved
from bot.execution.run import Run, cluster_of
from bot.fleet.breaker import Bulkhead, past_breakers
from bot.model.errors import ClusterError, Refusal
from bot.model.phrase import Phrase, say
from bot.model.plan import Plan
from bot.model.progress import Progress
from bot.model.states import UNRECOVERED, WAITING, Reason
from bot.model.task import Amendment, Task
from bot.store.database import Transaction
from bot.store.jobs import STUCK, UNDO, Lease
from bot.tasks import audit, conflicts, emergency_stop, notices, revise, save
from bot.tasks.conflicts import new_overlap
from bot.tasks.context import TaskContext

RETRY_S = 2
MOST_REPLANS = 3
CALL_FOR_HELP_AFTER_S = 20
CALL_FOR_HELP_AFTER_FAILURES = 3
REMIND_BEFORE_S = 300
REMIND_IF_LONGER_THAN_S = 900


def advance(ctx: TaskContext, lease: Lease) -> None:
    with ctx.store.read() as tx:
        task = tx.tasks.get(lease.subject)
    if task is None:
        return
    if lease.failures == CALL_FOR_HELP_AFTER_FAILURES and not task.outcome:
        _report_repeated_crash(ctx, task)
    if task.state in WAITING:
        if not any(extension.takes_turn(task) for extension in ctx.extensions):
            revise.revise_or_expire(ctx, task)
    elif task.plan and task.progress and lease.queue == UNDO:
        _in_undo_queue(ctx, lease, task, task.plan, task.progress)
    elif task.plan and task.progress:
        _carry_on(ctx, lease, task, task.plan, task.progress)
    elif task.plan and task.state == "running":
        _begin(ctx, task, task.plan)


def _report_repeated_crash(ctx: ChatContext, task: Task) -> None:
    """One that has written nothing can be given up. Any other may have an undo to come."""
    with ctx.store.write() as tx:
        if task.progress:
            notices.announce(ctx, tx, task, "jammed", say("jammed"), "bad", admins=True)
        else:
            task.finish(Reason.CRASHED, say("internal_error"), tx.now)
            save.save_task(ctx, tx, task, None)
            audit.outcome(ctx, tx, task)


def _begin(ctx: TaskContext, task: Task, plan: Plan) -> None:
    """The last look before the first write. It stores the deadline and the record, and writes nothing itself."""
    wake_at = ctx.now()
    try:
        moved = first_moved(cluster_of(plan, ctx.fleet.clusters), plan.premises)
        unreachable, retry_s = None, 0.0
    except ClusterError as error:
        moved, unreachable = None, say("unknown.cluster", cluster=plan.place.cluster, why=str(error))
        retry_s = max(RETRY_S, error.retry_after)

    with ctx.store.write() as tx:
        if (refusal := _forbidden(ctx, tx, task)) and task.announcement:
            task.finish(Reason.SKIPPED, say("outcome.skipped", why=refusal), tx.now)
        elif refusal:
            task.finish(Reason.FORBIDDEN, refusal, tx.now)
        elif tx.now >= task.expires_at:
            task.finish(Reason.EXPIRED, say("outcome.expired"), tx.now)
        elif unreachable:
            task.note, wake_at = say("note.waiting", why=unreachable), tx.now + retry_s
        elif moved := moved or _unseen_by_the_card(ctx, tx, task, plan):
            _plan_again(task, moved, tx.now)
        else:
            deadline = None if plan.hold_s is None else tx.now + plan.hold_s
            task.note, task.progress = None, Progress(started_at=tx.now, deadline=deadline, moved_at=tx.now)
            audit.writes(tx, task)
        save.save_task(ctx, tx, task, wake_at)
        if task.outcome:
            audit.outcome(ctx, tx, task)


def _unseen_by_the_card(ctx: TaskContext, tx: Transaction, task: Task, plan: Plan) -> Phrase | None:
    """Another drill, a temporary scale or an incident that has begun since the plan was made."""
    return (
        new_overlap(tx, task, plan)
        or conflicts.changed_holder(tx, task, plan)
        or next(filter(None, (extension.news_since(tx, plan) for extension in ctx.extensions)), None)
    )


def _plan_again(task: Task, moved: Phrase, now: float) -> None:
    task.replans += 1
    if task.replans > MOST_REPLANS:
        task.finish(Reason.KEEPS_CHANGING, say("refuse.restless", times=task.replans), now)
    else:
        task.void(say("note.moved", how=moved), Amendment(by=task.authors[-1]))


def _forbidden(ctx: TaskContext, tx: Transaction, task: Task) -> Phrase | None:
    assert task.confirmation is not None
    guard, confirmation = ctx.guard, task.confirmation
    try:
        emergency_stop.require_not_stopped(tx, task)
        guard.admit(task, guard.still_staff(confirmation.by), confirmation.broke_glass_because, ctx.now())
    except Refusal as refusal:
        return refusal.why
    return None


def _in_undo_queue(ctx: TaskContext, lease: Lease, task: Task, plan: Plan, progress: Progress) -> None:
    """All clusters share this queue, so the tasks of one that hangs leave it without a call."""
    if not save.cluster_hangs(ctx, task):
        with ctx.bulkheads.setdefault(plan.place.cluster, Bulkhead()).slot() as free:
            if free:
                _carry_on(ctx, lease, task, plan, progress)
                return
    with ctx.store.write(one_row=True) as tx:
        tx.jobs.pass_to(lease, STUCK)


def _carry_on(ctx: TaskContext, lease: Lease, task: Task, plan: Plan, progress: Progress) -> None:
    def fence() -> None:
        with ctx.store.write() as tx:
            tx.jobs.renew(lease)
            tx.tasks.require_unchanged(task)

    state_before, applied_before = task.state, progress.applied
    # A change that has begun is finished, since half of one helps nobody. A drill can stop at any step.
    judged = task.state == "running" and progress.applied < (len(plan.steps) if plan.is_drill else 1)
    with ctx.store.read() as tx:
        forbidden = _forbidden(ctx, tx, task) if judged else None
        yields = task.state == "undoing" and conflicts.is_under_way(tx, task)
    run = Run(task, plan, progress, ctx.fleet.clusters, ctx.engines, ctx.metrics, ctx.now(), fence, forbidden)
    with past_breakers(task.state == "undoing" and lease.queue == STUCK):
        wake_at = run.now + RETRY_S if yields else executor.advance(run)

    with ctx.store.write() as tx:
        for step in plan.steps[applied_before : progress.applied]:
            conflicts.release(ctx, tx, task, step)
        if progress.applied and not applied_before:
            for extension in ctx.extensions:
                extension.on_first_write(tx, task)
        _call_people(ctx, tx, task, plan, progress)
        save.save_task(ctx, tx, task, wake_at)
        if task.state != state_before and task.state == "undoing":
            audit.undos(tx, task)
        elif task.state != state_before and task.outcome:
            audit.outcome(ctx, tx, task)
            for extension in ctx.extensions:
                extension.on_end(tx, task)


def _call_people(ctx: ChatContext, tx: Transaction, task: Task, plan: Plan, progress: Progress) -> None:
    watched = task.is_temporary or task.is_recovering
    if task.state == "failed" and task.outcome:
        unrecovered = task.is_drill and task.reason in UNRECOVERED
        notices.announce(ctx, tx, task, "failed", task.outcome, "bad", admins=unrecovered)
    elif progress.trouble and watched and progress.troubled_for(tx.now) >= CALL_FOR_HELP_AFTER_S:
        if task.state == "undoing" and len(progress.released) < len(plan.steps):
            notices.announce(ctx, tx, task, "stuck-undo", say("trouble.undo", why=progress.trouble), "bad", admins=True)
        elif task.is_recovering and task.is_drill:
            partial = say("outcome.not_recovered", why=progress.trouble)
            notices.announce(ctx, tx, task, "partial-recovery", partial, "bad", admins=True)
        elif task.state in ("running", "holding"):
            notices.announce(ctx, tx, task, "trouble", progress.trouble, "warning")
    if task.can_be_prolonged and progress.deadline:
        long_held = progress.deadline - progress.started_at > REMIND_IF_LONGER_THAN_S
        if long_held and tx.now >= progress.deadline - REMIND_BEFORE_S:
            reminder = say("reminder", at=progress.deadline, undo=plan.undo)
            notices.announce(ctx, tx, task, f"reminder:{task.revision}", reminder, "waiting")
