"""Scores a workload from its risks and its drills. `docs/weak-spots.md` gives the rule to users."""

from collections.abc import Iterable
from dataclasses import dataclass

from bot.diagnosis.snapshot import Snapshot
from bot.model.drill_result import DrillResult
from bot.resilience.results import Evidence, evidence_on
from bot.resilience.risks import RISKS, Finding, Risk, Unread

UNTESTED = 60
"""The score of a workload with no risk and no drill."""
BEST = 100
FOR_A_PASS = 10
FOR_A_FAILURE = 20


@dataclass(frozen=True)
class Assessment:
    findings: dict[Risk, Finding]
    unread: dict[Risk, str]
    """The risks that could not be ruled out, each with the kind of object that was not read."""
    evidence: list[Evidence]
    without_verdict: DrillResult | None
    """Its newest drill, if that gave none."""

    @property
    def score(self) -> int:
        risks = sum(risk.points for risk in (*self.findings, *self.unread))
        passes = sum(FOR_A_PASS * each.weight for each in self.passes)
        failures = sum(FOR_A_FAILURE * each.weight for each in self.failures)
        return max(0, round(UNTESTED - risks + min(passes, BEST - UNTESTED) - failures))

    @property
    def passes(self) -> list[Evidence]:
        return [each for each in self.evidence if each.is_a_pass]

    @property
    def failures(self) -> list[Evidence]:
        return [each for each in self.evidence if not each.is_a_pass]


def assess(snapshot: Snapshot, results: Iterable[DrillResult]) -> Assessment:
    results = sorted(results, key=lambda result: result.at)
    evidence, findings, unread = evidence_on(snapshot, results), {}, {}
    for risk in RISKS:
        try:
            if finding := risk.find(snapshot, evidence):
                findings[risk] = finding
        except Unread as error:
            unread[risk] = str(error)
    newest = results[-1] if results else None
    return Assessment(findings, unread, evidence, newest if newest and newest.held == "unknown" else None)
