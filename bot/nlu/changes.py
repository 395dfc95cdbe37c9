"""Reads an order for a change, or an amendment to one. It is settled only if every word is accounted for."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from bot.model.intent import Catalogue
from bot.nlu.actions import means_a_drill
from bot.nlu.amending import amended, check_amendment, faults_the_card
from bot.nlu.clauses import Clause, spans_of
from bot.nlu.denials import check_denial, spared_in, values_by_kind
from bot.nlu.doubts import Unsettled, unknown_name
from bot.nlu.faults import put_fault
from bot.nlu.moods import wonders
from bot.nlu.reading import Reading
from bot.nlu.reasons import names_in, reason_of
from bot.nlu.remarks import QUALIFIERS, check_remark
from bot.nlu.sizes import put_size
from bot.nlu.slots import SIZES, Slots, put_revision
from bot.nlu.spans import DETAILS, NAMES, PADDING, QUANTITIES, TARGETS, Span, Words, after, before, kinds
from bot.nlu.vocabulary import Vocabulary

_ANYWHERE = DETAILS | kinds("link plea aspect")
_FITTING = {
    "scale": _ANYWHERE | kinds("scale step set back recover keep some wish said_now early"),
    "restart": _ANYWHERE - kinds("at by way more") | kinds("restart roll look set"),
    "rollback": _ANYWHERE - kinds("at by way more")
    | kinds("rollback roll back undo recover version set wish said_now"),
    "inject": _ANYWHERE - kinds("more") | kinds("inject full fault strain drill step set look some random"),
    "recover": _ANYWHERE
    | kinds("recover stop undo reject rollback step drill fault inject strain full version early set"),
}
_SUPPOSING = kinds("if subject look which copula past whether")
_ABOUT_TARGET = {*NAMES, "kind", "reason", "dry_run"}

CHANGES = frozenset(_FITTING)


def orders_in(clauses: Sequence[Clause], previous: Reading | None) -> list[Clause]:
    """The clauses that ask for a change, rather than time or adjust one."""
    orders = [clause for clause in clauses if clause.mood == "order"]
    if previous or not all(clause.is_deadline for clause in orders):
        orders = [clause for clause in orders if not clause.is_deadline]
    if previous and previous.action in ("inject", "rollback"):
        orders = [clause for clause in orders if not _adjusts(clause)]
    if any("inject" in clause.actions for clause in orders):
        orders = [clause for clause in orders if not _narrows(clause)]
    return orders


def _narrows(clause: Clause) -> bool:
    """Beside a drill, 只动 1 个 pod asks for no scale."""
    return (
        clause.actions == {"scale"} and clause.may_have("limiting") and clause.kinds <= DETAILS - {"to", "at"} | {"set"}
    )


def _adjusts(clause: Clause) -> bool:
    """改成 2 个, 延迟降到 100ms and "narrow it to one pod" do not ask for a scale."""
    dosing = clause.has("fault") or (
        clause.has("percent", "latency", "duration") and not clause.has("count", "number", "pods", "service", "factor")
    )
    sizing = clause.has("scale", "step", "factor") and clause.may_have("service", "sizing")
    return "scale" in clause.actions and (dosing or not sizing)


@dataclass(frozen=True)
class ChangeReader:
    catalogue: Catalogue
    vocabulary: Vocabulary

    def read_order(self, orders: Sequence[Clause], clauses: Sequence[Clause], previous: Reading | None) -> Reading:
        action = _one_action(orders)
        answering = previous is not None and previous.action == action
        if previous and not answering:
            # "Restart it instead" keeps the target and nothing else. With a target of its own, it starts afresh.
            kept = Reading.model_validate({"action": action, **previous.model_dump(include=_ABOUT_TARGET)})
            previous = None if any(order.has(*TARGETS) for order in orders) else kept
        # "And with 5?" goes on with a what-if.
        planning = previous is not None and previous.dry_run
        if any(wonders(order) and not (order.supposed or planning) for order in orders):
            raise Unsettled("unread", spans_of(orders))
        if action == "inject" and not answering:
            _check_drill(clauses)
        return self.read(action, clauses, previous)

    def read(self, action: str, clauses: Sequence[Clause], previous: Reading | None) -> Reading:
        spans = [span for clause in clauses for span in _ordered(clause, action, previous is not None)]
        asides = [
            clause for clause in clauses if not (_sets_the_end(clause, action) or faults_the_card(clause, previous))
        ]
        _check_asides(asides, action, spans)
        if previous:
            check_amendment(previous, clauses)
        slots = Slots()
        slots.put_names([*spans, *names_in([clause for clause in asides if clause.mood == "remark"], spans)])
        if not (previous or slots.values.keys() & TARGETS):
            slots.put_names(spared_in(asides, action))
        supposed = any(clause.supposed for clause in clauses)
        base = previous or Reading.model_validate({"action": action})
        faultless = action == "inject" and not base.fault and all(span.kind != "fault" for span in spans)
        named = bool(slots.values.keys() & TARGETS)
        name = _unknown_name(_strays(spans, action, supposed), self.vocabulary, named=named, faultless=faultless)
        self._put_quantities(slots, action, spans, base, amending=previous is not None)
        reason = ", ".join(filter(None, (base.reason, reason_of(asides))))
        intent = amended(base, slots.values, self.catalogue).but(reason=reason, dry_run=base.dry_run or supposed)
        if name:
            raise unknown_name(name, intent, self.vocabulary)
        return _complete(intent, spans)

    def _put_quantities(self, slots: Slots, action: str, spans: Sequence[Span], base: Reading, amending: bool) -> None:
        if action == "scale":
            put_size(slots, spans, amending)
        elif action == "rollback":
            put_revision(slots, spans, amending)
        elif action == "inject":
            put_fault(slots, Words(tuple(spans)), self.catalogue, base)
        elif counted := [span for i, span in enumerate(spans) if span.kind in QUANTITIES or _is_one_pod(spans, i)]:
            raise Unsettled("unsupported", counted)


def _one_action(orders: Sequence[Clause]) -> str:
    words = spans_of(orders)
    if any("recover" in order.actions for order in orders):
        named = Words(words).has(*NAMES)
        orders = [order for order in orders if not _only_urges_the_end(order, named=named)]
    actions = {action for order in orders for action in order.actions}
    if "unsupported" in actions:
        raise Unsettled("unsupported", [span for span in words if span.kind in ("unsupported", "stop", "undo")])
    if len(actions) > 1:
        raise Unsettled("several", words)
    return actions.pop()


def _only_urges_the_end(order: Clause, *, named: bool) -> bool:
    """As in 快停下，结束演练. The bare word "stop" is for every drill, so it cannot go with the name of one."""
    return order.kinds <= PADDING | {"stop", "close"} and not (named and order.may_have("emergency"))


def _check_drill(clauses: Sequence[Clause]) -> None:
    order = Words(spans_of(clauses, "order", "detail"))
    # CPU 撑到 95%，看会不会 OOM asks for a load. 丢包 20%，看看是否有问题 complains of one.
    probing = order.has("to") and any(clause.may_have("probing") for clause in clauses)
    if not means_a_drill(order, announced=probing or any(map(_announces_a_drill, clauses))):
        raise Unsettled("unread" if order.has("fault") else "unsupported", order.spans)


def _announces_a_drill(clause: Clause) -> bool:
    """As a what-if does, and 演练开始, and 模拟网络抖动."""
    staging = clause.spans[0].can_be("staged") and not (clause.has("aspect") or clause.may_have("inflected"))
    outage = clause.has("fault") and clause.may_have("outage")
    return clause.supposed or staging or (clause.has("drill") and not outage)


def _ordered(clause: Clause, action: str, amending: bool) -> list[Span]:
    """The spans of a clause that are part of the order, with a break after them."""
    if _sets_the_end(clause, action):
        spans = [span for span in clause.spans if span.kind == "duration"]
    elif clause.mood in ("order", "detail"):
        spans = list(clause.spans)
    else:
        return []
    spans = [span if span.kind in _FITTING[action] else _refitted(span, action) for span in spans]
    if amending and action == "inject" and clause.has("to") and _adjusts(clause) and not clause.has("step"):
        spans = [span.taken_as("set") if span.kind == "scale" else span for span in spans]
    return [*spans, Span("break", None, spans[-1].end, spans[-1].end, "")]


def _refitted(span: Span, action: str) -> Span:
    """The span in a second meaning that suits the action: the "get" of "get cart to 5", the 压测 of CPU 压测."""
    return next(
        (span.taken_as(kind) for kind in ("wish", "strain") if kind in _FITTING[action] and span.can_be(kind)), span
    )


def _sets_the_end(clause: Clause, action: str) -> bool:
    return action in ("scale", "inject") and clause.is_deadline


def _check_asides(clauses: Sequence[Clause], action: str, ordered: Sequence[Span]) -> None:
    stated = values_by_kind(ordered)
    order = next((clause for clause in clauses if clause.mood == "order"), None)
    for clause in clauses:
        if clause.mood == "remark":
            check_remark(clause, action, order)
        elif clause.mood == "denial":
            check_denial(clause, action, stated)
        elif clause.mood in ("question", "withdrawal") and not _only_looks(clause):
            raise Unsettled("several", clause.spans)


def _only_looks(clause: Clause) -> bool:
    """Whether the clause is like 先看看 beside a what-if."""
    return clause.supposed and clause.kinds <= PADDING | {"look", "close"}


def _strays(spans: Sequence[Span], action: str, supposed: bool) -> list[Span]:
    """The words of an order that have no part in it."""
    fitting = _FITTING[action] | {"break"} | (_SUPPOSING if supposed else set())
    return [span for index, span in enumerate(spans) if span.kind not in fitting or _is_misplaced(spans, index, action)]


def _is_misplaced(spans: Sequence[Span], index: int, action: str) -> bool:
    """As in "in 10 minutes", "every 5 minutes", "an hour from now", "restart it to staging" and "some pods"."""
    match spans[index].kind:
        case "duration":
            lead = before(spans, index, ("filler",)).kind
            return (
                lead in ("in", "from", "all", "early")
                or (lead == "by" and not _is_a_delay(spans))
                or after(spans, index).kind == "early"
                or after(spans, index).can_be("afterwards")
            )
        case "from":
            return after(spans, index, ("filler", "of")).kind not in NAMES | QUANTITIES
        case "to":
            return action == "restart" and before(spans, index).kind != "set"
        case "back":
            return before(spans, index).kind == after(spans, index).kind == "break" and action == "scale"
        case "step":
            return action == "inject" and spans[index].value == "down" and after(spans, index).kind != "to"
        case "look":
            return after(spans, index).kind == "break" and spans[index].text.isascii()  # "kill the process list"
        case "some":
            return action == "inject" and after(spans, index, NAMES | {"of", "filler"}).kind == "pods"
    return False


def _is_a_delay(spans: Sequence[Span]) -> bool:
    """As in "delay cart by 2s". "Delay the drill by 20s" puts it off."""
    return after(spans, -1, PADDING).kind == "fault" and all(span.kind != "drill" for span in spans)


def _is_one_pod(spans: Sequence[Span], index: int) -> bool:
    return spans[index].kind == "article" and after(spans, index, NAMES | {"urge"}).kind == "pods"


def _unknown_name(strays: Sequence[Span], vocabulary: Vocabulary, *, named: bool, faultless: bool) -> Sequence[Span]:
    """Strays are let through only as one word that stands where the target should."""
    # Dictation writes "user center" for user-center.
    gap = int(len(strays) == 2 and bool(vocabulary.services_like("-".join(span.text for span in strays))))
    touching = all(following.start - one.end <= gap for one, following in pairwise(strays))
    words = Words(tuple(strays))
    if not strays or (touching and words.kinds <= {"unknown", "metric"} and not named and not faultless):
        return strays
    unoffered = faultless or words.has(*QUALIFIERS, "time", "resource")
    raise Unsettled("unsupported" if unoffered else "unread", strays)


def _complete(intent: Reading, spans: Sequence[Span]) -> Reading:
    if intent.service and intent.node:
        raise Unsettled("conflict", [span for span in spans if span.kind in TARGETS])
    if (intent.node or intent.pod) and intent.action not in ("inject", "recover"):
        raise Unsettled("unsupported", [span for span in spans if span.kind in ("node", "pod")])
    if intent.action == "recover":
        return intent
    if intent.action == "inject" and not intent.fault:
        raise Unsettled("no_fault", partial=intent)
    if not (intent.service or intent.node):
        raise Unsettled("no_target", partial=intent)
    if intent.action == "scale" and all(getattr(intent, slot) is None for slot in SIZES):
        raise Unsettled("no_amount", partial=intent)
    return intent
