"""How a task ended: the reason code of a failure, and a drill's three answers."""

from collections.abc import Iterator

from bot.model.held import ServiceVerdict, service_verdict
from bot.model.phrase import Phrase, say
from bot.model.progress import Progress
from bot.model.task import Task

# By the key of the outermost phrase that is listed.
REASONS = {
    "unknown.cluster": "PLANNING_TIMEOUT",
    "halted": "SAFETY_REJECTED",
    "refuse.unhealthy": "PREREQUISITE_FAILED",
    "refuse.sick_node": "PREREQUISITE_FAILED",
    "refuse.requirement": "PREREQUISITE_FAILED",
    "refuse.no_fault_image": "PREREQUISITE_FAILED",
    "refuse.no_service": "PREREQUISITE_FAILED",
    "refuse.no_autoscaler": "PREREQUISITE_FAILED",
    "refuse.template_drill": "PREREQUISITE_FAILED",
    "refuse.not_found": "PREREQUISITE_FAILED",
    "refuse.dry_run": "PREREQUISITE_FAILED",
    "refuse.restless": "REPLAN_EXHAUSTED",
    "refuse.broken_skill": "INTERNAL_ERROR",
    "internal_error": "INTERNAL_ERROR",
    "failed.too_late": "EXECUTION_TIMEOUT",
    "failed.cluster_refused": "EXECUTION_FAILED",
    "failed.fault_crashed": "EXECUTION_FAILED",
    "engine.failed": "EXECUTION_FAILED",
    "engine.silent": "EXECUTION_TIMEOUT",
    "failed.time_ran_out": "WALL_CLOCK_TIMEOUT",
    "failed.no_samples": "WALL_CLOCK_TIMEOUT",
}


def reason_of(task: Task) -> str | None:
    if task.outcome is None or task.state == "done" or (task.schedule and not task.progress):
        return None
    if task.outcome.key == "outcome.not_recovered":
        return "RECOVERY_VERIFICATION_TIMEOUT" if "failed.stuck" in _keys(task.outcome) else "RECOVERY_FAILED"
    keys = list(_keys(task.outcome))
    listed = [REASONS[key] for key in keys if key in REASONS and not (task.progress and key == "unknown.cluster")]
    written = task.plan and task.progress and task.progress.applied == len(task.plan.steps)
    by_state = {"refused": "SAFETY_REJECTED", "rejected": "USER_REJECTED", "expired": "WALL_CLOCK_TIMEOUT"}
    return listed[0] if listed else by_state.get(task.state, "VERIFICATION_FAILED" if written else "EXECUTION_FAILED")


def _keys(phrase: Phrase) -> Iterator[str]:
    yield phrase.key
    for value in phrase.values.values():
        yield from _keys(value) if isinstance(value, Phrase) else ()


def advice(task: Task) -> Phrase | None:
    """For a change, a refusal or a rejection says enough by itself."""
    reason = reason_of(task)
    return (
        say("reason_code", code=reason, advice=say(f"advice.{reason}"))
        if reason and (task.state == "failed" or task.intent.action == "inject")
        else None
    )


def drill_answers(task: Task, progress: Progress) -> Iterator[Phrase]:
    """Three questions, answered apart: a fault can take effect on a service that holds, and still not recover."""
    finished = task.outcome is not None
    if progress.verified or finished:
        yield say("answer.effect", answer=say("answer.yes") if progress.verified else say("answer.not_shown"))
    verdict = service_verdict(task)
    if verdict and (progress.verified or finished or verdict.held == "no"):
        yield _held(verdict, progress)
        if finished and verdict.why_unknown:
            yield verdict.why_unknown
    if grade := _recovery(task, progress):
        yield say("answer.recovered", answer=say(f"grade.{grade}"))


def _held(verdict: ServiceVerdict, progress: Progress) -> Phrase:
    answer = verdict.answer
    for index, effect in enumerate(progress.side_effects):
        answer = say("answer.and" if index else "answer.with", answer=answer, effect=effect)
    return say("answer.held", answer=answer)


def _recovery(task: Task, progress: Progress) -> str | None:
    assert task.plan is not None
    if task.is_recovering and progress.trouble:
        return "failed" if task.state == "undoing" and len(progress.released) < len(task.plan.steps) else "partial"
    if task.outcome is None or not progress.applied:
        return None
    if task.outcome.key == "outcome.not_recovered" or (
        task.state == "failed" and not task.is_temporary and progress.verified
    ):
        return "partial"
    if any(remark.key == "gone" for remark in progress.remarks):
        return "gone"
    if any(remark.key in ("remark.unmeasured", "remark.overlapped") for remark in progress.remarks):
        return "unverified"
    return "recovered" if task.is_temporary or (task.state == "done" and progress.verified) else None


def recap(task: Task) -> tuple[Phrase, ...]:
    """A finished drill in a few lines, to set beside the next."""
    assert task.progress is not None
    lead = say("earlier_run", task=task.id, at=task.progress.started_at, state=say(f"state.{task.state}"))
    held = [_held(verdict, task.progress)] if (verdict := service_verdict(task)) else []
    return lead, *(say("earlier_run.figure", figure=figure) for figure in (*task.progress.readings[:2], *held))
