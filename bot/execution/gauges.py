"""Checks a fault by counts that Muster reads from the cluster, against their baseline."""

from bot.execution.reading import Reading, thinned
from bot.execution.run import Run
from bot.model.card import Phase, Sample
from bot.model.checks import Gauge, Reaches, Returns
from bot.model.kube import dig
from bot.model.phrase import Phrase, say
from bot.model.progress import Series
from bot.model.workload import Workload

SAMPLES_TO_PASS = 2
SAMPLE_EVERY_S = 1


def read_gauge(run: Run, gauge: Gauge) -> float:
    target = gauge.target
    if gauge.source == "endpoints":
        slices = run.cluster.find("EndpointSlice", target.namespace, labels=f"kubernetes.io/service-name={target.name}")
        endpoints = [endpoint for endpoint_slice in slices for endpoint in endpoint_slice.body.get("endpoints") or ()]
        # A dual-stack Service lists each pod twice.
        return len(
            {
                dig(endpoint, "targetRef", "uid")
                for endpoint in endpoints
                if dig(endpoint, "conditions", "ready") is not False
            }
        )
    if gauge.source == "pending_claims":
        claim = run.cluster.get(target.kind, target.namespace, target.name)
        return claim is not None and claim["status", "phase"] == "Pending"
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


def reaches(run: Run, check: Reaches) -> Reading:
    series, label = sample(run, check.gauge), say(f"gauge.{check.gauge.source}")
    latest, before = series.values("during")[-SAMPLES_TO_PASS:], series.before or 0
    shows = len(latest) == SAMPLES_TO_PASS and all(
        (check.rises_by is None or value >= before + check.rises_by)
        and (check.at_most is None or value <= check.at_most)
        for value in latest
    )
    if shows or run.progress.verified:
        return Reading("passed", figures(label, series), samples=series.samples)
    if run.now > run.progress.started_at + check.within_s:
        return Reading("failed", figures(label, series), say("failed.unmoved", gauge=label), samples=series.samples)
    return Reading("pending", figures(label, series), samples=series.samples)


def returns(run: Run, check: Returns) -> Reading:
    series, label = sample(run, check.gauge), say(f"gauge.{check.gauge.source}")
    latest, before = series.values("after")[-SAMPLES_TO_PASS:], series.before or 0
    if check.gauge.source in ("ready_pods", "endpoints") and (workload := run.read(run.plan.workload)):
        # A person or an autoscaler may have settled on fewer pods meanwhile.
        before = min(before, Workload.of(workload).desired)
    # A count that the fault raised has to come down to its baseline, and one that it lowered has to come up.
    raised = check.gauge.source in ("failing_pods", "pending_claims")
    back = len(latest) == SAMPLES_TO_PASS and all(value <= before if raised else value >= before for value in latest)
    return Reading("passed" if back else "pending", figures(label, series), samples=series.samples)
