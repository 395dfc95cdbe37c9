"""What a check finds, how checks run side by side, and how their findings are shown."""

import json
import re
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeVar

from bot.config.errors import SetupError
from bot.model.redaction import one_line

FindingStatus = Literal["ok", "off", "unknown", "failed"]
"""`off` is a choice or a normal state. `unknown` could not be checked."""

LIMIT_S = 15
LONGEST_TEXT = 2000
POLL_S = 0.1


class Finding(NamedTuple):
    check: str
    status: FindingStatus
    detail: str
    fix: str = ""
    missing: tuple[str, ...] = ()
    """Cluster rights, by name."""


@dataclass(frozen=True)
class DoctorCheck:
    name: str
    run: Callable[[], Iterable[Finding]]
    limit_s: float = LIMIT_S
    clears_up: bool = False
    """The command does not exit before it has ended, even on Ctrl-C."""

    @classmethod
    def already_found(cls, finding: Finding) -> "DoctorCheck":
        return cls(finding.check, lambda: [finding])


def misconfigured(check: str, error: SetupError) -> Finding:
    # After `token:`, the first word of the cause would be redacted as if it were the token.
    causes = re.sub(r"(: line \d+: \S+): ", r"\1 - ", str(error)).splitlines()
    return Finding(check, "failed", "; ".join(causes), "correct that; Muster does not start until then")


def run_together(checks: Sequence[DoctorCheck]) -> list[Finding]:
    """Run the checks in threads, and return their findings in order. One that overruns keeps what it had found."""
    began, found = time.monotonic(), [list[Finding]() for _ in checks]
    threads = [
        threading.Thread(target=_collect, args=(check, its), daemon=not check.clears_up)
        for check, its in zip(checks, found, strict=True)
    ]
    for thread in threads:
        thread.start()
    findings = []
    for check, thread, its in zip(checks, threads, found, strict=True):
        thread.join(max(0, began + check.limit_s - time.monotonic()))
        late = [Finding(check.name, "unknown", f"not finished in {check.limit_s:g} s")] if thread.is_alive() else []
        findings += [*its, *late]
    return findings


def _collect(check: DoctorCheck, found: list[Finding]) -> None:
    try:
        for finding in check.run():
            found.append(finding)
    except SetupError as error:
        found.append(misconfigured(check.name, error))
    except Exception as error:  # noqa: BLE001 - a check that breaks must neither pass nor hide the others
        found.append(Finding(check.name, "unknown", f"the check broke off ({type(error).__name__}: {error})"))


def passed(findings: Iterable[Finding]) -> bool:
    return all(each.status != "failed" for each in findings)


def as_text(findings: Sequence[Finding]) -> str:
    width, lines = max(len(each.check) for each in findings), []
    for each in map(_inert, findings):
        lines.append(
            f"{each.status.upper() if each.status == 'failed' else each.status:8} {each.check:{width}}  {each.detail}"
        )
        lines += [f"{'':{width + 11}}→ {each.fix}"] if each.fix else []
    return "\n".join(lines)


def summary(findings: Sequence[Finding]) -> str:
    counts = Counter(each.status for each in findings)
    return f"{counts['failed']} failed, {counts['unknown']} unknown, {counts['ok']} ok, {counts['off']} off"


def as_json(findings: Sequence[Finding]) -> str:
    report = {"passed": passed(findings), "checks": [_inert(each)._asdict() for each in findings]}
    return json.dumps(report, ensure_ascii=False, indent=2)


def _inert(finding: Finding) -> Finding:
    """Redact and escape the finding, much of which is what some server said."""
    check, detail, fix = (one_line(text, LONGEST_TEXT) for text in (finding.check, finding.detail, finding.fix))
    return finding._replace(check=check, detail=detail, fix=fix)


T = TypeVar("T")


def within(seconds: float, probe: Callable[[], T]) -> T:
    """Poll until `probe` gives a true answer or the time is up, and return its last answer."""
    deadline = time.monotonic() + seconds
    while not (found := probe()) and time.monotonic() < deadline:
        time.sleep(POLL_S)
    return found
