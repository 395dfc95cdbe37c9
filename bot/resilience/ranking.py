"""Assesses one workload, or all those of many namespaces. Each kind is read once a namespace, from the cache."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.diagnosis.examiner import Examiner
from bot.fleet.lookup import Target
from bot.model.base import Place
from bot.model.drill_result import DrillResult, Trial
from bot.model.errors import ClusterError, unreachable
from bot.model.phrase import Phrase, say
from bot.model.workload import pods_by_workload
from bot.resilience.results import FADES_IN_S
from bot.resilience.score import Assessment, assess


class Ranked(NamedTuple):
    score: int
    place: Place
    name: str
    kind: str
    reasons: tuple[Trial | Phrase, ...]
    """The drills that it failed, and then its risks, the costliest first."""
    has_passed: bool


@dataclass
class Ranking:
    rows: list[Ranked] = field(default_factory=list)
    """The weakest first."""
    unknown: dict[Place, str] = field(default_factory=dict)
    """The places that could not be read, and why."""
    unchecked: dict[str, str] = field(default_factory=dict)
    """The kinds that a score needed and could not be read, and why."""
    idle: int = 0
    """How many are scaled to zero, and so not ranked."""
    withheld: bool = False


def assess_one(examiner: Examiner, target: Target) -> Assessment:
    try:
        snapshot = examiner.snapshot(target)
    except ClusterError as error:
        raise unreachable(target.place.cluster, str(error)) from error
    return assess(snapshot, _results(examiner, target.place).get(target.workload.name, ()))


def rank(examiner: Examiner, places: Sequence[Place], kind: str | None = None) -> Ranking:
    """Rank the workloads that the examiner's asker may see."""
    ranking = Ranking()
    for batch in examiner.fleet.in_batches(places):
        _add(ranking, examiner, batch, kind)
        examiner.forget()
    ranking.rows.sort(key=lambda row: (row.score, row.place.env != "prod", row.name))
    return ranking


def _add(ranking: Ranking, examiner: Examiner, places: Sequence[Place], kind: str | None) -> None:
    survey = examiner.fleet.survey(places)
    for place, pods in examiner.fleet.objects(places, "Pod", survey.unknown).items():
        targets, results = [target for target in survey.found if target.place == place], _results(examiner, place)
        workloads = [target.workload for target in targets]
        examiner.know(place, pods_by_workload(workloads, pods), workloads)
        for target in (each for each in targets if kind in (None, each.workload.kind)):
            if not examiner.may_see(place, target.workload.name):
                ranking.withheld = True
            elif not target.workload.desired:
                ranking.idle += 1
            else:
                assessment = assess(examiner.snapshot(target), results.get(target.workload.name, ()))
                ranking.rows.append(_row(target, assessment))
                ranking.unchecked |= assessment.unchecked
    ranking.unknown |= survey.unknown


def _results(examiner: Examiner, place: Place) -> dict[str, list[DrillResult]]:
    with examiner.store.read() as tx:
        return tx.tasks.drill_results(place, since=examiner.now - FADES_IN_S)


def _row(target: Target, assessment: Assessment) -> Ranked:
    reasons: list[Trial | Phrase] = [each.result.trial for each in assessment.failures]
    reasons += [finding.what for finding in assessment.findings.values()]
    reasons += [say("weak.unread", risk=say(risk.wording)) for risk in assessment.unread]
    workload, has_passed = target.workload, bool(assessment.passes)
    return Ranked(assessment.score, target.place, workload.name, workload.kind, tuple(reasons), has_passed)
