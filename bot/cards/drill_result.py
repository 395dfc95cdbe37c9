"""What a drill's card says of its result: the effect, whether the service held, the recovery, and the chart."""

from collections.abc import Iterator

from bot.cards.locale import Locale, Styled
from bot.model.card import Chart
from bot.model.checks import Reaches, Risen
from bot.model.held import ServiceVerdict, probes_of, service_verdict, unrelated
from bot.model.phrase import Phrase, say
from bot.model.plan import Plan
from bot.model.probe import Unprobed
from bot.model.progress import Progress
from bot.model.states import UNRECOVERED
from bot.model.task import Task


def probe_plans(plan: Plan) -> Iterator[Styled]:
    """What a drill would probe, and what it would not."""
    if plan.watch is None:
        return
    for probe in plan.watch.probes:
        if probe.is_real:
            share = f"{probe.min_success:g}"
            yield say("probe.planned", probe=probe.label, share=share, latency=probe.max_latency_ms), "plain"
            yield from ((doubt, "warning") for doubt in (probe.blind_spot, unrelated(probe, plan.watch)) if doubt)
        else:
            yield say("probe.planned_health", probe=probe.label), "muted"
    yield from ((line, "warning" if was_wanted else "muted") for line, was_wanted in _unprobed(plan))


def _unprobed(plan: Plan) -> Iterator[tuple[Phrase, bool]]:
    """One line for each reason, and whether it keeps a declared probe from running."""
    names: dict[str, list[Unprobed]] = {}
    for each in plan.watch.unprobed if plan.watch else ():
        names.setdefault(each.why.model_dump_json(), []).append(each)
    for group in names.values():
        line = say("probe.none", service=", ".join(each.workload for each in group), why=group[0].why)
        yield line, any(each.was_wanted for each in group)


def probe_figures(task: Task) -> Iterator[Phrase]:
    """For each probe: "118 of 120 requests, p95 40 → 310 ms"."""
    for probe, result in probes_of(task):
        before, during, after = result.before, result.during, result.after
        if during.sent:
            was, now = ("–" if tally.p95_ms is None else tally.p95_ms for tally in (before, during))
            line = say(
                "probe.figures", probe=probe.label, served=during.served, sent=during.sent, before=was, during=now
            )
            yield (
                say("probe.figures_after", figures=line, failed=after.failed, sent=after.sent) if after.failed else line
            )


def _unheard(task: Task, told: Phrase | None) -> Iterator[Phrase]:
    """Why a probe gave nothing, unless that has been `told` as the reason for the verdict."""
    assert task.plan is not None
    lost = (result.unmeasured for _, result in probes_of(task))
    yield from (why for why in (*lost, *(line for line, _ in _unprobed(task.plan))) if why and why != told)


def drill_answers(task: Task, progress: Progress) -> Iterator[Phrase]:
    """Say whether the fault took effect, whether the service held, and whether it recovered."""
    finished = task.outcome is not None
    yield from probe_figures(task)
    if progress.verified or finished:
        yield say("answer.effect", answer=say("answer.yes") if progress.verified else say("answer.not_shown"))
    if answer := held_answer(task):
        yield answer
    if grade := _recovery(task, progress):
        yield say("answer.recovered", answer=say(f"grade.{grade}"))
    # It is long, so it comes last: a small card must not lose an answer to it.
    if finished and (verdict := service_verdict(task)) and verdict.why_unknown:
        yield verdict.why_unknown
        yield from _unheard(task, verdict.why_unknown)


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
    return lead, *(
        say("earlier_run.figure", figure=figure)
        for figure in (*task.progress.readings[:2], *probe_figures(task), *held)
    )


def chart_of(task: Task, locale: Locale) -> Chart | None:
    """The fault's own figure, and beside it the success and latency of the probe that fared worst."""
    charts = [chart for chart in (_fault_chart(task, locale), *_probe_charts(task, locale)) if chart and chart.samples]
    return charts[0].but(beside=tuple(charts[1:])) if charts else None


def _probe_charts(task: Task, locale: Locale) -> Iterator[Chart]:
    if measured := [(probe, result) for probe, result in probes_of(task) if result.during.sent]:
        probe, result = max(measured, key=lambda each: (bool(each[1].breach), each[1].during.failed, each[0].is_real))
        yield Chart(label=locale(say("probe.success", probe=probe.label)), unit="%", samples=result.success)
        yield Chart(label=locale(say("probe.latency", probe=probe.label)), unit="ms", samples=result.latency)


def _fault_chart(task: Task, locale: Locale) -> Chart | None:
    if not (task.plan and task.progress and task.progress.samples):
        return None
    metrics = [check.metric for check in task.plan.checks if isinstance(check, Risen)]
    sources = [check.gauge.source for check in task.plan.checks if isinstance(check, Reaches)] or ["ready_pods"]
    label, unit = (metrics[0].label.phrase, metrics[0].unit) if metrics else (say(f"gauge.{sources[0]}"), "")
    return Chart(label=locale(label), unit=unit, samples=tuple(task.progress.samples))
