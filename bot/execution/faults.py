"""The steps that break pods and nodes: an eviction, and a fault container."""

import math
import re
from dataclasses import dataclass
from importlib.resources import files

from bot.execution.run import Run, StepFailed, StillInForce, thinned
from bot.model.base import Json
from bot.model.card import Sample
from bot.model.errors import ClusterError
from bot.model.kube import KubeObject, ObjectRef, dig, with_fields
from bot.model.phrase import say
from bot.model.plan import TASK_LABEL, Evict, RunFault
from bot.model.progress import Series
from bot.model.redaction import redact
from bot.model.states import Reason
from bot.model.workload import Pod

CLOCK_SKEW_S = 5
SAMPLES_FOR_BASELINE = 3
STOP = ("sh", "-c", ": >/tmp/muster.stop")
NAME_PREFIX = "muster-"
NOBODY = 65534
# No application has this group, so a firewall rule can tell the packets of a measure by it.
OWN_GROUP = 19797
KILLED = 137
# A container cannot be taken off a pod, so one that is slow to start is told when not to bother any more.
START_WINDOW_S = 90
# One that only measures stays on, to see what is left once the engine has recovered.
OBSERVER_LINGERS_S = 120
_SAMPLE = re.compile(r"^muster (before|during|after) (\d+) (\d+(?:\.\d+)?)$", re.MULTILINE)
_ADDS = re.compile(r"^muster adds ([1-9]\d*)$", re.MULTILINE)
_ERROR = re.compile(r"^muster error (.*)$", re.MULTILINE)


def evict(run: Run, step: Evict) -> None:
    live = run.read(step.target)
    is_ready = live is not None and Pod.of(live).ready
    if is_ready and not (run.task.is_drill or step.even_if_ready):
        return  # it has recovered since the card, so the rollout will replace it
    if live and not live.terminating:
        if run.obstacle:
            # Muster may not patch a pod, so it cannot shut out a try that timed out, or whose worker is frozen.
            raise StepFailed(*run.obstacle, in_doubt=run.may_have_tried)
        with run.applying():
            (run.cluster.delete if step.past_budget and not is_ready else run.cluster.evict)(live)
    purpose = "to be replaced" if step.even_if_ready else "to let a rollout on"
    run.leave_event(step.target, "Evict", f"evicted {'in a drill' if run.task.is_drill else purpose}")


def start(run: Run, step: RunFault) -> None:
    mark, started_at = run.task.mark, run.progress.started_at
    host = run.read(step.target)
    if host is None or host.terminating:
        raise StepFailed(say("gone", name=step.target.name))
    on_node = step.target.kind == "Node"
    if not (host_pod(run, step.target) if on_node else named(host["spec", "ephemeralContainers"], mark)):
        if run.obstacle:
            raise StepFailed(*run.obstacle, in_doubt=True)
        with run.applying():
            if on_node:
                run.cluster.create("Pod", run.plan.place.namespace, node_pod(step, mark, started_at))
            else:
                body = with_container(step, host, mark, started_at)
                run.cluster.write(host, body, subresource="ephemeralcontainers")
    run.leave_event(step.target, "Fault", f"running a fault container for {step.seconds} s")


def has_baseline(run: Run, step: RunFault) -> bool:
    """Whether an engine may inject now. Raise `StepFailed` if the container will never get that far."""
    fault = Fault.observe(run, step.target)
    if fault.ended or run.obstacle:
        cause = fault.error or fault.cannot_start or "it did not start"
        raise StepFailed(say("failed.fault_crashed", pod=fault.name, cause=cause), Reason.FAULT_FAILED)
    return len(fault.series.values("before")) >= SAMPLES_FOR_BASELINE


def stop(run: Run, step: RunFault, known_applied: bool) -> bool:
    """Stop a fault container. Return whether the fault is over, and can never begin."""
    fault, on_node = Fault.observe(run, step.target), step.target.kind == "Node"
    harmless_at = start_by(step, run.progress.started_at) + CLOCK_SKEW_S
    if fault.gone and (known_applied or not on_node):
        run.progress.remark(
            say("gone", name=step.target.name if not on_node else container_name(run.task.mark)), "gone"
        )
        return True
    if fault.running and fault.pod:
        if not fault.series.values("after"):
            run.fence()
            run.cluster.run(fault.pod, container_name(run.task.mark), STOP)
        return False
    expires_at = end_by(step, run.progress.started_at) + CLOCK_SKEW_S
    if step.changes_network and fault.was_killed and run.now <= expires_at:
        raise StillInForce(say("trouble.rules_left", pod=fault.name, at=expires_at))
    # A pod of its own that has not started can simply be deleted.
    if not (fault.ended and not fault.gone) and not (on_node and fault.pod) and run.now <= harmless_at:
        run.progress.readings = [say("reading.cannot_start_after", at=harmless_at)]
        return False
    if fault.pod and not fault.ended and not on_node:
        run.require_current(fault.pod, "ephemeralcontainers")
    if fault.pod:
        fault.keep(run, step.target)
        run.leave_event(step.target, "Undo", "the fault has ended")
        if on_node:
            return False  # its measurements are stored first, and its pod goes at the next call
    return _remove_pod(run, step) if on_node else True


def _remove_pod(run: Run, step: RunFault) -> bool:
    pod = host_pod(run, step.target)
    if pod and not pod.terminating:
        run.fence()
        run.cluster.delete(pod)
    return pod is None


RUNNER = files("bot.execution").joinpath("fault_runner.sh").read_text(encoding="utf-8")
AFTERWARDS = files("bot.execution").joinpath("fault_afterwards.sh").read_text(encoding="utf-8")


def container_name(mark: str) -> str:
    return f"{NAME_PREFIX}{mark}"


def start_by(step: RunFault, started_at: float) -> int:
    return math.ceil(started_at + min(START_WINDOW_S, step.seconds))


def end_by(step: RunFault, started_at: float) -> int:
    return math.ceil(started_at + _lifetime(step))


def with_container(step: RunFault, pod: KubeObject, mark: str, started_at: float) -> Json:
    path = ("spec", "ephemeralContainers")
    # Among the application's processes it would die with them when a probe fails, and leave its rules behind.
    target = {} if step.changes_network else {"targetContainerName": step.container}
    mounts: list[Json] = [
        {"name": name, "mountPath": f"/muster/tmpfs/{name}", "readOnly": True} for name in step.volumes
    ]
    container: Json = _container(step, mark, started_at) | target | ({"volumeMounts": mounts} if mounts else {})
    # The kubelet starts them in order, so the one that clears up is there before the fault is.
    added = [_afterwards(step, container, mark, started_at), container] if step.afterwards else [container]
    return with_fields(pod.body, {path: [*(pod[path] or ()), *added]})


def _afterwards(step: RunFault, fault_container: Json, mark: str, started_at: float) -> Json:
    waits_until = start_by(step, started_at) + CLOCK_SKEW_S
    command = ("sh", "-c", AFTERWARDS, "afterwards", f"MUSTER_TASK={mark}", str(waits_until), *step.afterwards)
    name = f"{container_name(mark)}-afterwards"
    return fault_container | {"name": name, "command": [*map(_literal, command)], "env": _environment(step.variables)}


def node_pod(step: RunFault, mark: str, started_at: float) -> Json:
    """The pod of a fault on a node. It needs no privilege: any pod can use its node's CPU, memory and disk."""
    spec = {
        "nodeName": step.target.name,
        "restartPolicy": "Never",
        "activeDeadlineSeconds": _lifetime(step) + START_WINDOW_S,
        "automountServiceAccountToken": False,
        "terminationGracePeriodSeconds": 5,
        "containers": [_container(step, mark, started_at)],
    }
    metadata = {
        "name": container_name(mark),
        "labels": {TASK_LABEL: mark},
        "annotations": {"sidecar.istio.io/inject": "false"},
    }
    return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}


def _lifetime(step: RunFault) -> int:
    return step.seconds + (OBSERVER_LINGERS_S if step.observes else 0)


def _container(step: RunFault, mark: str, started_at: float) -> Json:
    settings = {
        **step.variables,
        "MUSTER_TASK": mark,
        "MUSTER_MEASURE": step.measure_script,
        "MUSTER_START_BY": start_by(step, started_at),
        "MUSTER_END_BY": end_by(step, started_at),
        "MUSTER_SECONDS": _lifetime(step),
    }
    # Without capabilities it passes the restricted Pod Security level, and cannot read the application's files.
    # Kubernetes gives capabilities to root alone.
    root = {"runAsNonRoot": False, "runAsUser": 0, "runAsGroup": OWN_GROUP}
    user = root if step.capabilities else {"runAsNonRoot": True, "runAsUser": NOBODY}
    return {
        "name": container_name(mark),
        "image": step.image,
        "command": [_literal(word) for word in ("sh", "-c", RUNNER, "muster", *step.command)],
        "env": _environment(settings),
        "securityContext": {
            **user,
            "allowPrivilegeEscalation": False,
            "capabilities": {"drop": ["ALL"]} | ({"add": list(step.capabilities)} if step.capabilities else {}),
            "seccompProfile": {"type": "RuntimeDefault"},
        },
    }


def _environment(variables: Json) -> list[Json]:
    return [{"name": name, "value": _literal(str(value))} for name, value in variables.items()]


def _literal(text: str) -> str:
    """Escape `$`, since Kubernetes expands $(NAME) in commands and variables."""
    return text.replace("$", "$$")


def named(entries: list[Json] | None, mark: str) -> Json | None:
    return next((entry for entry in entries or () if entry["name"] == container_name(mark)), None)


def host_pod(run: Run, host: ObjectRef) -> Pod | None:
    on_node = host.kind == "Node"
    found = (
        run.cluster.get("Pod", run.plan.place.namespace, container_name(run.task.mark)) if on_node else run.read(host)
    )
    return Pod.of(found) if found else None


@dataclass(frozen=True)
class Fault:
    """A task's fault container on one host, as it is now."""

    name: str
    pod: Pod | None
    state: Json
    series: Series
    error: str = ""
    adds: float = math.inf
    """The most that it raises its measure by, where only the container could know: it may have to stop short."""

    @classmethod
    def observe(cls, run: Run, host: ObjectRef) -> "Fault":
        """Read the container's state and log, or what the task has kept of them once it has ended."""
        if kept := run.progress.series.get(host.uid):
            adds = min(run.progress.series.get(_adds_key(host), Series()).values("during"), default=math.inf)
            return cls(host.name, None, {"terminated": {"exitCode": bool(kept.error)}}, kept, kept.error, adds)
        if (pod := host_pod(run, host)) is None:
            return cls(host.name, None, {}, Series())
        statuses = [*pod.statuses, *(pod["status", "ephemeralContainerStatuses"] or ())]
        state, log = dig(named(statuses, run.task.mark), "state") or {}, ""
        if "running" in state or "terminated" in state:
            try:
                log = run.cluster.logs(pod, container_name(run.task.mark))
            except ClusterError:
                # Stopping a fault must not depend on reading its log. The checks say what was not measured.
                if run.task.state != "undoing":
                    raise
        samples = [Sample(phase=phase, seconds=seconds, value=value) for phase, seconds, value in _SAMPLE.findall(log)]
        adds = min(map(float, _ADDS.findall(log)), default=math.inf)
        return cls(host.name, pod, state, Series(samples=samples), _error(pod, state, log), adds)

    @property
    def gone(self) -> bool:
        return self.pod is None and not self.state

    @property
    def running(self) -> bool:
        return "running" in self.state

    @property
    def ended(self) -> bool:
        return self.pod is None or self.pod.finished or "terminated" in self.state

    @property
    def was_killed(self) -> bool:
        """Whether it was killed with no chance to clear up, in a pod that lives on."""
        lives_on = self.pod is not None and not (self.pod.terminating or self.pod.finished)
        return lives_on and dig(self.state, "terminated", "exitCode") == KILLED

    @property
    def cannot_start(self) -> str | None:
        waiting = self.state.get("waiting") or {}
        if waiting.get("reason") in (None, "ContainerCreating", "PodInitializing"):
            return None
        return redact(f"{waiting['reason']}: {waiting.get('message', '')}")[:300]

    def keep(self, run: Run, host: ObjectRef) -> None:
        run.progress.series[host.uid] = Series(samples=thinned(self.series.samples), error=self.error)
        if math.isfinite(self.adds):
            run.progress.series[_adds_key(host)] = Series(samples=[Sample(phase="during", seconds=0, value=self.adds)])


def _adds_key(host: ObjectRef) -> str:
    return f"{host.uid} adds"


def _error(pod: Pod, state: Json, log: str) -> str:
    """Why the container failed, if it did. The script's own message comes first, as it is the most exact."""
    causes, end = _ERROR.findall(log), state.get("terminated") or {}
    if end.get("exitCode"):
        causes.append(end.get("message") or f"{end.get('reason')}, exit code {end['exitCode']}")
    if pod["status", "phase"] == "Failed":
        causes.append(str(pod.problem or "Failed"))
    return redact(causes[0])[:300] if causes else ""
