"""Writes a campaign's report as text, JSON, HTML, a badge, JUnit or SARIF."""

import json
import re
from pathlib import Path
from urllib.parse import quote

from bot.cards.pages import JUnitCase, junit
from bot.model.base import Json
from bot.rehearsal.campaign import CampaignReport, Failure, SavedCase
from bot.rehearsal.case import SCENARIO, render
from bot.rehearsal.invariants import Breach

FAILURES_ON_TERMINAL = 20
_CONTROL = re.compile("[\x00-\x1f\x7f]")


def as_text(report: CampaignReport) -> str:
    lines = []
    for name, score in report.invariants.items():
        verdict = f"BREACHED in {score.breached_in}" if score.breached_in else "held"
        lines.append(f"{name:<18} {score.meaning:<54} {verdict}")
    for failure in report.failures[:FAILURES_ON_TERMINAL]:
        lines += ["", *(f"{each.invariant}: {_described(failure, each)}" for each in failure.breaches)]
        if case := failure.case:
            lines += [f"  first cause: {case.first_cause}", f"  to test a fix: pytest {case.folder}"]
    if more := report.failures[FAILURES_ON_TERMINAL:]:
        lines += ["", f"and {len(more)} more, which --json lists"]
    return "\n".join([*lines, "", *_figures(report), _verdict(report), ""])


def as_json(report: CampaignReport) -> str:
    return report.model_dump_json(indent=2) + "\n"


def as_html(report: CampaignReport) -> str:
    return render("report.html", report=report, verdict=_verdict(report), figures=_figures(report))


def as_badge(report: CampaignReport) -> str:
    return render("badge.svg", message=_verdict(report), passed=report.passed)


def as_junit(report: CampaignReport) -> str:
    """One test for each invariant."""
    cases = []
    for name, score in report.invariants.items():
        message = f"breached in {score.breached_in} of {report.runs}: {score.meaning}"
        text = "\n".join(
            _described(failure, each)
            for failure in report.failures
            for each in failure.breaches
            if each.invariant == name
        )
        cases.append(JUnitCase(name, "failure" if score.breached_in else "passed", message, text))
    return junit("muster rehearse", "rehearsal", cases, report.wall_s)


def as_sarif(report: CampaignReport) -> str:
    rules = [{"id": name, "shortDescription": {"text": score.meaning}} for name, score in report.invariants.items()]
    results = [
        {
            "ruleId": each.invariant,
            "level": "error",
            "message": {"text": _described(failure, each)},
            "locations": [_location(case.folder / SCENARIO)] if (case := _case_for(failure, report)) else [],
        }
        for failure in report.failures
        for each in failure.breaches
    ]
    run = {"tool": {"driver": {"name": "muster rehearse", "rules": rules}}, "results": results}
    log = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    return json.dumps(log, indent=2) + "\n"


def _case_for(failure: Failure, report: CampaignReport) -> SavedCase | None:
    """The failure's own case, or else the first of its kind. Code scanning drops a result with no location."""
    alike = (each.case for each in report.failures if each.breaches[0].invariant == failure.breaches[0].invariant)
    return failure.case or next(alike)


def _location(file: Path) -> Json:
    uri = file.as_uri() if file.is_absolute() else quote(file.as_posix())
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": 1}}}


def _described(failure: Failure, breach: Breach) -> str:
    """Describe a breach on one line, without the control characters that XML and terminals cannot take."""
    return f"seed {failure.seed}: {_CONTROL.sub(' ', breach.detail)}"


def _verdict(report: CampaignReport) -> str:
    if report.passed:
        return f"{report.runs} of {report.runs} passed"
    return f"{len(report.failures)} of {report.runs} failed"


def _figures(report: CampaignReport) -> list[str]:
    struck = sum(count for kinds in report.faults.values() for count in kinds.values())
    tasks = ", ".join(f"{count} {state}" for state, count in report.tasks.items()) or "none"
    return [
        f"Faults: {struck} struck, {report.faults_unused} never reached. Tasks: {tasks}.",
        f"Cluster writes: {report.writes}. Extra copies of cards: {report.extra_copies}. "
        f"Most retries in a minute: {report.most_retries}. Slowest resumption: {report.slowest_resume_s:g} s.",
        f"{report.virtual_s:.0f} virtual seconds in {report.wall_s:g} s. Trace SHA-256: {report.traces_sha256}",
    ]
