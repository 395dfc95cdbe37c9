"""Decisions on what is in force: end it, extend it, or keep it for good."""

from bot.app import records
from bot.app.decision import Case
from bot.model.errors import Refusal
from bot.model.message import Message
from bot.model.phrase import say
from bot.model.progress import Progress
from bot.model.task import Task


def recover(case: Case) -> Task:
    task, now = case.task, case.tx.now
    if task.state == "undoing":
        return task
    case.require_state("running", "holding")
    if not task.is_temporary:
        raise Refusal(say("refuse.not_temporary", task=task.id))
    breaks_freeze = case.app.guard.admit_ending(task, case.decision.person, case.decision.text, now)
    if task.progress is None:
        task.finish("rejected", say("outcome.rejected", who=case.actor.label), now)
        return case.save()
    task.progress.ended_by, task.note = case.actor, None
    task.begin_undo(now)
    records.undos(case.tx, task)
    if breaks_freeze:
        case.announce_glass(case.decision.text)
    return case.save()


def extend(case: Case) -> Task:
    task, progress = case.task, _prolongable(case)
    assert task.plan and task.plan.hold_s and progress.deadline
    if case.decision.extension_s == 0 or (
        case.decision.extension_s is None and isinstance(case.decision.arrival, Message)
    ):
        raise Refusal(say("ask.extension", task=task.id, example=say("typed.extend", task=task.id)))
    by = task.plan.hold_s if case.decision.extension_s is None else case.decision.extension_s
    _prolong(case, round(progress.deadline + by - progress.started_at))
    progress.deadline += by
    task.note = say("note.extended", who=case.actor.label, by=by)
    task.revision += 1  # so that a double tap extends once
    return case.save()


def keep(case: Case) -> Task:
    progress = _prolongable(case)
    _prolong(case, None)
    progress.keep, progress.ended_by, case.task.note = True, case.actor, None
    case.task.begin_undo(case.tx.now)
    return case.save()


def _prolongable(case: Case) -> Progress:
    task = case.task
    if task.is_drill:
        raise Refusal(say("refuse.drill_fixed", task=task.id))
    if task.plan and not task.is_temporary:
        raise Refusal(say("refuse.not_temporary", task=task.id))
    if not task.can_be_prolonged:
        case.require_state("holding")
    assert task.progress and task.progress.deadline
    if case.tx.now >= task.progress.deadline:
        raise Refusal(say("refuse.state", task=task.id, state=say("state.undoing")))
    return task.progress


def _prolong(case: Case, hold_s: int | None) -> None:
    """Ask the guard for a new lifetime, and put it in the headline. `plan.hold_s` stays, as what Extend adds."""
    task = case.task
    breaks_freeze = case.app.guard.admit_prolonging(task, case.decision.person, hold_s, case.decision.text, case.tx.now)
    if task.plan and task.plan.resize:
        task.plan = task.plan.model_copy(update={"headline": task.plan.resize.headline(hold_s)})
    if breaks_freeze:
        case.announce_glass(case.decision.text)
