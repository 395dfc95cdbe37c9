"""The ReplicaSet controller: it keeps the wanted number of pods."""

from adapters.practice.limits import quota_objection
from adapters.practice.namespace import (
    Namespace,
    condition_of,
    created_at,
    digest,
    is_ready,
    is_terminating,
    moment_of,
    name_of,
    without_empty,
)
from bot.model.base import Json
from bot.model.kube import LONGEST_NAME_STEM


def sync_replica_sets(namespace: Namespace) -> None:
    for replica_set in namespace.all("ReplicaSet"):
        pods = _live_pods(namespace, replica_set)
        wanted = replica_set["spec"]["replicas"]
        for pod in sorted(pods, key=lambda pod: (not is_ready(pod), created_at(pod)))[wanted:]:
            namespace.delete(pod)
            namespace.record(replica_set, "Normal", "SuccessfulDelete", f"Deleted pod: {name_of(pod)}")
        failures = _create_pods(namespace, replica_set, wanted - len(pods))
        namespace.update(replica_set, status=_counts(namespace, replica_set) | without_empty(conditions=failures))


def _live_pods(namespace: Namespace, replica_set: Json) -> list[Json]:
    return [pod for pod in namespace.owned_by(replica_set, "Pod") if not is_terminating(pod)]


def _create_pods(namespace: Namespace, replica_set: Json, missing: int) -> list[Json]:
    """Returns the conditions that say why some are still missing."""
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


def _counts(namespace: Namespace, replica_set: Json) -> Json:
    pods = _live_pods(namespace, replica_set)
    ready_since = [moment_of(condition_of(pod, "Ready")["lastTransitionTime"]) for pod in pods if is_ready(pod)]
    wait = replica_set["spec"].get("minReadySeconds", 0)
    return {"replicas": len(pods)} | without_empty(
        readyReplicas=len(ready_since),
        availableReplicas=sum(namespace.reached(since + wait) for since in ready_since),
        observedGeneration=replica_set["metadata"]["generation"],
    )
