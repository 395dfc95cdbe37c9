"""Carries out a confirmed plan: apply, verify, hold, undo, and verify the recovery.

Each call does one bounded piece of that, and returns when to look again. The caller stores the task.
"""

from contextlib import suppress

from bot.execution import convergence, fields, probe_pods, probes, steps, vitals
from bot.execution.run import NO_PROGRESS_FOR_S, CheckResult, Run, StepFailed, StillInForce, Unfinished, worst
from bot.execution.vitals import Halt
from bot.model.checks import Check, Converged, Replaced, Risen, Watch
from bot.model.errors import ClusterError, Conflict
from bot.model.phrase import Phrase, say
from bot.model.plan import Create, Evict, SetFields
from bot.model.progress import Progress, Remark
from bot.model.states import Reason
from bot.model.task import Task

STUCK_FOR_S = 20
SLOW_RECOVERY_S = 60
LATE_AFTER_S = 30
# Requests from later than this after a deadline do not count as from during the fault, however late the undo is seen.
ENDS_WITHIN_S = 3
WATCH_DRILL_EVERY_S = 2
WATCH_CHANGE_EVERY_S = 15
# A task that a change will wake looks again anyway, in case the watch has stalled.
RECHECK_HOLD_EVERY_S = 900
RECHECK_MOVING_AFTER_S = 1
SECOND_LOOK_AFTER_S = 10
# Argo CD and Flux compare the cluster with Git every few minutes.
WATCH_MANAGED_FOR_S = 600


def begin_undo_if_due(task: Task, progress: Progress, now: float) -> None:
    if task.state in ("running", "holding") and progress.deadline is not None and now >= progress.deadline:
        if not progress.verified and progress.trouble:
            progress.failure = say("failed.stuck", why=progress.trouble)
            progress.failure_reason = progress.trouble_reason
        task.begin_undo(now)


def advance(run: Run) -> float | None:
    """Do the task's next piece of work. Return when to call again, or None if nothing is left."""
    task, progress = run.task, run.progress
    if task.outcome and run.probes:
        return probe_pods.remove(run)
    try:
        wake = _next_piece(run)
    except Conflict:
        # Mostly a controller has just written the status. One that never stops must not be raced at full speed.
        wake = run.now + min(0.1 + (run.now - progress.moved_at) / 4, 5)
    except ClusterError as error:
        wake = _wait_for_cluster(run, error)
    if task.outcome and run.probes:
        return run.now  # the result is stored before the pods go, whose logs it came from
    if wake is not None and progress.deadline is not None and task.state in ("running", "holding"):
        return min(wake, progress.deadline)
    return wake


def awaits_change(task: Task) -> bool:
    """Whether the task only looks at its objects for now. Drills and drains poll, and trouble has timers."""
    if task.plan is None or task.progress is None or task.plan.can_be_stopped or task.progress.trouble:
        return False
    written = {"running": task.progress.applied, "undoing": len(task.progress.released)}
    return task.state == "holding" or written.get(task.state) == len(task.plan.steps)


def _next_piece(run: Run) -> float | None:
    match run.task.state:
        case "running" if run.progress.ended_by and run.progress.applied:
            _stop_drain(run)
        case "running" if run.plan.watch and not run.progress.has_baseline and not run.obstacle:
            return _take_baseline(run, run.plan.watch)
        case "running" if run.progress.applied < len(run.plan.steps):
            return _apply(run)
        case "running":
            return _verify(run)
        case "holding":
            return _hold(run)
        case "undoing" if len(run.progress.released) < len(run.plan.steps):
            return _undo(run)
        case "undoing":
            return _verify_recovery(run)
        case "done" if not (run.task.is_temporary or run.plan.can_be_stopped):
            wake = _look_again(run)
            run.progress.awaits_second_look = False  # only once the cluster has answered
            return wake
    return None


def _stop_drain(run: Run) -> None:
    run.progress.remark(say("remark.not_emptied", node=run.plan.workload.name))
    run.task.finish(Reason.STOPPED, say("outcome.drain_stopped"), run.now)


def _take_baseline(run: Run, watch: Watch) -> float | None:
    if run.probes:
        is_ready = probes.have_baselines(run)
        # The drill's time starts only now, so that a slow pull of the probe's image takes none of it.
        run.progress.start_anew(run.now)
        if not is_ready:
            return run.now + probes.READ_EVERY_S
        if moved := convergence.first_moved(run.cluster, run.plan.premises):
            run.progress.in_doubt = False
            return _fail(run, say("failed.moved_meanwhile", how=moved), Reason.WRITE_FAILED)
    if halt := vitals.take_baseline(run, watch):
        run.progress.in_doubt = False
        return _halt(run, halt)
    run.progress.has_baseline = True
    return run.now


def _apply(run: Run) -> float | None:
    """Write the next step. One is written per call, so that at most one is ever in doubt."""
    progress, step = run.progress, run.plan.steps[run.progress.applied]
    try:
        if not steps.may_apply(run, step):
            return _soon(run)
        steps.apply(run, step)
    except StepFailed as failure:
        progress.in_doubt = failure.in_doubt
        return _fail(run, failure.why, failure.reason)
    except Unfinished as unfinished:
        if halt := _reason_to_halt(run):
            return _halt(run, halt)
        result = _run_checks(run, (), unfinished.so_far)
        return _fail(run, _why_not(result), result.reason) if _is_hopeless(run, result) else _soon(run)
    if progress.retried and progress.is_retrying:
        progress.retried = say("attempt.succeeded", earlier=progress.retried, number=progress.attempts + 1)
    progress.applied += 1
    progress.applied_at = progress.moved_at = run.now
    progress.is_retrying = False
    progress.set_trouble(None, run.now)
    return run.now


def _verify(run: Run) -> float | None:
    task, progress = run.task, run.progress
    if halt := _reason_to_halt(run):
        return _halt(run, halt)
    result = _run_checks(run, run.plan.checks, closing=not task.is_temporary)
    if result.status == "passed":
        progress.verified = True
        if task.is_temporary:
            task.move_to("holding")
            progress.holding_since = run.now
            return _next_watch(run, result)
        if not task.is_drill and (short := convergence.shortfall(run)):
            progress.remark(short)
        task.finish(Reason.VERIFIED, say("outcome.verified", took=run.now - progress.started_at), run.now)
        progress.awaits_second_look = not run.plan.can_be_stopped
        return None if run.plan.can_be_stopped else run.now + SECOND_LOOK_AFTER_S
    if result.status == "over" and not task.is_drill:
        task.finish(Reason.UNVERIFIED, result.outcome or say("rollout.unverified"), run.now)
        progress.awaits_second_look = True
        return run.now + SECOND_LOOK_AFTER_S
    if result.status != "failed" and task.is_drill and not task.is_temporary and _has_struck(run):
        return _await_recovery(run, result)
    if result.status == "failed" or (_is_hopeless(run, result) and not _may_wait(run)):
        return _fail(run, _why_not(result), result.reason)
    return _soon(run)


def _has_struck(run: Run) -> bool:
    """Whether a one-off fault has shown its effect. Its other checks are about the service coming back."""
    effects = [check for check in run.plan.checks if not isinstance(check, Converged | Replaced)]
    run.progress.verified |= all(steps.measure(run, check).status == "passed" for check in effects)
    return run.progress.verified


def _may_wait(run: Run) -> bool:
    """Whether a stalled scale-up stays until its deadline. Partial capacity still helps, so it is not undone early."""
    rolls_out = any(isinstance(check, Converged) and check.rollout for check in run.plan.checks)
    return run.task.is_temporary and not (run.task.is_drill or rolls_out)


def _look_again(run: Run) -> float | None:
    """Check a finished change once more. A controller can undo it, or its pods can crash, a moment after it passed."""
    assert run.progress.finished_at is not None
    results = [steps.measure(run, check) for check in run.plan.checks]
    if any(result.status == "failed" for result in results):
        if _was_reverted(run):
            run.task.finish(Reason.CHECK_FAILED, say("outcome.did_not_stick"), run.now)
        return None
    age = run.now - run.progress.finished_at
    stuck = [result for result in results if result.status == "stuck"]
    if stuck and run.plan.resize is None and age < 2 * SECOND_LOOK_AFTER_S:
        run.progress.readings = [result.figures for result in results if result.figures]
        run.task.finish(Reason.CHECK_FAILED, _why_not(stuck[0]), run.now)
        return None
    return run.now + WATCH_CHANGE_EVERY_S if run.plan.managed and age < WATCH_MANAGED_FOR_S else None


def _hold(run: Run) -> float | None:
    if run.task.is_drill and _was_reverted(run):
        run.progress.remark(say("remark.undone_outside"))
        run.task.begin_undo(run.now)
        return run.now
    if halt := _reason_to_halt(run):
        return _halt(run, halt)
    result = _run_checks(run, run.plan.checks)
    if run.task.is_drill and result.status == "failed":
        return _fail(run, _why_not(result), result.reason)
    return _next_watch(run, result)


def _undo(run: Run) -> float:
    """Try to undo every step, last first, so that one unreachable pod does not keep the fault on the others."""
    progress, errors, lingering = run.progress, [], None
    for index, step in reversed(list(enumerate(run.plan.steps))):
        if index in progress.released or not steps.may_undo(run, step):
            continue
        maybe_applied = index < progress.applied or (index == progress.applied and _is_in_doubt(run))
        try:
            if not maybe_applied or steps.undo(run, step, known_applied=index < progress.applied):
                progress.released.append(index)
        except ClusterError as error:
            errors.append(error)
        except StillInForce as still:
            lingering = still.why
    if len(progress.released) < len(run.plan.steps):
        with suppress(ClusterError):  # it is tried again, at the latest before the recovery is checked
            fields.tidy_up(run)
    if errors:
        raise errors[0]
    progress.set_trouble(lingering, run.now)
    if len(progress.released) < len(run.plan.steps):
        return _soon(run)
    # A fault container ends itself on time, however late anyone looks.
    undone_by_muster = any(isinstance(step, SetFields) for step in run.plan.steps) and not progress.keep
    if progress.deadline and run.now > progress.deadline + LATE_AFTER_S and undone_by_muster:
        progress.remark(say("remark.late", late=run.now - progress.deadline))
    progress.fault_ended_at = min(run.now, (progress.deadline or run.now) + ENDS_WITHIN_S) if run.probes else None
    progress.moved_at = run.now
    return run.now


def _verify_recovery(run: Run) -> float | None:
    task, progress = run.task, run.progress
    fields.tidy_up(run)
    if not progress.verified and not progress.failure:
        _verify_in_hindsight(run)
    if progress.keep:
        task.finish(Reason.KEPT, say("outcome.kept"), run.now)
        return None
    written = progress.applied or _is_in_doubt(run)
    found = _read_back(run) if written else []
    if len(progress.released) < len(run.plan.steps):
        return _soon(run)
    convergence.clear_way_back(run)
    # What would halt a drill also keeps it from counting as recovered.
    if progress.has_baseline and written and (halt := _reason_to_halt(run)) and halt.after_undo:
        found.append(halt.after_undo)
    result = _run_checks(run, run.plan.recovery_checks if written else (), *found, closing=progress.applied > 0)
    undecided = result.status in ("pending", "stuck")
    if undecided and task.is_drill:
        return _await_recovery(run, result)
    if result.status == "failed" or _is_hopeless(run, result):
        _end_unrecovered(run, result)
    elif undecided:
        return _soon(run)
    elif progress.failure:
        outcome = say("outcome.failed_and_undone", why=progress.failure)
        task.finish(progress.failure_reason or _default_reason(run), outcome, run.now)
    else:
        task.finish(Reason.UNDONE, _ending(run), run.now)
    return None


def _verify_in_hindsight(run: Run) -> None:
    """Check the effect of a drill that ended before it was verified. Its measurements are still there."""
    progress = run.progress
    results = [steps.measure(run, check) for check in run.plan.checks if isinstance(check, Risen)]
    progress.verified = bool(results) and all(result.status == "passed" for result in results)
    if not progress.verified and not progress.ended_by:
        causes = ((result.why, result.reason) for result in results if result.why)
        progress.failure, progress.failure_reason = next(causes, (say("failed.time_ran_out"), Reason.OUT_OF_TIME))


def _read_back(run: Run) -> list[CheckResult]:
    """Check each field that was restored. A step whose note is still on its object is undone again."""
    results = []
    for index, step in enumerate(run.plan.steps[: run.progress.applied + 1]):
        if isinstance(step, SetFields) and (live := run.read(step.target)):
            if fields.has_note(run, live):
                run.progress.released.remove(index)
                gone = Remark.of(say("gone", name=step.target.name), "gone")
                run.progress.remarks = [remark for remark in run.progress.remarks if remark != gone]
            elif index < run.progress.applied and (why := fields.unrestored(run, step, live)):
                results.append(CheckResult("stuck", why=why))
    return results


def _await_recovery(run: Run, result: CheckResult) -> float | None:
    """Wait for what a drill broke to come back. It gets longer than a change does, and people are called meanwhile."""
    if run.now - run.progress.moved_at < NO_PROGRESS_FOR_S:
        return _soon(run)
    run.progress.harm = run.progress.harm or say("held.not_back")
    _end_unrecovered(run, result)
    return None


def _end_unrecovered(run: Run, result: CheckResult) -> None:
    reason = Reason.NOT_RECOVERED if result.status == "failed" else Reason.RECOVERY_TIMED_OUT
    run.task.finish(reason, say("outcome.not_recovered", why=_why_not(result)), run.now)


def _ending(run: Run) -> Phrase:
    if not run.progress.verified:
        return say("outcome.ended_unverified")
    if run.progress.remarks:
        return say("outcome.ended")
    return say("outcome.recovered") if run.plan.recovery_checks else say("outcome.bounds_restored")


def _wait_for_cluster(run: Run, error: ClusterError) -> float | None:
    """Back off after a failed call. Only a check is given up: a write in doubt or an undo waits as long as it takes."""
    task, progress = run.task, run.progress
    if task.state == "done":
        watching = run.now < (progress.finished_at or 0) + WATCH_MANAGED_FOR_S
        if progress.awaits_second_look and not watching:
            progress.awaits_second_look = False
            progress.remark(say("remark.no_second_look"), "unmeasured")
        return run.now + WATCH_CHANGE_EVERY_S if watching else None
    trouble = say("unknown.cluster", cluster=run.plan.place.cluster, why=str(error))
    progress.set_trouble(trouble, run.now)
    if task.state == "running" and progress.applied < len(run.plan.steps):
        progress.attempts += 1
        progress.retried, progress.is_retrying = say("attempt.failed", number=progress.attempts, why=trouble), True
    verifying = task.state == "running" and progress.applied == len(run.plan.steps) and not _may_wait(run)
    if verifying and progress.troubled_for(run.now) >= (STUCK_FOR_S if error.permanent else NO_PROGRESS_FOR_S):
        return _fail(run, say("failed.unverified", why=trouble), Reason.CHECK_FAILED)
    return run.now + max(min(1 + progress.troubled_for(run.now) / 4, 10), error.retry_after)


def _halt(run: Run, halt: Halt) -> float | None:
    run.progress.halted = True
    return _fail(run, say("halted", why=halt.why), Reason.HALTED)


def _fail(run: Run, why: Phrase, reason: Reason | None) -> float | None:
    """Begin the undo if there is one. Otherwise end the task, and say how much of it was written."""
    progress = run.progress
    if run.task.has_undo:
        progress.failure, progress.failure_reason = why, reason
        run.task.begin_undo(run.now)
        return run.now
    written, planned = progress.applied, len(run.plan.steps)
    if written == planned:
        outcome = say("outcome.failed_in_place", why=why)
    elif _is_in_doubt(run) and isinstance(run.plan.steps[written], Evict):
        outcome = say("outcome.failed_in_doubt", why=why, pod=run.plan.steps[written].target.name)
    elif _is_in_doubt(run) and isinstance(run.plan.steps[written], Create):
        outcome = say("outcome.may_be_created", why=why, name=run.plan.steps[written].target.name)
    elif written:
        outcome = say("outcome.failed_partly", why=why, written=written, planned=planned)
    else:
        outcome, progress.wrote_nothing = say("outcome.failed_unwritten", why=why), True
    run.task.finish(reason or _default_reason(run), outcome, run.now)
    return None


def _is_in_doubt(run: Run) -> bool:
    """Whether the next step may have been written. A drill writes nothing before its baseline."""
    return run.progress.in_doubt and (run.progress.has_baseline or run.plan.watch is None)


def _default_reason(run: Run) -> Reason:
    return Reason.CHECK_FAILED if run.progress.applied == len(run.plan.steps) else Reason.WRITE_FAILED


def _run_checks(run: Run, checks: tuple[Check, ...], *others: CheckResult, closing: bool = False) -> CheckResult:
    """Run each check, keep its figures for the card, and return the worst result.

    With `closing` they are the task's last, so once they pass, a drill's probes have to agree.
    """
    progress = run.progress
    results = [*others, *(steps.measure(run, check) for check in checks)]
    if closing and run.plan.watch and worst(results).status in ("passed", "over"):
        results += [probes.served_again(run)] if run.probes else []
        results.append(vitals.watched_long_enough(run, run.plan.watch))
    progress.readings = [result.figures for result in results if result.figures]
    progress.samples = next((result.samples for result in results if result.samples), progress.samples)
    for result in results:
        if result.status == "over" and result.why:
            progress.remark(result.why, result.remark)
    result = worst(results)
    if progress.score is None or result.score > progress.score:
        progress.score, progress.moved_at = result.score, run.now
    slow = run.task.is_recovering and result.status == "pending" and run.now - progress.moved_at >= SLOW_RECOVERY_S
    trouble = result.why or (say("recovery.slow") if slow else None)
    progress.set_trouble(None if result.status == "over" else trouble, run.now, result.reason)
    return result


def _reason_to_halt(run: Run) -> Halt | None:
    return vitals.look(run, run.plan.watch) if run.plan.watch else None


def _was_reverted(run: Run) -> bool:
    return any(fields.was_reverted(run, step) for step in run.plan.steps if isinstance(step, SetFields))


def _is_hopeless(run: Run, result: CheckResult) -> bool:
    still_for = run.now - run.progress.moved_at
    if result.status == "stuck":
        return min(still_for, run.progress.troubled_for(run.now)) >= STUCK_FOR_S
    return result.status == "pending" and not result.patient and still_for >= NO_PROGRESS_FOR_S


def _why_not(result: CheckResult) -> Phrase:
    if result.status == "failed" and result.why:
        return result.why
    return say("failed.stuck", why=result.why or say("failed.no_progress", waited=NO_PROGRESS_FOR_S))


def _soon(run: Run) -> float:
    """When to check again: often while things move, and less often as they stay put."""
    shortest_s = RECHECK_MOVING_AFTER_S if run.is_watched and awaits_change(run.task) else 0.2
    return run.now + min(shortest_s + (run.now - run.progress.moved_at) / 10, 5)


def _next_watch(run: Run, result: CheckResult) -> float:
    if result.status == "passed" and run.is_watched and awaits_change(run.task):
        return run.now + RECHECK_HOLD_EVERY_S
    return run.now + (WATCH_DRILL_EVERY_S if run.task.is_drill else WATCH_CHANGE_EVERY_S)
