"""With a safeguard knocked out, a rehearsal finds the breach and writes a test for it."""

import json
import runpy
from pathlib import Path

import pytest

from bot.rehearsal.case import altered_files
from bot.rehearsal.scenario import load_scenario

NOISY = """
requests:
  - say: scale accounting to 3 for 8s
    taps: [{press: confirm}, {press: confirm, by: viewer}]
  - {say: status checkout, at: 2s}
faults:
  - {at: chat.update, do: 5xx}
  - {at: delivery.message, do: duplicate, seconds: 30s}
  - {at: cluster.exec, do: reset}
"""


@pytest.mark.parametrize(
    ("safeguard", "invariant", "cause"),
    [
        ("de-duplication", "runs-once", "duplicate at delivery.message, call 1"),
        ("stored undo", "nothing-left", "no fault is needed"),
    ],
)
def test_the_generated_test_fails_until_the_safeguard_is_back(muster_rehearse, knock_out, safeguard, invariant, cause):
    Path("noisy.yaml").write_text(NOISY)
    restore = knock_out(safeguard)
    ran = muster_rehearse("noisy.yaml", "--json")
    (failure,) = json.loads(ran.stdout)["failures"]
    assert (ran.exit_code, failure["breaches"][0]["invariant"], failure["case"]["first_cause"]) == (1, invariant, cause)

    folder = Path(failure["case"]["folder"])
    small = load_scenario(folder / "scenario.yaml")
    assert (len(small.requests), len(small.faults)) == (1, safeguard == "de-duplication")
    again = json.loads(muster_rehearse(folder / "scenario.yaml", "--json").stdout)
    assert again["traces_sha256"] == json.loads((folder / "manifest.json").read_text())["sha256"]["trace.jsonl"]

    generated = runpy.run_path(str(next(folder.glob("test_*.py"))))
    with pytest.raises(AssertionError):
        generated["test_every_invariant_holds"]()
    restore()
    generated["test_every_invariant_holds"]()
    assert muster_rehearse("noisy.yaml").exit_code == 0

    check_manifest = generated["test_the_scenario_and_the_trace_are_those_in_the_manifest"]
    check_manifest()
    (folder / "scenario.yaml").write_text(NOISY)
    (folder / "trace.jsonl").unlink()
    assert altered_files(folder) == ["scenario.yaml", "trace.jsonl"]
    with pytest.raises(AssertionError):
        check_manifest()
