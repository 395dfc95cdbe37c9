"""Takes the readings of a run, and decides when to look again and when to give up."""

from bot.execution import fields, steps, vitals
from bot.execution.reading import Reading, badness
from bot.execution.run import Run
from bot.model.checks import Check
from bot.model.phrase import Phrase, say
from bot.model.plan import SetFields

STUCK_FOR_S = 20
NO_PROGRESS_FOR_S = 600
SLOW_RECOVERY_S = 60
WATCH_DRILL_EVERY_S = 2
WATCH_CHANGE_EVERY_S = 15


def take_readings(run: Run, checks: tuple[Check, ...], *others: Reading) -> Reading:
    """Take each check's reading, keep it for the card, and return the worst."""
    progress = run.progress
    readings = [*others, *(steps.measure(run, check) for check in checks)]
    worst = max(readings, key=lambda reading: badness(reading.status), default=Reading("passed"))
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


def is_hopeless(run: Run, reading: Reading) -> bool:
    still_for = run.now - run.progress.moved_at
    if reading.status == "stuck":
        return min(still_for, run.progress.troubled_for(run.now)) >= STUCK_FOR_S
    return reading.status == "pending" and still_for >= NO_PROGRESS_FOR_S


def why_not(reading: Reading) -> Phrase:
    if reading.status == "failed" and reading.why:
        return reading.why
    return say("failed.stuck", why=reading.why or say("failed.no_progress", waited=NO_PROGRESS_FOR_S))


def soon(run: Run) -> float:
    """Look often while things move, and less often as they stay put."""
    return run.now + min(0.2 + (run.now - run.progress.moved_at) / 10, 5)


def next_watch(run: Run) -> float:
    return run.now + (WATCH_DRILL_EVERY_S if run.task.is_drill else WATCH_CHANGE_EVERY_S)
