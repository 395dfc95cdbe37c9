"""Matches the names and numbers of a model's answer with those of the message, in both directions."""

from collections.abc import Iterator, Sequence

from bot.model.base import Json
from bot.model.intent import Catalogue
from bot.nlu.clauses import Clause, spans_of
from bot.nlu.doubts import Unsettled
from bot.nlu.grammar import Grammar
from bot.nlu.llm.prompt import SPOKEN, Reply
from bot.nlu.reading import Reading
from bot.nlu.remarks import check_remark
from bot.nlu.slots import SIZES
from bot.nlu.spans import NAMES, QUANTITIES, Span, Words, before
from bot.nlu.text import key_of

_NAMED = ("service", "node", "env", "cluster", "namespace")
_TAKES = {name: {*each.public_slots(), *(each.takes & {"duration_s"})} for name, each in SPOKEN.items()}
# A fault's strengths are its skill's to allow.
_TAKES |= {"inject": _TAKES["inject"] - {"percent", "latency_ms"}, "recover": set()}


class Ungrounded(Exception):
    """A model's answer says what the message does not, or leaves out what it does. The text quotes neither."""


def traced(reply: Reply, clauses: Sequence[Clause], grammar: Grammar) -> tuple[Reading, bool]:
    """The answer as an intent, and whether its service or fault is one that the message does not name."""
    words = Words(spans_of(clauses))
    stated = reply.model_dump(exclude_none=True, exclude={"action", "quote", "tool", "argument", "dry_run"})
    names, guessed = _names({slot: stated.pop(slot) for slot in _NAMED if stated.get(slot)}, words, grammar)
    if reply.action not in _TAKES:
        return Reading.model_validate({"action": reply.action, **names}), guessed
    takes = set(_TAKES[reply.action])
    if reply.action == "inject":
        guessed |= _check_fault(stated.get("fault", ""), "node" in names, words, grammar.catalogue)
        takes.update(grammar.catalogue.faults[stated.get("fault", "")].parameters)
    if stated.keys() - takes or len(stated.keys() & SIZES) > 1 or {"pods", "pods_percent"} <= stated.keys():
        raise Ungrounded("its values do not fit its action")
    if reply.action != "inject" and (words.has("pod") or ("node" in names and reply.action != "recover")):
        raise Ungrounded("its action is for a whole service")
    _check_numbers({slot: value for slot, value in stated.items() if slot != "fault"}, clauses, reply.action)
    pod = next((span.text.lower() for span in words.spans if span.kind == "pod"), None)
    slots = {**names, **stated, "pod": pod, "dry_run": bool(reply.dry_run) or words.has("whatif")}
    return Reading.model_validate({"action": reply.action, **slots}), guessed


def _names(stated: Json, words: Words, grammar: Grammar) -> tuple[Json, bool]:
    names = {slot: _known_name(slot, spelling, grammar) for slot, spelling in stated.items()}
    typed = {(span.kind.replace("pod", "service"), span.value) for span in words.spans if span.kind in NAMES}
    if typed - names.items() or words.has("elsewhere") or {"service", "node"} <= names.keys():
        raise Ungrounded("a name in the message is not accounted for")
    added = dict(names.items() - typed)
    if "cluster" in names and added.get("env") == grammar.catalogue.clusters[names["cluster"]].env:
        del added["env"], names["env"]
    if added.keys() - {"service"} or (added and not words.has("unknown", "metric")):
        raise Ungrounded("one of its names is not in the message")
    return names, bool(added)


def _known_name(slot: str, spelling: str, grammar: Grammar) -> str:
    if slot == "env":
        return spelling
    for meaning in grammar.vocabulary.meanings(key_of(spelling)):
        if meaning.kind == slot:
            return str(meaning.value)
    raise Ungrounded(f"its {slot} does not exist")


def _check_fault(name: str, on_node: bool, words: Words, catalogue: Catalogue) -> bool:
    if name not in catalogue.faults or (catalogue.faults[name].target == "node") != on_node:
        raise Ungrounded("its fault does not exist for that target")
    if any(span.kind == "fault" and name not in span.value for span in words.spans):
        raise Ungrounded("the message names another fault")
    return not words.has("fault")


def _check_numbers(stated: Json, clauses: Sequence[Clause], action: str) -> None:
    """Each number of the answer uses up one of the message. Any that is left has to be part of a reason."""
    unused = {span.start: span for span in spans_of(clauses)}
    for slot, value in stated.items():
        source = next((span for span in unused.values() if (slot, value) in _values_of(span)), None)
        if source is None:
            raise Ungrounded(f"its {slot} is not in the message")
        del unused[source.start]
    for clause in clauses:
        left = [index for index, span in enumerate(clause.spans) if span.start in unused and span.kind in QUANTITIES]
        if any(before(clause.spans, index).kind != "from" for index in left) and not _is_reason(clause, action):
            raise Ungrounded("a number in the message is not accounted for")


def _is_reason(clause: Clause, action: str) -> bool:
    try:
        check_remark(clause, action, None)
    except Unsettled:
        return False
    return clause.mood == "remark"


def _values_of(span: Span) -> Iterator[tuple[str, float]]:
    """Each slot that the span could fill, and with what."""
    value = span.value
    match span.kind:
        case "number" | "count":
            yield from (("replicas", value), ("replicas_delta", value), ("replicas_delta", -value), ("pods", value))
            yield from (("revision", value), ("percent", value)) if span.kind == "number" else ()
        case "article":
            yield from (("replicas_delta", 1), ("replicas_delta", -1), ("pods", 1))
        case "percent":
            yield from (("percent", value), ("pods_percent", value))
            yield from (("replicas_factor", round(1 + sign * value / 100, 4)) for sign in (1, -1))
        case "half":
            yield from (("replicas_factor", 0.5), ("replicas_factor", 1.5), ("pods_percent", 50))
        case "factor" | "times":
            yield "replicas_factor", float(value)
        case "duration":
            yield from (("duration_s", value), ("latency_ms", value * 1000))
        case "latency":
            yield "latency_ms", value
        case "replicas" | "revision":
            yield span.kind, value
        case "full":
            yield "percent", 100
        case "all":
            yield "pods_percent", 100
