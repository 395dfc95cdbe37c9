"""The nodes' kubelets. A container's state follows from its spec and the time, so a long wait costs nothing."""

from collections.abc import Collection

from adapters.practice import containers
from adapters.practice.containers import STOP_COMMAND, Fault, Impairment
from adapters.practice.namespace import (
    ApiError,
    Namespace,
    bad_request,
    created_at,
    is_ready,
    is_terminating,
    moment_of,
    name_of,
    stamp,
    without_empty,
)
from adapters.practice.nodes import DEFAULT_TOLERATION, Nodes, cuts_off_until, patience_of
from adapters.practice.traffic import Prober, Traffic
from bot.model.base import Json
from bot.model.kube import dig

START_S = 1
START_ERROR = 128
READY_S = 1
# A failure shows as itself for this long, and only then as a back-off.
BACK_OFF_SHOWN_S = 10


class Kubelet:
    def __init__(self, namespace: Namespace, images: Collection[str], nodes: Nodes) -> None:
        self.nodes = nodes
        self._namespace = namespace
        self._images = images
        self._starts: dict[tuple[str, str], int] = {}
        self._faults: dict[tuple[str, str], Fault | None] = {}
        self._probers: dict[tuple[str, str], Prober | None] = {}

    def send_requests(self, until: float) -> None:
        """Let each probe send what it would before that moment. No object may change until then."""
        traffic = Traffic(self._namespace, self.impairments)
        for pod in self._namespace.all("Pod"):
            if prober := self._probers.get(_key(pod, pod["spec"]["containers"][0])):
                prober.send_until(until, traffic)

    def impairments(self, pod: Json, at: float) -> list[Impairment]:
        """What the faults in force do to the pod's requests."""
        if self.nodes.is_down(pod["spec"].get("nodeName"), at):
            return [Impairment(loss=1)]
        faults = (self._faults.get(_key(pod, each)) for each in pod["spec"].get("ephemeralContainers", ()))
        return [fault.effect.impairs for fault in faults if fault and fault.is_in_force(at)]

    def sync(self) -> None:
        for pod in self._namespace.all("Pod"):
            node = pod["spec"].get("nodeName")
            if self.nodes.down_since(node, self._namespace) is not None:
                self._miss(pod, node)
            elif is_terminating(pod) and self._namespace.reached(moment_of(pod["metadata"]["deletionTimestamp"])):
                self._namespace.remove(pod)
            elif node:
                self._namespace.update(pod, status=self._pod_status(pod))
            else:
                self._schedule(pod)

    def _schedule(self, pod: Json) -> None:
        if (node := self.nodes.choose_for(pod, self._namespace)) is None:
            self._leave_pending(pod)
            return
        defaults = {"tolerations": [DEFAULT_TOLERATION]} if self.nodes.zones else {}
        self._namespace.update(pod, spec=defaults | pod["spec"] | {"nodeName": node}, status=self._pod_status(pod))

    def _miss(self, pod: Json, node: str) -> None:
        """No kubelet reports on the pod. Once that is noticed it is marked unready, and later it is given up."""
        namespace = self._namespace
        if (since := self.nodes.lost_since(node, namespace)) is None:
            return
        others = [each for each in pod["status"].get("conditions", ()) if each["type"] != "Ready"]
        namespace.update(
            pod, status=pod["status"] | {"conditions": [namespace.condition(pod, "Ready", False), *others]}
        )
        if namespace.reached(since + patience_of(pod)):
            namespace.delete(pod)

    def log(self, pod: Json, name: str, *, previous: bool, after: float) -> list[tuple[float, str]]:
        container, status = self._reach(pod, name)
        subject = f'container "{container["name"]}" in pod "{name_of(pod)}"'
        if previous and not status["lastState"]:
            raise bad_request(f"previous terminated {subject} not found")
        if "waiting" in status["state"] and not status["lastState"]:
            raise bad_request(f"{subject} is waiting to start: {status['state']['waiting']['reason']}")
        if fault := self._faults.get(_key(pod, container)):
            return [(fault.started, line) for line in fault.output(self._namespace.now)]
        if prober := self._probers.get(_key(pod, container)):
            return prober.output(self._namespace.now)
        down = dict(filter(None, map(self._outage_of, containers.called_by(container))))
        return containers.service_log(container, self._starts[_key(pod, container)], self._namespace.now, after, down)

    def _outage_of(self, name: str) -> tuple[str, float] | None:
        """That name and the time of its oldest pod, if it is a Service with no ready pod."""
        if (service := self._namespace.find("Service", name)) is None:
            return None
        selector = service["spec"].get("selector", {})
        pods = [pod for pod in self._namespace.all("Pod") if selector.items() <= pod["metadata"]["labels"].items()]
        return None if any(map(is_ready, pods)) else (name, min(map(created_at, pods), default=0))

    def execute(self, pod: Json, name: str, command: list[str]) -> int:
        """Run a command and return its exit code. Only the one that stops a fault, and `exit N`, are known."""
        container, status = self._reach(pod, name)
        if "running" not in status["state"]:
            raise ApiError(500, "InternalError", f'container not found ("{name}")')
        if command != STOP_COMMAND:
            code = containers.exit_code(command)
            return 127 if code is None else code
        if fault := self._faults.get(_key(pod, container)):
            fault.stopped = min(fault.stopped, self._namespace.now)
        return 0

    def _reach(self, pod: Json, name: str) -> tuple[Json, Json]:
        if self.nodes.is_down(pod["spec"].get("nodeName"), self._namespace.now):
            raise ApiError(500, "InternalError", "error dialing backend: i/o timeout")
        return _container(pod, name)

    def _leave_pending(self, pod: Json) -> None:
        count = len(self.nodes.zones) or 1
        is_choosy = pod["spec"].keys() & {"nodeSelector", "affinity"}
        cause = "didn't match Pod's node affinity/selector" if is_choosy else "were unschedulable"
        why = f"0/{count} nodes are available: {count} node(s) {cause}."
        if not pod["status"].get("conditions"):
            self._namespace.record(pod, "Warning", "FailedScheduling", why)
        unscheduled = self._namespace.condition(pod, "PodScheduled", False, "Unschedulable", why)
        self._namespace.update(pod, status={"phase": "Pending", "conditions": [unscheduled]})

    def _pod_status(self, pod: Json) -> Json:
        # Faults first, since one may end the container that it targets.
        ephemeral = [self._status(pod, container) for container in pod["spec"].get("ephemeralContainers", ())]
        statuses = [self._status(pod, container) for container in pod["spec"]["containers"]]
        ready = all(status["ready"] for status in statuses)
        pending = any("waiting" in status["state"] and not status["lastState"] for status in statuses)
        ended = pod["spec"]["restartPolicy"] == "Never" and all("terminated" in each["state"] for each in statuses)
        readiness = [
            self._namespace.condition(pod, name, ready, "" if ready else "ContainersNotReady")
            for name in ("Ready", "ContainersReady")
        ]
        return without_empty(
            phase="Pending" if pending else "Succeeded" if ended else "Running",
            startTime=stamp(created_at(pod)),
            conditions=[*readiness, self._namespace.condition(pod, "PodScheduled", True)],
            containerStatuses=statuses,
            ephemeralContainerStatuses=ephemeral,
        )

    def _status(self, pod: Json, container: Json) -> Json:
        name = container["name"]
        status = {"name": name, "image": container["image"], "ready": False, "restartCount": 0, "lastState": {}}
        status |= self._progress(pod, container)
        if status["state"] != _statuses(pod).get(name, {}).get("state"):
            self._record_events(pod, status)
        return status

    def _progress(self, pod: Json, container: Json) -> Json:
        start = self._starts.setdefault(_key(pod, container), int(self._namespace.now) + START_S)
        if not self._namespace.reached(start):
            return {"state": {"waiting": {"reason": "ContainerCreating"}}}
        if container["image"] not in self._images:
            return {"state": _pull_failure(container, self._namespace.reached(start + BACK_OFF_SHOWN_S))}
        if end := cuts_off_until(pod):
            return {"state": _terminated(0, start, end) if self._namespace.reached(end) else _running(start)}
        if container not in pod["spec"]["containers"]:
            return {"state": self._ephemeral_state(pod, container, start)}
        if prober := self._prober(pod, container, start):
            has_ended = self._namespace.reached(prober.finished)
            return {"state": _terminated(0, start, prober.finished) if has_ended else _running(start)}
        if (code := containers.exit_code(containers.command_line(container))) is not None:
            return _crash_loop(code, start, self._namespace.now)
        if containers.cannot_start(container):
            return _start_failure(container, start, self._namespace.now)
        return self._serving(start, self._kills(pod, container))

    def _prober(self, pod: Json, container: Json, start: int) -> Prober | None:
        if (key := _key(pod, container)) not in self._probers:
            self._probers[key] = Prober.of(container, start)
        return self._probers[key]

    def _kills(self, pod: Json, container: Json) -> list[int]:
        """When faults have ended its main process."""
        aimed = (
            self._faults.get(_key(pod, other))
            for other in pod["spec"].get("ephemeralContainers", ())
            if other.get("targetContainerName") == container["name"]
        )
        return [at for fault in aimed if fault and (at := fault.kills_at) and self._namespace.reached(at)]

    def _serving(self, first: int, kills: list[int]) -> Json:
        starts = [first, *(at + START_S for at in kills)]
        last_state = _terminated(0, starts[-2], kills[-1]) if kills else {}
        if not self._namespace.reached(starts[-1]):
            return {"state": last_state, "restartCount": len(kills) - 1}
        ready = self._namespace.reached(starts[-1] + READY_S)
        return {"state": _running(starts[-1]), "ready": ready, "lastState": last_state, "restartCount": len(kills)}

    def _ephemeral_state(self, pod: Json, container: Json, start: int) -> Json:
        key = _key(pod, container)
        if key not in self._faults:
            self._faults[key] = Fault.of(pod, container, start)
        if (fault := self._faults[key]) and self._namespace.reached(fault.finished):
            return _terminated(1 if fault.error else 0, start, fault.finished)
        return _running(start)

    def _record_events(self, pod: Json, status: Json) -> None:
        name, waiting = status["name"], status["state"].get("waiting", {})
        if "running" in status["state"]:
            self._namespace.record(pod, "Normal", "Started", f"Started container {name}")
        elif status["restartCount"]:
            message = f"Back-off restarting failed container {name} in pod {name_of(pod)}"
            self._namespace.record(pod, "Warning", "BackOff", message, count=status["restartCount"])
        elif "message" in waiting:
            self._namespace.record(pod, "Warning", "Failed", waiting["message"])
            self._namespace.record(pod, "Warning", "Failed", f"Error: {waiting['reason']}")


def _key(pod: Json, container: Json) -> tuple[str, str]:
    return pod["metadata"]["uid"], container["name"]


def _statuses(pod: Json) -> dict[str, Json]:
    lists = ("containerStatuses", "ephemeralContainerStatuses")
    return {status["name"]: status for key in lists for status in pod["status"].get(key, ())}


def _container(pod: Json, name: str) -> tuple[Json, Json]:
    """The spec and the status of a container."""
    name = name or dig(pod, "spec", "containers", 0, "name")
    for container in (*pod["spec"]["containers"], *pod["spec"].get("ephemeralContainers", ())):
        if container["name"] == name:
            if name not in _statuses(pod):
                raise bad_request(f"pod {name_of(pod)} does not have a host assigned")
            return container, _statuses(pod)[name]
    raise bad_request(f"container {name} is not valid for pod {name_of(pod)}")


def _running(start: int) -> Json:
    return {"running": {"startedAt": stamp(start)}}


def _terminated(code: int, start: int, end: int) -> Json:
    reason = "Error" if code else "Completed"
    return {"terminated": {"exitCode": code, "reason": reason, "startedAt": stamp(start), "finishedAt": stamp(end)}}


def _pull_failure(container: Json, backing_off: bool) -> Json:
    image = container["image"]
    if backing_off:
        return {"waiting": {"reason": "ImagePullBackOff", "message": f'Back-off pulling image "{image}"'}}
    return {"waiting": {"reason": "ErrImagePull", "message": f'Failed to pull image "{image}": not found'}}


def _start_failure(container: Json, start: int, now: float) -> Json:
    restarts, latest = containers.latest_crash(start, now)
    reason = "CrashLoopBackOff" if now >= latest + BACK_OFF_SHOWN_S else "RunContainerError"
    waiting = {"reason": reason, "message": f'exec: "{container["command"][0]}": no such file or directory'}
    last_state = _terminated(START_ERROR, latest, latest)
    return {"state": {"waiting": waiting}, "lastState": last_state, "restartCount": restarts}


def _crash_loop(code: int, start: int, now: float) -> Json:
    restarts, latest = containers.latest_crash(start, now)
    crash = _terminated(code, latest, latest)
    if now >= latest + BACK_OFF_SHOWN_S:
        waiting = {"reason": "CrashLoopBackOff", "message": "back-off restarting failed container"}
        return {"state": {"waiting": waiting}, "lastState": crash, "restartCount": restarts}
    _, earlier = containers.latest_crash(start, latest - 1)
    last_state = _terminated(code, earlier, earlier) if restarts else {}
    return {"state": crash, "lastState": last_state, "restartCount": restarts}
