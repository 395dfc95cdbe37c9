"""Finds workloads in the listed namespaces, and nowhere else."""

from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

from bot.config.site import Site
from bot.model.base import Place
from bot.model.errors import ClusterError, Refusal, unmet, unreachable
from bot.model.intent import Intent
from bot.model.kinds import DEFAULT_KIND, WORKLOAD_KINDS
from bot.model.kube import LONGEST_NAME_STEM, KubeObject
from bot.model.phrase import say, verbatim
from bot.model.ports import Cluster
from bot.model.task import Choice, Unclear
from bot.model.workload import Node, Pod, Workload

PARALLEL_READS = 16

T = TypeVar("T")


@dataclass(frozen=True)
class Target:
    """A workload as it was just read, and where."""

    place: Place
    workload: Workload
    cluster: Cluster

    def pods(self) -> list[Pod]:
        return self.workload.own_pods(self.nearby("Pod", self.workload.selector))

    def nearby(self, kind: str, labels: str = "") -> list[KubeObject]:
        """List objects in the workload's namespace."""
        return self.cluster.find(kind, self.place.namespace, labels=labels)

    def events(self, pods: Iterable[Pod]) -> list[KubeObject]:
        """The events of the workload, its ReplicaSets and its pods, including a ReplicaSet's pods that have gone."""
        workload = self.workload
        replica_sets = workload.own_revisions(self.nearby("ReplicaSet", workload.selector))
        uids = {found.uid for found in (workload, *replica_sets, *pods)}
        prefixes = tuple(f"{replica_set.name}-"[:LONGEST_NAME_STEM] for replica_set in replica_sets)
        return [
            event
            for event in self.nearby("Event")
            if event["involvedObject", "uid"] in uids or (event["involvedObject", "name"] or "").startswith(prefixes)
        ]

    def pin(self, intent: Intent) -> Intent:
        """Narrow a request to exactly this workload."""
        return intent.but(**self.place.model_dump(), service=self.workload.name, kind=self.workload.kind)

    def choice(self, intent: Intent) -> Choice:
        """The button that picks this workload among several of one name."""
        place, kind = self.place, "" if self.workload.kind == DEFAULT_KIND else self.workload.kind
        label = say("place", env=place.env.upper(), cluster=place.cluster, namespace=place.namespace, kind=kind)
        return Choice(label=label, intent=self.pin(intent))


@dataclass(frozen=True)
class Survey:
    """The workloads that a search of several places found."""

    found: list[Target]
    unknown: dict[Place, str]
    """The places that could not be read, and why. Anything may be there."""

    def each(self, read: Callable[[Target], T]) -> list[T]:
        """Read more about each workload. A place that fails now becomes unknown."""
        results = []
        for target in self.found:
            try:
                results.append(read(target))
            except ClusterError as error:
                self.unknown[target.place] = str(error)
        return results


class Fleet:
    """All the configured clusters, by name."""

    def __init__(self, site: Site, clusters: Mapping[str, Cluster]) -> None:
        self._site = site
        self.clusters = clusters

    def places(self, intent: Intent) -> list[Place]:
        """The listed places that a request leaves open. Refuse one that leaves none."""
        places = self._site.places
        if intent.namespace and all(place.namespace != intent.namespace for place in places):
            listed = ", ".join(sorted({place.namespace for place in places}))
            raise Refusal(say("refuse.namespace", namespace=intent.namespace, listed=listed))
        if not (open_places := places_left_open(self._site, intent)):
            stated = " · ".join(filter(None, (intent.env, intent.cluster, intent.namespace)))
            listed = ", ".join(f"{place.cluster}/{place.namespace} ({place.env})" for place in places)
            raise Refusal(say("refuse.place", place=stated, listed=listed))
        return open_places

    def survey(self, places: Iterable[Place], name: str | None = None, kind: str | None = None) -> Survey:
        """List the workloads of these places in parallel, optionally only those of one name or kind."""

        def workloads(place: Place, kind: str) -> list[Target]:
            cluster = self.clusters[place.cluster]
            found = cluster.find(kind, place.namespace, fields=f"metadata.name={name}" if name else "")
            return [Target(place, Workload.of(live), cluster) for live in found if not live.terminating]

        return _gather(
            workloads, [(place, of_kind) for place in places for of_kind in WORKLOAD_KINDS if kind in (None, of_kind)]
        )

    def objects(
        self, places: Iterable[Place], kind: str, unknown: dict[Place, str], fields: str = ""
    ) -> dict[Place, list[KubeObject]]:
        """The objects of each place. One that cannot be read is added to `unknown` instead."""
        found = {}
        for place in places:
            try:
                if place not in unknown:
                    found[place] = self.clusters[place.cluster].find(kind, place.namespace, fields=fields)
            except ClusterError as error:
                unknown[place] = str(error)
        return found

    def locate(self, intent: Intent, default_cluster: str | None) -> Target:
        """Find the one workload that a request means, or ask. It also asks while a cluster is unreachable."""
        survey = self.survey(self.places(intent), intent.service, intent.kind)
        found, unknown = survey.found, list(survey.unknown)
        at_home = [target for target in found if target.place.cluster == default_cluster]
        if at_home and all(place.cluster != default_cluster for place in unknown):
            found, unknown = at_home, []
        if len(found) == 1 and not unknown:
            return found[0]
        name, silent = intent.service or "", ", ".join(sorted({place.cluster for place in unknown}))
        if not found and unknown:
            raise unreachable(silent, survey.unknown[unknown[0]])
        if not found:
            raise self.not_found(intent)
        prompt = say("ask.place_unsure", service=name, silent=silent) if unknown else say("ask.place", service=name)
        # Prod comes last, so that it is not the button under a hurried thumb.
        found.sort(key=lambda target: target.place.env == "prod")
        raise Unclear(prompt, *(target.choice(intent) for target in found))

    def not_found(self, intent: Intent) -> Refusal:
        searched = ", ".join(f"{place.cluster}/{place.namespace}" for place in self.places(intent))
        return unmet(say("refuse.not_found", service=intent.service or "", searched=searched))


def locate_node(fleet: Fleet, intent: Intent) -> tuple[Node, list[Place]]:
    """Find a node, and every listed place that has it, prod first. Two configured entries may be one cluster."""
    assert intent.node is not None
    seen: dict[str, Node] = {}
    for name, cluster in fleet.clusters.items():
        try:
            if found := cluster.get("Node", "", intent.node):
                seen[name] = Node.of(found)
        except ClusterError as error:
            # Whichever entry is silent might have the node too, and might be prod.
            raise unreachable(name, str(error)) from error
    meant = {seen[place.cluster].uid: place for place in fleet.places(intent) if place.cluster in seen}
    if not meant:
        raise fleet.not_found(intent.but(service=intent.node))
    if len(meant) > 1:
        choices = [Choice(label=verbatim(at.cluster), intent=intent.but(cluster=at.cluster)) for at in meant.values()]
        raise Unclear(say("ask.place", service=intent.node), *choices)
    everywhere = fleet.places(Intent(action="inject"))
    places = [place for place in everywhere if place.cluster in seen and seen[place.cluster].uid in meant]
    places.sort(key=lambda place: place.env != "prod")
    return seen[places[0].cluster], places


def places_left_open(site: Site, intent: Intent) -> list[Place]:
    stated = intent.model_dump(include={"env", "cluster", "namespace"}, exclude_none=True)
    return [place for place in site.places if stated.items() <= place.model_dump().items()]


def _gather(read: Callable[[Place, str], list[Target]], questions: list[tuple[Place, str]]) -> Survey:
    survey, silent_clusters = Survey([], {}), dict[str, ClusterError]()

    def unless_silent(place: Place, kind: str) -> list[Target]:
        # A dead cluster costs one timeout, however many namespaces it has.
        if place.cluster in silent_clusters:
            raise silent_clusters[place.cluster]
        try:
            return read(place, kind)
        except ClusterError as error:
            if not error.permanent:
                silent_clusters[place.cluster] = error
            raise

    with ThreadPoolExecutor(PARALLEL_READS) as pool:
        for place, answer in [(place, pool.submit(unless_silent, place, kind)) for place, kind in questions]:
            try:
                survey.found.extend(answer.result())
            except ClusterError as error:
                survey.unknown[place] = str(error)
    return survey
