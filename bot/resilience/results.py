"""Decides which of a workload's drill results still count, and for how much."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from bot.diagnosis.addresses import Address
from bot.diagnosis.dependencies import Dependency
from bot.diagnosis.snapshot import Snapshot
from bot.model.drill_result import DrillResult, Trial
from bot.model.peer import Peer
from bot.model.phrase import Phrase, say, verbatim
from bot.operations.inject.plan import UNITS
from bot.skills.skill import Skill

FADES_IN_S = 90 * 86400
SHORTEST_PASS_S = 60
"""Retries, buffers and the patience of probes can hide a shorter fault."""


class Evidence(NamedTuple):
    """The result that stands for one fault."""

    result: DrillResult
    weight: float
    """1 on its day, and 0 once it has faded."""
    dependency: Dependency | None
    """What it was aimed at, if the workload is known to call that."""

    @property
    def is_a_pass(self) -> bool:
        return self.result.held == "yes"


def counts(result: DrillResult) -> bool:
    """Whether it shows anything. A failure does however short the fault was, and a pass only if it was long enough."""
    is_long_enough = result.trial.duration_s is None or result.trial.duration_s >= SHORTEST_PASS_S
    return result.held == "no" or (result.held == "yes" and is_long_enough)


def evidence_on(snapshot: Snapshot, results: Iterable[DrillResult]) -> list[Evidence]:
    """One for each fault with a verdict, the newest first. A fault counts once for each dependency."""
    by_fault = defaultdict[tuple[str, str | None], list[Evidence]](list)
    for result in sorted(results, key=lambda result: -result.at):
        weight = min(1, 1 - (snapshot.at - result.at) / FADES_IN_S)
        if counts(result) and weight > 0:
            dependency = next(_aimed_at(snapshot, result.trial), None)
            aim = str(dependency.address) if dependency else result.trial.dependency
            by_fault[result.trial.fault, aim].append(Evidence(result, weight, dependency))
    return [_standing(newest_first) for newest_first in by_fault.values()]


def title_of_trial(trial: Trial, skills: Mapping[str, Skill]) -> Phrase:
    """As in "CPU pressure 80%". A skill that has gone since is called by its name."""
    fault = skills[trial.fault].title.phrase if trial.fault in skills else verbatim(trial.fault)
    strengths = [f"{value}{unit}" for slot, unit in UNITS.items() if (value := getattr(trial, slot))]
    aims = [f"→ {aim}" for aim in (trial.container, trial.dependency) if aim]
    detail = " ".join((*strengths, *aims))
    return say("weak.trial", fault=fault, detail=detail) if detail else fault


def _standing(newest_first: list[Evidence]) -> Evidence:
    """The newest failure that no later pass of the same strength has made good, or else the newest pass."""
    passes = [each.result for each in newest_first if each.is_a_pass]

    def is_made_good(failure: DrillResult) -> bool:
        return any(each.at > failure.at and each.trial.is_as_hard_as(failure.trial) for each in passes)

    return next((each for each in newest_first if not (each.is_a_pass or is_made_good(each.result))), newest_first[0])


def _aimed_at(snapshot: Snapshot, trial: Trial) -> Iterator[Dependency]:
    """The dependencies that a drill may have meant, since `redis`, `redis.shop:6379` and `:6379` can be one."""
    if trial.dependency is None:
        return
    peer = Peer.parse(trial.dependency)
    named = snapshot.resolver.resolve(Address(peer.host)) if peer.host else None
    for each in snapshot.dependencies:
        names = {name for backend in each.backends for name in (backend.name, *backend.short_names)}
        is_its_host = named is None or (named.home, named.name) == (each.home, each.name) or peer.host in names
        if is_its_host and (peer.port == each.address.port or (named and None in (peer.port, each.address.port))):
            yield each
