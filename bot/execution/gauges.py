"""Checks a fault's effect against a baseline: by counts from the cluster, or by what its containers measure."""

from dataclasses import replace
from statistics import fmean

from bot.execution.endpoints import ready_in, slices_of
from bot.execution.faults import NAME_PREFIX, Fault, container_name
from bot.execution.run import CheckResult, Run, thinned, worst
from bot.model.card import Phase, Sample
from bot.model.checks import Gauge, Injected, Metric, Reaches, Returns
from bot.model.kube import ObjectRef, dig, epoch
from bot.model.phrase import Phrase, say, verbatim
from bot.model.progress import Series
from bot.model.states import Reason
from bot.model.workload import Node, Workload

GAUGE_SAMPLES_TO_PASS = 2
SAMPLE_EVERY_S = 1
NEAR_CEILING = 0.9
STILL_THERE = 0.6
SAMPLES_TO_PASS = 3
SAMPLES_TO_FAIL = 10


def read_gauge(run: Run, gauge: Gauge) -> float:
    target = gauge.target
    if gauge.source == "endpoints":
        return len(ready_in(slices_of(run, target)))
    if gauge.source == "pending_claims":
        claim = run.cluster.get(target.kind, target.namespace, target.name)
        return claim is not None and claim["status", "phase"] == "Pending"
    if gauge.source == "ready_nodes":
        nodes = (run.cluster.get("Node", "", name) for name in run.plan.nodes)
        return sum("NotReady" not in Node.of(node).ailments for node in nodes if node)
    if (live := run.read(target)) is None:
        return 0
    if gauge.source == "schedulable":
        # The taint is the controller's answer to the field that was set.
        return all(taint["key"] != "node.kubernetes.io/unschedulable" for taint in live["spec", "taints"] or ())
    pods = run.pods_of(Workload.of(live))
    if gauge.source == "restarts":
        statuses = [status for pod in pods for status in pod.statuses if gauge.container in ("", status["name"])]
        return sum(int(status.get("restartCount", 0)) for status in statuses)
    if gauge.source == "failing_pods":
        return sum(pod.problem is not None and pod.problem.reason in gauge.reasons for pod in pods)
    return sum(pod.ready for pod in pods)


def record(run: Run, name: str, value: float) -> Series:
    """Add a reading to its series. Readings that come faster than they can change count as one."""
    phase: Phase = "after" if run.task.state == "undoing" else "during" if run.progress.applied else "before"
    series = run.progress.series.setdefault(name, Series())
    seconds, last = round(run.now - run.progress.started_at, 1), series.samples[-1:]
    if not last or (last[0].phase, last[0].value) != (phase, value) or seconds >= last[0].seconds + SAMPLE_EVERY_S:
        series.samples = thinned([*series.samples, Sample(phase=phase, seconds=seconds, value=value)])
    return series


def sample(run: Run, gauge: Gauge) -> Series:
    return record(run, gauge.source, float(read_gauge(run, gauge)))


def figures(label: Phrase | str, series: Series) -> Phrase:
    def shown(value: float | None) -> str:
        return "…" if value is None else f"{value:.4g}"

    line = say("reading.metric", label=label, before=shown(series.before), during=shown(series.furthest))
    after = series.values("after")
    return say("reading.metric_after", figures=line, after=shown(after[-1])) if after else line


def reaches(run: Run, check: Reaches) -> CheckResult:
    series, label = sample(run, check.gauge), say(f"gauge.{check.gauge.source}")
    latest, before = series.values("during")[-GAUGE_SAMPLES_TO_PASS:], series.before or 0
    shows = len(latest) == GAUGE_SAMPLES_TO_PASS and all(
        (check.rises_by is None or value >= before + check.rises_by)
        and (check.at_most is None or value <= check.at_most)
        for value in latest
    )
    if shows or run.progress.verified:
        return CheckResult("passed", figures(label, series), samples=series.samples)
    if run.now > run.progress.started_at + check.within_s:
        return CheckResult("failed", figures(label, series), say("failed.unmoved", gauge=label), samples=series.samples)
    return CheckResult("pending", figures(label, series), samples=series.samples)


def returns(run: Run, check: Returns) -> CheckResult:
    series, label = sample(run, check.gauge), say(f"gauge.{check.gauge.source}")
    latest, before = series.values("after")[-GAUGE_SAMPLES_TO_PASS:], series.before or 0
    if check.gauge.source in ("ready_pods", "endpoints") and (workload := run.read(run.plan.workload)):
        # A person or an autoscaler may have chosen fewer pods meanwhile.
        before = min(before, Workload.of(workload).desired)
    # A count that the fault raised has to come down to its baseline, and one that it lowered has to come up.
    raised = check.gauge.source in ("failing_pods", "pending_claims")
    back = sum(value <= before if raised else value >= before for value in latest) == GAUGE_SAMPLES_TO_PASS
    return CheckResult("passed" if back else "pending", figures(label, series), samples=series.samples)


def risen(run: Run, metric: Metric) -> CheckResult:
    """Check that the fault has raised its metric on every host."""
    faults = [Fault.observe(run, pod) for pod in metric.hosts]
    for fault in faults:
        if fault.adds < (1 - metric.tolerance) * metric.rise:
            run.progress.remark(say("remark.stopped_short", pod=fault.name, adds=f"{fault.adds:.0f}{metric.unit}"))
    return _with_figures(worst(_rise_in(run, fault, metric) for fault in faults), faults, metric)


def _awaits_engine(run: Run) -> bool:
    """Whether an engine has yet to inject, or has only just done so. Samples from then do not count against it."""
    since = run.progress.injected_at
    has_engine = any(isinstance(check, Injected) for check in run.plan.checks)
    return has_engine and (since is None or run.now < since + SAMPLES_TO_FAIL)


def _rise_in(run: Run, fault: Fault, metric: Metric) -> CheckResult:
    before, during = fault.series.values("before"), fault.series.values("during")
    if fault.gone:
        return CheckResult("failed", why=say("gone", name=fault.name))
    if fault.error:
        crashed = say("failed.fault_crashed", pod=fault.name, cause=fault.error)
        return CheckResult("failed", why=crashed, reason=Reason.FAULT_FAILED)
    if fault.cannot_start:
        return CheckResult("stuck", why=verbatim(fault.cannot_start))
    if run.progress.verified:
        return CheckResult("passed")
    if fault.ended and not (before and during):
        return CheckResult("failed", why=say("failed.no_samples", pod=fault.name), reason=Reason.OUT_OF_TIME)
    if not fault.ended and (not before or len(during) < SAMPLES_TO_PASS):
        return CheckResult("pending")
    needed = fmean(before) + (1 - metric.tolerance) * min(metric.rise, fault.adds)
    if metric.ceiling:
        if fmean(before) >= NEAR_CEILING * metric.ceiling:
            return CheckResult("failed", why=say("failed.saturated", pod=fault.name))
        needed = min(needed, NEAR_CEILING * metric.ceiling)
    # Over the whole fault, or lately: a slow start does not count against it, nor does one quiet second.
    if max(fmean(during), fmean(during[-SAMPLES_TO_PASS:])) >= needed:
        return CheckResult("passed")
    if (len(during) < SAMPLES_TO_FAIL and not fault.ended) or _awaits_engine(run):
        return CheckResult("pending")
    return CheckResult("failed", why=say("failed.no_effect", pod=fault.name, needed=f"{needed:.0f}{metric.unit}"))


def subsided(run: Run, metric: Metric) -> CheckResult:
    """Check that the metric is back at its baseline. The containers have ended by now, so their logs are complete."""
    faults = [Fault.observe(run, pod) for pod in metric.hosts]
    results = (_fall_in(run, host, fault, metric) for host, fault in zip(metric.hosts, faults, strict=True))
    return _with_figures(next(filter(None, results), CheckResult("passed")), faults, metric)


def _fall_in(run: Run, host: ObjectRef, fault: Fault, metric: Metric) -> CheckResult | None:
    """None if the metric has come down on this host."""
    before, during, after = fault.series.values("before"), fault.series.values("during"), fault.series.values("after")
    if not (before and after):
        return CheckResult("over", why=say("remark.unmeasured", pod=fault.name), remark="unmeasured")
    allowance = max(STILL_THERE * min(metric.rise, fault.adds), max(before) - min(before))
    if not during or min(after) <= fmean(before) + allowance:
        return None
    if _shared_with_another_drill(run, host):
        return CheckResult("over", why=say("remark.overlapped", pod=fault.name), remark="unmeasured")
    return CheckResult("failed", why=say("failed.still_high", pod=fault.name))


def _shared_with_another_drill(run: Run, host: ObjectRef) -> bool:
    """Whether another drill's container has run in this pod since this drill began."""
    pod = run.read(host)
    for status in (pod["status", "ephemeralContainerStatuses"] if pod else None) or ():
        if status["name"].startswith(NAME_PREFIX) and not status["name"].startswith(container_name(run.task.mark)):
            ended = dig(status, "state", "terminated", "finishedAt")
            if not ended or epoch(ended) >= run.progress.started_at:
                return True
    return False


def _with_figures(result: CheckResult, faults: list[Fault], metric: Metric) -> CheckResult:
    def mean(phase: Phase) -> str:
        values = [value for fault in faults for value in _settled(fault.series, phase)]
        return f"{fmean(values):.0f}{metric.unit}" if values else "…"

    samples = faults[0].series.samples
    if not samples:
        return result
    figures = say("reading.metric", label=metric.label.phrase, before=mean("before"), during=mean("during"))
    if faults[0].series.values("after"):
        figures = say("reading.metric_after", figures=figures, after=mean("after"))
    return replace(result, figures=figures, samples=thinned(samples))


def _settled(series: Series, phase: Phase) -> list[float]:
    """A phase's values. The fault is still starting in its first sample, which would show a full cut as 94%."""
    values = series.values(phase)
    return values[1:] if phase == "during" and len(values) > 1 else values
