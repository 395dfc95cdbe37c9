"""Watches what a drill should not harm, halts it if that suffers, and reports the side effects."""

from typing import NamedTuple

from bot.execution import gauges, probes
from bot.execution.run import CheckResult, Run
from bot.fleet.room import nodes_of
from bot.model.checks import Bound, Reaches, Watch
from bot.model.errors import MetricsError
from bot.model.kube import KubeObject, epoch
from bot.model.phrase import Phrase, say
from bot.model.workload import Node, Pod, Workload

# Bounds are read every few seconds. After a longer silence, Muster was down or the cluster did not answer.
LONGEST_GAP_S = 20
# A fault that happens once may be over in two seconds. Its harm can show later, and a bound needs a scrape to show any.
LEAST_PROBED_S = 10
LEAST_BOUNDED_S = 30


class Halt(NamedTuple):
    why: Phrase
    after_undo: CheckResult | None
    """What the same finding means for the check of the recovery, if anything."""


def take_baseline(run: Run, watch: Watch) -> Halt | None:
    """Return why the drill must not begin, if there is a reason."""
    for check in run.plan.checks:
        if isinstance(check, Reaches):
            gauges.sample(run, check.gauge)
    return look(run, watch)


def look(run: Run, watch: Watch) -> Halt | None:
    """Take one reading of everything, and return why the drill has to halt, if it has."""
    reasons = [_look_at_subject(run, watch), *(_look_at_bound(run, bound) for bound in watch.bounds)]
    probes.follow(run)
    # A fault that happens once cannot be halted. Its probe only judges it.
    if (run.task.is_temporary or not run.progress.applied) and (why := probes.reason_to_halt(run)):
        reasons.append(Halt(why, None))
    for gauge in watch.gauges:
        gauges.sample(run, gauge)
    series = run.progress.series
    labels: dict[str, Phrase | str] = {gauge.source: say(f"gauge.{gauge.source}") for gauge in watch.gauges}
    labels |= {f"bound {bound.name}": bound.name for bound in watch.bounds}
    run.progress.vitals = [gauges.figures(label, series[name]) for name, label in labels.items() if name in series]
    if endpoints := series.get("endpoints"):
        run.progress.went_down |= bool(endpoints.before) and 0 in endpoints.values("during")
    run.progress.side_effects = _side_effects(run)
    run.progress.bounds_were_read |= bool(watch.bounds) and _is_in_effect(run)
    if _has_crashed(run):
        _note_harm(run, say("held.crashed"))
    return next(filter(None, reasons), None)


def watched_long_enough(run: Run, watch: Watch) -> CheckResult:
    """Keep a fault that happens once under watch for a least time, if anything measures its callers."""
    is_probed = any(probe.can_pass for probe in watch.probes)
    least_s = LEAST_BOUNDED_S if watch.bounds else LEAST_PROBED_S if is_probed else 0
    struck_at = run.progress.applied_at or run.progress.started_at
    is_early = not run.task.is_temporary and run.now < struck_at + least_s
    return CheckResult("pending" if is_early else "passed")


def _is_in_effect(run: Run) -> bool:
    return run.task.state == "holding" if run.task.is_temporary else run.progress.applied > 0


def _note_harm(run: Run, harm: Phrase) -> None:
    run.progress.harm = run.progress.harm or harm


def _look_at_subject(run: Run, watch: Watch) -> Halt | None:
    if (live := run.read(run.plan.workload)) is None:
        run.progress.unmeasured = gone = say("gone", name=run.plan.workload.name)
        return Halt(gone, CheckResult("over", why=gone, remark="gone"))
    reason = _look_at_pods(run, watch, live)
    # During the undo, pods that are merely starting are not ready either.
    if reason and run.task.state != "undoing":
        _note_harm(run, say("answer.halted"))
    return reason


def _look_at_pods(run: Run, watch: Watch, live: KubeObject) -> Halt | None:
    if not run.plan.on_node:
        workload = Workload.of(live)
        pods = run.pods_of(workload)
        _count(run, watch, [(workload, pods)])
        spared = sum(pod.ready and pod.uid not in watch.hit for pod in pods)
        # An autoscaler may have taken pods away, which is not their failing.
        return _bystanders(spared, min(watch.spared, workload.desired - len(watch.hit)))
    reached, reasons = [], []
    for reach in run.plan.reach:
        if found := run.read(reach.workload):
            workload = Workload.of(found)
            reached.append((workload, pods := run.pods_of(workload)))
            spared = sum(pod.ready and pod.node not in run.plan.nodes for pod in pods)
            reasons.append(_bystanders(spared, min(reach.radius.ready, workload.desired) - reach.radius.hit))
    _count(run, watch, reached)
    return next(filter(None, (_look_at_nodes(run, Node.of(live)), *reasons)), None)


def _look_at_nodes(run: Run, own: Node) -> Halt | None:
    """A drill's node has to stay well unless it is cut off. While nodes are taken out, so have all the others."""
    others = nodes_of(run.cluster) if run.plan.takes_nodes_out else []
    # A node that an autoscaler has just added is not ready at first.
    settled = (node for node in others if node.created_at < run.progress.started_at and node.uid != own.uid)
    for node in (own, *settled):
        if node.ailments and node.name not in _cut_off(run):
            why = say("halt.node", node=node.name, ailments=", ".join(node.ailments))
            return _lasting(why) if node is own else Halt(why, None)
    return None


def _cut_off(run: Run) -> tuple[str, ...]:
    return run.plan.nodes if run.plan.cuts and run.progress.has_baseline else ()


def _bystanders(spared: int, needed: int) -> Halt | None:
    # After the undo, the workload's own check gives pods that are merely starting their time.
    return Halt(say("halt.bystanders", ready=spared, needed=needed), None) if spared < needed else None


def _lasting(why: Phrase) -> Halt:
    """A halt whose cause has to pass before the drill counts as recovered."""
    return Halt(why, CheckResult("pending", why=why))


def _count(run: Run, watch: Watch, workloads: list[tuple[Workload, list[Pod]]]) -> None:
    pods, began = [pod for _, own in workloads for pod in own], int(run.progress.started_at)
    exits = [
        pod.last_exit for pod in pods if pod.last_exit.get("finishedAt") and epoch(pod.last_exit["finishedAt"]) >= began
    ]
    # On a node that is cut off, the kubelet's own probes fail.
    counted = [pod for pod in pods if not (run.plan.cuts and pod.node in run.plan.nodes)]
    counts = {
        "pods ready": sum(pod.ready for pod in pods),
        "pods wanted": sum(workload.desired for workload, _ in workloads),
        "pods restarted": sum(
            pod.restarts
            for pod in counted
            if pod.uid in watch.hit or epoch(pod["metadata", "creationTimestamp"]) < began
        ),
        "pods oom-killed": sum(end.get("reason") == "OOMKilled" for end in exits),
        "pods evicted": sum(pod["status", "reason"] == "Evicted" for pod in pods),
    }
    for name, count in counts.items():
        gauges.record(run, name, count)
    run.progress.went_down |= any(not any(pod.ready for pod in own) for _, own in workloads)


def _look_at_bound(run: Run, bound: Bound) -> Halt | None:
    """Query one bound. Missing data halts the drill too, since nobody could see its harm."""
    metrics = run.metrics.get(run.plan.place.cluster)
    try:
        if metrics is None:
            raise MetricsError(f"clusters.{run.plan.place.cluster}.prometheus_url is not set")
        values = metrics.query(bound.query)
    except MetricsError as error:
        run.progress.unmeasured = say("held.no_data", name=bound.name)
        unmeasured = CheckResult("over", why=say("remark.unmeasured", pod=bound.name), remark="unmeasured")
        return Halt(say("halt.no_data", name=bound.name, why=str(error)), unmeasured)
    key, worst = f"bound {bound.name}", max(values, key=bound.excess)
    if earlier := run.progress.series.get(key):
        gap = run.now - run.progress.started_at - earlier.samples[-1].seconds
        if gap > LONGEST_GAP_S and run.progress.applied:
            run.progress.unmeasured = say("held.gap", name=bound.name, gap=gap)
    gauges.record(run, key, worst)
    if bound.excess(worst) <= 0:
        return None
    _note_harm(run, say("held.out_of_bounds", name=bound.name))
    return _lasting(say("halt.bound", name=bound.name, value=f"{worst:.4g}", allowed=bound.allowed))


def _rise(run: Run, name: str) -> int:
    series = run.progress.series.get(name)
    return round(max(sample.value for sample in series.samples) - (series.before or 0)) if series else 0


def _dip(run: Run, name: str) -> int:
    series = run.progress.series.get(name)
    return round((series.before or 0) - min(sample.value for sample in series.samples)) if series else 0


def _has_crashed(run: Run) -> bool:
    """Whether a container was OOM-killed, evicted, or restarted more often than the fault itself calls for."""
    intended = sum(
        check.rises_by or 0
        for check in run.plan.checks
        if isinstance(check, Reaches) and check.gauge.source == "restarts"
    )
    return _rise(run, "pods restarted") > intended or _rise(run, "pods oom-killed") + _rise(run, "pods evicted") > 0


def _side_effects(run: Run) -> list[Phrase]:
    effects = {
        "side.restarts": _rise(run, "pods restarted"),
        "side.oom_kills": _rise(run, "pods oom-killed"),
        "side.evictions": _rise(run, "pods evicted"),
        "side.pods": _dip(run, "pods ready"),
        "side.endpoints": _dip(run, "endpoints"),
        "side.scaled": 0 if run.plan.resize else _rise(run, "pods wanted") or -_dip(run, "pods wanted"),
    }
    return [say(key, count=count) for key, count in effects.items() if count]
