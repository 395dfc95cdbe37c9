"""The steps that break pods: an eviction, and a fault container that measures, runs and ends by itself."""

import math
import re
from dataclasses import dataclass
from importlib.resources import files

from bot.execution.fields import edited
from bot.execution.run import Run, StepFailed
from bot.model.base import Json
from bot.model.card import Phase, Sample
from bot.model.errors import ClusterError
from bot.model.kube import KubeObject, ObjectRef, dig
from bot.model.phrase import say
from bot.model.plan import Evict, RunFault
from bot.model.redaction import redact
from bot.model.workload import Pod

RUNNER = files("bot.execution").joinpath("fault_runner.sh").read_text(encoding="utf-8")
STOP = ("sh", "-c", ": >/tmp/muster.stop")
NOBODY = 65534
# A container cannot be taken off a pod, so one that is slow to start is told when not to bother any more.
START_WINDOW_S = 90
CLOCK_SKEW_S = 5

_SAMPLE = re.compile(r"^muster (before|during|after) (\d+) (\d+(?:\.\d+)?)$", re.MULTILINE)
_ERROR = re.compile(r"^muster error (.*)$", re.MULTILINE)


def evict(run: Run, step: Evict) -> None:
    live = run.read(step.target)
    if live and not live.terminating:
        if run.obstacle:
            raise StepFailed(run.obstacle, in_doubt=True)
        with run.applying():
            run.cluster.evict(live)
    run.leave_event(step.target, "Evict", "evicted in a drill")


def container_name(mark: str) -> str:
    return f"muster-{mark}"


def with_fault(step: RunFault, pod: KubeObject, mark: str, started_at: float, hold_s: int) -> Json:
    settings = {
        "MUSTER_MEASURE": step.measure_script,
        "MUSTER_START_BY": _start_by(started_at, hold_s),
        "MUSTER_END_BY": math.ceil(started_at + hold_s),
        "MUSTER_SECONDS": hold_s,
    }
    container: Json = {
        "name": container_name(mark),
        "image": step.image,
        "targetContainerName": step.container,
        "command": [_literal(word) for word in ("sh", "-c", RUNNER, "muster", *step.command)],
        "env": [{"name": name, "value": _literal(str(value))} for name, value in settings.items()],
        # Passes the restricted Pod Security level. As another user, it cannot read the application's memory or files.
        "securityContext": {
            "runAsNonRoot": True,
            "runAsUser": NOBODY,
            "allowPrivilegeEscalation": False,
            "capabilities": {"drop": ["ALL"]},
            "seccompProfile": {"type": "RuntimeDefault"},
        },
    }
    path = ("spec", "ephemeralContainers")
    return edited(pod, {path: [*(pod[path] or ()), container]})


def _literal(text: str) -> str:
    """Kubernetes expands $(NAME) in commands and variables."""
    return text.replace("$", "$$")


def _start_by(started_at: float, hold_s: int) -> int:
    return math.ceil(started_at + min(START_WINDOW_S, hold_s))


def start(run: Run, step: RunFault) -> None:
    assert run.plan.hold_s is not None
    pod = run.read(step.target)
    if pod is None or pod.terminating:
        raise StepFailed(say("gone", name=step.target.name))
    if not _named(pod["spec", "ephemeralContainers"], run.task.mark):
        if run.obstacle:
            raise StepFailed(run.obstacle, in_doubt=True)
        body = with_fault(step, pod, run.task.mark, run.progress.started_at, run.plan.hold_s)
        with run.applying():
            run.cluster.write(pod, body, subresource="ephemeralcontainers")
    run.leave_event(step.target, "Fault", f"running {step.command[0]} for {run.plan.hold_s} s")


def stop(run: Run, step: RunFault) -> bool:
    """Return whether the fault is over, and can never begin."""
    assert run.plan.hold_s is not None
    fault = Fault.observe(run, step.target)
    if fault.pod is None:
        run.progress.remark(say("gone", name=step.target.name))
        return True
    if fault.ended:
        run.leave_event(step.target, "Undo", "the fault has ended")
        return True
    if not fault.running:
        harmless_at = _start_by(run.progress.started_at, run.plan.hold_s) + CLOCK_SKEW_S
        run.progress.readings = [say("reading.cannot_start_after", at=harmless_at)]
        return run.now > harmless_at
    if not fault.values("after"):
        run.fence()
        run.cluster.run(fault.pod, container_name(run.task.mark), STOP)
    return False


def _named(entries: list[Json] | None, mark: str) -> Json | None:
    return next((entry for entry in entries or () if entry["name"] == container_name(mark)), None)


@dataclass(frozen=True)
class Fault:
    """A task's fault container in one pod, as it is now."""

    name: str
    pod: Pod | None
    state: Json
    log: str

    @classmethod
    def observe(cls, run: Run, ref: ObjectRef) -> "Fault":
        pod = run.read(ref)
        if pod is None:
            return cls(ref.name, None, {}, "")
        state = dig(_named(pod["status", "ephemeralContainerStatuses"], run.task.mark), "state") or {}
        log = ""
        if "running" in state or "terminated" in state:
            try:
                log = run.cluster.logs(pod, container_name(run.task.mark))
            except ClusterError:
                # Stopping a fault must not depend on reading its log. The checks say what was not measured.
                if run.task.state != "undoing":
                    raise
        return cls(ref.name, Pod.of(pod), state, log)

    @property
    def running(self) -> bool:
        return "running" in self.state

    @property
    def ended(self) -> bool:
        return self.pod is None or self.pod.finished or "terminated" in self.state

    @property
    def cannot_start(self) -> str | None:
        waiting = self.state.get("waiting") or {}
        if waiting.get("reason") in (None, "ContainerCreating", "PodInitializing"):
            return None
        return redact(f"{waiting['reason']}: {waiting.get('message', '')}")[:300]

    @property
    def crash(self) -> str | None:
        end = self.state.get("terminated")
        if not end or not end["exitCode"]:
            return None
        causes = _ERROR.findall(self.log) or [end.get("message") or f"{end.get('reason')}, exit code {end['exitCode']}"]
        return redact(causes[0])[:300]

    @property
    def samples(self) -> list[Sample]:
        return [
            Sample(phase=phase, seconds=seconds, value=value) for phase, seconds, value in _SAMPLE.findall(self.log)
        ]

    def values(self, phase: Phase) -> list[float]:
        return [sample.value for sample in self.samples if sample.phase == phase]
