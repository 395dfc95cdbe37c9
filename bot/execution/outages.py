"""The step that takes a node off the network, and the checks of a drill that takes nodes out."""

import math
from importlib.resources import files

from bot.execution.faults import CLOCK_SKEW_S, NAME_PREFIX
from bot.execution.objects import LATE_CREATE_S
from bot.execution.run import CheckResult, Run, StepFailed, StillInForce, worst
from bot.model.base import Json
from bot.model.errors import suppress_permanent
from bot.model.kube import dig
from bot.model.phrase import say, verbatim
from bot.model.plan import TASK_LABEL, CutOff
from bot.model.redaction import redact
from bot.model.states import Reason
from bot.model.workload import Pod, Workload

SCRIPT = files("bot.execution").joinpath("cut_off.sh").read_text(encoding="utf-8")
# A kubelet backs off while it cannot reach the API server.
NODE_RETURNS_WITHIN_S = 90


def cut_off(run: Run, step: CutOff) -> None:
    if _pod(run, step) is None:
        if run.read(step.target) is None:
            raise StepFailed(say("gone", name=step.target.name))
        if run.obstacle:
            raise StepFailed(*run.obstacle, in_doubt=True)
        with run.applying():
            run.cluster.create("Pod", run.plan.place.namespace, pod_of(step, run.task.mark, run.progress.started_at))
    run.leave_event(step.target, "Fault", f"taking the node off the network for {step.seconds} s")


def reconnect(run: Run, step: CutOff, known_applied: bool) -> bool:
    """Delete the pod, and return whether it is gone. That takes its kubelet's word, so the node answers again by then.

    A kubelet that hears of the deletion in time never starts the pod.
    """
    if (pod := _pod(run, step)) is None:
        with suppress_permanent():  # a conflict shows that the read was stale
            run.cluster.create("Pod", run.plan.place.namespace, pod_of(step, run.task.mark, run.now), dry_run=True)
        run.progress.fault_ended_at = min(run.progress.fault_ended_at or run.now, run.now)
        return known_applied or run.now > run.progress.started_at + LATE_CREATE_S
    if not pod.terminating:
        run.fence()
        run.cluster.delete(pod)
    ends_at = _end_by(step, run.progress.started_at)
    if run.now < ends_at - CLOCK_SKEW_S and not pod.finished:
        run.progress.fault_ended_at = ends_at
        run.progress.unmeasured = run.progress.unmeasured or say("held.went_on")
        raise StillInForce(say("outage.cannot_end", name=run.plan.subject_name, at=ends_at))
    if run.now > ends_at + NODE_RETURNS_WITHIN_S:
        raise StillInForce(say("outage.not_back", node=step.target.name, at=ends_at))
    return False


def pod_of(step: CutOff, mark: str, started_at: float) -> Json:
    settings = {"MUSTER_END_BY": _end_by(step, started_at), "MUSTER_SECONDS": step.seconds}
    container = {
        "name": "cut-off",
        "image": step.image,
        "command": ["sh", "-c", SCRIPT],
        "env": [{"name": name, "value": str(value)} for name, value in settings.items()],
        # Its log cannot be read once it works, but why it failed shows in its status.
        "terminationMessagePolicy": "FallbackToLogsOnError",
        "securityContext": {
            "runAsNonRoot": False,
            "runAsUser": 0,
            "allowPrivilegeEscalation": False,
            "capabilities": {"drop": ["ALL"], "add": ["NET_ADMIN"]},
            "seccompProfile": {"type": "RuntimeDefault"},
        },
    }
    spec = {
        "nodeName": step.target.name,
        "hostNetwork": True,
        "tolerations": [{"operator": "Exists"}],
        "restartPolicy": "Never",
        "automountServiceAccountToken": False,
        "terminationGracePeriodSeconds": 5,
        "containers": [container],
    }
    metadata = {"name": _pod_name(step, mark), "labels": {TASK_LABEL: mark}}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}


def cutting(run: Run) -> CheckResult:
    """Check that no pod has failed to cut its node off. That it works shows only in the node's silence."""
    return worst(_cutting(run, step) for step in run.plan.cuts)


def _cutting(run: Run, step: CutOff) -> CheckResult:
    if (pod := _pod(run, step)) is None:
        return CheckResult("failed", why=say("gone", name=_pod_name(step, run.task.mark)))
    if pod["status", "phase"] == "Failed":
        cause = dig(pod.statuses, 0, "state", "terminated", "message") or str(pod.problem)
        why = say("failed.fault_crashed", pod=step.target.name, cause=redact(cause.strip())[:300])
        return CheckResult("failed", why=why, reason=Reason.FAULT_FAILED)
    return CheckResult("stuck", why=verbatim(str(pod.problem))) if pod.problem else CheckResult("passed")


def whole(run: Run) -> CheckResult:
    """Check that each workload that the drill reached has its ready pods back."""
    missing = {}
    for reach in run.plan.reach:
        if found := run.read(reach.workload):
            workload = Workload.of(found)
            ready, wanted = sum(pod.ready for pod in run.pods_of(workload)), min(reach.radius.ready, workload.desired)
            if ready < wanted:
                missing[f"{workload.name} {ready}/{wanted}"] = wanted - ready
    if missing:
        return CheckResult(
            "pending", say("reading.not_whole", workloads=", ".join(missing)), score=-sum(missing.values())
        )
    return CheckResult("passed")


def _end_by(step: CutOff, started_at: float) -> int:
    return math.ceil(started_at + step.seconds)


def _pod_name(step: CutOff, mark: str) -> str:
    return f"{NAME_PREFIX}{mark}-{step.target.uid[:8]}"


def _pod(run: Run, step: CutOff) -> Pod | None:
    found = run.cluster.get("Pod", run.plan.place.namespace, _pod_name(step, run.task.mark))
    return Pod.of(found) if found else None
