"""Checks a fault by the numbers that its containers measure from inside the pods."""

from statistics import fmean

from bot.execution.fault_container import NAME_PREFIX, Fault, container_name
from bot.execution.reading import Reading, Status, badness, thinned
from bot.execution.run import Run
from bot.model.card import Phase
from bot.model.checks import Injected, Metric
from bot.model.kube import ObjectRef, dig, epoch
from bot.model.phrase import Phrase, say, verbatim

NEAR_CEILING = 0.9
STILL_THERE = 0.6
SAMPLES_TO_PASS = 3
SAMPLES_TO_FAIL = 10


def risen(run: Run, metric: Metric) -> Reading:
    faults = [Fault.observe(run, pod) for pod in metric.hosts]
    status, why = max(
        (_rise_in(fault, metric, run.progress.verified) for fault in faults), key=lambda verdict: badness(verdict[0])
    )
    for fault in faults:
        if fault.adds < (1 - metric.tolerance) * metric.rise:
            run.progress.remark(say("remark.stopped_short", pod=fault.name, adds=f"{fault.adds:.0f}{metric.unit}"))
    if why and why.key == "failed.no_effect" and _awaits_engine(run):
        status, why = "pending", None
    return _reading(status, why, faults, metric)


def _awaits_engine(run: Run) -> bool:
    """Samples from before an engine has injected say nothing against it."""
    since = run.progress.injected_at
    has_engine = any(isinstance(check, Injected) for check in run.plan.checks)
    return has_engine and (since is None or run.now < since + SAMPLES_TO_FAIL)


def _rise_in(fault: Fault, metric: Metric, proven: bool) -> tuple[Status, Phrase | None]:
    before, during = fault.series.values("before"), fault.series.values("during")
    if fault.gone:
        return "failed", say("gone", name=fault.name)
    if fault.error:
        return "failed", say("failed.fault_crashed", pod=fault.name, cause=fault.error)
    if fault.cannot_start:
        return "stuck", verbatim(fault.cannot_start)
    if proven:
        return "passed", None
    if not before or len(during) < (1 if fault.ended else SAMPLES_TO_PASS):
        return ("failed", say("failed.no_samples", pod=fault.name)) if fault.ended else ("pending", None)
    needed = fmean(before) + (1 - metric.tolerance) * min(metric.rise, fault.adds)
    if metric.ceiling:
        if fmean(before) >= NEAR_CEILING * metric.ceiling:
            return "failed", say("failed.saturated", pod=fault.name)
        needed = min(needed, NEAR_CEILING * metric.ceiling)
    # Over the whole fault, or lately: a slow start does not count against it, nor does one quiet second.
    if max(fmean(during), fmean(during[-SAMPLES_TO_PASS:])) >= needed:
        return "passed", None
    if len(during) < SAMPLES_TO_FAIL and not fault.ended:
        return "pending", None
    return "failed", say("failed.no_effect", pod=fault.name, needed=f"{needed:.0f}{metric.unit}")


def subsided(run: Run, metric: Metric) -> Reading:
    """Runs once the containers have ended, so their logs are complete."""
    faults = [Fault.observe(run, pod) for pod in metric.hosts]
    for host, fault in zip(metric.hosts, faults, strict=True):
        before, during, after = (
            fault.series.values("before"),
            fault.series.values("during"),
            fault.series.values("after"),
        )
        if not (before and after):
            return _reading("over", say("remark.unmeasured", pod=fault.name), faults, metric)
        allowance = max(STILL_THERE * min(metric.rise, fault.adds), max(before) - min(before))
        if during and min(after) > fmean(before) + allowance:
            if _shared_with_another_drill(run, host):
                return _reading("over", say("remark.overlapped", pod=fault.name), faults, metric)
            return _reading("failed", say("failed.still_high", pod=fault.name), faults, metric)
    return _reading("passed", None, faults, metric)


def _shared_with_another_drill(run: Run, host: ObjectRef) -> bool:
    """Whether another drill's container has run in this pod since this drill began."""
    pod = run.read(host)
    for status in (pod["status", "ephemeralContainerStatuses"] if pod else None) or ():
        if status["name"].startswith(NAME_PREFIX) and status["name"] != container_name(run.task.mark):
            ended = dig(status, "state", "terminated", "finishedAt")
            if not ended or epoch(ended) >= run.progress.started_at:
                return True
    return False


def _reading(status: Status, why: Phrase | None, faults: list[Fault], metric: Metric) -> Reading:
    def mean(phase: Phase) -> str:
        values = [value for fault in faults for value in fault.series.values(phase)]
        return f"{fmean(values):.0f}{metric.unit}" if values else "…"

    samples = faults[0].series.samples
    if not samples:
        return Reading(status, why=why)
    figures = say("reading.metric", label=metric.label.phrase, before=mean("before"), during=mean("during"))
    if faults[0].series.values("after"):
        figures = say("reading.metric_after", figures=figures, after=mean("after"))
    return Reading(status, figures, why, samples=thinned(samples))
