"""Reads a sentence with no model: text into spans, spans into clauses, clauses into an intent."""

from collections.abc import Sequence

from bot.model.intent import Catalogue, Intent
from bot.nlu.changes import ChangeReader, amended, is_deadline
from bot.nlu.clauses import DETAILS, Clause, clauses_of
from bot.nlu.decisions import extended, read_decision
from bot.nlu.doubts import Unsettled
from bot.nlu.questions import read_question
from bot.nlu.scanning import scan
from bot.nlu.slots import Slots
from bot.nlu.spans import NAMES, PADDING, QUANTITIES, TARGETS, Span, kinds
from bot.nlu.vocabulary import Vocabulary

_CHANGES = ("scale", "restart", "rollback", "inject", "recover")
_NONE = Intent(action="none")
_MOST_CORRECTIONS = 3
_MOST_HOMONYMS = 4


class Grammar:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._vocabulary = Vocabulary(catalogue)
        self._changes = ChangeReader(catalogue, self._vocabulary)

    def read(self, text: str, previous: Intent | None = None) -> Intent:
        """What `text` asks for. With `previous`, it may be feedback on that intent, or the answer that completes it."""
        spans = scan(text, self._vocabulary)
        intent = self._attempt(text, spans, previous)
        if any(span.kind in TARGETS for span in spans) or (intent.action != "clarify" and not _awaits_target(previous)):
            return intent
        # A service may be called `status` or `scale`. Such a word is the name if only that makes sense of the text.
        homonyms = [index for index, span in enumerate(spans) if span.can_be("service")][:_MOST_HOMONYMS]
        readings = [
            self._attempt(text, [*spans[:index], spans[index].taken_as("service"), *spans[index + 1 :]], previous)
            for index in homonyms
        ]
        settled = {reading for reading in readings if reading.service}
        return settled.pop() if len(settled) == 1 else intent

    def _attempt(self, text: str, spans: Sequence[Span], previous: Intent | None) -> Intent:
        try:
            return read_decision(text, spans) or self._with_corrections(spans, _understood(previous))
        except Unsettled as unsettled:
            return unsettled.intent

    def _with_corrections(self, spans: Sequence[Span], previous: Intent | None) -> Intent:
        """What follows "no wait" or 不对 amends what came before it, just as feedback on a card does."""
        first, *corrections = _cut_at_corrections(spans)
        if len(corrections) > _MOST_CORRECTIONS:
            raise Unsettled("conflict")
        for correction in corrections:
            try:
                said = self._sentence(clauses_of(first), previous)
            except Unsettled as unsettled:
                if not unsettled.doubt.partial:
                    raise
                said = unsettled.doubt.partial
            if said.action == "none" and any(span.kind not in PADDING | {"break"} for span in first) and not previous:
                return said
            previous, first = _understood(said) or previous, correction
        return self._sentence(clauses_of(first), previous)

    def _sentence(self, clauses: Sequence[Clause], previous: Intent | None) -> Intent:
        clauses = _after_withdrawal(clauses)
        orders = _orders(clauses, previous)
        if orders:
            return self._change(orders, clauses, previous)
        if any(clause.mood == "question" for clause in clauses) and not any(clause.supposed for clause in clauses):
            return read_question(clauses, self._changes)
        if previous:
            return self._feedback(clauses, previous)
        return self._without_verb(clauses)

    def _change(self, orders: Sequence[Clause], clauses: Sequence[Clause], previous: Intent | None) -> Intent:
        actions = {action for clause in orders for action in clause.actions}
        words = [span for clause in orders for span in clause.spans]
        if "unsupported" in actions:
            raise Unsettled("unsupported", [span for span in words if span.kind in ("unsupported", "stop", "undo")])
        if len(actions) > 1:
            raise Unsettled("several", words)
        action = actions.pop()
        if any(clause.has("mark") and not (clause.has("request") or clause.supposed) for clause in orders):
            raise Unsettled("unread", words)
        if previous and previous.action != action:
            previous = None if any(span.kind in TARGETS for span in words) else _same_target(previous, action)
        if action == "inject" and not (previous and previous.action == "inject") and not _means_a_drill(clauses):
            raise Unsettled("unread", words)
        return self._changes.read(action, clauses, previous)

    def _feedback(self, clauses: Sequence[Clause], previous: Intent) -> Intent:
        details = [span for clause in clauses if clause.mood in ("detail", "order") for span in clause.spans]
        spans = [span for clause in clauses for span in clause.spans]
        if not any(span.kind in NAMES | QUANTITIES | {"whatif", "fault", "full", "all"} for span in details):
            if _awaits_target(previous) and spans and all(span.kind == "unknown" for span in spans):
                raise self._changes.unknown(spans, previous)
            if any(span.kind in ("excess", "more") for span in spans):
                raise Unsettled("no_amount", partial=previous)
            if any(clause.mood == "remark" and clause.has(*NAMES, *QUANTITIES, "elsewhere") for clause in clauses):
                raise Unsettled("unread", spans)
            return _NONE
        if previous.action in _CHANGES:
            return self._changes.read(previous.action, clauses, previous)
        if previous.action == "extend":
            return extended(previous, details)
        slots = Slots()
        slots.put_names(details)
        return amended(previous, slots.values, self._catalogue)

    def _without_verb(self, clauses: Sequence[Clause]) -> Intent:
        present = {kind for clause in clauses for kind in clause.kinds}
        if present <= {"greeting", "mark"} or ("greeting" in present and present <= PADDING | {"greeting"}):
            return Intent(action="help")
        if present & TARGETS and all(clause.mood == "detail" for clause in clauses):
            if present & (QUANTITIES | {"whatif"}):
                raise Unsettled("unread", [span for clause in clauses for span in clause.spans])
            return read_question(clauses, self._changes)
        if present & TARGETS and "mark" in present and not any(clause.pasted for clause in clauses):
            return read_question(clauses, self._changes)
        for clause in clauses:
            if clause.mood == "remark" and clause.has(*TARGETS) and _sounds_like_an_order(clause):
                raise Unsettled("unsupported", [span for span in clause.spans if span.kind not in NAMES | PADDING])
        return _NONE


def _understood(intent: Intent | None) -> Intent | None:
    if intent and intent.doubt:
        return intent.doubt.partial
    return intent if intent and intent.action not in ("none", "clarify", "help") else None


def _awaits_target(previous: Intent | None) -> bool:
    understood = _understood(previous)
    return bool(understood and not (understood.service or understood.node))


def _same_target(previous: Intent, action: str) -> Intent:
    kept = previous.model_dump(include={*NAMES, "kind", "reason", "dry_run"})
    return Intent.model_validate({"action": action, **kept})


def _cut_at_corrections(spans: Sequence[Span]) -> list[list[Span]]:
    parts: list[list[Span]] = [[]]
    for index, span in enumerate(spans):
        following = spans[index + 1].kind if index + 1 < len(spans) else "break"
        if span.kind != "correction":
            parts[-1].append(span)
        elif span.text.lower() == "no" and following not in ("break", "correction", "set", *NAMES, *QUANTITIES):
            parts[-1].append(span.taken_as("not"))
        elif any(earlier.kind != "break" for earlier in parts[-1]):
            parts.append([])
    return parts


def _after_withdrawal(clauses: Sequence[Clause]) -> Sequence[Clause]:
    last = max((index for index, clause in enumerate(clauses) if clause.mood == "withdrawal"), default=None)
    if last is None:
        return clauses
    rest = clauses[last + 1 :]
    return (
        rest if any(clause.has(*NAMES, *QUANTITIES) or clause.actions for clause in rest) else clauses[last : last + 1]
    )


def _orders(clauses: Sequence[Clause], previous: Intent | None) -> list[Clause]:
    orders = [clause for clause in clauses if clause.mood == "order"]
    if previous or any(not is_deadline(clause) for clause in orders):
        orders = [clause for clause in orders if not is_deadline(clause)]
    if previous and previous.action in ("inject", "rollback"):
        # 改成 2 个 and 延迟降到 100ms adjust the plan. They do not ask for a scale.
        orders = [clause for clause in orders if not _adjusts(clause)]
    return orders


def _adjusts(clause: Clause) -> bool:
    return "scale" in clause.actions and (clause.has("fault") or not clause.has("scale", "step", "factor"))


def _means_a_drill(clauses: Sequence[Clause]) -> bool:
    """A fault word alone may be a complaint ("cart cpu 90%") or a wish for resources ("add cpu to cart")."""
    whole = Clause(tuple(span for clause in clauses if clause.mood in ("order", "detail") for span in clause.spans))
    if whole.has("inject", "full") or any(clause.has("drill") for clause in clauses):
        return True
    asked = whole.has("step", "set", "urge", "request", "run", "whatif")
    if whole.may_have("resource"):
        return (asked and whole.has("strain")) or (whole.has("duration") and not whole.has("step", "set"))
    measured = whole.has("percent", "latency") and not whole.has("of")
    leading = any(clause.opening == "fault" for clause in clauses) and not whole.may_have("metric", "symptom")
    return asked or whole.has("duration", "pods", "count", "pod") or (leading and not measured)


def _sounds_like_an_order(clause: Clause) -> bool:
    told = clause.has("past", "aspect", "subject", "copula", "said", "quote", "symptom") or clause.pasted
    return not told and (
        clause.has("urge", "request", "set", "step") or clause.has(*(QUANTITIES & DETAILS - kinds("number")))
    )
