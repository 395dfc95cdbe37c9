"""A failure on disk: its scenario, its trace, a test that plays it, and a manifest that ties the three."""

import hashlib
import json
from pathlib import Path

from bot.rehearsal.result import Result
from bot.rehearsal.templating import render

SCENARIO, TRACE, MANIFEST = "scenario.yaml", "trace.jsonl", "manifest.json"


def write_case(failed: Result, invariant: str, out: Path) -> Path:
    """Return its folder. The name comes from the scenario, so one case never overwrites another."""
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
    """Those that are missing, or are not what the manifest recorded."""
    recorded = json.loads((folder / MANIFEST).read_bytes())["sha256"]
    return [
        file
        for file, digest in recorded.items()
        if not (folder / file).is_file() or _sha256((folder / file).read_bytes()) != digest
    ]


def _sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
