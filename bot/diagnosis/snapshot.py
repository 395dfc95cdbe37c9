"""All that a cause may look at: one workload and what surrounds it, at one moment."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from bot.diagnosis.addresses import Setting, containers_of
from bot.diagnosis.dependencies import Dependency, Resolver
from bot.diagnosis.inventory import Inventory
from bot.diagnosis.log_patterns import Log, Pattern
from bot.diagnosis.services import Service
from bot.fleet.jobs import Batch
from bot.fleet.lookup import Target
from bot.fleet.revisions import Revision, revisions_of
from bot.model.base import Json, Place
from bot.model.cause import Cause, Suspect
from bot.model.change import Change
from bot.model.errors import ClusterError
from bot.model.kube import KubeObject, dig, epoch, last_seen
from bot.model.task import Task
from bot.model.workload import Pod, Workload

# A container that crashes every few minutes is ready in between. The kubelet forgets a crash after this long too.
CRASH_COUNTS_FOR_S = 600
SHORTEST_PROOF_S = 10
# How long a start may take: this much at least, and more if its ready pods took longer.
USUAL_START_S, LONGEST_START_S = 20, 600
KEDA_LABEL = "scaledobject.keda.sh/name"
# The kubelet's words for a container that it lost track of, as when its node restarted.
_LOST = ("Unknown", "ContainerStatusUnknown")


def has_outlived(began: float, failed: float, running_s: float) -> bool:
    """Whether a new run has lasted so much longer than the one that failed that the trouble is over."""
    return running_s > min(CRASH_COUNTS_FOR_S, 2 * (failed - began) + SHORTEST_PROOF_S)


def patience_s(probe: Json) -> int:
    """How long after its start a container that never answers fails this probe."""
    delay, period = probe.get("initialDelaySeconds", 0), probe.get("periodSeconds", 10)
    return int(delay + period * probe.get("failureThreshold", 3))


class Container(NamedTuple):
    """One container of one pod."""

    pod: Pod
    spec: Json
    status: Json

    @property
    def name(self) -> str:
        return str(self.spec["name"])

    @property
    def is_init(self) -> bool:
        """Whether it has to end before the others start. A native sidecar is listed with those, and does not."""
        names = [container["name"] for container in self.pod["spec", "initContainers"] or ()]
        return self.name in names and self.spec.get("restartPolicy") != "Always"

    @property
    def waiting(self) -> Json:
        return dig(self.status, "state", "waiting") or {}

    @property
    def running_since(self) -> float | None:
        return epoch(started) if (started := dig(self.status, "state", "running", "startedAt")) else None

    @property
    def declared_start_s(self) -> float:
        """How long its probes say that it may take to start."""
        startup = self.spec.get("startupProbe")
        return (patience_s(startup) if startup else 0) + (dig(self.spec, "readinessProbe", "initialDelaySeconds") or 0)

    @property
    def is_on_a_silent_node(self) -> bool:
        """Only the node controller makes a pod unready while the kubelet last said that its containers were ready."""
        is_stale = (
            self.pod.condition("ContainersReady").get("status") == "True" and not self.pod["spec", "readinessGates"]
        )
        return is_stale and not self.pod.ready

    def failure(self, now: float) -> Json:
        """How it last ended, unless it has since proved to be well, or was meant to end."""
        if end := dig(self.status, "state", "terminated"):
            is_meant_to = self.is_init or self.pod["spec", "restartPolicy"] in ("Never", "OnFailure")
            return {} if is_meant_to and not end["exitCode"] else dict(end)
        end = dig(self.status, "lastState", "terminated") or {}
        if not (self.running_since and end.get("finishedAt")):
            return end
        if end.get("reason") in _LOST:
            return {}
        began, failed = (epoch(end.get(key) or end["finishedAt"]) for key in ("startedAt", "finishedAt"))
        return {} if has_outlived(began, failed, now - self.running_since) else end


@dataclass
class Snapshot:
    """Each part is read when it is first asked for, and then stays as it was. What cannot be read is noted."""

    target: Target
    all_pods: Sequence[Pod]
    at: float
    resolver: Resolver
    drills: Sequence[Task]
    """Those in force on it, or on a node that runs it."""
    journal: Callable[[str, str], Sequence[Change]]
    """The changes to an object of that kind and name, newest first."""
    examine: Callable[[Inventory, Workload, bool], "Callee"]
    """Diagnoses a dependency, and with True reads its logs whatever its state."""
    may_see: Callable[[Place, str], bool]
    """Whether the asker may be told of that workload."""
    logs: Sequence[Log] = ()
    unchecked: dict[str, str] = field(default_factory=dict)
    """The kinds that were needed and could not be read, and why."""

    @property
    def workload(self) -> Workload:
        return self.target.workload

    @property
    def spec(self) -> Json:
        return dict(self.workload.template["spec"])

    @property
    def here(self) -> Inventory:
        """Its namespace. What cannot be read through this is not noted."""
        return self.resolver.here

    def needing(self, kind: str) -> Inventory:
        """Its namespace, after noting whether that kind can be read there."""
        self.here.objects(kind)
        if error := self.here.unread.get(kind):
            self.unchecked[kind] = str(error)
        return self.here

    def objects(self, kind: str) -> dict[str, KubeObject]:
        return self.needing(kind).objects(kind)

    def names_seen(self, workloads: Iterable[Workload]) -> list[str]:
        """The names of these neighbours, with `…` for any that the asker may not see."""
        return [each.name if self.may_see(self.target.place, each.name) else "…" for each in workloads]

    def mentions(self, workloads: Iterable[Workload]) -> tuple[Suspect, ...]:
        """Those of these neighbours that `names_seen` names."""
        suspects = (Suspect(place=self.target.place, name=each.name, kind=each.kind) for each in workloads)
        return tuple(each for each in suspects if self.may_see(each.place, each.name))

    def lacks(self, kind: str, name: str) -> bool:
        """Whether that object is known not to exist."""
        return name not in self.objects(kind) and kind not in self.unchecked

    @cached_property
    def pods(self) -> list[Pod]:
        """Its pods, without those that have ended or are on their way out, newest first."""
        keeps_ended = isinstance(self.workload, Batch)  # those of a failed run are its evidence
        live = [pod for pod in self.all_pods if not pod.terminating and (keeps_ended or not pod.finished)]
        return sorted(live, key=lambda pod: pod["metadata", "creationTimestamp"], reverse=True)

    @cached_property
    def containers(self) -> list[Container]:
        return [container for pod in self.pods for container in containers_in(pod)]

    @cached_property
    def own_containers(self) -> set[str]:
        """The names of the containers in its template, and so not of injected sidecars."""
        return {container["name"] for container in containers_of(self.spec)}

    @cached_property
    def failures(self) -> list[tuple[Container, Json]]:
        """Each container that has ended and not recovered, with how it ended."""
        return [(container, end) for container in self.containers if (end := container.failure(self.at))]

    @cached_property
    def sick_pods(self) -> list[Pod]:
        failing = {container.pod.uid for container, _ in self.failures}
        return [pod for pod in self.pods if not pod.ready or pod.uid in failing]

    @cached_property
    def start_s(self) -> float:
        """How long one of its pods may take to get ready, going by those that are."""
        # For a ready pod, `unready_since` is when it got ready.
        took = [pod.unready_since - pod.created_at for pod in self.pods if pod.ready and not pod.restarts]
        return max([USUAL_START_S, *(1.5 * each for each in took if each < LONGEST_START_S)])

    def is_starting(self, pod: Pod) -> bool:
        """Whether it has yet to be ready, has not failed, and is within the time that it may take."""
        if pod.ready or pod.problem or pod.restarts:
            return False
        started = [each for each in containers_in(pod) if each.running_since and not each.is_init]
        if not started or pod.condition("Initialized").get("status") == "False":
            return self.at < pod.created_at + self.start_s
        last_start = max(each.running_since or 0 for each in started)
        has_been_ready = pod.unready_since > last_start + 1
        allowed_s = self.start_s + max(each.declared_start_s for each in started)
        return not has_been_ready and self.at < last_start + allowed_s

    def events(self, about: KubeObject, *reasons: str) -> list[KubeObject]:
        """The warnings about that very object, newest first."""
        own = self.needing("Event").events[about.uid]
        found = [event for event in own if not reasons or event.body.get("reason") in reasons]
        return sorted(found, key=last_seen, reverse=True)

    @cached_property
    def errors(self) -> list[Pattern]:
        """The error patterns of all the logs that were read, the commonest first."""
        return sorted((pattern for log in self.logs for pattern in log.errors), key=lambda each: -len(each.times))

    def log_of(self, container: Container) -> Log | None:
        """The log of its run that failed, or else of the one that goes on."""
        logs = [log for log in self.logs if (log.pod.uid, log.container) == (container.pod.uid, container.name)]
        return max(logs, key=lambda log: bool(log.end), default=None)

    @cached_property
    def services(self) -> list[Service]:
        """Those that select it."""
        return [] if isinstance(self.workload, Batch) else self.needing("Service").fronts(self.workload)

    @cached_property
    def policies(self) -> list[KubeObject]:
        """The NetworkPolicies that select it."""
        return self.needing("NetworkPolicy").policies_on(self.workload)

    @cached_property
    def autoscalers(self) -> list[KubeObject]:
        return self.needing("HorizontalPodAutoscaler").autoscalers[self.workload.kind, self.workload.name]

    @cached_property
    def is_asleep(self) -> bool:
        """Whether Knative or KEDA has scaled it to zero for want of work, and will scale it up again."""
        workload = self.workload
        if workload.desired or isinstance(workload, Batch):
            return False
        if "serving.knative.dev/revision" in workload.labels:
            return True
        names = filter(None, (each.labels.get(KEDA_LABEL) for each in self.autoscalers))
        scalers = filter(None, (self.here.objects("ScaledObject").get(name) for name in names))
        states = [[each.condition(name).get("status") for name in ("Ready", "Active")] for each in scalers]
        return ["True", "False"] in states

    @cached_property
    def settings(self) -> list[Setting]:
        self.needing("ConfigMap")
        return self.resolver.settings(self.workload)

    @cached_property
    def dependencies(self) -> list[Dependency]:
        """Those with the most failed calls first."""
        self.needing("ConfigMap")
        found = self.resolver.dependencies(self.workload, self.errors)
        for dependency in found:
            if error := dependency.home and dependency.home.unread.get("Service"):
                self.unchecked["Service"] = str(error)
        return sorted(found, key=lambda dependency: -dependency.failed_calls)

    @cached_property
    def revisions(self) -> list[Revision]:
        try:
            return revisions_of(self.target)
        except ClusterError as error:
            self.unchecked[self.workload.traits.revision_kind] = str(error)
            return []


class Callee(NamedTuple):
    """How a dependency is."""

    workload: Workload
    cause: Cause | None
    has_errors: bool = False
    """Its logs have more than everyday errors."""
    is_asleep: bool = False
    unchecked: Mapping[str, str] = {}


def containers_in(pod: Pod) -> Iterator[Container]:
    statuses = {status["name"]: status for status in pod.statuses}
    return (Container(pod, spec, statuses.get(spec["name"], {})) for spec in containers_of(pod.body["spec"]))
