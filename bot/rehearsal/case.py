"""Shrinks a failed run to its first cause, and saves it with its trace and a test that replays it."""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

from bot.cards import pages
from bot.rehearsal.scenario import Scenario
from bot.rehearsal.stage import RunResult, rehearse

SCENARIO, TRACE, MANIFEST = "scenario.yaml", "trace.jsonl", "manifest.json"


T = TypeVar("T")


def shrink(failed: RunResult) -> RunResult:
    """Remove whatever the breach does not need. The same invariant has to stay broken throughout."""
    invariant = failed.breaches[0].invariant
    while smaller := next((run for run in map(rehearse, _simpler(failed)) if run.breaks(invariant)), None):
        failed = smaller
    return failed


def _simpler(failed: RunResult) -> Iterator[Scenario]:
    scenario = failed.scenario
    faults, requests = scenario.faults, scenario.requests

    def but(**parts: object) -> Scenario:
        return scenario.model_copy(update=parts)

    if len(struck := tuple(fault for fault in faults if fault in failed.struck)) < len(faults):
        yield but(faults=struck)
    # Later ones go first, so that of two that would each do it, the earlier is kept.
    for fault in reversed(failed.struck):
        yield but(faults=_swapped(faults, faults.index(fault)))
    for index in reversed(range(len(requests))):
        request = requests[index]
        if len(requests) > 1:
            yield but(requests=_swapped(requests, index))
        for tap in reversed(range(len(request.taps))):
            fewer = request.model_copy(update={"taps": _swapped(request.taps, tap)})
            yield but(requests=_swapped(requests, index, fewer))
    for index, fault in enumerate(faults):
        if fault.lasting:
            yield but(faults=_swapped(faults, index, fault.model_copy(update={"lasting": None})))
    if not scenario.idempotent_posts:
        yield but(idempotent_posts=True)


def _swapped(items: tuple[T, ...], index: int, *new: T) -> tuple[T, ...]:
    return (*items[:index], *new, *items[index + 1 :])


def write_case(failed: RunResult, invariant: str, out: Path) -> Path:
    """Save a case, and return its folder. The name comes from the scenario, so one case never overwrites another."""
    scenario = failed.scenario.to_yaml()
    name = f"seed_{failed.scenario.seed}_{_sha256(scenario.encode())[:8]}"
    files = {
        SCENARIO: scenario,
        TRACE: failed.trace,
        f"test_{name}.py": render("test.py.jinja", invariant=invariant, scenario=SCENARIO),
    }
    manifest = {
        "version": 1,
        "invariant": invariant,
        "first_cause": failed.first_cause,
        "sha256": {file: _sha256(text.encode()) for file, text in files.items()},
    }
    folder = out / name
    folder.mkdir(parents=True, exist_ok=True)
    for file, text in (files | {MANIFEST: json.dumps(manifest, indent=2) + "\n"}).items():
        (folder / file).write_bytes(text.encode())
    return folder


def altered_files(folder: Path) -> list[str]:
    """The files of a case that are missing, or are not what the manifest recorded."""
    recorded = json.loads((folder / MANIFEST).read_bytes())["sha256"]
    return [
        file
        for file, digest in recorded.items()
        if not (folder / file).is_file() or _sha256((folder / file).read_bytes()) != digest
    ]


def _sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def render(template: str, /, **values: object) -> str:
    return pages.render("bot.rehearsal", template, **values)
