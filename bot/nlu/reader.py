"""The grammar, kept supplied with the names of the workloads that exist and the words of the skills."""

import logging
import threading
from collections.abc import Mapping
from contextlib import suppress
from typing import get_args

from bot.config.site import Site
from bot.fleet.lookup import Fleet
from bot.model.base import Place
from bot.model.errors import ClusterError
from bot.model.intent import Catalogue, ClusterEntry, Intent, ServiceEntry
from bot.model.ports import Clock
from bot.nlu.amending import understood
from bot.nlu.grammar import Grammar
from bot.nlu.incidents import read_about_incident
from bot.nlu.reading import Decision, Reading
from bot.nlu.schedules import read_with_schedules
from bot.operations import OPERATIONS
from bot.skills.skill import Skill

log = logging.getLogger(__name__)

FRESH_FOR_S = 300
_NEVER_A_FAULT = (*OPERATIONS.keys() - {"inject"}, *get_args(Decision))


class Reader:
    """Only names are remembered. Where a workload is, and how it is, is read anew for each request."""

    def __init__(self, site: Site, fleet: Fleet, now: Clock) -> None:
        self._site, self._fleet, self._now = site, fleet, now
        self._lock = threading.Lock()
        # Apart, so that a new skill does not wait for a slow cluster.
        self._building = threading.Lock()
        self._enabled: Mapping[str, Skill] = {}
        self._disabled: Mapping[str, Skill] = {}
        self.names: dict[Place, set[str]] = {}
        self.troubled: set[tuple[Place, str]] = set()
        """The workloads that were short of ready pods. They are only ever suggested."""
        self._nodes: dict[str, list[str]] = {}
        self._missing: set[str] = set()
        self._discovered_at = float("-inf")
        self.unknown: dict[Place, str] = {}
        """The places whose names could not be read last time."""
        self._build_grammars()

    @property
    def services(self) -> list[str]:
        return sorted(set().union(*self.names.values()))

    def read(self, text: str, earlier: Intent | None = None, *, patient: bool = True) -> Reading:
        """Unless it is `patient`, a reading calls no cluster."""
        asked_at, previous = self._now(), Reading.of(earlier) if earlier else None
        intent = self._read(text, previous)
        # A sentence that makes no sense may name a workload that is a second old.
        unsettled = intent.action in ("clarify", "none")
        # A decision on a task needs no names, and must not wait for a cluster that is down.
        stale = asked_at > self._discovered_at + FRESH_FOR_S and intent.action not in ("incidents", *get_args(Decision))
        if patient and (unsettled or stale):
            self.discover(asked_at)
            intent = self._read(text, previous)
        return intent

    def learn(self, enabled: Mapping[str, Skill], disabled: Mapping[str, Skill]) -> None:
        self._enabled, self._disabled = enabled, disabled
        self._build_grammars()

    def _read(self, text: str, previous: Reading | None) -> Reading:
        """The words of a disabled skill serve only to say that it is, and take no other order's meaning away."""
        if previous is None and (about_incident := read_about_incident(text)):
            return about_incident
        intent = read_with_schedules(text, previous, self.grammar.read)
        if not self._disabled or intent.action in _NEVER_A_FAULT:
            return intent
        wider = read_with_schedules(text, previous, self._grammar_with_disabled.read)
        return wider if (known := understood(wider)) and known.fault in self._disabled else intent

    def _build_grammars(self) -> None:
        with self._building:
            self.grammar = Grammar(self._catalogue(self._enabled))
            self._grammar_with_disabled = (
                Grammar(self._catalogue({**self._enabled, **self._disabled})) if self._disabled else self.grammar
            )

    def discover(self, asked_at: float) -> None:
        with self._lock:
            if asked_at < self._discovered_at <= self._now():
                return  # another thread began after this question came, and has done it
            began = self._now()
            survey = self._fleet.survey(self._site.places)
            names = {place: set(self.names.get(place, ())) for place in survey.unknown}
            for target in survey.found:
                names.setdefault(target.place, set()).add(target.workload.name)
            self.names, self.unknown, self._discovered_at = names, survey.unknown, began
            short = (target for target in survey.found if target.workload.ready < target.workload.desired)
            self.troubled = {(target.place, target.workload.name) for target in short}
            self._discover_nodes({place.cluster for place in survey.unknown})
            self._warn_of_missing_services()
            if self._catalogue(self._enabled) != self.grammar.catalogue:
                self._build_grammars()

    def _discover_nodes(self, silent: set[str]) -> None:
        """Without the right to list them, there are simply no nodes to name."""
        for name in self._fleet.clusters.keys() - silent:
            with suppress(ClusterError):
                self._nodes[name] = [node.name for node in self._fleet.clusters[name].find("Node", "")]

    def _warn_of_missing_services(self) -> None:
        """Under a misspelt name, a service's team would not apply, and nor would a deny on that team."""
        missing = set() if self.unknown else self._site.services.keys() - set(self.services)
        for name in sorted(missing - self._missing):
            log.warning("services.%s: no listed namespace has such a workload, so its team applies to nothing", name)
        self._missing |= missing

    def _catalogue(self, skills: Mapping[str, Skill]) -> Catalogue:
        site = self._site
        configured = {name: ServiceEntry(aliases=service.aliases) for name, service in site.services.items()}
        return Catalogue(
            services=dict.fromkeys(self.services, ServiceEntry()) | configured,
            clusters={
                name: ClusterEntry(env=cluster.env, aliases=cluster.aliases) for name, cluster in site.clusters.items()
            },
            namespaces=tuple(dict.fromkeys(place.namespace for place in site.places)),
            nodes=tuple(sorted(set().union(*self._nodes.values()))),
            faults={name: skill.entry for name, skill in skills.items()},
        )
