"""The objects of one namespace, as a diagnosis sees them: each kind is read once, and only if it is needed."""

from collections import defaultdict
from functools import cached_property

from bot.diagnosis.services import Service
from bot.fleet.lookup import Target
from bot.model.base import Place
from bot.model.errors import ClusterError
from bot.model.kinds import CACHED_KINDS, WORKLOAD_KINDS
from bot.model.kube import KubeObject
from bot.model.ports import Cluster
from bot.model.workload import Workload

OF_THE_CLUSTER = ("Node", "IngressClass", "StorageClass", "PersistentVolume")


class Inventory:
    def __init__(self, place: Place, cluster: Cluster) -> None:
        self.place, self.cluster = place, cluster
        self.unread: dict[str, ClusterError] = {}
        """The kinds that could not be read, and why."""
        self._objects: dict[str, dict[str, KubeObject]] = {}

    def objects(self, kind: str) -> dict[str, KubeObject]:
        """By name. A kind that cannot be read has none, and is listed in `unread`."""
        if kind not in self._objects:
            self._objects[kind] = {found.name: found for found in self._read(kind)}
        return self._objects[kind]

    @cached_property
    def workloads(self) -> list[Workload]:
        found = [each for kind in WORKLOAD_KINDS for each in self.objects(kind).values()]
        return [Workload.of(each) for each in found if not each.terminating]

    @cached_property
    def services(self) -> list[Service]:
        return [Service.of(service) for service in self.objects("Service").values()]

    @cached_property
    def events(self) -> dict[str, list[KubeObject]]:
        """The warnings, by the UID of the object that they are about."""
        about = defaultdict(list)
        for event in self.objects("Event").values():
            about[event["involvedObject", "uid"]].append(event)
        return about

    def target(self, workload: Workload) -> Target:
        return Target(self.place, workload, self.cluster, cached=True)

    def _read(self, kind: str) -> list[KubeObject]:
        namespace = "" if kind in OF_THE_CLUSTER else self.place.namespace
        fields = CACHED_KINDS[kind].fields if kind in CACHED_KINDS else ""
        copies = self.cluster.cache.find(kind, namespace, fields=fields)
        try:
            if copies is None:
                # A silent cluster costs one timeout, and not one for each kind.
                for error in self.unread.values():
                    if not error.permanent:
                        raise error
                copies = self.cluster.find(kind, namespace, fields=fields)
            if kind == "Node" and not copies:  # the cache has none where they may not be listed
                raise ClusterError("the cluster lists none to Muster", permanent=True)
        except ClusterError as error:
            self.unread[kind] = error
            return []
        return copies
