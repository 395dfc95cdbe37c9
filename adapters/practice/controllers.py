"""Runs a namespace's controllers up to a moment: ReplicaSets, quotas, autoscalers and disruption budgets."""

import math
from collections.abc import Collection

from adapters.practice.deployments import share, sync_deployments
from adapters.practice.endpoints import sync_endpoints
from adapters.practice.kubelet import Kubelet
from adapters.practice.namespace import (
    ApiError,
    Namespace,
    condition_of,
    created_at,
    digest,
    is_ready,
    is_terminating,
    moment_of,
    name_of,
    owners_of,
    without_empty,
)
from adapters.practice.nodes import Nodes
from adapters.practice.selectors import matches_labels
from bot.model.base import Json
from bot.model.kube import LONGEST_NAME_STEM

EVENT_LIFETIME_S = 3600
AUTOSCALER_PERIOD_S = 15


class Simulation:
    """One namespace over time. The outcome depends on what was written and when, and not on how often anyone looked."""

    def __init__(self, name: str, images: Collection[str], nodes: Nodes | None = None) -> None:
        """With no name, it is that of the nodes themselves."""
        self._nodes = nodes or Nodes()
        self.namespace = Namespace(name) if name else self._nodes.objects
        self.kubelet = Kubelet(self.namespace, images, self._nodes)
        self._reconciled_at = (self.namespace.now, self.namespace.version)

    def wake(self) -> None:
        """Run the controllers again, since the nodes have changed."""
        self._reconciled_at = (self.namespace.now, -1)

    def advance(self, moment: float) -> None:
        namespace = self.namespace
        self._reconcile()
        while namespace.now < moment:
            namespace.now = min(moment, namespace.next_wake)
            self.kubelet.send_requests(namespace.now)
            self._reconcile()

    def has_work(self, moment: float) -> bool:
        """Whether advancing to that moment could change anything."""
        return self.namespace.next_wake <= moment or self._reconciled_at[1] != self.namespace.version

    def _reconcile(self) -> None:
        namespace = self.namespace
        while self._reconciled_at != (namespace.now, namespace.version):
            self._reconciled_at = (namespace.now, namespace.version)
            namespace.next_wake = math.inf
            if namespace is self._nodes.objects:
                self._nodes.sync()
            self._collect_garbage()
            self.kubelet.sync()
            sync_replica_sets(namespace)
            sync_deployments(namespace)
            sync_limits(namespace)
            sync_endpoints(namespace)

    def _collect_garbage(self) -> None:
        namespace = self.namespace
        for owner_kind, kind in (("Deployment", "ReplicaSet"), ("ReplicaSet", "Pod"), ("Service", "EndpointSlice")):
            living = {owner["metadata"]["uid"] for owner in namespace.all(owner_kind)}
            for body in namespace.all(kind):
                if (owners := owners_of(body)) and living.isdisjoint(owners):
                    namespace.delete(body)
        for event in namespace.all("Event"):
            if moment_of(event["lastTimestamp"]) + EVENT_LIFETIME_S <= namespace.now:
                namespace.remove(event)


def sync_replica_sets(namespace: Namespace) -> None:
    for replica_set in namespace.all("ReplicaSet"):
        pods = _live_pods(namespace, replica_set)
        wanted = replica_set["spec"]["replicas"]
        for pod in sorted(pods, key=lambda pod: (not is_ready(pod), created_at(pod)))[wanted:]:
            namespace.delete(pod)
            namespace.record(replica_set, "Normal", "SuccessfulDelete", f"Deleted pod: {name_of(pod)}")
        failures = _create_pods(namespace, replica_set, wanted - len(pods))
        namespace.update(
            replica_set, status=_replica_counts(namespace, replica_set) | without_empty(conditions=failures)
        )


def _live_pods(namespace: Namespace, replica_set: Json) -> list[Json]:
    return [pod for pod in namespace.owned_by(replica_set, "Pod") if not is_terminating(pod)]


def _create_pods(namespace: Namespace, replica_set: Json, missing: int) -> list[Json]:
    """Create the missing pods, and return the conditions that say why some could not be."""
    for _ in range(missing):
        if objection := quota_objection(namespace):
            message = f'pods "{name_of(replica_set)}-" is forbidden: {objection}'
            if not condition_of(replica_set, "ReplicaFailure"):
                namespace.record(replica_set, "Warning", "FailedCreate", f"Error creating: {message}")
            return [namespace.condition(replica_set, "ReplicaFailure", True, "FailedCreate", message)]
        pod = _next_pod(namespace, replica_set)
        namespace.add("Pod", pod, owner=replica_set)
        namespace.record(replica_set, "Normal", "SuccessfulCreate", f"Created pod: {name_of(pod)}")
    return []


def _next_pod(namespace: Namespace, replica_set: Json) -> Json:
    uid = replica_set["metadata"]["uid"]
    name = f"{name_of(replica_set)}-"[:LONGEST_NAME_STEM] + digest([uid, namespace.serial(uid)], 5)
    if namespace.find("Pod", name):
        return _next_pod(namespace, replica_set)
    template = replica_set["spec"]["template"]
    return {"metadata": template["metadata"] | {"name": name}, "spec": template["spec"]}


def _replica_counts(namespace: Namespace, replica_set: Json) -> Json:
    pods = _live_pods(namespace, replica_set)
    ready_since = [moment_of(condition_of(pod, "Ready")["lastTransitionTime"]) for pod in pods if is_ready(pod)]
    wait = replica_set["spec"].get("minReadySeconds", 0)
    return {"replicas": len(pods)} | without_empty(
        readyReplicas=len(ready_since),
        availableReplicas=sum(namespace.reached(since + wait) for since in ready_since),
        observedGeneration=replica_set["metadata"]["generation"],
    )


def sync_limits(namespace: Namespace) -> None:
    for quota in namespace.all("ResourceQuota"):
        hard = {resource: str(amount) for resource, amount in quota["spec"]["hard"].items()}
        used = {"pods": str(len(namespace.all("Pod")))} if "pods" in hard else {}
        namespace.update(quota, status={"hard": hard, "used": used})
    for autoscaler in namespace.all("HorizontalPodAutoscaler"):
        _enforce_bounds(namespace, autoscaler)
    for budget in namespace.all("PodDisruptionBudget"):
        namespace.update(budget, status=_budget_status(namespace, budget))


def quota_objection(namespace: Namespace) -> str | None:
    """Why there is no room for one more pod. Terminating pods still count."""
    used = len(namespace.all("Pod"))
    for quota in namespace.all("ResourceQuota"):
        if (hard := quota["spec"]["hard"].get("pods")) is not None and used >= int(hard):
            return f"exceeded quota: {name_of(quota)}, requested: pods=1, used: pods={used}, limited: pods={hard}"
    return None


def check_eviction(namespace: Namespace, pod: Json) -> None:
    if is_terminating(pod) or pod["status"].get("phase", "Pending") == "Pending":
        return
    budgets = [budget for budget in namespace.all("PodDisruptionBudget") if _covers(budget, pod)]
    if len(budgets) > 1:
        message = "This pod has more than one PodDisruptionBudget, which the eviction subresource does not support."
        raise ApiError(500, "", message)
    for budget in budgets:
        status = budget["status"]
        harmless = not is_ready(pod) and 0 < status["desiredHealthy"] <= status["currentHealthy"]
        if not status["disruptionsAllowed"] and not harmless:
            message = "Cannot evict pod as it would violate the pod's disruption budget."
            raise ApiError(429, "TooManyRequests", message, {"causes": [{"reason": "DisruptionBudget"}]})


def _enforce_bounds(namespace: Namespace, autoscaler: Json) -> None:
    """Keep an autoscaler's target within its bounds, unless it is at zero. There are no metrics to scale by."""
    spec = autoscaler["spec"]
    target = namespace.find(spec["scaleTargetRef"]["kind"], spec["scaleTargetRef"]["name"])
    if target is None:
        return
    current = target["spec"]["replicas"]
    desired = current and min(max(current, spec["minReplicas"]), spec["maxReplicas"])
    periods = max(1, math.ceil((namespace.now - created_at(autoscaler)) / AUTOSCALER_PERIOD_S))
    if desired != current:
        if not namespace.reached(created_at(autoscaler) + periods * AUTOSCALER_PERIOD_S):
            return
        namespace.resize(target, desired)
        bound = "below Spec.MinReplicas" if desired > current else "above Spec.MaxReplicas"
        message = f"New size: {desired}; reason: Current number of replicas {bound}"
        namespace.record(autoscaler, "Normal", "SuccessfulRescale", message)
    namespace.update(autoscaler, status={"currentReplicas": current, "desiredReplicas": desired})


def _covers(budget: Json, pod: Json) -> bool:
    return "selector" in budget["spec"] and matches_labels(budget["spec"]["selector"], pod)


def _budget_status(namespace: Namespace, budget: Json) -> Json:
    spec = budget["spec"]
    pods = [pod for pod in namespace.all("Pod") if _covers(budget, pod)]
    expected = len(pods) if isinstance(spec.get("minAvailable"), int) else _wanted_by_owners(namespace, pods)
    if "maxUnavailable" in spec:
        desired = max(0, expected - share(spec["maxUnavailable"], expected, math.ceil))
    else:
        desired = share(spec.get("minAvailable", 0), expected, math.ceil)
    healthy = sum(map(is_ready, pods))
    return {
        "observedGeneration": budget["metadata"]["generation"],
        "expectedPods": expected,
        "desiredHealthy": desired,
        "currentHealthy": healthy,
        "disruptionsAllowed": max(0, healthy - desired),
    }


def _wanted_by_owners(namespace: Namespace, pods: list[Json]) -> int:
    owners = {uid for pod in pods for uid in owners_of(pod)}
    return sum(
        deployment["spec"]["replicas"]
        for deployment in namespace.all("Deployment")
        if any(owned["metadata"]["uid"] in owners for owned in namespace.owned_by(deployment, "ReplicaSet"))
    )
