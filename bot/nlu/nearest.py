"""The requests that come closest to a sentence that was not understood. They are only ever shown, to be typed."""

from collections.abc import Iterator

from rapidfuzz import process
from rapidfuzz.distance import OSA

from bot.nlu.grammar import Grammar
from bot.nlu.reading import Reading
from bot.nlu.sentence import Sentence
from bot.nlu.spans import Words
from bot.nlu.text import fold
from bot.operations import OPERATIONS

MOST_FORMS = 3

_SPELLINGS = {word: word for word in ("scale", "restart", "rollback", "inject", "status", "logs", "events")} | {
    "reboot": "restart",
    "revert": "rollback",
}


def nearest(sentence: Sentence) -> list[Reading]:
    words = sentence.words
    where = {kind: _only(words, kind) for kind in ("service", "node", "env", "cluster")}
    forms = [
        Reading.model_validate({"action": action, **where, **values})
        for action in dict.fromkeys(_likely_actions(sentence))
        if (values := _values(action, words, sentence.grammar)) is not None
        and (action == "inject" or not where["node"])
    ]
    return forms[:MOST_FORMS]


def _likely_actions(sentence: Sentence) -> Iterator[str]:
    spoken_of = [action for clause in sentence.clauses for action in OPERATIONS if action in clause.actions]
    unknown = [fold(span.text) for span in sentence.spans if span.kind == "unknown" and len(span.text) > 3]
    close = (process.extractOne(word, list(_SPELLINGS), scorer=OSA.distance, score_cutoff=1) for word in unknown[:20])
    spoken_of += [_SPELLINGS[match[0]] for match in close if match]
    if spoken_of:
        yield from spoken_of
    elif sentence.words.has("count", "number"):
        yield from ("scale", "status")
    elif sentence.words.has("service"):
        yield from ("status", "diagnose", "restart")


def _values(action: str, words: Words, grammar: Grammar) -> dict[str, object] | None:
    if action == "scale" and words.has("step", "by", "more"):
        fewer = any(span.value == "down" for span in words.spans)
        count = _whole(words, "count", "number")
        return {"replicas_delta": count and (-count if fewer else count), "duration_s": _whole(words, "duration")}
    if action == "scale":
        return {"replicas": _whole(words, "count", "number"), "duration_s": _whole(words, "duration")}
    if action != "inject":
        return {}
    faults = grammar.catalogue.faults
    named = [name for span in words.spans if span.kind == "fault" for name in sorted(span.value)]
    fault = next((name for name in named if (faults[name].target == "node") == words.has("node")), None)
    if fault is None:
        return None
    strength = {"percent": _whole(words, "percent"), "latency_ms": _whole(words, "latency")}
    taken = {slot: strength[slot] for slot in faults[fault].parameters}
    return {"fault": fault, "duration_s": _whole(words, "duration"), **taken}


def _only(words: Words, *wanted: str) -> object:
    values = {span.value for span in words.spans if span.kind in wanted}
    return values.pop() if len(values) == 1 else None


def _whole(words: Words, *wanted: str) -> int | None:
    value = _only(words, *wanted)
    return int(value) if isinstance(value, float | int) and value == int(value) else None
