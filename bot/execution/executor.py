"""The one life cycle of every plan. Each function does a bounded piece of it, and returns when to look again."""

from bot.execution import steps, vitals
from bot.execution.recovery import await_recovery, undo, verify_recovery
from bot.execution.run import Run, StepFailed
from bot.execution.watching import (
    NO_PROGRESS_FOR_S,
    STUCK_FOR_S,
    WATCH_CHANGE_EVERY_S,
    is_hopeless,
    next_watch,
    reason_to_halt,
    soon,
    take_readings,
    was_reverted,
    why_not,
)
from bot.model.checks import Converged, Replaced, Watch
from bot.model.errors import ClusterError, Conflict
from bot.model.phrase import Phrase, say
from bot.model.plan import Evict

SECOND_LOOK_AFTER_S = 10
# Argo CD and Flux compare the cluster with Git every few minutes.
WATCH_MANAGED_FOR_S = 600


def advance(run: Run) -> float | None:
    task, progress = run.task, run.progress
    if task.state in ("running", "holding") and progress.deadline is not None and run.now >= progress.deadline:
        if not progress.verified and progress.trouble:
            progress.failure = say("failed.stuck", why=progress.trouble)
        task.begin_undo(run.now)
        return run.now
    try:
        wake = _next_piece(run)
    except Conflict:
        # Mostly a controller has just written the status. One that never stops must not be raced at full speed.
        wake = run.now + min(0.1 + (run.now - progress.moved_at) / 4, 5)
    except ClusterError as error:
        wake = _wait_out(run, error)
    if wake is not None and progress.deadline is not None and task.state in ("running", "holding"):
        return min(wake, progress.deadline)
    return wake


def _next_piece(run: Run) -> float | None:
    match run.task.state:
        case "running" if run.plan.watch and not run.progress.has_baseline and not run.obstacle:
            return _take_baseline(run, run.plan.watch)
        case "running" if run.progress.applied < len(run.plan.steps):
            return _apply(run)
        case "running":
            return _verify(run)
        case "holding":
            return _hold(run)
        case "undoing" if len(run.progress.released) < len(run.plan.steps):
            return undo(run)
        case "undoing":
            return verify_recovery(run)
        case "done" if not run.task.is_temporary and not run.task.is_drill:
            wake = _look_again(run)
            run.progress.awaits_second_look = False  # only once the cluster has answered
            return wake
    return None


def _wait_out(run: Run, error: ClusterError) -> float | None:
    """Only a check is ever given up on. A write in doubt and an undo wait for the cluster as long as it takes."""
    task, progress = run.task, run.progress
    if task.state == "done":
        watching = run.now < (progress.finished_at or 0) + WATCH_MANAGED_FOR_S
        if progress.awaits_second_look and not watching:
            progress.awaits_second_look = False
            progress.remark(say("remark.no_second_look"))
        return run.now + WATCH_CHANGE_EVERY_S if watching else None
    trouble = say("unknown.cluster", cluster=run.plan.place.cluster, why=str(error))
    progress.hinder(trouble, run.now)
    if task.state == "running" and progress.applied < len(run.plan.steps):
        progress.attempts += 1
        progress.retried = say("attempt.failed", number=progress.attempts, why=trouble)
    verifying = task.state == "running" and progress.applied == len(run.plan.steps) and not _may_wait(run)
    if verifying and progress.troubled_for(run.now) >= (STUCK_FOR_S if error.permanent else NO_PROGRESS_FOR_S):
        return _fail(run, say("failed.unverified", why=trouble))
    return run.now + max(min(1 + progress.troubled_for(run.now) / 4, 10), error.retry_after)


def _take_baseline(run: Run, watch: Watch) -> float | None:
    if reason := vitals.take_baseline(run, watch):
        run.progress.in_doubt = False
        return _halt(run, reason)
    run.progress.has_baseline = True
    return run.now


def _apply(run: Run) -> float | None:
    """One step a turn, so that at most one is ever in doubt."""
    progress, step = run.progress, run.plan.steps[run.progress.applied]
    try:
        if not steps.may_apply(run, step):
            return soon(run)
        steps.apply(run, step)
    except StepFailed as failure:
        progress.in_doubt = failure.in_doubt
        return _fail(run, failure.why)
    if progress.retried and progress.retried.key == "attempt.failed":
        progress.retried = say("attempt.succeeded", earlier=progress.retried, number=progress.attempts + 1)
    progress.applied += 1
    progress.moved_at = run.now
    progress.hinder(None, run.now)
    return run.now


def _verify(run: Run) -> float | None:
    if reason := reason_to_halt(run):
        return _halt(run, reason)
    reading = take_readings(run, run.plan.checks)
    if reading.status == "passed":
        run.progress.verified = True
        if run.task.is_temporary:
            run.task.state = "holding"
            return next_watch(run)
        run.task.finish("done", say("outcome.verified", took=run.now - run.progress.started_at), run.now)
        run.progress.awaits_second_look = not run.task.is_drill
        return None if run.task.is_drill else run.now + SECOND_LOOK_AFTER_S
    if reading.status == "over" and not run.task.is_drill:
        run.task.finish("done", say("rollout.unverified"), run.now)
        run.progress.awaits_second_look = True
        return run.now + SECOND_LOOK_AFTER_S
    if reading.status != "failed" and run.task.is_drill and not run.task.is_temporary and _has_struck(run):
        return await_recovery(run, reading)
    if reading.status == "failed" or (is_hopeless(run, reading) and not _may_wait(run)):
        return _fail(run, why_not(reading))
    return soon(run)


def _has_struck(run: Run) -> bool:
    """Whether a fault that happens once has shown its effect. Its other checks are about the service coming back."""
    effects = [check for check in run.plan.checks if not isinstance(check, Converged | Replaced)]
    run.progress.verified |= all(steps.measure(run, check).status == "passed" for check in effects)
    return run.progress.verified


def _hold(run: Run) -> float | None:
    if run.task.is_drill and was_reverted(run):
        run.progress.remark(say("remark.undone_outside"))
        run.task.begin_undo(run.now)
        return run.now
    if reason := reason_to_halt(run):
        return _halt(run, reason)
    reading = take_readings(run, run.plan.checks)
    if run.task.is_drill and reading.status == "failed":
        return _fail(run, why_not(reading))
    return next_watch(run)


def _look_again(run: Run) -> float | None:
    """A change can pass its check and be undone by a controller, or crash, a moment later."""
    assert run.progress.finished_at is not None
    readings = [steps.measure(run, check) for check in run.plan.checks]
    if any(reading.status == "failed" for reading in readings):
        if was_reverted(run):
            run.task.finish("failed", say("outcome.did_not_stick"), run.now)
        return None
    age = run.now - run.progress.finished_at
    stuck = [reading for reading in readings if reading.status == "stuck"]
    if stuck and run.plan.resize is None and age < 2 * SECOND_LOOK_AFTER_S:
        run.progress.readings = [reading.figures for reading in readings if reading.figures]
        run.task.finish("failed", why_not(stuck[0]), run.now)
        return None
    return run.now + WATCH_CHANGE_EVERY_S if run.plan.managed and age < WATCH_MANAGED_FOR_S else None


def _halt(run: Run, reason: Phrase) -> float | None:
    run.progress.halted = True
    return _fail(run, say("halted", why=reason))


def _may_wait(run: Run) -> bool:
    """Twelve pods of twenty are better than the six from before, so a stuck scale-up keeps its time."""
    return run.task.is_temporary and not run.task.is_drill


def _fail(run: Run, why: Phrase) -> float | None:
    if run.task.has_undo:
        run.progress.failure = why
        run.task.begin_undo(run.now)
        return run.now
    written, planned = run.progress.applied, len(run.plan.steps)
    if written == planned:
        outcome = say("outcome.failed_in_place", why=why)
    elif run.progress.in_doubt and run.progress.has_baseline and isinstance(run.plan.steps[written], Evict):
        outcome = say("outcome.failed_in_doubt", why=why, pod=run.plan.steps[written].target.name)
    elif written:
        outcome = say("outcome.failed_partly", why=why, written=written, planned=planned)
    else:
        outcome = say("outcome.failed_unwritten", why=why)
    run.task.finish("failed", outcome, run.now)
    return None
