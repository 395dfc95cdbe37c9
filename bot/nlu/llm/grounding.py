"""Holds a model's answer against the message. A question that passes is answered, and a change becomes a button."""

import re
from collections.abc import Iterator

from bot.model.base import Json
from bot.nlu.amending import amended, carried_over
from bot.nlu.candidates import Candidate, Role, lacking, slots_for
from bot.nlu.filters import with_filters
from bot.nlu.frames import CHANGES, SPOKEN, Cue, cues_in
from bot.nlu.llm.prompt import Reply
from bot.nlu.outcome import distinct, outcome_of
from bot.nlu.quantities import resource_of
from bot.nlu.ranking import Ranking
from bot.nlu.reading import WORKLOAD_QUESTIONS, Reading, unsure
from bot.nlu.recurrence import speaks_of_recurring
from bot.nlu.repairs import drill_or_repair
from bot.nlu.scorer import Part
from bot.nlu.sentence import NAMES, PADDING, TARGETS, Sentence, Span
from bot.nlu.terms import terms_of
from bot.nlu.text import fold, key_of

LONGEST_MESSAGE = 500
BEYOND_DOUBT = 0.9
"""A question that is less likely than this is answered as the model reads it, or failing that as it stands."""

_UNSCORED = Part((), frozenset(), 0)
_NEVER_CONTEXT = ("env", "cluster", "namespace", "duration_s")
_VERBATIM = ("image", "variable", "value", "container", "config_map", "item", "dependency")
_SETTLED = ("negation", "past", "quotation", "no_time", "unschedulable")


class Ungrounded(Exception):
    """A model's answer says what the message does not. The text quotes neither."""


def needs_a_model(ranking: Ranking, reading: Reading) -> bool:
    """Whatever is not sure, but for a bare "thanks", a vetoed order, and a request that plainly lacks one thing."""
    sentence, doubt = ranking.sentence, reading.doubt
    if len(sentence.text) > LONGEST_MESSAGE or sentence.kinds <= PADDING or sentence.has("glass", "task"):
        return False
    if reading.action in SPOKEN.keys() - CHANGES.keys():
        best = ranking.options[0]
        return best.probability < BEYOND_DOUBT or (not best.frames and sentence.has("unknown"))
    lacks_one_thing = doubt and doubt.partial and not (doubt.partial.inexact or doubt.partial.unread)
    if doubt and (doubt.kind in _SETTLED or doubt.candidates or lacks_one_thing):
        return False
    # A model's answer has no schedule, so it would make a drill for now of it.
    is_a_schedule = sentence.may_have("fault", "drill") and speaks_of_recurring(sentence.text)
    return reading.action in ("clarify", "none") and not is_a_schedule


def ground(reply: Reply, ranking: Ranking, model: str) -> Reading:
    """Raise `Ungrounded` unless each name and value is in the message or on the card, and no veto applies."""
    sentence, catalogue, cue = ranking.sentence, ranking.catalogue, _cue(reply, ranking)
    stated = _stated(reply, ranking)
    terms = list(_terms(stated, cue, ranking))
    given = {slot: value for slot, value in stated.items() if all(slot != term.slot for term in terms)}
    roles = [*terms, *_roles(given, cue, ranking)]
    stated |= {term.slot: term.value for term in terms if term.slot}
    if sentence.may_have("plan_only") or sentence.has("whatif"):
        stated |= {"dry_run": True} if "dry_run" in SPOKEN[reply.action].takes else {}
    slots = amended(carried_over(ranking.previous, reply.action, stated), stated, catalogue)
    if not ranking.search.is_coherent(slots):
        raise Ungrounded("its values do not fit its action")
    slots = drill_or_repair(slots, sentence, cue.span, ranking.previous)
    candidate = Candidate(slots, [], 0, cue, tuple(roles), lacking(slots))
    if veto := ranking.veto(candidate):
        raise Ungrounded(f"a veto holds: {veto.kind}")
    reading = ranking.reading(candidate).each(lambda each: each.but(read_by=model))
    reading = reading if reply.action in CHANGES else reading.each(lambda each: with_filters(each, sentence.text))
    is_named = not reading.service or any(role.slot == "service" for role in roles)
    if reply.action not in CHANGES and is_named:
        return reading
    own = outcome_of(ranking)
    others = own.choices or ([own] if own.action in WORKLOAD_QUESTIONS else [])
    stops = [offer for offer in others[:1] if offer.action == "recover" != reply.action]
    return unsure("guess", offers=distinct((*stops, *(reading.choices or [reading]), *others))).but(read_by=model)


def _cue(reply: Reply, ranking: Ranking) -> Cue:
    """The word that vetoes are judged at. Where a known word asks for this action, the model cannot point elsewhere."""
    sentence, quote = ranking.sentence, fold(reply.quote or "").strip()
    start = fold(sentence.text).find(quote) if quote else -1
    quoted = [span for span in sentence.spans if 0 <= start <= span.start < start + len(quote)]
    if ranking.previous and ranking.previous["action"] == reply.action:
        return Cue("amend", sentence.spans[-1], None)
    own = [option.candidate.cue for option in ranking.options if option.candidate.action == reply.action]
    known = [cue for cue in (*own, *cues_in(sentence)) if cue and cue.action == reply.action and cue.frame]
    if known:
        return known[0]
    verbs = [span for span in (*quoted, *sentence.of_kind("unknown")) if span.kind not in NAMES | PADDING | {"not"}]
    return Cue(reply.action, (verbs or sentence.spans)[0], None)


def _stated(reply: Reply, ranking: Ranking) -> Json:
    """Its slots, with each name as the catalogue spells it."""
    stated = reply.model_dump(exclude_none=True, exclude={"action", "quote", "tool", "argument"})
    for slot in stated.keys() & NAMES - {"env"}:
        if not (name := ranking.vocabulary.meanings(key_of(stated[slot])).get(slot)):
            raise Ungrounded(f"its {slot} does not exist")
        stated[slot] = name
    cluster = ranking.catalogue.clusters.get(stated.get("cluster", ""))
    if cluster and stated.get("env") == cluster.env and not ranking.sentence.has("env"):
        del stated["env"]
    declared = SPOKEN[reply.action]
    if reply.action not in CHANGES:
        return {slot: name for slot, name in stated.items() if slot in NAMES}
    if stated.keys() - {"dry_run"} - declared.takes - declared.public_slots().keys():
        raise Ungrounded("its values do not fit its action")
    return {slot: value for slot, value in stated.items() if value is not False}


def _terms(stated: Json, cue: Cue, ranking: Ranking) -> Iterator[Role]:
    """A pod, a container or a bound that the order names holds, whether or not the answer has it."""
    for slot, said in terms_of(ranking.search.action_of(cue), ranking.sentence, cue.span).items():
        value = stated.get(slot, next(iter(said)) if len(said) == 1 else None)
        if value not in said:
            raise Ungrounded(f"its {slot} is not that of the message")
        yield Role(said[value], slot, value, _UNSCORED)


def _roles(stated: Json, cue: Cue, ranking: Ranking) -> Iterator[Role]:
    """Each value of the answer uses up one of the message. The others are context."""
    action = ranking.search.action_of(cue)
    unused = sorted(ranking.search.values, key=lambda span: abs(span.index - cue.span.index))
    for slot, value in stated.items():
        sources = (span for span in unused if any((slot, value) == (s, v) for s, _, v in slots_for(span, action)))
        if source := next(sources, None):
            unused.remove(source)
            yield Role(source, slot, value, _UNSCORED)
        elif (ranking.previous or {}).get(slot) != value and not _needs_no_source(slot, value, ranking.sentence):
            raise Ungrounded(f"its {slot} is not in the message")
    for span in unused:
        is_open = any(slot not in stated and slot in _NEVER_CONTEXT for slot, _, _ in slots_for(span, action))
        if (
            is_open
            and span.clause == cue.span.clause
            and span.kind in NAMES | {"duration"}
            and not span.can_be("denied", "retracted")
        ):
            raise Ungrounded("it leaves out a place or a duration of the order")
        yield Role(span, None, None, _UNSCORED)


def _needs_no_source(slot: str, value: object, sentence: Sentence) -> bool:
    """A fault may be described and not named, and so may a service, in words that are not known."""
    if slot == "service":
        return not sentence.has(*TARGETS) and sentence.has("unknown", "stranger", "metric", "neighbour")
    if slot in _VERBATIM:
        is_unread = not (slot in ("image", "value") and sentence.may_have("tag", "literal"))
        return is_unread and bool(
            re.search(rf"(?<![\w.-]){re.escape(str(value))}(?!\w|[.-]\w)", sentence.text, re.ASCII)
        )
    if slot == "resource":
        return any(resource_of(span) == value for span in sentence.spans)
    return slot in ("fault", "dry_run", "part") or (
        (slot, value) in (("percent", 100), ("pods", 1)) and _implies(slot, sentence.spans)
    )


def _implies(slot: str, spans: list[Span]) -> bool:
    return any(span.can_be("full" if slot == "percent" else "pods") for span in spans)
