"""The objects of one namespace, as a diagnosis sees them: each kind is read and indexed once, and only if needed."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from functools import cached_property
from typing import TypeVar

from bot.diagnosis.services import Route, Service, routes_of
from bot.fleet.lookup import Target
from bot.fleet.surroundings import config_maps_of, selects
from bot.model.base import Place
from bot.model.errors import ClusterError
from bot.model.kinds import CACHED_KINDS, WORKLOAD_KINDS
from bot.model.kube import KubeObject, dig
from bot.model.ports import Cluster
from bot.model.workload import Node, Pod, Workload

NO_NODES = "the cluster lists none to Muster"
OF_THE_CLUSTER = ("Node", "IngressClass", "StorageClass", "PersistentVolume")
Label = tuple[str, str]
Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


class Inventory:
    def __init__(self, place: Place, cluster: Cluster, wider: "Inventory | None" = None) -> None:
        """What is of the whole cluster is left to the `wider`, so that many namespaces read it once."""
        self.place, self.cluster, self._wider = place, cluster, wider
        self.unread: dict[str, ClusterError] = {}
        """The kinds that could not be read, and why."""
        self._objects: dict[str, dict[str, KubeObject]] = {}
        self._backends: dict[str, list[Workload]] = {}
        self._meant: dict[str, Workload | None] = {}

    def objects(self, kind: str) -> dict[str, KubeObject]:
        """By name. A kind that cannot be read has none, and is listed in `unread`."""
        if kind in OF_THE_CLUSTER and self._wider:
            self._objects[kind] = self._wider.objects(kind)
            self.unread |= {kind: self._wider.unread[kind]} if kind in self._wider.unread else {}
        elif kind not in self._objects:
            self._objects[kind] = {found.name: found for found in self._read(kind)}
        return self._objects[kind]

    def target(self, workload: Workload) -> Target:
        return Target(self.place, workload, self.cluster, cached=True)

    @cached_property
    def workloads(self) -> list[Workload]:
        found = [each for kind in WORKLOAD_KINDS for each in self.objects(kind).values()]
        return [Workload.of(each) for each in found if not each.terminating]

    @cached_property
    def services(self) -> dict[str, Service]:
        return {name: Service.of(service) for name, service in self.objects("Service").items()}

    def backends(self, service: Service) -> list[Workload]:
        """The workloads whose templates a Service selects."""
        if service.name not in self._backends:
            candidates = min((self._labelled[label] for label in service.selector.items()), key=len, default=[])
            self._backends[service.name] = [each for each in candidates if service.selects(each.pod_labels)]
        return self._backends[service.name]

    def fronts(self, workload: Workload) -> list[Service]:
        """The Services that select a workload's template."""
        labels = workload.pod_labels
        candidates = [service for label in labels.items() for service in self._selecting[label]]
        return sorted((each for each in candidates if each.selects(labels)), key=lambda service: service.name)

    def meant_for(self, service: Service) -> Workload | None:
        """The workload that a Service was evidently made for, whatever it selects now."""
        if service.name not in self._meant:
            self._meant[service.name] = service.meant_for(self.workloads)
        return self._meant[service.name]

    def has_endpoints(self, service: Service) -> bool:
        """Whether anything is ready behind it, be it an operator's pod, a Rollout's, or an address set by hand."""
        endpoints = [endpoint for each in self._slices[service.name] for endpoint in each["endpoints",] or ()]
        return any(dig(endpoint, "conditions", "ready") is not False for endpoint in endpoints)

    def policies_on(self, workload: Workload) -> list[KubeObject]:
        """The NetworkPolicies that select its pods. None applies on the host's network."""
        if workload.template["spec"].get("hostNetwork"):
            return []
        labels = workload.pod_labels
        return [each for each in _filed(self._policies, labels) if selects(each["spec", "podSelector"] or {}, labels)]

    def budgets_on(self, workload: Workload) -> list[KubeObject]:
        labels = workload.pod_labels
        return [each for each in _filed(self._budgets, labels) if selects(each["spec", "selector"], labels)]

    @cached_property
    def namesakes(self) -> dict[str, list[Service]]:
        """The Services by the names that their workloads would have."""
        return _index((name, each) for each in self.services.values() for name in {each.name, each.stem})

    @cached_property
    def orphans(self) -> list[Service]:
        """The Services that have a selector, and nothing behind it."""
        unmatched = [each for each in self.services.values() if each.selector and not self.backends(each)]
        return [service for service in unmatched if not self.has_endpoints(service)]

    @cached_property
    def routes(self) -> dict[str, list[Route]]:
        """What the Ingresses send where, by the Service's name."""
        return _index((route.service, route) for each in self.objects("Ingress").values() for route in routes_of(each))

    @cached_property
    def dead_routes(self) -> list[Route]:
        return [route for name, routes in self.routes.items() if name not in self.services for route in routes]

    @cached_property
    def autoscalers(self) -> dict[tuple[str, str], list[KubeObject]]:
        """By the kind and the name of what they scale."""
        scaled = [(each["spec", "scaleTargetRef"], each) for each in self.objects("HorizontalPodAutoscaler").values()]
        return _index(((target["kind"], target["name"]), autoscaler) for target, autoscaler in scaled)

    @cached_property
    def events(self) -> dict[str, list[KubeObject]]:
        """The warnings, by the UID of the object that they are about."""
        return _index((event["involvedObject", "uid"], event) for event in self.objects("Event").values())

    @cached_property
    def evictions(self) -> list[KubeObject]:
        """The events of the kubelet's evictions, which outlast their pods."""
        return [event for event in self.objects("Event").values() if event.body.get("reason") == "Evicted"]

    @cached_property
    def jobs(self) -> dict[str, list[KubeObject]]:
        """By their own UID, and by their CronJob's."""
        return _index((uid, job) for job in self.objects("Job").values() for uid in (job.uid, *job.owners))

    @cached_property
    def pods_on(self) -> dict[str, list[Pod]]:
        """The pods that take up room, by their node."""
        pods = map(Pod.of, self.objects("Pod").values())
        return _index((pod["spec", "nodeName"], pod) for pod in pods if not pod.finished)

    @cached_property
    def zones(self) -> dict[str, str]:
        """The zone of each node that has one."""
        nodes = map(Node.of, self.objects("Node").values())
        return {node.name: node.zone for node in nodes if node.zone}

    @cached_property
    def readers(self) -> Counter[str]:
        """How many workloads use each ConfigMap."""
        return Counter(name for workload in self.workloads for name in config_maps_of(workload.template))

    @cached_property
    def _labelled(self) -> dict[Label, list[Workload]]:
        return _index((label, workload) for workload in self.workloads for label in workload.pod_labels.items())

    @cached_property
    def _selecting(self) -> dict[Label | None, list[Service]]:
        return _by_rarest_label([(service.selector, service) for service in self.services.values()])

    @cached_property
    def _policies(self) -> dict[Label | None, list[KubeObject]]:
        policies = self.objects("NetworkPolicy").values()
        return _by_rarest_label([(each["spec", "podSelector", "matchLabels"] or {}, each) for each in policies])

    @cached_property
    def _budgets(self) -> dict[Label | None, list[KubeObject]]:
        budgets = self.objects("PodDisruptionBudget").values()
        return _by_rarest_label([(each["spec", "selector", "matchLabels"] or {}, each) for each in budgets])

    @cached_property
    def _slices(self) -> dict[str | None, list[KubeObject]]:
        slices = self.objects("EndpointSlice").values()
        return _index((each.labels.get("kubernetes.io/service-name"), each) for each in slices)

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
                raise ClusterError(NO_NODES, permanent=True)
        except ClusterError as error:
            self.unread[kind] = error
            return []
        return copies


def _index(pairs: Iterable[tuple[Key, Value]]) -> dict[Key, list[Value]]:
    """The values of each key. Any other key has none."""
    index = defaultdict[Key, list[Value]](list)
    for key, value in pairs:
        index[key].append(value)
    return index


def _by_rarest_label(selectors: list[tuple[dict[str, str], Value]]) -> dict[Label | None, list[Value]]:
    """File each object under one label of its selector, so that few have to be tried. Without labels, under None."""
    uses = Counter(label for selector, _ in selectors for label in selector.items())
    return _index((min(selector.items(), key=uses.__getitem__, default=None), each) for selector, each in selectors)


def _filed(index: dict[Label | None, list[Value]], labels: dict[str, str]) -> list[Value]:
    """The objects of such an index that may select these labels."""
    return [each for label in (None, *labels.items()) for each in index[label]]
