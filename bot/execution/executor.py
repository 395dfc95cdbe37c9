"""The one life cycle of every plan. Each function does a bounded piece of it, and returns when to look again."""

from bot.execution import fields, steps, vitals
from bot.execution.run import CheckResult, Run, StepFailed, StillInForce, badness
from bot.model.checks import Check, Converged, Replaced, Risen, Watch
from bot.model.errors import ClusterError, Conflict
from bot.model.phrase import Phrase, say
from bot.model.plan import Evict, SetFields

SECOND_LOOK_AFTER_S = 10
# Argo CD and Flux compare the cluster with Git every few minutes.
WATCH_MANAGED_FOR_S = 600
LATE_AFTER_S = 30
STUCK_FOR_S = 20
NO_PROGRESS_FOR_S = 600
SLOW_RECOVERY_S = 60
WATCH_DRILL_EVERY_S = 2
WATCH_CHANGE_EVERY_S = 15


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


def undo(run: Run) -> float:
    """Every step gets its try, so that one pod that cannot be reached does not keep the fault on the others."""
    progress, errors, lingering = run.progress, [], None
    has_written = progress.has_baseline or run.plan.watch is None
    for index, step in reversed(list(enumerate(run.plan.steps))):
        if index in progress.released or not steps.may_undo(run, step):
            continue
        maybe_applied = index < progress.applied or (index == progress.applied and progress.in_doubt and has_written)
        try:
            if not maybe_applied or steps.undo(run, step, known_applied=index < progress.applied):
                progress.released.append(index)
        except ClusterError as error:
            errors.append(error)
        except StillInForce as still:
            lingering = still.why
    if errors:
        raise errors[0]
    progress.hinder(lingering, run.now)
    if len(progress.released) < len(run.plan.steps):
        return soon(run)
    # A fault container ends itself on time, however late anyone looks.
    needs_us = any(isinstance(step, SetFields) for step in run.plan.steps) and not progress.keep
    if progress.deadline and run.now > progress.deadline + LATE_AFTER_S and needs_us:
        progress.remark(say("remark.late", late=run.now - progress.deadline))
    progress.moved_at = run.now
    return run.now


def verify_recovery(run: Run) -> float | None:
    task, progress = run.task, run.progress
    if not progress.verified and not progress.failure:
        # A short drill may be over before anyone has looked, but its measurements are still there.
        earlier = [steps.measure(run, check) for check in run.plan.checks if isinstance(check, Risen)]
        progress.verified = bool(earlier) and all(reading.status == "passed" for reading in earlier)
        if not progress.verified and not progress.ended_by:
            progress.failure = next((reading.why for reading in earlier if reading.why), say("failed.time_ran_out"))
    if progress.keep:
        task.finish("done", say("outcome.kept"), run.now)
        return None
    written = progress.applied or progress.in_doubt
    restored = _read_back(run) if written else []
    if len(progress.released) < len(run.plan.steps):
        return soon(run)
    harm = _lasting_harm(run) if progress.has_baseline and written else []
    reading = take_readings(run, run.plan.recovery_checks if written else (), *restored, *harm)
    unsettled = reading.status in ("pending", "stuck")
    if unsettled and task.is_drill:
        return await_recovery(run, reading)
    if reading.status == "failed" or is_hopeless(run, reading):
        task.finish("failed", say("outcome.not_recovered", why=why_not(reading)), run.now)
    elif unsettled:
        return soon(run)
    elif progress.failure:
        task.finish("failed", say("outcome.failed_and_undone", why=progress.failure), run.now)
    else:
        task.finish("done", _ending(run), run.now)
    return None


def _read_back(run: Run) -> list[CheckResult]:
    """Check each field that was restored. A step whose note is still on its object is undone again."""
    readings = []
    for index, step in enumerate(run.plan.steps[: run.progress.applied + 1]):
        if isinstance(step, SetFields) and (live := run.read(step.target)):
            if fields.has_note(run, live):
                run.progress.released.remove(index)
                gone = say("gone", name=step.target.name)
                run.progress.remarks = [remark for remark in run.progress.remarks if remark != gone]
            elif index < run.progress.applied and (why := fields.unrestored(run, step, live)):
                readings.append(CheckResult("stuck", why=why))
    return readings


def await_recovery(run: Run, reading: CheckResult) -> float | None:
    """What a drill broke is watched for longer than a change is, and a person is called meanwhile."""
    if run.now - run.progress.moved_at < NO_PROGRESS_FOR_S:
        return soon(run)
    run.progress.harm = run.progress.harm or say("held.not_back")
    run.task.finish("failed", say("outcome.not_recovered", why=why_not(reading)), run.now)
    return None


def _lasting_harm(run: Run) -> list[CheckResult]:
    """What would halt a drill also keeps it from counting as recovered."""
    reason = reason_to_halt(run)
    # The workload's own check gives pods that are merely starting their time.
    if reason is None or reason.key == "halt.bystanders":
        return []
    if reason.key == "halt.no_data":
        return [CheckResult("over", why=say("remark.unmeasured", pod=reason.values["name"]))]
    return [CheckResult("over" if reason.key == "gone" else "pending", why=reason)]


def _ending(run: Run) -> Phrase:
    if not run.progress.verified:
        return say("outcome.ended_unverified")
    if run.progress.remarks:
        return say("outcome.ended")
    return say("outcome.recovered") if run.plan.recovery_checks else say("outcome.bounds_restored")


def take_readings(run: Run, checks: tuple[Check, ...], *others: CheckResult) -> CheckResult:
    """Take each check's reading, keep it for the card, and return the worst."""
    progress = run.progress
    readings = [*others, *(steps.measure(run, check) for check in checks)]
    worst = max(readings, key=lambda reading: badness(reading.status), default=CheckResult("passed"))
    progress.readings = [reading.figures for reading in readings if reading.figures]
    progress.samples = next((reading.samples for reading in readings if reading.samples), progress.samples)
    for reading in readings:
        if reading.status == "over" and reading.why:
            progress.remark(reading.why)
    if progress.score is None or worst.score > progress.score:
        progress.score, progress.moved_at = worst.score, run.now
    slow = run.task.is_recovering and worst.status == "pending" and run.now - progress.moved_at >= SLOW_RECOVERY_S
    trouble = worst.why or (say("recovery.slow") if slow else None)
    progress.hinder(None if worst.status == "over" else trouble, run.now)
    return worst


def reason_to_halt(run: Run) -> Phrase | None:
    return vitals.look(run, run.plan.watch) if run.plan.watch else None


def was_reverted(run: Run) -> bool:
    return any(fields.was_reverted(run, step) for step in run.plan.steps if isinstance(step, SetFields))


def is_hopeless(run: Run, reading: CheckResult) -> bool:
    still_for = run.now - run.progress.moved_at
    if reading.status == "stuck":
        return min(still_for, run.progress.troubled_for(run.now)) >= STUCK_FOR_S
    return reading.status == "pending" and still_for >= NO_PROGRESS_FOR_S


def why_not(reading: CheckResult) -> Phrase:
    if reading.status == "failed" and reading.why:
        return reading.why
    return say("failed.stuck", why=reading.why or say("failed.no_progress", waited=NO_PROGRESS_FOR_S))


def soon(run: Run) -> float:
    """Look often while things move, and less often as they stay put."""
    return run.now + min(0.2 + (run.now - run.progress.moved_at) / 10, 5)


def next_watch(run: Run) -> float:
    return run.now + (WATCH_DRILL_EVERY_S if run.task.is_drill else WATCH_CHANGE_EVERY_S)
