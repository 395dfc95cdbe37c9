"""A worker's job on a task: read it, do one bounded piece of work, and store its state and when to look again."""

import math

from bot.cards.posting import ChatContext
from bot.execution import executor
from bot.execution.convergence import first_moved
from bot.execution.run import Run, cluster_of
from bot.fleet import own_nodes
from bot.fleet.breaker import Bulkhead, past_breakers
from bot.model.errors import ClusterError, Refusal
from bot.model.phrase import Phrase, say
from bot.model.plan import Plan
from bot.model.progress import Progress
from bot.model.states import UNRECOVERED, WAITING, Reason
from bot.model.task import Amendment, Task
from bot.store.database import Transaction
from bot.store.jobs import STUCK, UNDO, Lease
from bot.tasks import audit, conflicts, emergency_stop, parents, revise, save
from bot.tasks.context import Saving, TaskContext

RETRY_S = 2
MOST_REPLANS = 3
CALL_FOR_HELP_AFTER_S = 20
CALL_FOR_HELP_AFTER_FAILURES = 3
REMIND_BEFORE_S = 300
REMIND_IF_LONGER_THAN_S = 900


def advance(ctx: TaskContext, lease: Lease) -> Saving | None:
    """Revise or expire a waiting task, begin a confirmed one, or hand one that has begun to the executor."""
    with ctx.store.read() as tx:
        task = tx.tasks.get(lease.subject)
    if task is None:
        return None
    if lease.failures == CALL_FOR_HELP_AFTER_FAILURES and not task.outcome:
        _report_repeated_crash(ctx, task)
    if task.state in WAITING and task.part_of:
        return parents.begin_child(ctx, task, task.part_of)
    if task.state not in WAITING and task.parts:
        return parents.advance(ctx, task)
    if task.state in WAITING:
        if not any(extension.takes_job(task) for extension in ctx.extensions):
            revise.revise_or_expire(ctx, task)
    elif task.plan and task.progress and lease.queue == UNDO:
        return _execute_in_undo_queue(ctx, lease, task, task.plan, task.progress)
    elif task.plan and task.progress:
        return _execute(ctx, lease, task, task.plan, task.progress)
    elif task.plan and task.state == "running":
        return _begin(ctx, task, task.plan)
    return None


def _begin(ctx: TaskContext, task: Task, plan: Plan) -> Saving:
    """Check a confirmed plan against the cluster and the guard once more, and store its deadline before any write."""
    try:
        moved = first_moved(cluster_of(plan.place, ctx.fleet.clusters), plan.premises)
        unreachable, retry_s = None, 0.0
    except ClusterError as error:
        moved, unreachable = None, say("unknown.cluster", cluster=plan.place.cluster, why=str(error))
        retry_s = max(RETRY_S, error.retry_after)

    def store(tx: Transaction) -> None:
        wake_at = tx.now
        if (refusal := _why_forbidden(ctx, tx, task)) and task.announcement:
            task.finish(Reason.SKIPPED, say("outcome.skipped", why=refusal), tx.now)
        elif refusal:
            task.finish(Reason.FORBIDDEN, refusal, tx.now)
        elif tx.now >= task.expires_at:
            task.finish(Reason.EXPIRED, say("outcome.expired"), tx.now)
        elif unreachable:
            task.note, wake_at = say("note.waiting", why=unreachable), tx.now + retry_s
        elif news := moved or _changed_since_planning(ctx, tx, task, plan):
            _plan_again(task, news, tx.now)
        else:
            deadline = None if plan.hold_s is None else tx.now + plan.hold_s
            task.note, task.progress = None, Progress(started_at=tx.now, deadline=deadline, moved_at=tx.now)
            audit.writes(tx, task)
        save.save_task(ctx, tx, task, wake_at)
        if task.outcome:
            audit.outcome(ctx, tx, task)

    return store


def _why_forbidden(ctx: TaskContext, tx: Transaction, task: Task) -> Phrase | None:
    """Ask the guard again, since rights, freezes, the emergency stop and Muster's own node may have changed."""
    assert task.confirmation is not None
    guard, confirmation = ctx.guard, task.confirmation
    try:
        emergency_stop.require_not_stopped(tx, task)
        if task.plan and task.plan.takes_nodes_out:
            own_nodes.require_elsewhere(tx, task.plan.nodes)
        guard.admit(task, guard.still_staff(confirmation.by), confirmation.broke_glass_because, ctx.now())
    except Refusal as refusal:
        return refusal.why
    return None


def _changed_since_planning(ctx: TaskContext, tx: Transaction, task: Task, plan: Plan) -> Phrase | None:
    """Another drill or run, a temporary scale or an incident that has begun since the plan was made."""
    return (
        conflicts.new_overlap(tx, task, plan)
        or conflicts.new_run(tx, plan)
        or conflicts.changed_holder(tx, task, plan)
        or next(filter(None, (extension.news_since(tx, plan) for extension in ctx.extensions)), None)
    )


def _plan_again(task: Task, moved: Phrase, now: float) -> None:
    task.replans += 1
    if task.replans > MOST_REPLANS:
        task.finish(Reason.KEEPS_CHANGING, say("refuse.restless", times=task.replans), now)
    else:
        task.start_new_revision(say("note.moved", how=moved), Amendment(by=task.authors[-1]))


def _execute_in_undo_queue(ctx: TaskContext, lease: Lease, task: Task, plan: Plan, progress: Progress) -> Saving:
    """Execute, or move the job to the `stuck` queue if its cluster hangs, since all clusters share the undo queue."""
    if not save.cluster_hangs(ctx, task):
        with ctx.bulkheads.setdefault(plan.place.cluster, Bulkhead()).slot() as free:
            if free:
                return _execute(ctx, lease, task, plan, progress)
    return lambda tx: tx.jobs.pass_to(lease, STUCK)


def _execute(ctx: TaskContext, lease: Lease, task: Task, plan: Plan, progress: Progress) -> Saving:
    """Let the executor do one piece of work outside any transaction, and then store what came of it."""
    now, state_before, applied_before = ctx.now(), task.state, progress.applied

    def fence() -> None:
        nonlocal state_before
        with ctx.store.write(lease.kind, lease.subject) as tx:
            tx.jobs.renew(lease)
            tx.tasks.require_unchanged(task)
            if task.state != state_before:  # an undo is on record before it writes
                save.save_task(ctx, tx, task, None)
                audit.undos(tx, task)
        state_before = task.state

    executor.begin_undo_if_due(task, progress, now)
    judged = task.state == "running" and progress.applied < (len(plan.steps) if plan.can_be_stopped else 1)
    with ctx.store.read() as tx:
        forbidden = (parents.why_ended(tx, task) or _why_forbidden(ctx, tx, task)) if judged else None
        waits_for_takeover = task.state == "undoing" and conflicts.is_being_taken_over(tx, task)
    fingerprints = ctx.waker.fingerprints(plan)
    reach = (ctx.fleet.clusters, ctx.engines, ctx.metrics)
    run = Run(task, plan, progress, *reach, now, fence, forbidden, is_watched=None not in fingerprints.values())
    with past_breakers(task.state == "undoing" and lease.queue == STUCK):
        wake_at = run.now + RETRY_S if waits_for_takeover else executor.advance(run)
    if wake_at == run.now and task.state == "undoing" and state_before != "undoing":
        wake_at = lease.due_at  # the undo keeps its place, and is not sent to the back of the queue
    elif wake_at is not None and (remind_at := _reminder_at(task, progress)) > run.now:
        wake_at = min(wake_at, remind_at)

    def store(tx: Transaction) -> None:
        tx.after_commit.append(lambda: ctx.waker.follow(task, fingerprints, is_due=wake_at == run.now))
        for step in plan.steps[applied_before : progress.applied]:
            conflicts.hand_over(ctx, tx, task, step)
        if progress.applied and not applied_before:
            for extension in ctx.extensions:
                extension.on_first_write(tx, task)
        _notify(ctx, tx, task, plan, progress)
        save.save_task(ctx, tx, task, wake_at)
        if task.state != state_before and task.state == "undoing":
            audit.undos(tx, task)
        elif task.state != state_before and task.state == "holding":
            for extension in ctx.extensions:
                extension.on_hold(tx, task)
        elif task.state != state_before and task.outcome:
            audit.outcome(ctx, tx, task)
            for extension in ctx.extensions:
                extension.on_end(tx, task)

    return store


def _notify(ctx: ChatContext, tx: Transaction, task: Task, plan: Plan, progress: Progress) -> None:
    """Post a notice of a failure, of trouble that lasts, or of a long change that is about to end."""
    watched = task.is_temporary or task.is_recovering or task.is_drain
    if task.state == "failed" and task.outcome:
        unrecovered = task.is_drill and task.reason in UNRECOVERED
        save.announce(ctx, tx, task, "failed", task.outcome, "bad", admins=unrecovered)
    elif progress.trouble and watched and progress.troubled_for(tx.now) >= CALL_FOR_HELP_AFTER_S:
        if task.state == "undoing" and len(progress.released) < len(plan.steps):
            save.announce(ctx, tx, task, "stuck-undo", say("trouble.undo", why=progress.trouble), "bad", admins=True)
        elif task.is_recovering and task.is_drill:
            partial = say("outcome.not_recovered", why=progress.trouble)
            save.announce(ctx, tx, task, "partial-recovery", partial, "bad", admins=True)
        elif task.state in ("running", "holding"):
            save.announce(ctx, tx, task, "trouble", progress.trouble, "warning")
    if progress.deadline and tx.now >= _reminder_at(task, progress):
        reminder = say("reminder", at=progress.deadline, undo=plan.undo)
        save.announce(ctx, tx, task, f"reminder:{task.revision}", reminder, "waiting")


def _reminder_at(task: Task, progress: Progress) -> float:
    if (
        task.can_be_prolonged
        and progress.deadline
        and progress.deadline - progress.started_at > REMIND_IF_LONGER_THAN_S
    ):
        return progress.deadline - REMIND_BEFORE_S
    return math.inf


def _report_repeated_crash(ctx: ChatContext, task: Task) -> None:
    """Give up a task whose job keeps crashing. If it has begun it may owe an undo, so only call the admins."""
    with ctx.store.write() as tx:
        if task.progress:
            save.announce(ctx, tx, task, "jammed", say("jammed"), "bad", admins=True)
        else:
            task.finish(Reason.CRASHED, say("internal_error"), tx.now)
            save.save_task(ctx, tx, task, None)
            audit.outcome(ctx, tx, task)
