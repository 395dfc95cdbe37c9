"""Finds workloads in the listed namespaces, and nowhere else."""

from collections.abc import Callable, Iterable, Mapping, Sequence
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
MOST_READ_AFRESH = 3

T = TypeVar("T")


@dataclass(frozen=True)
class Target:
    """A workload as it was just found, and where."""

    place: Place
    workload: Workload
    cluster: Cluster
    cached: bool = False
    """It and what surrounds it are trimmed copies from the cache, as far as that has them."""

    def afresh(self) -> "Target | None":
        """The workload as the API server has it now, or None if it has gone."""
        if not self.cached:
            return self
        live = self.cluster.get(self.workload.kind, self.place.namespace, self.workload.name)
        return Target(self.place, self.workload.of(live), self.cluster) if live and not live.terminating else None

    def pods(self) -> list[Pod]:
        return self.workload.own_pods(self.owned("Pod"))

    def owned(self, kind: str) -> list[KubeObject]:
        """The objects that may be the workload's own."""
        cache, namespace = self.cluster.cache, self.place.namespace
        copies = cache.find(kind, namespace, owner=self.workload.name) if self.cached else None
        return self.cluster.find(kind, namespace, labels=self.workload.selector) if copies is None else copies

    def nearby(self, kind: str, fields: str = "") -> list[KubeObject]:
        """List objects in the workload's namespace."""
        copies = self.cluster.cache.find(kind, self.place.namespace, fields=fields) if self.cached else None
        return self.cluster.find(kind, self.place.namespace, fields=fields) if copies is None else copies

    def events(self, pods: Iterable[Pod]) -> list[KubeObject]:
        """The events of the workload, its ReplicaSets and its pods, including a ReplicaSet's pods that have gone."""
        workload = self.workload
        replica_sets = workload.own_revisions(self.owned("ReplicaSet"))
        uids = {found.uid for found in (workload, *replica_sets, *pods)}
        prefixes = tuple(f"{replica_set.name}-"[:LONGEST_NAME_STEM] for replica_set in replica_sets)
        return [
            event
            for event in self.nearby("Event")
            if event["involvedObject", "uid"] in uids or (event["involvedObject", "name"] or "").startswith(prefixes)
        ]

    def pin(self, intent: Intent) -> Intent:
        """Narrow a request to exactly this workload."""
        kind = self.workload.kind if self.workload.kind in WORKLOAD_KINDS else None
        return intent.but(**self.place.model_dump(), service=self.workload.name, kind=kind)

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
    used_cache: bool = False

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

    def is_watched(self, place: Place) -> bool:
        return all(self.clusters[place.cluster].cache.has(kind, place.namespace) for kind in WORKLOAD_KINDS)

    def in_batches(self, places: Sequence[Place]) -> list[list[Place]]:
        """Each watched place alone, to unpack few copies at once, and the rest together, to list in parallel."""
        watched = list(filter(self.is_watched, places))
        return [*([place] for place in watched), [place for place in places if place not in watched]]

    def survey(
        self, places: Iterable[Place], name: str | None = None, kind: str | None = None, *, afresh: bool = False
    ) -> Survey:
        """The workloads of these places, optionally of one name or kind. What no cache has is listed in parallel."""

        def listed(place: Place, kind: str) -> list[KubeObject]:
            fields = f"metadata.name={name}" if name else ""
            return self.clusters[place.cluster].find(kind, place.namespace, fields=fields)

        copies = {
            (at, each): None if afresh else self.clusters[at.cluster].cache.find(each, at.namespace, name=name or "")
            for at in places
            for each in WORKLOAD_KINDS
            if kind in (None, each)
        }
        read, unknown = _gather(listed, [question for question, found in copies.items() if found is None])
        targets = [
            Target(place, Workload.of(workload), self.clusters[place.cluster], cached=found is not None)
            for (place, each), found in copies.items()
            for workload in found or read.get((place, each)) or ()
            if not workload.terminating
        ]
        return Survey(targets, unknown, used_cache=any(found is not None for found in copies.values()))

    def search(self, places: Sequence[Place], name: str | None, kind: str | None) -> Survey:
        """Find the workloads of one name. A few are read afresh, and only the API server may say that there is none."""
        survey = self.survey(places, name, kind)
        if len(survey.found) <= MOST_READ_AFRESH:
            survey.found[:] = filter(None, survey.each(Target.afresh))
        if survey.used_cache and not (survey.found or survey.unknown):
            return self.survey(places, name, kind, afresh=True)
        return survey

    def objects(
        self, places: Iterable[Place], kind: str, unknown: dict[Place, str], fields: str = ""
    ) -> dict[Place, list[KubeObject]]:
        """The objects of each place. One that cannot be read is added to `unknown` instead."""
        found = {}
        for place in places:
            try:
                if place not in unknown:
                    cluster = self.clusters[place.cluster]
                    copies = cluster.cache.find(kind, place.namespace, fields=fields)
                    found[place] = cluster.find(kind, place.namespace, fields=fields) if copies is None else copies
            except ClusterError as error:
                unknown[place] = str(error)
        return found

    def locate(self, intent: Intent, default_cluster: str | None, survey: Survey | None = None) -> Target:
        """Find the one workload that a request means and read it afresh, or ask, as while a cluster is unreachable.

        With a `survey`, it is one of those.
        """
        survey = survey or self.search(self.places(intent), intent.service, intent.kind)
        found, unknown = survey.found, list(survey.unknown)
        at_home = [target for target in found if target.place.cluster == default_cluster]
        if at_home and all(place.cluster != default_cluster for place in unknown):
            found, unknown = at_home, []
        if len(found) == 1 and not unknown:
            try:
                if live := found[0].afresh():
                    return live
            except ClusterError as error:
                raise unreachable(found[0].place.cluster, str(error)) from error
            raise self.not_found(intent)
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
    return [place for place in site.places if stated.items() <= vars(place).items()]


def _gather(
    read: Callable[[Place, str], T], questions: list[tuple[Place, str]]
) -> tuple[dict[tuple[Place, str], T], dict[Place, str]]:
    """The answer to each question, and why the other places gave none."""
    answers, unknown, silent_clusters = {}, {}, dict[str, ClusterError]()

    def unless_silent(place: Place, kind: str) -> T:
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
        for question, answer in [(question, pool.submit(unless_silent, *question)) for question in questions]:
            try:
                answers[question] = answer.result()
            except ClusterError as error:
                unknown[question[0]] = str(error)
    return answers, unknown
