"""What a drill's card says of its result: the effect, whether the service held, the recovery, and the chart."""

from collections.abc import Iterator

from bot.cards.locale import Locale
from bot.model.card import Chart
from bot.model.checks import Reaches, Risen
from bot.model.held import ServiceVerdict, service_verdict
from bot.model.phrase import Phrase, say
from bot.model.progress import Progress
from bot.model.states import UNRECOVERED
from bot.model.task import Task


def drill_answers(task: Task, progress: Progress) -> Iterator[Phrase]:
    """Say whether the fault took effect, whether the service held, and whether it recovered."""
    finished = task.outcome is not None
    if progress.verified or finished:
        yield say("answer.effect", answer=say("answer.yes") if progress.verified else say("answer.not_shown"))
    if answer := held_answer(task):
        yield answer
    if finished and (verdict := service_verdict(task)) and verdict.why_unknown:
        yield verdict.why_unknown
    if grade := _recovery(task, progress):
        yield say("answer.recovered", answer=say(f"grade.{grade}"))


def held_answer(task: Task) -> Phrase | None:
    """Whether the service has held, once there is something to say of that."""
    verdict, progress = service_verdict(task), task.progress
    if verdict and progress and (progress.verified or task.outcome or verdict.held == "no"):
        return _held(verdict, progress)
    return None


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
    if task.reason in UNRECOVERED or (task.state == "failed" and not task.is_temporary and progress.verified):
        return "partial"
    if progress.has_remark("gone"):
        return "gone"
    if progress.has_remark("unmeasured"):
        return "unverified"
    return "recovered" if task.is_temporary or (task.state == "done" and progress.verified) else None


def recap(task: Task) -> tuple[Phrase, ...]:
    """Sum up a finished drill in a few lines, for the card of the schedule's next run."""
    assert task.progress is not None
    lead = say("earlier_run", task=task.id, at=task.progress.started_at, state=say(f"state.{task.state}"))
    held = [_held(verdict, task.progress)] if (verdict := service_verdict(task)) else []
    return lead, *(say("earlier_run.figure", figure=figure) for figure in (*task.progress.readings[:2], *held))


def chart_of(task: Task, locale: Locale) -> Chart | None:
    if not (task.plan and task.progress and task.progress.samples):
        return None
    metrics = [check.metric for check in task.plan.checks if isinstance(check, Risen)]
    sources = [check.gauge.source for check in task.plan.checks if isinstance(check, Reaches)] or ["ready_pods"]
    label, unit = (metrics[0].label.phrase, metrics[0].unit) if metrics else (say(f"gauge.{sources[0]}"), "")
    return Chart(label=locale(label), unit=unit, samples=tuple(task.progress.samples))
