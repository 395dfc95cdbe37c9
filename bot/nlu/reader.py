"""The parser, kept supplied with the names of the workloads that exist and the words of the skills."""

import logging
import threading
from collections.abc import Collection, Mapping
from itertools import chain
from typing import get_args

from bot.config.site import Site
from bot.fleet.lookup import Fleet
from bot.fleet.names import NameKeeper
from bot.model.base import Place
from bot.model.intent import Catalogue, ClusterEntry, Intent, ServiceEntry
from bot.model.ports import Clock
from bot.nlu.commands import read_about_incident, read_schedules_command
from bot.nlu.frames import Recover, cues_of
from bot.nlu.parser import Parser
from bot.nlu.reading import Decision, Reading, understood
from bot.nlu.scheduling import read_with_recurrence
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
        """The names that the parser was built from."""
        self._build_parsers()

    @property
    def names(self) -> Mapping[Place, Collection[str]]:
        return self.known.workloads

    @property
    def names_with_jobs(self) -> Mapping[Place, Collection[str]]:
        known = self.known
        return {place: {*names, *known.jobs.get(place, ())} for place, names in known.workloads.items()}

    @property
    def unknown(self) -> Mapping[Place, str]:
        return self.known.unknown

    @property
    def services(self) -> list[str]:
        return sorted(set[str]().union(*self.names.values()))

    def read(self, text: str, earlier: Intent | None = None, *, patient: bool = True) -> Reading:
        """Unless it is `patient`, a reading calls no cluster."""
        previous, parser = Reading.of(earlier) if earlier else None, self.parser
        intent = self._read(text, previous)
        # A sentence that makes no sense may name a workload that is a second old.
        unsettled = intent.action in ("clarify", "none")
        # A decision on a task needs no names, and must not wait for a cluster that is down.
        too_early = not self.keeper.is_complete and intent.action not in ("incidents", "undo", *get_args(Decision))
        if patient and (unsettled or too_early):
            self.discover()
        return intent if self.parser is parser else self._read(text, previous)

    def ends_something(self, text: str) -> bool:
        """Whether it ends a drill or skips a run. Most messages lack the words for that, and are not read."""
        sentence = self.parser.scan(text)
        has_the_words = sentence.may_have("emergency", "task") or (
            sentence.spans and cues_of(Recover, sentence)[0].frame
        )
        return bool(has_the_words) and self.read(text, patient=False).action in ("recover", "skip", "undo", "uncordon")

    def learn(self, enabled: Mapping[str, Skill], disabled: Mapping[str, Skill]) -> None:
        self._enabled, self._disabled = enabled, disabled
        self._build_parsers()

    def _read(self, text: str, previous: Reading | None) -> Reading:
        """The words of a disabled skill serve only to say that it is, and take no other order's meaning away."""
        command = None if previous else read_about_incident(text) or read_schedules_command(text)
        # 定时任务 is the word for a CronJob too.
        if command and command.schedule not in self.parser.catalogue.jobs:
            return command
        intent = read_with_recurrence(text, previous, self.parser.read)
        if not self._disabled or intent.action in _NEVER_A_FAULT:
            return intent
        wider = read_with_recurrence(text, previous, self._parser_with_disabled.read)
        return (
            wider
            if (known := understood(wider.offers[0] if wider.offers else wider)) and known.fault in self._disabled
            else intent
        )

    def _build_parsers(self) -> None:
        with self._building:
            self.parser = Parser(self._catalogue(self._enabled))
            self._parser_with_disabled = (
                Parser(self._catalogue({**self._enabled, **self._disabled})) if self._disabled else self.parser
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
                if self._catalogue(self._enabled) != self.parser.catalogue:
                    self._build_parsers()

    def _warn_of_missing_services(self) -> None:
        """Under a misspelt name, a service's team would not apply, and nor would a deny on that team."""
        missing = self._site.services.keys() - self.services if self.keeper.is_complete and not self.unknown else set()
        for name in sorted(missing - self._missing):
            log.warning("services.%s: no listed namespace has such a workload, so its team applies to nothing", name)
        self._missing |= missing

    def _catalogue(self, skills: Mapping[str, Skill]) -> Catalogue:
        site = self._site
        everywhere = chain(self.known.workloads.values(), self.known.jobs.values())
        labels: dict[str, set[str]] = {name: set() for name in site.services}
        for name, pairs in (each for here in everywhere for each in here.items()):
            labels.setdefault(name, set()).update(value for _, value in pairs if value != name)
        aliases = {name: service.aliases for name, service in site.services.items()}
        jobs = set(chain(*self.known.jobs.values()))
        return Catalogue(
            services={
                name: ServiceEntry(
                    aliases=aliases.get(name, ()), labels=tuple(sorted(labels[name])), is_job=name in jobs
                )
                for name in sorted(labels)
            },
            clusters={
                name: ClusterEntry(env=cluster.env, aliases=cluster.aliases) for name, cluster in site.clusters.items()
            },
            namespaces=tuple(dict.fromkeys(place.namespace for place in site.places)),
            nodes=tuple(sorted(set[str]().union(*self.known.nodes.values()))),
            faults={name: skill.entry for name, skill in skills.items()},
        )
