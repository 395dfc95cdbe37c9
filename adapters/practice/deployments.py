"""The Deployment controller: it sizes one ReplicaSet for each revision of the template."""

import math
from collections.abc import Callable

from adapters.practice.admission import merge
from adapters.practice.namespace import Namespace, condition_of, digest, moment_of, name_of, stamp, without_empty
from bot.model.base import Json

REVISION = "deployment.kubernetes.io/revision"
DESIRED = "deployment.kubernetes.io/desired-replicas"
HASH = "pod-template-hash"


def share(amount: int | str, total: int, rounding: Callable[[float], int]) -> int:
    """A count, from a number or from a percentage such as "25%"."""
    return amount if isinstance(amount, int) else rounding(int(amount.removesuffix("%")) * total / 100)


def sync_deployments(namespace: Namespace) -> None:
    for deployment in namespace.all("Deployment"):
        _Rollout(namespace, deployment).sync()


def _size(replica_set: Json) -> int:
    return int(replica_set["spec"]["replicas"])


def _revision(replica_set: Json) -> int:
    return int(replica_set["metadata"].get("annotations", {}).get(REVISION, 0))


def _count(field: str, *replica_sets: Json) -> int:
    return sum(replica_set["status"].get(field, 0) for replica_set in replica_sets)


class _Rollout:
    """One reconciliation of one Deployment."""

    def __init__(self, namespace: Namespace, deployment: Json) -> None:
        self.namespace = namespace
        self.deployment = deployment
        self.spec = deployment["spec"]
        self.desired: int = self.spec["replicas"]
        self.template = merge(self.spec["template"], {"metadata": {"labels": {HASH: None}}})
        self.newest_name = f"{name_of(deployment)}-{digest([deployment['metadata']['uid'], self.template], 10)}"
        self.sets = sorted(namespace.owned_by(deployment, "ReplicaSet"), key=_revision)
        self.old = [replica_set for replica_set in self.sets if name_of(replica_set) != self.newest_name]
        rolling = self.spec["strategy"].get("rollingUpdate", {"maxSurge": 0, "maxUnavailable": 0})
        surge = share(rolling["maxSurge"], self.desired, math.ceil)
        unavailable = share(rolling["maxUnavailable"], self.desired, math.floor)
        self.recreates = self.spec["strategy"]["type"] == "Recreate"
        self.most = self.desired + surge
        self.least = max(0, self.desired - (unavailable if surge or unavailable or self.recreates else 1))

    def sync(self) -> None:
        self._follow_replicas()
        if not self.spec.get("paused"):
            newest = self._newest()
            if self.recreates:
                self._recreate(newest)
            else:
                self._roll(newest)
        self.namespace.update(self.deployment, status=self._status())
        idle = [replica_set for replica_set in self.old if not _size(replica_set) + _count("replicas", replica_set)]
        for replica_set in idle[: max(0, len(self.old) - self.spec["revisionHistoryLimit"])]:
            self.namespace.remove(replica_set)

    def _newest(self) -> Json:
        """The ReplicaSet of the present template. One that is used again moves to the top of the history."""
        newest = self.namespace.find("ReplicaSet", self.newest_name)
        if newest is None:
            label = {HASH: self.newest_name.rpartition("-")[2]}
            template = merge(self.template, {"metadata": {"labels": label}})
            spec = {"replicas": 0, "selector": merge(self.spec["selector"], {"matchLabels": label})}
            spec |= without_empty(template=template, minReadySeconds=self.spec.get("minReadySeconds"))
            metadata = {"name": self.newest_name, "labels": template["metadata"]["labels"]}
            newest = self.namespace.add("ReplicaSet", {"metadata": metadata, "spec": spec}, owner=self.deployment)
            self.sets.append(newest)
        revision = max(_revision(newest), max(map(_revision, self.old), default=0) + 1)
        self.namespace.annotate(self.deployment, {REVISION: str(revision)})
        self.namespace.annotate(newest, self.deployment["metadata"]["annotations"])
        return newest

    def _follow_replicas(self) -> None:
        """Spread a new replica count over the revisions that run, in proportion to their sizes."""
        active = sorted(filter(_size, self.sets), key=_size)
        if not active and self.spec.get("paused") and self.sets:
            self._resize(self.sets[-1], self.desired)
        elif any(replica_set["metadata"]["annotations"][DESIRED] != str(self.desired) for replica_set in active):
            total = self.most if len(active) > 1 and self.desired else self.desired
            sizes = [_size(replica_set) * total // sum(map(_size, active)) for replica_set in active[:-1]]
            for replica_set, size in zip(active, [*sizes, total - sum(sizes)], strict=True):
                self._resize(replica_set, size)

    def _recreate(self, newest: Json) -> None:
        for replica_set in self.old:
            self._resize(replica_set, 0)
        if not any(self.namespace.owned_by(replica_set, "Pod") for replica_set in self.old):
            self._resize(newest, self.desired)

    def _roll(self, newest: Json) -> None:
        room = max(0, self.most - sum(map(_size, self.sets)))
        self._resize(newest, min(self.desired, _size(newest) + room))
        spare = sum(map(_size, self.old)) + _count("availableReplicas", newest) - self.least
        # Pods that serve nothing go first, or a broken revision could never be replaced.
        for keep_available in (True, False):
            for replica_set in self.old:
                kept = _count("availableReplicas", replica_set) if keep_available else 0
                cut = max(0, min(spare, _size(replica_set) - kept))
                self._resize(replica_set, _size(replica_set) - cut)
                spare -= cut

    def _resize(self, replica_set: Json, size: int) -> None:
        if size != (before := _size(replica_set)):
            message = f"Scaled {'up' if size > before else 'down'} replica set {name_of(replica_set)}"
            self.namespace.record(self.deployment, "Normal", "ScalingReplicaSet", f"{message} from {before} to {size}")
            self.namespace.resize(replica_set, size)
        self.namespace.annotate(replica_set, {DESIRED: str(self.desired)})

    def _status(self) -> Json:
        available = _count("availableReplicas", *self.sets)
        status = without_empty(
            observedGeneration=self.deployment["metadata"]["generation"],
            replicas=_count("replicas", *self.sets),
            updatedReplicas=_count("replicas", *self.sets) - _count("replicas", *self.old),
            readyReplicas=_count("readyReplicas", *self.sets),
            availableReplicas=available,
            unavailableReplicas=max(0, sum(map(_size, self.sets)) - available),
        )
        failures = [found for replica_set in self.sets if (found := condition_of(replica_set, "ReplicaFailure"))]
        return status | {"conditions": [self._availability(available), self._progress(status), *failures[-1:]]}

    def _availability(self, available: int) -> Json:
        if available >= self.least:
            return self._condition(
                "Available", True, "MinimumReplicasAvailable", "Deployment has minimum availability."
            )
        message = "Deployment does not have minimum availability."
        return self._condition("Available", False, "MinimumReplicasUnavailable", message)

    def _progress(self, status: Json) -> Json:
        if self.spec.get("paused"):
            return self._condition("Progressing", "Unknown", "DeploymentPaused", "Deployment is paused")
        subject = f'ReplicaSet "{self.newest_name}"'
        finished = f"{subject} has successfully progressed."
        counts = ("replicas", "updatedReplicas", "availableReplicas")
        last = condition_of(self.deployment, "Progressing")
        # Scaling is no rollout: it leaves this condition alone, and so has no deadline.
        if last.get("message") == finished or all(status.get(count, 0) == self.desired for count in counts):
            return self._condition("Progressing", True, "NewReplicaSetAvailable", finished)
        moved = any(status.get(count) != self.deployment["status"].get(count) for count in counts)
        if moved or subject not in last.get("message", ""):
            going = self._condition("Progressing", True, "ReplicaSetUpdated", f"{subject} is progressing.")
            last = going | {"lastUpdateTime": stamp(self.namespace.now)}
        deadline = moment_of(last["lastUpdateTime"]) + self.spec["progressDeadlineSeconds"]
        if last["status"] == "True" and self.namespace.reached(deadline):
            message = f"{subject} has timed out progressing."
            return self._condition("Progressing", False, "ProgressDeadlineExceeded", message)
        return last

    def _condition(self, name: str, status: bool | str, reason: str, message: str) -> Json:
        last = condition_of(self.deployment, name)
        if last.get("message") == message:
            return last
        changed = self.namespace.condition(self.deployment, name, status, reason, message)
        return changed | {"lastUpdateTime": stamp(self.namespace.now)}
