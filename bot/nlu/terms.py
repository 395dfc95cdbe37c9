"""The slots of a repair that a word fills, such as `memory` or `limit`, and the rules for the values beside them."""

import re

from bot.nlu.repairs import REPAIRS, UNDOING
from bot.nlu.sentence import NOTHING, PADDING, Sentence, Span, Words, kinds

_NAME = "[a-z0-9][-a-z0-9.]{0,62}"
_HYPHENATED = "[a-z0-9]{1,40}[-.][-a-z0-9.]{1,60}"
# Each gives the name that it matches a second meaning.
_NAMED = {
    "container": re.compile(
        rf"(?:(?<!\S)--?c(?:ontainers?)?[ =]|container[ =:]|容器[ :]?)({_NAME})|(?<![-a-z0-9])({_NAME})"
        r"(?= ?(?:container|sidecar|容器|边车|(?:的 ?)?(?:memory|mem|cpu|image|内存|镜像)|=(?=\S+:v?[0-9]+\.)))"
    ),
    "config_map": re.compile(
        rf"(?:config ?map|\bcm)[ /]({_HYPHENATED}|{_NAME}(?= back| in | of |$))"
        rf"|(?<![-a-z0-9])({_NAME})(?= config ?map)"
    ),
    "item": re.compile(r"(?<![\w.-])(?!spec\.)([a-z]\w{0,40}(?:[._][a-z]\w{0,40}){1,6})", re.ASCII),
}
_UNDONE = {"autoscaler": "set-autoscaler", "compute": "set-resources", "variable": "set-variable"}
BEYOND = dict.fromkeys(("above", "over", "past", "beyond"), "most") | dict.fromkeys(("below", "under"), "least")
_USUAL_CONTAINERS = ("app", "db", "cache")
_MAY_BE_A_NAME = kinds("unknown stranger")


def mark_names(sentence: Sentence, folded: str) -> None:
    """Mark the containers, ConfigMaps and keys, which no catalogue lists, and the numbers that may be tags."""
    starts = {span.start: span for span in sentence.spans}
    for kind, pattern in _NAMED.items():
        for match in pattern.finditer(folded):
            span = starts.get(match.start(match.lastindex or 0))
            if span and (span.kind in _MAY_BE_A_NAME or (kind == "container" and span.text in _USUAL_CONTAINERS)):
                span.mean(span.meanings | {kind: span.text if kind == "item" else span.text.lower()})
    for span in sentence.spans if any(span.can_be(*UNDOING) for span in sentence.spans) else ():
        if undone := next((action for kind, action in _UNDONE.items() if span.can_be(kind)), None):
            span.mean(span.meanings | {"undone": undone})
    for span in sentence.spans:
        if span.kind == "variable":
            span.mean(span.meanings | {"item": span.value})
        elif span.kind == "number" and "." in span.text:
            span.mean(span.meanings | {"decimal": None})
        elif span.can_be("container") and sentence.before(span).can_be("container"):
            span.mean({kind: value for kind, value in span.meanings.items() if kind != "container"})


def terms_of(action: str, sentence: Sentence, cue: Span) -> dict[str, dict[object, Span]]:
    """For each slot, the values that the order's clause gives it, or failing that the other clauses."""
    own, found = sentence.clauses[cue.clause], {}
    for slot, kind in REPAIRS[action].terms.items() if action in REPAIRS else ():
        spans = [span for span in sentence.spans if span.can_be(kind) and not span.can_be("denied", "retracted")]
        spans = [span for span in spans if span is not cue or kind != "undone"]
        # The 申请 of 申请把内存调到 4Gi only asks.
        spans = [span for span in spans if span.kind != "request" or sentence.before(span, ("subject",)) is not NOTHING]
        near = [span for span in spans if span.clause == cue.clause]
        near = near or [span for span in spans if _reaches(kind, sentence.clauses[span.clause], own)]
        if values := {span.text.lower() if kind == "pod" else span.meanings[kind]: span for span in near[:4]}:
            found[slot] = values
    return found


def _reaches(kind: str, other: Words, own: Words) -> bool:
    """Whether a word of another clause is about the order, as in "the memory limit is too low, double it"."""
    if kind in ("container", "config_map", "item"):
        return len(other.spans) <= 3 and not other.has("symptom", "copula")
    return kind != "bound" or not own.may_have("compute") or len(other.spans) <= 2


def side_of(number: Span, sentence: Sentence) -> str | None:
    """`most` for the 20 of "max 20", "20 max" and "between 4 and 20", `least` for the 4, and None if no word says."""
    earlier = next(
        (
            span
            for span in sentence.walk(number, -1)
            if span.can_be("most", "least")
            or (span.kind in ("number", "count") and sentence.before(span).kind != "from")
        ),
        None,
    )
    if (limit := sentence.before(number).text.lower()) in BEYOND and sentence.clauses[number.clause].has("not"):
        return BEYOND[limit]
    if earlier and earlier.kind not in ("number", "count"):
        return "most" if earlier.can_be("most") else "least"
    if (later := sentence.after(number, PADDING | {"pods", "at"})).can_be("most", "least"):
        return "most" if later.can_be("most") else "least"
    if sentence.text[: number.start].rstrip().lower().endswith(" up to") and not sentence.may_have("least"):
        return "most"
    if any(span.meanings.get("bound") == "limit" for span in sentence.walk(number, -1)) and not sentence.may_have(
        "least", "compute"
    ):
        return "most"
    numbers = sentence.of_kind("number", "count")[-2:]  # those before are the old range
    if sentence.may_have("most") != sentence.may_have("least"):
        return "most" if sentence.may_have("most") else "least"
    is_a_range = len(numbers) == 2 and numbers[0].value < numbers[1].value and numbers[1].index - numbers[0].index < 3
    if is_a_range and sentence.before(numbers[0]).kind != "from":
        return "least" if number is numbers[0] else "most"
    return None


def is_aimed_at(tag: Span, sentence: Sentence) -> bool:
    """As in "roll back to 2.13.4" and 退回 2.13.4. In "revert 2.13.4" it is the one to leave."""
    lead = next((span for span in sentence.walk(tag, -1, PADDING) if not span.can_be("version", "image")), NOTHING)
    return lead.kind in ("to", "back") or lead.text.endswith(("回", "到"))


def is_a_step(value: Span, sentence: Sentence) -> bool:
    """As in "by 5", "add 512Mi" and "1Gi more", none of which says what the new value is."""
    lead = sentence.before(value, PADDING)
    return lead.kind in ("by", "step", "scale" if not lead.text.isascii() else "by") or (
        lead.kind != "to" and not lead.text.endswith("to") and sentence.clauses[value.clause].has("step", "more")
    )
