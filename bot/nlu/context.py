"""Completes "restart it" or 换成 50% from the intent that came before."""

from collections.abc import Callable
from itertools import takewhile

from bot.nlu.finer import topics_in
from bot.nlu.reading import WORKLOAD_QUESTIONS, Reading, understood
from bot.nlu.repairs import REPAIRS
from bot.nlu.sentence import NAMES, PADDING, PLACES, VERBS, Sentence, Span, Words, kinds

_OF_NOTHING_NEW = PADDING | kinds("copula symptom aspect past mark and")
_RELATIVE = ("replicas_delta", "replicas_factor", "factor")
_SAID_ONCE = {"reason", "glass", "read_by", "unread", "replicas_said_now", "to_or_by", "direction", "doubt"}


def in_context(
    alone: Reading, sentence: Sentence, previous: Reading, read: Callable[[Reading], Reading]
) -> Reading | None:
    """`alone` is the reading without context, and `read` gives the one that amends an intent."""
    if _has_another_subject(sentence, _words_of_a_question(alone, sentence)):
        return None
    has_own_verb = sentence.has(*VERBS - {"set", "fault"})
    if not has_own_verb and alone.action in ("clarify", "none"):
        base = Reading.model_validate(previous.model_dump(exclude=_SAID_ONCE))
        if (varied := understood(read(base))) and adjusts(base, varied):
            # What was added once is not added again.
            return varied.but(**{slot: None for slot in _RELATIVE if varied.values.get(slot) == base.values.get(slot)})
        if previous.action in ("inject", "rollback") and sentence.has("set"):
            return None  # 改成 3 个 asks for no scale here
    if alone.doubt and alone.offers:
        offers = tuple(_with_target(offer, sentence, previous) or offer for offer in alone.offers)
        return alone.but(doubt=alone.doubt.but(offers=offers)) if offers != alone.offers else None
    return _with_target(alone, sentence, previous)


def _with_target(alone: Reading, words: Words, previous: Reading) -> Reading | None:
    """A request that lacks only its target takes that, and nothing else, from the one before."""
    lacking = alone.doubt.partial if alone.doubt and alone.doubt.kind in ("no_target", "no_fault") else None
    if alone.action == "diagnose" and not words.has("which", "pods", "all", "label", *NAMES):
        lacking = alone
    if lacking is None or lacking.target or words.has("all"):
        return None
    if lacking.action in REPAIRS and "node" in REPAIRS[lacking.action].takes:
        return lacking.but(node=previous.node, cluster=lacking.cluster or previous.cluster) if previous.node else None
    if not previous.service:
        return None
    if lacking.action == "replace-pod" and not _describes_a_pod(words):
        lacking = lacking.but(pod=previous.pod)
    if "callee" in previous.values and lacking.action not in WORKLOAD_QUESTIONS:
        return None  # after "why can't cart reach inventory?", "restart it" may mean either
    placed = any(getattr(lacking, slot) for slot in PLACES)
    return lacking.but(**previous.model_dump(include={"service"} if placed else {"service", "kind", *PLACES}))


def _describes_a_pod(words: Words) -> bool:
    """Unlike "that pod", "the failing pod" need not be the one that was last spoken of."""
    ailing = {span.clause for span in words.of_kind("symptom")}
    return any(span.clause in ailing for span in words.of_kind("pods"))


def adjusts(before: Reading, after: Reading) -> bool:
    """Unlike feedback on a card, a stray "checkout 4" must not move a request to another service or fault."""
    if after.offers:
        return adjusts(before, after.offers[0])
    amended = understood(after) if after.doubt and after.doubt.kind == "no_amount" else after
    if amended is None or amended.action != before.action or bool(amended.cron) != bool(before.cron):
        return False
    same_subject = before.service in (None, amended.service) and before.fault in (None, amended.fault)
    return same_subject and amended.but(reason=before.reason, inexact=before.inexact) != before


def changes_the_subject(words: Words) -> bool:
    """After anything but "thanks" or "it's still slow", "it" may be something else."""
    return not words.kinds <= _OF_NOTHING_NEW


def _words_of_a_question(alone: Reading, sentence: Sentence) -> set[Span]:
    """The words that ask a finer question, or for a fix. Beside a change, they may well be its subject."""
    if (known := understood(alone)) is None or known.action not in WORKLOAD_QUESTIONS:
        return set()
    fixing = {span for span in sentence.spans if span.can_be("fixing")}
    return fixing.union(*(topic.spans for topic in topics_in(sentence) if topic.question.name == known.action))


def _has_another_subject(sentence: Sentence, asking: set[Span]) -> bool:
    """As in "redis is down, restart it"."""

    def is_leading(clause: Words) -> bool:
        return not clause.has(*VERBS, "look", "logs", "diagnose") and asking.isdisjoint(clause.spans)

    strays = set(sentence.of_kind("unknown", "stranger", "part")) - asking
    return bool(strays) or any(map(changes_the_subject, takewhile(is_leading, sentence.clauses[:-1])))
