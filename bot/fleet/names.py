"""Keeps the names of the workloads, jobs and nodes that exist, for reading sentences."""

import math
import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import compress

from bot.fleet.jobs import survey_jobs
from bot.fleet.lookup import Fleet
from bot.model.base import Place
from bot.model.errors import ClusterError
from bot.model.kinds import JOB_KINDS, WORKLOAD_KINDS
from bot.model.ports import Cache, Clock
from bot.model.workload import NameLabels, name_labels


@dataclass(frozen=True)
class Names:
    """It is never changed, and is replaced only when something in it differs."""

    workloads: Mapping[Place, Mapping[str, NameLabels]] = field(default_factory=dict)
    nodes: Mapping[str, frozenset[str]] = field(default_factory=dict)
    """By cluster."""
    unknown: Mapping[Place, str] = field(default_factory=dict)
    """The places that could not be read last time, and why. They keep the names that they had."""
    jobs: Mapping[Place, Mapping[str, NameLabels]] = field(default_factory=dict)


class NameKeeper:
    def __init__(self, fleet: Fleet, places: list[Place], now: Clock, names: Names | None = None) -> None:
        self._fleet, self._places, self._now = fleet, places, now
        # Apart, so that following the caches does not wait for a slow cluster.
        self._changing, self._listing = threading.Lock(), threading.Lock()
        self._followed: object = None
        self._listed_at = -math.inf
        self.names = names or Names()

    @property
    def is_complete(self) -> bool:
        """Whether each place has been read or tried."""
        return len(self.names.workloads) == len(self._places)

    def follow(self) -> list[Place]:
        """Take the names that the caches have, with no call. Return the places that they do not cover."""
        caches = {name: cluster.cache for name, cluster in self._fleet.clusters.items()}
        with self._changing:
            covered = list(map(self._fleet.is_watched, self._places))
            with_nodes = [name for name, cache in caches.items() if cache.has("Node", "")]
            with_jobs = [caches[at.cluster].has(kind, at.namespace) for at in self._places for kind in JOB_KINDS]
            state = covered, with_nodes, with_jobs, [cache.names_version for cache in caches.values()]
            if state != self._followed:
                workloads = {
                    at: {
                        name: labels
                        for kind in WORKLOAD_KINDS
                        for name, labels in caches[at.cluster].names(kind, at.namespace).items()
                    }
                    for at in compress(self._places, covered)
                }
                nodes = {name: frozenset(caches[name].names("Node", "")) for name in with_nodes}
                jobs = {at: _cached_jobs(caches[at.cluster], at) for at in workloads}
                self._merge(Names(workloads, nodes, jobs=jobs))
                self._followed = state
        return [place for place, is_covered in zip(self._places, covered, strict=True) if not is_covered]

    def refresh(self) -> None:
        """Follow the caches, and list what they do not cover."""
        asked_at, uncovered = self._now(), self.follow()
        with self._listing:
            if asked_at < self._listed_at <= self._now():
                return  # another thread began after this one asked, and has done it
            began, survey = self._now(), self._fleet.survey(uncovered)
            workloads = {at: dict(self.names.workloads.get(at, {})) if at in survey.unknown else {} for at in uncovered}
            for target in survey.found:
                workloads[target.place][target.workload.name] = name_labels(target.workload)
            nodes = {}
            for name, cluster in self._fleet.clusters.items():
                if not cluster.cache.has("Node", "") and all(place.cluster != name for place in survey.unknown):
                    with suppress(ClusterError):  # without the right to list them, there are no nodes to name
                        nodes[name] = frozenset(node.name for node in cluster.find("Node", ""))
            answering = [place for place in uncovered if place not in survey.unknown]
            found = survey_jobs(self._fleet, answering).found
            jobs = {
                at: {job.workload.name: name_labels(job.workload) for job in found if job.place == at}
                for at in answering
            }
            with self._changing:
                self._merge(Names(workloads, nodes, survey.unknown, jobs))
                self._followed = None if uncovered or nodes else self._followed
            self._listed_at = began

    def _merge(self, new: Names) -> None:
        old = self.names
        unknown = {place: why for place, why in old.unknown.items() if place not in new.workloads}
        merged = Names(
            {**old.workloads, **new.workloads},
            {**old.nodes, **new.nodes},
            {**unknown, **new.unknown},
            {**old.jobs, **new.jobs},
        )
        self.names = old if merged == old else merged


def _cached_jobs(cache: Cache, place: Place) -> dict[str, NameLabels]:
    watched = [kind for kind in JOB_KINDS if cache.has(kind, place.namespace)]
    return {name: labels for kind in watched for name, labels in cache.names(kind, place.namespace).items()}
