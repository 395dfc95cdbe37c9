"""The way back: undo each step, and then verify that the service has recovered."""

from bot.execution import fields, steps
from bot.execution.reading import Reading
from bot.execution.run import Run, StillInForce
from bot.execution.watching import NO_PROGRESS_FOR_S, is_hopeless, reason_to_halt, soon, take_readings, why_not
from bot.model.checks import Risen
from bot.model.errors import ClusterError
from bot.model.phrase import Phrase, say
from bot.model.plan import SetFields

LATE_AFTER_S = 30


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


def _read_back(run: Run) -> list[Reading]:
    """Check each field that was restored. A step whose note is still on its object is undone again."""
    readings = []
    for index, step in enumerate(run.plan.steps[: run.progress.applied + 1]):
        if isinstance(step, SetFields) and (live := run.read(step.target)):
            if fields.has_note(run, live):
                run.progress.released.remove(index)
                gone = say("gone", name=step.target.name)
                run.progress.remarks = [remark for remark in run.progress.remarks if remark != gone]
            elif index < run.progress.applied and (why := fields.unrestored(run, step, live)):
                readings.append(Reading("stuck", why=why))
    return readings


def await_recovery(run: Run, reading: Reading) -> float | None:
    """What a drill broke is watched for longer than a change is, and a person is called meanwhile."""
    if run.now - run.progress.moved_at < NO_PROGRESS_FOR_S:
        return soon(run)
    run.progress.harm = run.progress.harm or say("held.not_back")
    run.task.finish("failed", say("outcome.not_recovered", why=why_not(reading)), run.now)
    return None


def _lasting_harm(run: Run) -> list[Reading]:
    """What would halt a drill also keeps it from counting as recovered."""
    reason = reason_to_halt(run)
    # The workload's own check gives pods that are merely starting their time.
    if reason is None or reason.key == "halt.bystanders":
        return []
    if reason.key == "halt.no_data":
        return [Reading("over", why=say("remark.unmeasured", pod=reason.values["name"]))]
    return [Reading("over" if reason.key == "gone" else "pending", why=reason)]


def _ending(run: Run) -> Phrase:
    if not run.progress.verified:
        return say("outcome.ended_unverified")
    if run.progress.remarks:
        return say("outcome.ended")
    return say("outcome.recovered") if run.plan.recovery_checks else say("outcome.bounds_restored")
