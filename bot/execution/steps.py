"""Dispatches each kind of step and check to its code, and tries a plan as a dry run."""

from bot.execution import convergence, endpoints, faults, fields, gauges, jobs, nodes, objects, outages
from bot.execution.run import CheckResult, Run, read
from bot.model.checks import (
    Check,
    Completed,
    Converged,
    Cordoned,
    Cutting,
    Emptied,
    Injected,
    Reaches,
    ReadsBack,
    Renewed,
    Replaced,
    Returns,
    Risen,
    Served,
    Subsided,
    Whole,
)
from bot.model.errors import Conflict
from bot.model.kube import KubeObject
from bot.model.plan import Create, CutOff, Evict, MovePods, Plan, RunFault, SetFields, Step
from bot.model.ports import Cluster
from bot.model.workload import Workload

DRY_MARK = "dry-run"


def may_apply(run: Run, step: Step) -> bool:
    """Whether a step may be written now. An engine waits for its baseline, and an eviction for the new template."""
    if isinstance(step, Evict) and not run.task.is_drill and not run.obstacle:
        # Evicted sooner, the pod would be made again from the template that it has.
        return (found := run.read(run.plan.workload)) is None or Workload.of(found).observed
    observers = [other for other in run.plan.steps if isinstance(other, RunFault) and other.observes]
    return not isinstance(step, Create) or all(faults.has_baseline(run, observer) for observer in observers)


def may_undo(run: Run, step: Step) -> bool:
    """Whether a step may be undone now. Containers that measure an engine's fault stay until it has recovered."""
    held = [other for index, other in enumerate(run.plan.steps) if index not in run.progress.released]
    return not (isinstance(step, RunFault) and step.observes and any(isinstance(other, Create) for other in held))


def apply(run: Run, step: Step) -> None:
    """Write the step unless it has been written. Raise `StepFailed` if it never will be."""
    match step:
        case SetFields():
            fields.apply(run, step)
        case Evict():
            faults.evict(run, step)
        case MovePods():
            nodes.move_pods(run, step)
        case CutOff():
            outages.cut_off(run, step)
        case RunFault():
            faults.start(run, step)
        case Create() if step.target.kind == "Job":
            jobs.start(run, step)
        case Create():
            objects.create(run, step)


def undo(run: Run, step: Step, known_applied: bool) -> bool:
    """Return whether nothing of the step is in force any more."""
    match step:
        case SetFields():
            fields.undo(run, step, known_applied)
            return objects.remove_broken_revisions(run, step)
        case Evict() | MovePods():
            return True
        case CutOff():
            return outages.reconnect(run, step, known_applied)
        case RunFault():
            return faults.stop(run, step, known_applied)
        case Create():
            return objects.remove(run, step, known_applied)


def measure(run: Run, check: Check) -> CheckResult:
    match check:
        case Converged():
            return convergence.converged(run, check)
        case Replaced():
            return convergence.replaced(run, check)
        case Renewed():
            return convergence.renewed(run, check)
        case Cordoned():
            return nodes.cordoned(run, check)
        case Emptied():
            return nodes.emptied(run)
        case Cutting():
            return outages.cutting(run)
        case Whole():
            return outages.whole(run)
        case Risen():
            return gauges.risen(run, check.metric)
        case Subsided():
            return gauges.subsided(run, check.metric)
        case Reaches():
            return gauges.reaches(run, check)
        case Returns():
            return gauges.returns(run, check)
        case Injected():
            return objects.injected(run, check)
        case ReadsBack():
            return convergence.reads_back(run, check)
        case Served():
            return endpoints.served(run, check)
        case Completed():
            return jobs.completed(run, check)


def dry_run(plan: Plan, cluster: Cluster, now: float, just_read: KubeObject | None = None) -> None:
    """Let the API server try each step and keep nothing, so that rights and admission rules speak before the card."""
    for step in plan.steps:
        try:
            _try(plan, step, cluster, now, just_read if just_read and just_read.uid == step.target.uid else None)
        except Conflict:
            continue  # a busy object is no reason to refuse; the real write is checked again


def _try(plan: Plan, step: Step, cluster: Cluster, now: float, known: KubeObject | None) -> None:
    if isinstance(step, Create):
        cluster.create(
            step.target.kind, step.target.namespace, objects.labelled(step, DRY_MARK, DRY_MARK), dry_run=True
        )
    elif (live := known or read(cluster, step.target)) is None:
        return
    elif isinstance(step, SetFields):
        cluster.write(live, fields.wanted(step, live, DRY_MARK, now, plan.hold_s is not None), dry_run=True)
        if fields.drill_tag(step.changes):
            objects.try_removing_a_revision(cluster, Workload.of(live))
    elif isinstance(step, Evict):
        (cluster.delete if step.past_budget else cluster.evict)(live, dry_run=True)
    elif isinstance(step, MovePods):
        return  # its operation has tried the evictions, to learn which pods can be moved
    elif isinstance(step, CutOff):
        cluster.create("Pod", plan.place.namespace, outages.pod_of(step, DRY_MARK, now), dry_run=True)
    elif step.target.kind == "Node":
        cluster.create("Pod", plan.place.namespace, faults.node_pod(step, DRY_MARK, now), dry_run=True)
    else:
        body = faults.with_container(step, live, DRY_MARK, now)
        cluster.write(live, body, subresource="ephemeralcontainers", dry_run=True)
