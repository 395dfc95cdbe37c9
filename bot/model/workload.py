"""Typed views of workloads, pods and nodes, and the rule for which container is the service itself."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from copy import deepcopy
from dataclasses import dataclass

from bot.model.base import Json
from bot.model.kinds import WORKLOAD_KINDS, KindTraits
from bot.model.kube import RESTARTED_AT, REVISION_LABEL, TEMPLATE, FieldPath, KubeObject, ObjectRef, dig, epoch
from bot.model.phrase import Phrase, say
from bot.model.redaction import redact

DEFAULT_CONTAINER = "kubectl.kubernetes.io/default-container"
UNSCHEDULABLE: FieldPath = ("spec", "unschedulable")
ZONE_LABEL = "topology.kubernetes.io/zone"
CONTAINER_LISTS = ("containers", "initContainers")
_NAME_LABELS = ("app.kubernetes.io/name", "app.kubernetes.io/component", "app", "k8s-app")
# Both are matched against whole words of a container's name and of its image's name.
_SIDECAR = re.compile(
    r"sidecar|exporter|reloader|(?:istio|linkerd2?|sql|cloudsql|gce|auth|oauth2?|rbac|queue)-proxy|proxyv2|daprd"
    r"|consul-dataplane|(?:vault|jaeger|datadog|grafana|cloudwatch)-agent|otel|opentelemetry|otc-container|xray"
    r"|fluent-?bit|fluentd|filebeat|promtail|i?logtail|logrotate|log-(?:shipper|agent|collector|forwarder)"
    r"|git-sync|configmap-reload|shutdown-manager"
)
_OFTEN_A_SIDECAR = re.compile(
    r"proxy|envoy|nginx|openresty|haproxy|caddy|pgbouncer|proxysql|redis|memcached|vector|agent|metrics|logs?|logger"
)
_USUAL_NAMES = ("app", "application", "main", "server", "service")
_MIRROR = "kubernetes.io/config.mirror"
_OVERDUE_AFTER_S = 30
_STARTING = ("ContainerCreating", "PodInitializing")

NameLabels = tuple[tuple[str, str], ...]


def name_labels(workload: KubeObject) -> NameLabels:
    """The labels by which people may call a workload, as keys and values: its own, or else those of its pods."""
    labels = (workload[*TEMPLATE, "metadata", "labels"] or {}) | workload.labels
    return tuple((key, labels[key]) for key in _NAME_LABELS if key in labels)


@dataclass(frozen=True)
class MainContainer:
    spec: Json
    alternatives: tuple[str, ...] = ()
    """The containers that could as well be the service. Empty when the choice is sure."""

    @property
    def name(self) -> str:
        return str(self.spec["name"])

    @property
    def doubt(self) -> Phrase | None:
        """The warning for a card, if the choice is not sure."""
        others = ", ".join(self.alternatives)
        return say("container.unsure", name=self.name, others=others, annotation=DEFAULT_CONTAINER) if others else None


def main_container(workload_name: str, template: Json) -> MainContainer:
    """Narrow a pod template's containers down: first by sure signs, then by hints."""
    annotated = dig(template, "metadata", "annotations", DEFAULT_CONTAINER)
    labelled = {dig(template, "metadata", "labels", key) for key in _NAME_LABELS}
    candidates = _narrowed(
        template["spec"]["containers"],
        lambda container: container["name"] == annotated,
        lambda container: container["name"] == workload_name,
        # Helm calls a workload RELEASE-CHART, and its container CHART.
        lambda container: workload_name.endswith(f"-{container['name']}"),
        lambda container: container["name"] in labelled,
        lambda container: not _is_called(container, _SIDECAR),
        lambda container: any(f"-{name}-" in f"-{workload_name}-" for name in _names(container)),
        lambda container: f"-{workload_name}-" in f"-{container['name']}-",
        lambda container: container["name"] in _USUAL_NAMES,
    )
    chosen, *_ = _narrowed(
        candidates,
        lambda container: not _is_called(container, _OFTEN_A_SIDECAR),
        lambda container: "readinessProbe" in container,
        lambda container: "ports" in container,
    )
    return MainContainer(chosen, tuple(other["name"] for other in candidates if other is not chosen))


def _narrowed(containers: list[Json], *tests: Callable[[Json], bool]) -> list[Json]:
    """Filter by each test in order, and skip a test that no container passes."""
    for test in tests:
        containers = list(filter(test, containers)) or containers
    return containers


def _names(container: Json) -> Iterable[str]:
    """The container's own name, and its image's without the registry and the tag."""
    return container["name"], re.split("[:@]", container["image"].rpartition("/")[2])[0].replace("_", "-")


def _is_called(container: Json, words: re.Pattern[str]) -> bool:
    return any(re.search(rf"\b(?:{words.pattern})\b", name) for name in _names(container))


def images_of(template: Json) -> dict[str, str]:
    containers = [*(dig(template, "spec", "initContainers") or ()), *template["spec"]["containers"]]
    return {container["name"]: container["image"] for container in containers}


def version_of(template: Json) -> Json:
    """The template without its restart annotation, so that two restarts of one version compare equal."""
    version = deepcopy(template)
    metadata = version.get("metadata") or {}
    annotations = {key: value for key, value in (metadata.get("annotations") or {}).items() if key != RESTARTED_AT}
    version["metadata"] = {"labels": metadata.get("labels") or {}, "annotations": annotations}
    return version


@dataclass(frozen=True)
class PodProblem:
    reason: str
    detail: str = ""
    may_pass: bool = False
    """Waiting may cure it, as when a node is being added."""

    def __str__(self) -> str:
        return f"{self.reason}: {redact(self.detail)[:300]}" if self.detail else self.reason


def controller_of(found: KubeObject) -> ObjectRef | None:
    for owner in found["metadata", "ownerReferences"] or ():
        if owner.get("controller"):
            return found.ref.but(kind=owner["kind"], name=owner["name"], uid=owner["uid"])
    return None


class Pod(KubeObject):
    @property
    def ready(self) -> bool:
        return not self.terminating and self.condition("Ready").get("status") == "True"

    @property
    def finished(self) -> bool:
        return self["status", "phase"] in ("Succeeded", "Failed")

    @property
    def node(self) -> str:
        return str(self["spec", "nodeName"] or "")

    @property
    def controller_uid(self) -> str:
        """The UID of its controller, or with none its own."""
        return (controller_of(self) or self).uid

    @property
    def has_empty_dir(self) -> bool:
        return any("emptyDir" in volume for volume in self["spec", "volumes"] or ())

    def is_overdue(self, now: float) -> bool:
        """Whether it is still stopping well after its grace period."""
        return self.terminating and now > epoch(self["metadata", "deletionTimestamp"]) + _OVERDUE_AFTER_S

    @property
    def revision(self) -> tuple[str, str]:
        """Equal for the pods of one template."""
        return self.owner, self.labels.get(REVISION_LABEL, "")

    @property
    def statuses(self) -> list[Json]:
        return [*(self["status", "initContainerStatuses"] or ()), *(self["status", "containerStatuses"] or ())]

    @property
    def restarts(self) -> int:
        return sum(status.get("restartCount", 0) for status in self.statuses)

    @property
    def last_exit(self) -> Json:
        """The latest end of a container that was then started again, or failed."""
        exits = [dig(status, "lastState", "terminated") for status in self.statuses]
        exits += [end for status in self.statuses if (end := dig(status, "state", "terminated")) and end["exitCode"]]
        return max(filter(None, exits), key=lambda end: end.get("finishedAt") or "", default={})

    @property
    def unready_since(self) -> float:
        return epoch(self.condition("Ready").get("lastTransitionTime") or self["metadata", "creationTimestamp"])

    @property
    def problem(self) -> PodProblem | None:
        """Why the pod is not ready, if it is more than a pod that is starting or stopping."""
        if self.ready or self.terminating or self["status", "phase"] == "Succeeded":
            return None
        if self["status", "phase"] == "Failed":
            return PodProblem(self["status", "reason"] or "Failed", self["status", "message"] or "")
        if (scheduled := self.condition("PodScheduled")).get("status") == "False":
            return PodProblem(scheduled.get("reason", "Unschedulable"), scheduled.get("message", ""), may_pass=True)
        return next(filter(None, map(self._container_problem, self.statuses)), None)

    def _container_problem(self, status: Json) -> PodProblem | None:
        waiting = dig(status, "state", "waiting") or {}
        ended = dig(status, "state", "terminated")
        if (ended and ended["exitCode"]) or waiting.get("reason") == "CrashLoopBackOff":
            end = ended or dig(status, "lastState", "terminated") or {}
            return PodProblem("CrashLoopBackOff", f"{end.get('reason', 'Error')}, exit code {end.get('exitCode', '?')}")
        # The kubelet alternates between these two while it retries.
        if waiting.get("reason") in ("ErrImagePull", "ImagePullBackOff"):
            return PodProblem("ImagePullBackOff", status["image"])
        if waiting.get("reason") not in (None, *_STARTING):
            return PodProblem(waiting["reason"], waiting.get("message", ""))
        return None


def pods_to_drain(on_node: Iterable[KubeObject]) -> list[Pod]:
    """Leave out the pods that have ended, and those that belong to their node: a DaemonSet's, and mirror pods."""
    pods = [pod for pod in map(Pod.of, on_node) if not pod.finished and _MIRROR not in pod.annotations]
    return [pod for pod in pods if (controller_of(pod) or pod).kind != "DaemonSet"]


class Node(KubeObject):
    @property
    def cordoned(self) -> bool:
        return bool(self[UNSCHEDULABLE])

    @property
    def zone(self) -> str:
        return self.labels.get(ZONE_LABEL, "")

    @property
    def is_control_plane(self) -> bool:
        return any(f"node-role.kubernetes.io/{role}" in self.labels for role in ("control-plane", "master"))

    @property
    def pod_selector(self) -> str:
        """The field selector for the pods on it."""
        return f"spec.nodeName={self.name}"

    @property
    def ailments(self) -> list[str]:
        """The names of its bad conditions."""
        pressures = ("DiskPressure", "MemoryPressure", "PIDPressure", "NetworkUnavailable")
        not_ready = ["NotReady"] if self.condition("Ready").get("status") != "True" else []
        return not_ready + [name for name in pressures if self.condition(name).get("status") == "True"]


class Workload(KubeObject):
    """An object of one of the `WORKLOAD_KINDS`."""

    @property
    def traits(self) -> KindTraits:
        return WORKLOAD_KINDS[self.kind]

    @property
    def kubectl_name(self) -> str:
        return f"{self.kind.lower()}/{self.name}"

    @property
    def short_names(self) -> list[str]:
        """What its labels call it."""
        return [value for _, value in name_labels(self)]

    @property
    def desired(self) -> int:
        return self._count(self.traits.counts.desired)

    @property
    def ready(self) -> int:
        return self._count(self.traits.counts.ready)

    @property
    def updated(self) -> int:
        return self._count(self.traits.counts.updated)

    @property
    def available(self) -> int:
        return self._count(self.traits.counts.available)

    @property
    def present(self) -> int:
        return self._count(self.traits.counts.present)

    @property
    def observed(self) -> bool:
        """Whether the status describes the latest spec."""
        return self._count(("status", "observedGeneration")) >= int(self["metadata", "generation"])

    @property
    def readiness(self) -> str:
        return f"{self.ready}/{self.desired}"

    @property
    def template(self) -> Json:
        return dict(self[TEMPLATE])

    @property
    def containers(self) -> list[Json]:
        return list(self[*TEMPLATE, "spec", "containers"])

    @property
    def main_container(self) -> MainContainer:
        return main_container(self.name, self.template)

    def main_container_of(self, pod: Pod) -> MainContainer:
        """The main container as that pod runs it. A pod of an earlier revision may have other containers."""
        # The template decides, since a mesh annotates each pod with whichever container came first.
        main = self.main_container
        running = next((spec for spec in pod["spec", "containers"] if spec["name"] == main.name), None)
        return MainContainer(running, main.alternatives) if running else main_container(self.name, pod.body)

    @property
    def pod_labels(self) -> dict[str, str]:
        return self[*TEMPLATE, "metadata", "labels"] or {}

    @property
    def strategy(self) -> Json:
        return self["spec", "strategy"] or self["spec", "updateStrategy"] or {}

    @property
    def is_pinned(self) -> bool:
        """Whether its template names a node, so that its pods pass no scheduler."""
        return bool(self[*TEMPLATE, "spec", "nodeName"])

    @property
    def waits_for_each_pod(self) -> bool:
        """Whether one unready pod stops its rollout, and is not itself replaced."""
        return self.traits.ordered and self["spec", "podManagementPolicy"] != "Parallel"

    @property
    def selector(self) -> str:
        """Its label selector, as the API's query takes it."""
        terms = [f"{key}={value}" for key, value in (self["spec", "selector", "matchLabels"] or {}).items()]
        for rule in self["spec", "selector", "matchExpressions"] or ():
            key, values = rule["key"], ",".join(rule.get("values") or ())
            forms = {"In": f"{key} in ({values})", "NotIn": f"{key} notin ({values})", "Exists": key}
            terms.append(forms.get(rule["operator"], f"!{key}"))
        return ",".join(terms)

    def own_revisions(self, selected: Iterable[KubeObject]) -> list[KubeObject]:
        return [revision for revision in selected if self.uid in revision.owners]

    def revision_number(self, revision: KubeObject) -> int:
        keys = self.traits.replica_sets
        return int((revision.annotations.get(keys.revision_annotation) if keys else revision.body.get("revision")) or 0)

    def own_pods(self, selected: Iterable[KubeObject]) -> list[Pod]:
        """Keep the pods that it owns. Its selector may also match those of a canary or a Job."""
        return [Pod.of(pod) for pod in selected if self._owns(pod)]

    def _owns(self, pod: KubeObject) -> bool:
        if (keys := self.traits.replica_sets) is None:
            return self.uid in pod.owners
        replica_set = f"{self.name}-{pod.labels.get(keys.hash_label)}"
        return any(owner["name"] == replica_set for owner in pod["metadata", "ownerReferences"] or ())

    def _count(self, path: FieldPath) -> int:
        return int(self[path] or 0)


def pods_by_workload(workloads: Iterable[Workload], pods: Iterable[KubeObject]) -> dict[str, list[Pod]]:
    """The own pods of each workload of a namespace, by its UID, without trying every pod on every workload."""
    candidates = defaultdict[str, list[KubeObject]](list)
    for pod in pods:
        for name in {pod.owner, pod.owner.rpartition("-")[0]}:  # the latter for a ReplicaSet's pod
            candidates[name].append(pod)
    return {workload.uid: workload.own_pods(candidates[workload.name]) for workload in workloads}
