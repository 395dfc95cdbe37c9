"""Cuts spans into clauses, and tells which of them give an order."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from bot.nlu.spans import EVIDENCE, NAMES, PADDING, QUANTITIES, Span, after, before, kinds

Mood = Literal["order", "detail", "question", "denial", "withdrawal", "remark"]

VERBS = kinds("restart rollback roll scale step set factor inject full fault recover stop undo unsupported")
QUESTIONS = kinds("logs events diagnose status help tasks whoami")
DETAILS = NAMES | QUANTITIES | PADDING | kinds("to at by from for way more all pods kind whatif greeting close run")
"""What may stand in any order, or complete one from a clause of its own."""

_FAULT_TALK = kinds("drill fault inject strain")
_TIES_BACK = kinds("of condition after if aspect mark whether close polite")


@dataclass(frozen=True)
class Clause:
    spans: tuple[Span, ...]
    pasted: bool = False
    """Part of a log line or an alert."""
    supposed: bool = False
    """Part of a what-if, where "if we halved it" still says what to plan."""

    @cached_property
    def kinds(self) -> frozenset[str]:
        return frozenset(span.kind for span in self.spans)

    def has(self, *wanted: str) -> bool:
        return not self.kinds.isdisjoint(wanted)

    def may_have(self, *wanted: str) -> bool:
        return any(span.can_be(*wanted) for span in self.spans)

    @cached_property
    def opening(self) -> str:
        """The kind of the first word that matters."""
        return next((span.kind for span in self.spans if span.kind not in PADDING | {"greeting"}), "nothing")

    @cached_property
    def actions(self) -> frozenset[str]:
        """The changes that the clause speaks of, whether or not it orders them."""
        if self._ends_a_drill():
            return frozenset({"recover"} | (self.kinds & {"restart", "scale", "unsupported"}))
        found = set(self.kinds & {"restart", "rollback", "scale", "unsupported"})
        if self.has("roll"):
            found.add("rollback" if self.has("back") else "restart")
        if self.has("undo", "recover", "back") and self.has("version", "revision"):
            found.add("rollback")
        elif self.has("recover") or (self.has("undo") and self.has("duration")):
            found.add("scale" if self.has("to") and self.has("count", "number") else "recover")
        elif self.has("stop", "undo"):
            found.add("unsupported")
        if self.has("inject", "full", "fault") or (self.has("drill") and self.has("urge", "run") and not found):
            found.add("inject")
        elif not found and self._sizes():
            found.add("scale")
        return frozenset(found)

    @cached_property
    def mood(self) -> Mood:
        if self.pasted or self.opening == "because":
            return "remark"
        if self.has("withdraw") or (self.has("reject") and not self.actions):
            return "withdrawal"
        if self._asks():
            return "question"
        if self.has("not"):
            return "denial" if self.actions or not self.has("copula", *EVIDENCE) else "remark"
        if self.actions:
            return "remark" if self._reports() else "order"
        return "detail" if self.kinds <= DETAILS | {"set", "version"} else "remark"

    def _ends_a_drill(self) -> bool:
        ending = self.has("recover", "stop", "undo", "reject")
        removing = self.has("rollback") or any(span.kind == "step" and span.value == "down" for span in self.spans)
        return (ending and self.has(*_FAULT_TALK)) or (removing and self.has("drill", "strain"))

    def _sizes(self) -> bool:
        if self.has("factor") or (self.has("step", "more") and self.has("pods")):
            return True
        counted = self.has("count", "number", "replicas", "times", "half")
        loose = self.has("to", "at") and self.has("pods") and self.has("service")
        return counted and (self.has("step", "set", "more") or loose or (self.has("to") and self.kinds <= DETAILS))

    def _asks(self) -> bool:
        if self.supposed and self.actions:
            return False
        if self.has("diagnose", "help", "tasks", "whoami") or self.opening in ("whether", "which"):
            return True
        if self.has("whether") and not self.spans[-1].text.isascii():
            return True
        if self.opening == "copula" and self.spans[0].text.lower() in ("is", "are"):
            return True
        first = next((span.kind for span in self.spans if span.kind in VERBS | QUESTIONS | {"look"}), None)
        if first in QUESTIONS | {"look"}:
            return not self.has("not") and not self.supposed
        return self.has("logs", "events", "status", "which") and self.actions <= {"inject"} and not self.has("inject")

    def _reports(self) -> bool:
        """Whether the clause tells what happened, or what somebody else does."""
        if self.supposed:
            return False
        verbs = [index for index, span in enumerate(self.spans) if span.kind in VERBS]
        if self.has("past", "said", "subject", "copula") or any(self.spans[i].can_be("inflected") for i in verbs):
            return True
        if any(span.can_be("inflected") and span.text.lower().endswith("ed") for span in self.spans[1:]):
            return True
        if self.has("aspect"):
            # 把故障撤了 orders; 把 cart 扩到 12 了 and 故障撤了 report.
            urged = self.has("urge", "request", "close")
            return not (urged and any(after(self.spans, i, ("filler",)).kind == "aspect" for i in verbs))
        return self.actions == {"inject"} and self.has("symptom") and not self.has("inject", "drill", "full")


def clauses_of(spans: Sequence[Span]) -> list[Clause]:
    supposed = any(span.kind == "whatif" for span in spans)
    clauses = []
    for line in _lines(spans):
        pasted = any(span.kind == "stamp" for span in line) or _is_alert(line)
        clauses += [Clause(tuple(part), pasted, supposed) for part in _parts(line) if part]
    return clauses


def _lines(spans: Sequence[Span]) -> list[list[Span]]:
    lines: list[list[Span]] = [[]]
    for span in spans:
        if span.kind == "newline":
            lines.append([])
        else:
            lines[-1].append(span)
    return lines


def _is_alert(line: Sequence[Span]) -> bool:
    """A line that starts with a bracketed tag, such as [FIRING:1] or 【告警】, other than a place or a ticket."""
    return len(line) > 1 and line[0].text in "[【" and line[1].kind in ("metric", "unknown", "symptom")


def _parts(line: Sequence[Span]) -> Iterator[list[Span]]:
    part: list[Span] = []
    ordered = False
    for index, span in enumerate(line):
        if span.kind in ("break", "and") or _starts_clause(line, index, ordered):
            yield part
            part, ordered = [], False
        if span.kind not in ("break", "and"):
            part.append(span)
            ordered = ordered or (span.kind in VERBS and span.kind != "fault")
    yield part


def _starts_clause(line: Sequence[Span], index: int, ordered: bool) -> bool:
    """People leave out commas, above all when they dictate."""
    span, last = line[index], before(line, index)
    if span.kind == "because" or (last.kind in ("mark", "close") and span.kind not in ("mark", "close")):
        return True
    if (
        span.kind == "not"
        and last.kind in NAMES | QUANTITIES
        and after(line, index, PADDING).kind in NAMES | QUANTITIES
    ):
        return True
    if ordered and span.kind == "for" and after(line, index, PADDING | {"time", "unknown"}).kind == "occasion":
        return True
    if ordered and span.text.lower() in ("it's", "its"):
        return True
    if span.kind in _TIES_BACK or span.text == "再":
        return False
    if last.kind == "aspect":
        return True
    if ordered:
        return span.kind in EVIDENCE - {"resource"} and last.end < span.start and not span.text.isascii()
    return last.kind in ("symptom", "occasion") and span.kind in (VERBS - {"fault", "stop"}) | {"request", "urge"}
