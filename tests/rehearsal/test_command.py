import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from bot.rehearsal.invariants import INVARIANTS
from bot.rehearsal.scenario import POINTS

MANUAL = (Path(__file__).parents[2] / "docs" / "rehearsal.md").read_text(encoding="utf-8")
REPORTS = ("--html", "out/r.html", "--junit", "out/r.xml", "--sarif", "out/r.sarif", "--badge", "out/r.svg")


def test_the_manuals_scenario_passes_in_every_report(muster_rehearse):
    Path("example.yaml").write_text(re.search(r"```yaml\n(.*?)```", MANUAL, re.DOTALL)[1])
    ran = muster_rehearse("example.yaml", "--seeds", 2, *REPORTS)
    assert (ran.exit_code, ran.stdout.splitlines()[-1]) == (0, "2 of 2 passed")
    assert "8 struck, 0 never reached" in ran.stdout
    junit = ElementTree.parse("out/r.xml")
    assert ([test.get("name") for test in junit.iter("testcase")], junit.find(".//failure")) == (list(INVARIANTS), None)
    assert json.loads(Path("out/r.sarif").read_text())["runs"][0]["results"] == []
    assert ElementTree.parse("out/r.svg").getroot().get("aria-label") == "rehearsal: 2 of 2 passed"
    assert not Path("rehearsal-failures").exists()


def test_a_breach_is_in_every_report_as_inert_text(muster_rehearse, monkeypatch):
    def crash(*_):
        raise ValueError("<script>\x1b[2J")

    monkeypatch.setattr("bot.requests.handle.answer", crash)
    monkeypatch.setattr("bot.rehearsal.campaign.CASES_PER_INVARIANT", 1)
    Path("s.yaml").write_text("requests: [{say: help}]")
    ran = muster_rehearse("s.yaml", "--seed", 7, "--seeds", 2, *REPORTS)
    assert (ran.exit_code, ran.stdout.splitlines()[-1]) == (1, "2 of 2 failed")
    html = Path("out/r.html").read_text()
    assert ("&lt;script&gt;" in html, "<script" in html) == (True, False)
    described = [f"seed {seed}: message 1: ValueError: <script> [2J" for seed in (7, 8)]
    assert all(line in ran.stdout for line in described)
    assert ElementTree.parse("out/r.xml").find(".//testcase[@name='no-crash']/failure").text.splitlines() == described
    results = json.loads(Path("out/r.sarif").read_text())["runs"][0]["results"]
    assert [(each["ruleId"], each["message"]["text"]) for each in results] == [("no-crash", line) for line in described]
    assert all(Path(each["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]).is_file() for each in results)
    assert "2 of 2 failed" in Path("out/r.svg").read_text()


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("", "should hold keys such as requests"),
        ("requests: [", "line 1"),
        ("requests: [{say: help, by: nobody}]", "requests.0.by: Input should be 'admin'"),
        ("requests: [{say: help, at: soon}]", "requests.0.at: write a duration"),
        ("{requests: [{say: help}], fault: []}", "fault: unknown key"),
        ("{requests: [{say: help}], faults: [{at: redis, do: reset}]}", "redis is not a point; there are: cluster"),
        ("{requests: [{say: help}], faults: [{at: store, do: 429}]}", "faults.0: 429 cannot happen at store"),
    ],
)
def test_a_bad_scenario_is_refused_with_the_place_and_the_cause(muster_rehearse, text, error):
    Path("bad.yaml").write_text(text)
    ran = muster_rehearse("bad.yaml")
    assert (ran.exit_code, ran.stdout) == (2, "")
    assert error in ran.stderr


def test_a_seeds_printed_scenario_gives_the_seeds_run(muster_rehearse):
    Path("s.yaml").write_text(muster_rehearse("--seed", 3, "--show").stdout)
    by_file, by_seed = (json.loads(muster_rehearse(*how, "--json").stdout) for how in (["s.yaml"], ["--seed", 3]))
    assert by_file["traces_sha256"] == by_seed["traces_sha256"]


def test_the_manual_names_every_invariant_point_and_fault():
    names = {*INVARIANTS, *POINTS, *(kind for kinds in POINTS.values() for kind in kinds)}
    assert {name for name in names if f"`{name}`" not in MANUAL} == set()
