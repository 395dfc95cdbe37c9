"""Scores a workload from its risks and its drills. `docs/weak-spots.md` gives the rule to users."""

from collections.abc import Iterable
from dataclasses import dataclass

from bot.diagnosis.snapshot import Snapshot
from bot.model.drill_result import DrillResult
from bot.resilience.results import Evidence, counts, evidence_on
from bot.resilience.risks import RISKS, Finding, Risk, Unread

UNTESTED = 60
"""The score of a workload with no risk and no drill."""
BEST = 100
FOR_A_PASS = 10
FOR_A_FAILURE = 20


@dataclass(frozen=True)
class Assessment:
    findings: dict[Risk, Finding]
    unread: list[Risk]
    """The risks that could not be ruled out."""
    unchecked: dict[str, str]
    """The kinds of object that those needed, and why each could not be read."""
    evidence: list[Evidence]
    uncounted: DrillResult | None
    """Its newest drill, if that gave no verdict or was too short."""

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
            unread[risk] = error.args[0]
    unchecked = {kind: why for kind, why in snapshot.unchecked.items() if kind in unread.values()}
    uncounted = next((newest for newest in results[-1:] if not counts(newest)), None)
    return Assessment(findings, list(unread), unchecked, evidence, uncounted)
