"""Reads an order for a change, or an amendment to one. It is settled only if every word is accounted for."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from bot.model.intent import Catalogue, Intent
from bot.nlu import remarks
from bot.nlu.clauses import DETAILS, Clause
from bot.nlu.doubts import Unsettled
from bot.nlu.slots import SIZES, Slots, put_fault, put_revision, put_size, put_strength
from bot.nlu.spans import NAMES, QUANTITIES, TARGETS, Span, after, before, kinds
from bot.nlu.vocabulary import Vocabulary

_ANYWHERE = DETAILS | kinds("ticket link plea aspect")
_FITTING = {
    "scale": _ANYWHERE | kinds("scale step set back recover keep"),
    "restart": _ANYWHERE - kinds("to at by way more") | kinds("restart roll look"),
    "rollback": _ANYWHERE - kinds("at by way more") | kinds("rollback roll back undo recover version set"),
    "inject": _ANYWHERE - kinds("more") | kinds("inject full fault strain drill step set look"),
    "recover": _ANYWHERE | kinds("recover stop undo reject rollback step drill fault inject strain full"),
}
_SUPPOSING = kinds("if subject look which")


@dataclass(frozen=True)
class ChangeReader:
    catalogue: Catalogue
    vocabulary: Vocabulary

    def read(self, action: str, clauses: Sequence[Clause], previous: Intent | None = None) -> Intent:
        base = previous or Intent.model_validate({"action": action})
        spans = [span for clause in clauses for span in _ordered(clause, action, previous is not None)]
        asides = [clause for clause in clauses if clause.mood == "remark" and not _sets_the_end(clause, action)]
        for clause in clauses:
            _check_aside(clause, action, spans)
        slots = Slots()
        slots.put_names([*spans, *remarks.names_in(asides, spans)])
        strays = _strays(spans, action, supposed=any(clause.supposed for clause in clauses))
        name = _unknown_name(strays, named=bool(slots.values.keys() & TARGETS))
        if strays and not name:
            raise Unsettled(
                "unsupported" if any(s.kind in remarks.QUALIFIERS | {"time"} for s in strays) else "unread", strays
            )
        self._put_quantities(slots, action, spans, base, amending=previous is not None)
        if any(clause.supposed for clause in clauses):
            slots.values["dry_run"] = True
        reason = ", ".join(filter(None, (base.reason, remarks.reason_of(clauses))))
        intent = amended(base, slots.values, self.catalogue).but(reason=reason)
        if name:
            raise self.unknown(name, intent)
        return _complete(intent, self.catalogue)

    def unknown(self, name: Sequence[Span], intent: Intent) -> Unsettled:
        candidates = self.vocabulary.services_like("".join(span.text for span in name))
        return Unsettled("unknown_name", name, intent.but(service=None, pod=None), candidates)

    def _put_quantities(self, slots: Slots, action: str, spans: Sequence[Span], base: Intent, amending: bool) -> None:
        if action == "scale":
            put_size(slots, spans, amending)
        elif action == "rollback":
            put_revision(slots, spans, amending)
        elif action == "inject":
            put_fault(slots, spans, self.catalogue, base)
            put_strength(slots, spans, self.catalogue.faults.get(slots.values.get("fault", "")), base)
        elif counted := [span for i, span in enumerate(spans) if span.kind in QUANTITIES or _is_one_pod(spans, i)]:
            raise Unsettled("unsupported", counted)


def _ordered(clause: Clause, action: str, amending: bool) -> list[Span]:
    """The spans of a clause that are part of the order, with a break after them."""
    if _sets_the_end(clause, action):
        spans = [span for span in clause.spans if span.kind == "duration"]
    elif clause.mood in ("order", "detail"):
        spans = list(clause.spans)
    else:
        return []
    if amending and clause.has("fault") and not clause.has("step"):
        spans = [span.taken_as("set") if span.kind == "scale" else span for span in spans]
    return [*spans, Span("break", None, spans[-1].end, spans[-1].end, "")]


def _sets_the_end(clause: Clause, action: str) -> bool:
    return action in ("scale", "inject") and is_deadline(clause)


def is_deadline(clause: Clause) -> bool:
    """Whether the clause is like 半小时后恢复 or "put it back after an hour"."""
    undoing = kinds("recover undo back rollback stop")
    plain = clause.kinds <= undoing | kinds("duration after in filler scale set way close polite")
    return plain and clause.has("duration") and clause.has(*undoing)


def _check_aside(clause: Clause, action: str, ordered: Sequence[Span]) -> None:
    if _sets_the_end(clause, action):
        return
    if clause.mood == "remark":
        remarks.check_remark(clause, action)
    elif clause.mood == "denial":
        remarks.check_denial(clause, action, ordered)
    elif clause.mood in ("question", "withdrawal"):
        raise Unsettled("several", clause.spans)


def _strays(spans: Sequence[Span], action: str, supposed: bool) -> list[Span]:
    """The words of an order that have no part in it."""
    fitting = _FITTING[action] | {"break"} | (_SUPPOSING if supposed else set())
    return [span for index, span in enumerate(spans) if span.kind not in fitting or _is_delay(spans, index)]


def _is_delay(spans: Sequence[Span], index: int) -> bool:
    return spans[index].kind == "duration" and before(spans, index, ("filler",)).kind == "in"


def _is_one_pod(spans: Sequence[Span], index: int) -> bool:
    return spans[index].kind == "article" and after(spans, index, NAMES | {"urge"}).kind == "pods"


def _unknown_name(strays: Sequence[Span], named: bool) -> Sequence[Span]:
    """The strays, if they are one word that stands where the target should."""
    touching = all(one.end == next_one.start for one, next_one in zip(strays, strays[1:], strict=False))
    wordlike = all(span.kind in ("unknown", "metric") for span in strays)
    return strays if touching and wordlike and not named else ()


def amended(base: Intent, stated: dict[str, Any], catalogue: Catalogue) -> Intent:
    """`base` with the stated slots, and without those that they make stale."""
    changed = {slot for slot, value in stated.items() if getattr(base, slot) != value}
    cluster = catalogue.clusters.get(stated.get("cluster") or base.cluster or "")
    env = stated.get("env", base.env)
    mismatched = bool(cluster and env and cluster.env != env)
    if mismatched and {"env", "cluster"} <= stated.keys():
        raise Unsettled("conflict")
    stale: set[str] = set()
    if mismatched:
        stale |= {"env", "cluster", "namespace"}
    if (base.env and "env" in changed) or (base.cluster and "cluster" in changed):
        stale |= {"namespace", "pod"}
    if "service" in changed:
        stale |= {"node", "pod", "kind", "revision"} if base.service or base.node else set()
    if "node" in changed:
        stale |= {"service", "pod", "kind", "namespace", "pods", "pods_percent"}
    if stated.keys() & SIZES:
        stale |= {*SIZES, "direction"}
        if base.replicas is not None or base.replicas_delta is not None or base.replicas_factor is not None:
            # "Lower it to 3" is about the number on the card, not about the workload.
            stated = {slot: value for slot, value in stated.items() if slot != "direction"}
    if stated.keys() & {"pods", "pods_percent", "pod"}:
        stale |= {"pods", "pods_percent", "pod"}
    if "fault" in changed and base.fault:
        stale |= {"percent", "latency_ms"} - set(catalogue.faults[stated["fault"]].parameters)
    return base.but(**dict.fromkeys(stale) | stated)


def _complete(intent: Intent, catalogue: Catalogue) -> Intent:
    if intent.service and intent.node:
        raise Unsettled("conflict")
    if (intent.node or intent.pod) and intent.action not in ("inject", "recover"):
        raise Unsettled("unsupported")
    if intent.action == "recover":
        return intent
    if intent.action == "inject" and not intent.fault:
        raise Unsettled("no_fault", partial=intent)
    if not (intent.service or intent.node):
        raise Unsettled("no_target", partial=intent)
    if intent.action == "scale" and all(getattr(intent, slot) is None for slot in SIZES):
        raise Unsettled("no_amount", partial=intent)
    return intent
