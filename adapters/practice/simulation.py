"""Brings a namespace up to a moment, by running its controllers at each moment that they asked for."""

import math
from collections.abc import Collection

from adapters.practice.deployments import sync_deployments
from adapters.practice.kubelet import Kubelet
from adapters.practice.limits import sync_limits
from adapters.practice.namespace import Namespace, moment_of, owners_of
from adapters.practice.replicasets import sync_replica_sets

EVENT_LIFETIME_S = 3600


class Simulation:
    """The outcome depends on what was written and when, and not on how often anyone looked."""

    def __init__(self, name: str, images: Collection[str]) -> None:
        self.namespace = Namespace(name)
        self.kubelet = Kubelet(self.namespace, images)
        self._settled = (self.namespace.now, self.namespace.version)

    def advance(self, moment: float) -> None:
        namespace = self.namespace
        self._settle()
        while namespace.now < moment:
            namespace.now = min(moment, namespace.next_wake)
            self._settle()

    def _settle(self) -> None:
        namespace = self.namespace
        while self._settled != (namespace.now, namespace.version):
            self._settled = (namespace.now, namespace.version)
            namespace.next_wake = math.inf
            self._collect_garbage()
            self.kubelet.sync()
            sync_replica_sets(namespace)
            sync_deployments(namespace)
            sync_limits(namespace)

    def _collect_garbage(self) -> None:
        namespace = self.namespace
        for owner_kind, kind in (("Deployment", "ReplicaSet"), ("ReplicaSet", "Pod")):
            living = {owner["metadata"]["uid"] for owner in namespace.all(owner_kind)}
            for body in namespace.all(kind):
                if (owners := owners_of(body)) and living.isdisjoint(owners):
                    namespace.delete(body)
        for event in namespace.all("Event"):
            if moment_of(event["lastTimestamp"]) + EVENT_LIFETIME_S <= namespace.now:
                namespace.remove(event)
