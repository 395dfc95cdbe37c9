"""The step that creates an object and deletes it again, and the broken revisions that a template fault leaves."""

from bot.execution.fields import drill_tag, tag_of
from bot.execution.run import WRITE_WINDOW_S, CheckResult, Run, StepFailed
from bot.model.base import Json
from bot.model.checks import Injected
from bot.model.errors import ClusterError, Conflict
from bot.model.kube import KubeObject, epoch
from bot.model.phrase import say, verbatim
from bot.model.plan import NAMESPACE_LABEL, TASK_LABEL, Create, SetFields
from bot.model.ports import Cluster
from bot.model.states import Reason
from bot.model.workload import Workload

# A create has no resourceVersion to shut it out with, so one that is in doubt is waited for.
LATE_CREATE_S = WRITE_WINDOW_S + 10
ENGINE_RECOVERS_WITHIN_S = 30


def labelled(step: Create, mark: str, namespace: str) -> Json:
    labels = (step.body["metadata"].get("labels") or {}) | {TASK_LABEL: mark}
    labels |= {} if step.target.namespace else {NAMESPACE_LABEL: namespace}
    return step.body | {"metadata": step.body["metadata"] | {"labels": labels}}


def create(run: Run, step: Create) -> None:
    if _ours(run, step) is None:
        if run.obstacle:
            raise StepFailed(*run.obstacle, in_doubt=run.task.is_drill or run.may_have_tried)
        body = labelled(step, run.task.mark, run.plan.place.namespace)
        with run.applying():
            run.cluster.create(step.target.kind, step.target.namespace, body)
    what = f"created {step.target.kind} {step.target.name}"
    run.leave_event(run.plan.workload, "Create", f"{what} in a drill" if run.task.is_drill else what)


def remove(run: Run, step: Create, known_applied: bool) -> bool:
    """Delete it, and return whether it is gone. Its finalizers stay: an engine keeps one until it has recovered."""
    live = _ours(run, step)
    if live is None:
        return known_applied or run.now > run.progress.started_at + LATE_CREATE_S
    if not live.terminating:
        run.fence()
        run.cluster.delete(live)
        run.leave_event(run.plan.workload, "Undo", f"deleted {step.target.kind} {step.target.name}")
    elif step.engine:
        engine = run.engines[step.engine]
        status = engine.status(live)
        # An operator that is down reports no failure.
        overdue = run.now > epoch(live["metadata", "deletionTimestamp"]) + ENGINE_RECOVERS_WITHIN_S
        if status.phase == "stuck" or overdue:
            raise ClusterError(f"{engine.title} could not recover: {status.detail or 'its operator does not answer'}")
    return False


def _ours(run: Run, step: Create) -> KubeObject | None:
    live = run.cluster.get(step.target.kind, step.target.namespace, step.target.name)
    if live and live.labels.get(TASK_LABEL) != run.task.mark:
        raise Conflict(f"{step.target.name} exists, and is not this task's")
    return live


def injected(run: Run, check: Injected) -> CheckResult:
    engine, target = run.engines[check.engine], check.target
    if (live := run.cluster.get(target.kind, target.namespace, target.name)) is None:
        return CheckResult("failed", why=say("gone", name=target.name))
    status = engine.status(live)
    if status.phase == "injected":
        run.progress.injected_at = run.progress.injected_at or run.now
        return CheckResult("passed")
    if status.phase == "starting":
        # With no operator, or no pod that it can find, an engine says nothing for ever.
        why = say("engine.silent", engine=engine.title, detail=status.detail or "–")
        return CheckResult("stuck", why=why, reason=Reason.ENGINE_SILENT)
    why = say("engine.failed", engine=engine.title, detail=verbatim(status.detail or status.phase))
    return CheckResult("failed", why=why, reason=Reason.FAULT_FAILED)


def remove_broken_revisions(run: Run, step: SetFields) -> bool:
    """Delete a drill's revisions. Return whether none is left, but for one that a stalled rollout keeps serving."""
    tag = drill_tag(step.changes)
    if tag is None or (found := run.read(step.target)) is None:
        return True
    workload = Workload.of(found)
    if not workload.observed:
        return False  # its controller could still make the revision again
    revisions = workload.own_revisions(
        run.cluster.find(workload.traits.revision_kind, workload.namespace, labels=workload.selector)
    )
    broken = [revision for revision in revisions if tag_of(revision) == tag]
    for revision in broken:
        # One with ready pods was rolled out by someone during the drill, and serves until it is replaced.
        if not revision.terminating and not revision["status", "readyReplicas"]:
            run.fence()
            run.cluster.delete(revision)
    stalled = workload["spec", "paused"] or workload.condition("Progressing").get("status") == "False"
    return all(stalled and revision["status", "readyReplicas"] for revision in broken)


def try_removing_a_revision(cluster: Cluster, workload: Workload) -> None:
    """Dry-run the delete that ends a template fault. The name is made up, as rights are checked before it is."""
    metadata = {"name": "muster-dry-run", "namespace": workload.namespace, "uid": "none"}
    cluster.delete(KubeObject(workload.cluster, workload.traits.revision_kind, {"metadata": metadata}), dry_run=True)
