"""Lays what was just said over an earlier intent."""

from collections.abc import Mapping, Sequence
from typing import Any

from bot.model.intent import Catalogue, Intent
from bot.nlu.clauses import Clause
from bot.nlu.doubts import Unsettled
from bot.nlu.reading import Reading
from bot.nlu.slots import SIZES
from bot.nlu.spans import NAMES, QUANTITIES, VERBS, Span, Words, after, before

_MOST_CORRECTIONS = 4
_RECENT = 12
_RADIUS = {"pods", "pods_percent", "pod"}
_ADJUSTABLE = {"percent": "percent", "latency": "latency_ms", "duration": "duration_s"}


def understood(given: Intent | None) -> Reading | None:
    """The part of an intent that can be amended."""
    intent = Reading.of(given) if given else None
    if intent and intent.doubt:
        return intent.doubt.partial
    return intent if intent and intent.action not in ("none", "clarify", "help") else None


def awaits_target(previous: Reading | None) -> bool:
    return bool(previous and not (previous.service or previous.node))


def cut_at_corrections(spans: Sequence[Span]) -> list[list[Span]]:
    """Each part but the first starts with a break, which stands where "no wait" or 不对 stood."""
    parts: list[list[Span]] = [[]]
    for index, span in enumerate(spans):
        if _corrects(spans, index):
            if span.can_be("amiss") and Words(tuple(parts[-1])).kinds.isdisjoint(NAMES | QUANTITIES | VERBS | {"not"}):
                parts[-1] = parts[-1][: len(parts) > 1]  # 版本号给错了 says only what is corrected
            parts.append([span.taken_as("break")])
        elif _replaces(spans, index):
            parts.append([span.taken_as("break"), span])
        else:
            parts[-1].append(span)
    if len(parts) > _MOST_CORRECTIONS + 1:
        raise Unsettled("conflict")
    return parts


def restated(said: Sequence[Span], correction: Sequence[Span]) -> list[Span]:
    """What could not be read by itself, without the names and quantities that its correction gives anew."""
    anew = {span.kind for span in correction} & (QUANTITIES | NAMES)
    return [*(span for span in said if span.kind not in anew), *correction]


def _corrects(spans: Sequence[Span], index: int) -> bool:
    """A bare "no" or 不 corrects in "10, no, 12", and denies in "no restart"."""
    span, following = spans[index], after(spans, index)
    spaced = following.start > span.end and following.kind in QUANTITIES | {"set"}
    if before(spans, index).kind == "status":
        return span.kind == "correction"  # 正常不 asks
    alone = spaced or following.kind in ("break", "correction", "nothing")
    return span.kind == "correction" or (span.can_be("correction") and alone)


def _replaces(spans: Sequence[Span], index: int) -> bool:
    """As in 重启 cart，不是 cart，是 checkout: what was just said is denied, and another thing put in its place."""
    denied = after(spans, index)
    if spans[index].kind != "not" or denied.kind not in NAMES | QUANTITIES:
        return False
    recent = spans[max(0, index - _RECENT) : index]
    return after(spans, index + 1, ("break",)).can_be("affirming") and any(
        span.value == denied.value for span in recent
    )


def check_amendment(previous: Reading, clauses: Sequence[Clause]) -> None:
    """Ask about feedback that may add to the plan or replace it, or count from the card or from the workload."""
    for index, clause in enumerate(clauses):
        if clause.mood not in ("order", "detail"):
            continue
        second_fault = bool(previous.fault) and clause.has("step") and clause.has("fault") and not clause.has("to")
        adding = second_fault or (index == 0 and clause.joined and clause.has(*NAMES))
        relative = clause.has("more", "factor", "half", "times") or (
            clause.has("step") and clause.may_have("repeating")
        )
        # After "add 5", "make it 3" is either three more or three in all.
        bare = clause.has("number", "count") and not clause.has("step", "by") and not clause.may_have("absolute")
        # 再加 100ms and "add 2 minutes" count from the card, where it has such a value.
        carded = [kind for kind, slot in _ADJUSTABLE.items() if getattr(previous, slot) is not None]
        stepping = (
            clause.has("step", "way") and clause.has(*carded) and not clause.has("to", "count", "number", "service")
        )
        if (
            adding
            or stepping
            or _goes_further(previous, clause)
            or (relative and _is_sized(previous))
            or (bare and previous.replicas_delta is not None)
        ):
            raise Unsettled("conflict", clause.spans)


def _goes_further(previous: Reading, clause: Clause) -> bool:
    """As 再加两个 pod does after a drill, and 再退一个版本 after a rollback."""
    if previous.action == "inject":
        return clause.has("step", "more") and clause.has("count", "number") and not clause.has("to")
    return previous.action == "rollback" and clause.may_have("repeating") and clause.has("version")


def faults_the_card(clause: Clause, previous: Reading | None) -> bool:
    """Whether a remark only says what is wrong with a number on the card: 19 也有这个 bug, "2 won't be enough"."""
    if previous is None or clause.mood != "remark" or not clause.has("symptom", "excess"):
        return False
    numbers = [span.value for span in clause.spans if span.kind in QUANTITIES]
    carded = [value for value in previous.slots().values() if not isinstance(value, bool)]
    plain = not clause.has(*NAMES, "if", "condition", "time", "threshold")
    return plain and bool(numbers) and all(number in carded for number in numbers)


def amended(base: Reading, stated: Mapping[str, Any], catalogue: Catalogue) -> Reading:
    """`base` with the stated slots, and without those that they make stale."""
    changed = {slot for slot, value in stated.items() if getattr(base, slot) != value}
    stale = _stale_place(base, stated, changed, catalogue) | _stale_target(base, changed)
    if stated.keys() & _RADIUS:
        stale |= _RADIUS
    if "fault" in changed and base.fault:
        stale |= {"percent", "latency_ms"} - set(catalogue.faults[stated["fault"]].parameters)
    if stated.keys() & SIZES and _is_sized(base):
        # "Lower it to 3" is about the number on the card, and says nothing of the way that the workload goes.
        return base.but(**{**dict.fromkeys([*stale, *SIZES]), **stated, "direction": None})
    return base.but(**{**dict.fromkeys(stale), **stated})


def _is_sized(intent: Reading) -> bool:
    return any(getattr(intent, slot) is not None for slot in SIZES)


def _stale_place(base: Reading, stated: Mapping[str, Any], changed: set[str], catalogue: Catalogue) -> set[str]:
    cluster = catalogue.clusters.get(stated.get("cluster") or base.cluster or "")
    env = stated.get("env", base.env)
    if cluster and env and cluster.env != env:
        if {"env", "cluster"} <= stated.keys():
            raise Unsettled("conflict", words=f"{env} {stated['cluster']}")
        return {"env", "cluster", "namespace", "pod"}
    if (base.env and "env" in changed) or (base.cluster and "cluster" in changed):
        return {"namespace", "pod"}
    return {"pod"} if base.namespace and "namespace" in changed else set()


def _stale_target(base: Reading, changed: set[str]) -> set[str]:
    if "node" in changed:
        return {"service", "kind", "namespace"} | _RADIUS
    if "service" in changed and (base.service or base.node):
        return {"node", "pod", "kind", "revision"}
    return set()
