"""Plays many scenarios, and sums them up."""

import hashlib
import multiprocessing
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

from bot.model.base import Frozen
from bot.rehearsal.case import shrink, write_case
from bot.rehearsal.invariants import INVARIANTS, Breach
from bot.rehearsal.scenario import POINTS, Scenario
from bot.rehearsal.stage import RunResult, rehearse

# One fault in the product can fail hundreds of seeds, and shrinking each takes a dozen runs.
CASES_PER_INVARIANT = 3


class SavedCase(Frozen):
    folder: Path
    first_cause: str
    scenario: str


class Failure(Frozen):
    seed: int
    breaches: tuple[Breach, ...]
    case: SavedCase | None


class Score(Frozen):
    meaning: str
    breached_in: int
    """The number of runs that breached it."""


class CampaignReport(Frozen):
    version: int = 1
    passed: bool
    runs: int
    invariants: dict[str, Score]
    failures: list[Failure]
    faults: dict[str, dict[str, int]]
    """The faults that struck, by point and kind."""
    faults_unused: int
    """The number of faults whose call never came."""
    tasks: dict[str, int]
    writes: int
    extra_copies: int
    most_retries: int
    slowest_resume_s: float
    virtual_s: float
    wall_s: float
    traces_sha256: str
    """The hash of the one run's trace, or of the hashes of all in order."""


def run_campaign(scenarios: Sequence[Scenario], out: Path, jobs: int = 1) -> CampaignReport:
    began = time.monotonic()
    results = list(_play(scenarios, jobs))
    failures = list(_failures(results, out))
    struck = Counter((fault.at, fault.do) for result in results for fault in result.struck)
    faults = {point: {do: struck[point, do] for do in kinds if struck[point, do]} for point, kinds in POINTS.items()}
    hashes = [result.trace_sha256 for result in results]
    return CampaignReport(
        passed=not failures,
        runs=len(results),
        invariants={
            name: Score(meaning=invariant.meaning, breached_in=sum(result.breaks(name) for result in results))
            for name, invariant in INVARIANTS.items()
        },
        failures=failures,
        faults={point: kinds for point, kinds in faults.items() if kinds},
        faults_unused=sum(len(scenario.faults) for scenario in scenarios) - struck.total(),
        tasks=dict(Counter(state for result in results for state in result.states).most_common()),
        writes=sum(result.writes for result in results),
        extra_copies=sum(result.extra_copies for result in results),
        most_retries=max(result.most_retries for result in results),
        slowest_resume_s=max(result.slowest_resume_s for result in results),
        virtual_s=sum(result.virtual_s for result in results),
        wall_s=round(time.monotonic() - began, 2),
        traces_sha256=hashes[0] if len(hashes) == 1 else hashlib.sha256("".join(hashes).encode()).hexdigest(),
    )


def _play(scenarios: Sequence[Scenario], jobs: int) -> Iterator[RunResult]:
    if jobs == 1:
        yield from map(_rehearse_without_trace, scenarios)
        return
    # A forked process would share this one's database file.
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn")) as pool:
        yield from pool.map(_rehearse_without_trace, scenarios, chunksize=10)


def _rehearse_without_trace(scenario: Scenario) -> RunResult:
    result = rehearse(scenario)
    return result if result.breaches else replace(result, trace="")


def _failures(results: Sequence[RunResult], out: Path) -> Iterator[Failure]:
    seen: Counter[str] = Counter()
    for result in (each for each in results if each.breaches):
        invariant, case = result.breaches[0].invariant, None
        seen[invariant] += 1
        if seen[invariant] <= CASES_PER_INVARIANT:
            small = shrink(result)
            folder = write_case(small, invariant, out)
            case = SavedCase(folder=folder, first_cause=small.first_cause, scenario=small.scenario.to_yaml())
        yield Failure(seed=result.scenario.seed, breaches=result.breaches, case=case)
