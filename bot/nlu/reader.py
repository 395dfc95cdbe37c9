"""The grammar, kept supplied with the names of the workloads that exist and the words of the skills."""

import logging
import threading
from collections.abc import Collection, Mapping
from typing import get_args

from bot.config.site import Site
from bot.fleet.lookup import Fleet
from bot.fleet.names import NameKeeper
from bot.model.base import Place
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

_NEVER_A_FAULT = (*OPERATIONS.keys() - {"inject"}, *get_args(Decision))


class Reader:
    """Only names are remembered. Where a workload is, and how it is, is read anew for each request."""

    def __init__(self, site: Site, fleet: Fleet, now: Clock) -> None:
        self._site, self.keeper = site, NameKeeper(fleet, site.places, now)
        self._building = threading.RLock()
        self._enabled: Mapping[str, Skill] = {}
        self._disabled: Mapping[str, Skill] = {}
        self._missing: set[str] = set()
        self.known = self.keeper.names
        """The names that the grammar was built from."""
        self._build_grammars()

    @property
    def names(self) -> Mapping[Place, Collection[str]]:
        return self.known.workloads

    @property
    def unknown(self) -> Mapping[Place, str]:
        return self.known.unknown

    @property
    def services(self) -> list[str]:
        return sorted(set[str]().union(*self.names.values()))

    def read(self, text: str, earlier: Intent | None = None, *, patient: bool = True) -> Reading:
        """Unless it is `patient`, a reading calls no cluster."""
        previous, grammar = Reading.of(earlier) if earlier else None, self.grammar
        intent = self._read(text, previous)
        # A sentence that makes no sense may name a workload that is a second old.
        unsettled = intent.action in ("clarify", "none")
        # A decision on a task needs no names, and must not wait for a cluster that is down.
        too_early = not self.keeper.is_complete and intent.action not in ("incidents", *get_args(Decision))
        if patient and (unsettled or too_early):
            self.discover()
        return intent if self.grammar is grammar else self._read(text, previous)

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

    def follow(self) -> None:
        """Take up the names that the watches have brought."""
        self.keeper.follow()
        self._adopt_names()

    def discover(self) -> None:
        """Like `follow`, and also list the places that are not watched."""
        self.keeper.refresh()
        self._adopt_names()

    def _adopt_names(self) -> None:
        with self._building:
            if self.known is not self.keeper.names:
                self.known = self.keeper.names
                self._warn_of_missing_services()
                if self._catalogue(self._enabled) != self.grammar.catalogue:
                    self._build_grammars()

    def _warn_of_missing_services(self) -> None:
        """Under a misspelt name, a service's team would not apply, and nor would a deny on that team."""
        missing = self._site.services.keys() - self.services if self.keeper.is_complete and not self.unknown else set()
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
            nodes=tuple(sorted(set[str]().union(*self.known.nodes.values()))),
            faults={name: skill.entry for name, skill in skills.items()},
        )
