"""Reads a question. A misread one changes nothing, so unknown words are let through."""

from collections.abc import Sequence

from bot.model.intent import Intent
from bot.nlu.changes import ChangeReader
from bot.nlu.clauses import Clause
from bot.nlu.doubts import Unsettled
from bot.nlu.slots import Slots
from bot.nlu.spans import NAMES, PADDING, TARGETS, Span, before

_BY_PRECEDENCE = ("diagnose", "logs", "events", "whoami", "tasks", "help", "status")


def read_question(clauses: Sequence[Clause], changes: ChangeReader) -> Intent:
    asking = [span for clause in clauses if clause.mood in ("question", "detail") for span in clause.spans]
    spans = [span for clause in clauses for span in clause.spans]
    action = _asked(asking, spans)
    if action in ("help", "whoami", "tasks"):
        return Intent.model_validate({"action": action})
    slots = Slots()
    slots.put_names(asking)
    given = slots.values.keys() | (TARGETS if slots.values.keys() & TARGETS else set())
    slots.put_names([span for span in spans if span.kind in NAMES - given])
    if action == "logs" and (lines := _line_count(asking)):
        slots.put("log_lines", lines.value, lines)
    intent = Intent.model_validate({"action": action, **slots.values})
    if elsewhere := [span for span in asking if span.kind == "elsewhere"]:
        raise Unsettled("unread", elsewhere)
    return intent if intent.service or intent.node else _without_target(intent, spans, changes)


def _asked(asking: Sequence[Span], spans: Sequence[Span]) -> str:
    present = {span.kind for span in asking}
    troubled = any(span.kind == "symptom" for span in spans)
    targeted = any(span.kind in TARGETS for span in spans)
    if "help" in present and targeted and troubled:
        return "diagnose"
    if "drill" in present and not targeted and present & {"which", "look", "whether"}:
        return "tasks"
    action = next((kind for kind in _BY_PRECEDENCE if kind in present), None)
    if troubled and (action is None or (action == "status" and not targeted)):
        return "diagnose" if "look" in present or not targeted else "status"
    return action or "status"


def _line_count(spans: Sequence[Span]) -> Span | None:
    for index, span in enumerate(spans):
        if span.kind == "lines" or (span.kind == "number" and before(spans, index).kind in ("version", "logs")):
            return span
    return None


def _without_target(intent: Intent, spans: Sequence[Span], changes: ChangeReader) -> Intent:
    unknown = [span for span in spans if span.kind == "unknown"]
    for span in unknown[:3]:
        doubt = changes.unknown([span], intent)
        if span.text.isascii() and (
            "-" in span.text or len(unknown) == 1 or (len(span.text) > 3 and doubt.doubt.candidates)
        ):
            raise doubt
    present = {span.kind for span in spans}
    placed = bool(present & (NAMES | {"pods", "label", "all"}))
    if intent.action == "diagnose" and (placed or not unknown):
        return intent
    if intent.action == "events" and present & NAMES:
        return intent
    if present.isdisjoint(("logs", "events", "status")) and not present <= PADDING | NAMES | {"look", "pods"}:
        return Intent(action="none")
    raise Unsettled("no_target", partial=intent)
