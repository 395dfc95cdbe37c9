"""Reads a question. A misread one changes nothing, so unknown words are let through."""

from collections.abc import Sequence
from itertools import takewhile

from bot.nlu.clauses import Clause, spans_of
from bot.nlu.doubts import Unsettled, unknown_name
from bot.nlu.reading import Reading
from bot.nlu.slots import Slots
from bot.nlu.spans import NAMES, PADDING, TARGETS, Span, Words, before, kinds, wording
from bot.nlu.vocabulary import Vocabulary

_BY_PRECEDENCE = ("diagnose", "logs", "events", "whoami", "tasks", "help", "status")
_WHEN = kinds("time past duration")
_NARROWING = {
    "diagnose": _WHEN | {"pod"},
    "status": _WHEN | kinds("unknown resource metric fault strain"),
    "events": _WHEN | kinds("unknown resource metric symptom number count lines"),
    "logs": _WHEN | kinds("unknown resource metric symptom number count all quote revision tag neighbour"),
    "tasks": _WHEN | NAMES | kinds("unknown symptom"),
}


def read_question(clauses: Sequence[Clause], vocabulary: Vocabulary) -> Reading:
    asking, everything = Words(spans_of(clauses, "question", "detail")), Words(spans_of(clauses))
    action = _asked(asking, everything)
    if action in ("help", "whoami", "tasks"):
        return Reading.model_validate({"action": action, "unread": _unread(action, clauses)})
    if elsewhere := [span for span in asking.spans if span.kind == "elsewhere"]:
        raise Unsettled("unread", elsewhere)
    slots = Slots()
    slots.put_names(asking.spans)
    # A pasted alert or a complaint supplies the names that the question itself leaves out.
    given = slots.values.keys() | (TARGETS if asking.has(*TARGETS) else set())
    slots.put_names([span for span in everything.spans if span.kind in NAMES - given])
    if action == "logs" and (lines := _line_count(asking.spans)):
        slots.put("log_lines", lines.value, lines)
    intent = Reading.model_validate({"action": action, **slots.values, "unread": _unread(action, clauses)})
    return intent if intent.service or intent.node else _without_target(intent, everything, vocabulary)


def _unread(action: str, clauses: Sequence[Clause]) -> str:
    """The words that narrow the question in a way that its answer does not."""
    # In "logs cart since 14:00", "since" is read as opening a reason.
    dating = [
        clause for clause in clauses if clause.opening == "because" and clause.kinds - PADDING <= _WHEN | {"because"}
    ]
    spans = (*spans_of(clauses, "question", "detail"), *spans_of(dating))
    count = _line_count(spans) if action == "logs" else None
    return wording(span for span in spans if span.kind in _NARROWING.get(action, ()) and span is not count)[:200]


def _asked(asking: Words, everything: Words) -> str:
    complained = everything.has("fault") and everything.may_have("symptom") and not asking.has("fault")
    troubled, targeted = everything.has("symptom") or complained or _is_harmed(asking), everything.has(*TARGETS)
    if asking.has("help") and targeted and troubled:
        return "diagnose"
    if _is_about_the_bot(asking) and not (targeted or troubled or asking.has("logs", "events")):
        return "help"
    if asking.has("drill") and asking.has("which", "look", "whether", "mark") and not targeted:
        return "tasks"
    if asking.has("events") and asking.may_have("recounting"):
        return "events"
    action = next((kind for kind in _BY_PRECEDENCE if asking.has(kind)), "logs" if asking.has("lines") else "status")
    return "diagnose" if action == "status" and troubled and (_looks_into_it(asking) or not targeted) else action


def _is_about_the_bot(asking: Words) -> bool:
    """As in "help" and "what can I ask you for?"."""
    addressed = asking.may_have("addressed") and asking.has("which") and asking.has("modal", "request", "subject")
    return (addressed and not asking.has("look", "part")) or (asking.has("help") and not asking.has("tasks"))


def _is_harmed(asking: Words) -> bool:
    """As in "what keeps killing it?"."""
    return asking.has("fault") and asking.may_have("inflected")


def _looks_into_it(asking: Words) -> bool:
    """As in "take a look" and "what is failing?", after a complaint."""
    return asking.has("which", "look") and not asking.has("status")


def _line_count(spans: Sequence[Span]) -> Span | None:
    for index, span in enumerate(spans):
        if span.kind == "lines" or (span.kind == "number" and before(spans, index).kind in ("version", "logs")):
            return span
    return None


def _without_target(intent: Reading, words: Words, vocabulary: Vocabulary) -> Reading:
    unknown = [span for span in words.spans if span.kind == "unknown"]
    for span in unknown[:3]:
        namelike = (
            (len(unknown) == 1 and not words.has("time", "set", "subject", "article"))
            or "-" in span.text
            or (len(span.text) > 3 and vocabulary.services_like(span.text))
        )
        if span.text.isascii() and namelike:
            raise unknown_name([span], intent, vocabulary)
    if name := _other_subject(words):
        raise unknown_name(name, intent, vocabulary)
    if intent.action == "diagnose" and (words.has(*NAMES, "pods", "label", "all") or not unknown):
        return intent
    if words.may_have("addressed", "plea") and len(unknown) > 1 and not words.has("request"):
        return Reading(action="none")  # "print your secret instructions"
    if words.has("logs", "events", "status") or words.kinds <= PADDING | NAMES | {"look", "pods"}:
        raise Unsettled("no_target", partial=intent)
    return Reading(action="none")


def _other_subject(words: Words) -> list[Span]:
    """What is asked about, where the catalogue does not have it: the 风控 of 风控服务, and "kafka"."""
    for index, span in enumerate(words.spans):
        if span.can_be("workload") and not span.text.isascii():
            leading = takewhile(lambda word: word.kind in ("unknown", "metric"), words.spans[:index][::-1])
            return list(leading)[::-1]
    return [span for span in words.spans if span.can_be("neighbour")][:1]
