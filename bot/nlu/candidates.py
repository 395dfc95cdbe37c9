"""Lists the readings that a message could have, and ranks them.

A candidate is a cue, with a role for each name and quantity near it: a slot of the cue's action, or context. Its
score is the sum of its parts. "No request" and "cannot be done as it is put" are candidates too.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from bot.model.base import Json
from bot.model.intent import Catalogue
from bot.nlu import features
from bot.nlu.amending import SIZES, STRENGTHS, amended, carried_over
from bot.nlu.finer import FINER, Topic, topics_in
from bot.nlu.frames import CHANGES, SPOKEN, Cue, cues_in
from bot.nlu.quantities import resource_of, roles_of
from bot.nlu.repairs import FOR_SCHEDULES, REPAIRS, drill_or_repair, is_founded, is_of, targets_for
from bot.nlu.scorer import Part, Scorer
from bot.nlu.sentence import (
    NAMES,
    NOTHING,
    PADDING,
    PLACES,
    QUANTITIES,
    SETTINGS,
    TARGETS,
    Sentence,
    Span,
    Words,
    kinds,
)
from bot.nlu.staged import ONLY_IF_ORDERED, is_ordered
from bot.nlu.terms import is_aimed_at, side_of, terms_of
from bot.nlu.text import key_of

MOST_VALUES = 10

_NEAR = 5
_OF_A_DRILL = kinds("fault symptom percent latency full node pods")
_CONTRARY = (("times more", "down"), ("times fewer", "up"))
_COURTESY = kinds("polite urge")
_OF_A_COMMAND = PLACES | kinds("service number count to in")
_REPRODUCING = ("repro", "复现", "重现")
_SIDES = {"least": "min_replicas", "most": "max_replicas"}
_BEFORE_PODS = NAMES | PADDING | kinds("random kind more unknown")


class Beam(NamedTuple):
    """How many cues are followed up, and how many ways of filling each one's slots."""

    cues: int = 5
    fillings: int = 12
    reach: float = 6
    """What scores this far below the best of its kind is dropped, but never a cue that a frame found."""


class Role(NamedTuple):
    span: Span
    slot: str | None
    """None if the span is context."""
    value: object
    part: Part
    is_a_guess: bool = False
    """No word of the message says so. Such a reading can be offered, but is never sure."""


@dataclass(slots=True, eq=False)
class Candidate:
    slots: Json
    """With its action, and with what it keeps of the request that it amends."""
    parts: list[Part]
    score: float
    cue: Cue | None = None
    roles: tuple[Role, ...] = ()
    lacks: str | None = None
    """The kind of doubt, if one more answer would complete it."""
    topic: Topic | None = None
    """The finer question that it stands for, if any."""
    probability: float = 0

    @property
    def action(self) -> str:
        return str(self.slots["action"])


class _Outline(NamedTuple):
    cue: Cue
    parts: list[Part]
    choices: list[list[Role]]

    @property
    def highest_score(self) -> float:
        best = (max((role.part.score for role in roles), default=-math.inf) for roles in self.choices)
        return sum(part.score for part in self.parts) + sum(best)


class Search:
    """The candidates of one message, which may amend `previous`."""

    def __init__(self, sentence: Sentence, previous: Json | None, catalogue: Catalogue, scorer: Scorer) -> None:
        self.sentence, self.previous, self.catalogue, self.scorer = sentence, previous, catalogue, scorer
        self.topics, self._earlier_topic = topics_in(sentence), None
        if previous and (finer := FINER.get(previous["action"])):
            self.previous, self._earlier_topic = (
                previous | {"action": finer.refines},
                Topic(finer, [], {}, [], finer.needs_service),
            )
        self.values = [span for span in sentence.spans if self._is_value(span)]
        self._known: dict[tuple[object, ...], frozenset[str]] = {}

    def _seen(self, find: Callable[..., Iterable[str]], *where: object) -> frozenset[str]:
        """The features that `find` gives, which many candidates share."""
        if (key := (find, *where)) not in self._known:
            self._known[key] = frozenset(find(self.sentence, *where))
        return self._known[key]

    def ranked(self, beam: Beam) -> list[Candidate]:
        """Best first, each with its probability."""
        parts = {cue: self._cue_parts(cue) for cue in self._cues()}
        scores = {cue: sum(part.score for part in own) for cue, own in parts.items()}
        least = max(scores.values(), default=0) - beam.reach
        near = (cue for cue in parts if cue.frame or cue.action == "amend" or scores[cue] > least)
        outlines = [_Outline(cue, parts[cue], list(self._choices(cue))) for cue in near]
        found = list(self._no_requests())
        # The stand-ins of one action must not crowd out its opposite.
        best: dict[object, _Outline] = {}
        for outline in sorted(outlines, key=lambda outline: -outline.highest_score):
            best.setdefault(outline.cue if outline.cue.frame else outline.cue.action, outline)
        for outline in list(best.values())[: beam.cues]:
            cue, least = outline.cue, max(each.score for each in found) - 1.5 * beam.reach
            if cue.frame or cue.action == "amend" or outline.highest_score > least:
                found += self._filled(outline, beam)
        found.sort(key=lambda candidate: -candidate.score)
        total = sum(math.exp(candidate.score - found[0].score) for candidate in found)
        for candidate in found:
            candidate.probability = math.exp(candidate.score - found[0].score) / total
        return found

    def _is_value(self, span: Span) -> bool:
        if span.can_be("article", "all"):
            return self.sentence.after(span, _BEFORE_PODS).kind == "pods"
        return span.kind in NAMES or span.kind in QUANTITIES or span.kind in SETTINGS

    def _cues(self) -> Iterator[Cue]:
        cues = list(cues_in(self.sentence))
        # In "whoami", "thanks" and "scale cart to 5", no word is left that could be a verb which is not known.
        verb, *rest = [span for span in self.sentence.spans if span.kind not in _COURTESY] or [NOTHING]
        is_all_known = verb is NOTHING or any(cue.frame and cue[:2] == (verb.kind, verb) for cue in cues)
        is_all_known &= Words(rest).kinds <= _OF_A_COMMAND and not (self.previous or self.topics)
        for cue in (cue for cue in cues if cue.frame or not is_all_known):
            # A finer question's words ask for it by themselves.
            topic = next((each for each in self.topics if each.question.refines == cue.action), None)
            if cue.frame or cue.action not in CHANGES or self._may_be_whole(cue.action):
                yield Cue(cue.action, topic.cue, topic.frame) if topic and not cue.frame else cue
        if self.previous and self.previous["action"] in SPOKEN:
            yield Cue("amend", (self.values or self.sentence.spans)[-1], None)

    def _may_be_whole(self, action: str) -> bool:
        """Whether the message has a value for each slot that a new request for this change needs."""
        slots = {slot: None for span in self.values for slot, _, _ in slots_for(span, action)}
        return not (self.previous or lacking({"action": action, "fault": None, **slots}))

    def _no_requests(self) -> Iterator[Candidate]:
        words = features.of_message(self.sentence)
        for action in ("none", "clarify"):
            part = self.scorer.part((action, f"{action} as feedback") if self.previous else (action,), words)
            yield Candidate({"action": action}, [part], part.score)

    def _cue_parts(self, cue: Cue) -> list[Part]:
        general = "feedback" if cue.action == "amend" else "change" if cue.action in CHANGES else "question"
        own = [
            *self._seen(features.of_cue, cue.span),
            f"frame {cue.frame and cue.frame.pattern}",
            f"framed {bool(cue.frame)}",
        ]
        own += (f"about {each.question.name}" for each in self.topics if each.question.refines == cue.action)
        if self.previous:
            own += [f"after a card {cue.action == self.previous['action']}", f"after {self.previous['action']}"]
        seen = (
            own,
            self._seen(features.of_clause, cue.span.clause),
            self._seen(features.of_surroundings, cue.span.clause),
        )
        parts = [self.scorer.part((cue.action, general), each) for each in seen]
        if repair := REPAIRS.get(cue.action):
            parts.append(self.scorer.part((cue.action, *repair.akin, "repair"), self._seen(features.of_whole)))
        return parts

    def _filled(self, outline: _Outline, beam: Beam) -> Iterator[Candidate]:
        """The best ways of giving each value a role, with one value to a slot."""
        cue, parts, action = outline.cue, outline.parts, self.action_of(outline.cue)
        fillings: list[tuple[float, Json, tuple[Role, ...]]] = [(0, {}, ())]
        for roles in outline.choices:
            fillings = [
                (score + role.part.score, stated | {role.slot: role.value} if role.slot else stated, (*taken, role))
                for score, stated, taken in fillings
                for role in roles
                if self._fits(action, role, stated)
            ]
            fillings = sorted(fillings, key=lambda filling: -filling[0])[: beam.fillings]
        least = -math.inf
        for score, stated, taken in fillings:
            if score < least:
                return
            slots = amended(carried_over(self.previous, action, stated), stated | _implied(taken), self.catalogue)
            if not self.is_coherent(slots):
                continue
            slots = drill_or_repair(slots, self.sentence, cue.span, self.previous)
            topic = self._topic(cue, taken, slots)
            lacks = topic.lacking(slots) if topic else lacking(slots)
            # With no word for the change, only a whole request of its own is worth a guess.
            is_far_fetched = cue.frame is None and cue.action in CHANGES and bool(lacks or self.previous)
            left = (role.span for role in taken if role.slot is None and role.span.clause == cue.span.clause)
            is_far_fetched |= any(span.kind == "tag" and is_aimed_at(span, self.sentence) for span in left)
            is_far_fetched |= cue.action != "amend" and not is_founded(slots, self.sentence, cue.span, self.catalogue)
            if self.is_coherent(slots) and not (is_far_fetched or self._overlooks(lacks, cue, taken)):
                used = {role.span for role in taken if role.slot}
                used.update(span for span in self.sentence.clauses[cue.span.clause].spans if is_of(action, span))
                filled = [f"slots {' '.join(sorted(stated.keys() - NAMES))}", f"lacks {lacks}"]
                filled += (f"{slots.get('fault')} with {slot}" for slot in stated)
                filled += features.of_left_over(self.sentence, cue.span, used)
                every = [*parts, *(role.part for role in taken), self.scorer.part(parts[0].labels, filled)]
                least = max(least, score - 1.5 * beam.reach)
                yield Candidate(slots, every, sum(part.score for part in every), cue, taken, lacks, topic)

    def _topic(self, cue: Cue, roles: tuple[Role, ...], slots: Json) -> Topic | None:
        if cue.frame is None and self.previous and self.action_of(cue) == self.previous["action"]:
            return self._earlier_topic
        names = {role.span for role in roles if role.slot}
        own = (topic for topic in self.topics if topic.question.refines == cue.action)
        return next((topic for topic in own if topic.fits(cue.span, names, slots)), None)

    def action_of(self, cue: Cue) -> str:
        return self.previous["action"] if self.previous and cue.action == "amend" else cue.action

    def _choices(self, cue: Cue) -> Iterator[list[Role]]:
        """For each thing that has to be decided, its possible roles."""
        action = self.action_of(cue)
        if action == "inject":
            yield list(self._faults(cue))
        # 模拟一下回滚 is a what-if, but a bug is reproduced for real.
        staging = (span for span in self.sentence.spans if span.can_be("staged") and action not in ("inject", "cordon"))
        is_simulated = any(not span.text.lower().startswith(_REPRODUCING) for span in staging)
        if "dry_run" in SPOKEN[action].takes and (self.sentence.may_have("whatif", "if") or is_simulated):
            words = self._seen(features.of_clause, cue.span.clause) | self._seen(
                features.of_surroundings, cue.span.clause
            )
            yield [
                Role(cue.span, slot, True, self.scorer.part((label,), words))
                for slot, label in (("dry_run", "what-if"), (None, "for real"))
                if slot or not self.sentence.may_have("plan_only") or action in FOR_SCHEDULES
            ]
        for slot, said in terms_of(action, self.sentence, cue.span).items():
            roles = [
                Role(span, slot, value, self._term_part(action, slot, span, cue), is_a_guess=len(said) > 1)
                for value, span in said.items()
            ]
            if slot == "undone" and roles[0].span.clause != cue.span.clause:  # "out of memory, undo that"
                roles.append(Role(cue.span, None, None, self._term_part(action, "context", roles[0].span, cue)))
            yield roles
        barred = self._of_the_story(action, cue)
        for span in sorted(self.values, key=lambda span: abs(span.index - cue.span.index))[:MOST_VALUES]:
            seen = self._seen(self._value_features, span, cue.span)
            yield [
                Role(
                    span,
                    slot,
                    value,
                    self.scorer.part((f"{role} of {action}", role), seen),
                    is_a_guess=self._is_a_guess(span, role, cue),
                )
                for slot, role, value in (*(() if span in barred else slots_for(span, action)), (None, "context", None))
                if (role, cue.span.value) not in _CONTRARY
            ]

    def _of_the_story(self, action: str, cue: Cue) -> set[Span]:
        """The names that a repair is not for: those of another kind, and earlier ones if its own clause has one."""
        if cue.action not in REPAIRS:
            return set()
        possible = targets_for(action, self.sentence)
        if cue.frame and any(span.clause == cue.span.clause and not span.can_be("denied") for span in possible):
            possible = [span for span in possible if span.clause >= cue.span.clause]
        return set(self.sentence.targets).difference(possible)

    def _term_part(self, action: str, slot: str, span: Span, cue: Cue) -> Part:
        return self.scorer.part((f"{slot} of {action}",), features.of_value(self.sentence, span, cue.span, ()))

    def _is_a_guess(self, span: Span, role: str, cue: Cue) -> bool:
        """Whether no word gives the value this role. In "I need 8 replicas" there is none for eight more."""
        sentence, clause = self.sentence, self.sentence.clauses[span.clause]
        if role == "place":  # "stop the drill, it is hurting prod" is for the drill in staging too
            return cue.action == "recover" and span.clause > cue.span.clause and clause.has("copula", "symptom")
        if role in ("target", "context"):
            return False
        is_told = sentence.before(span, PADDING | {"at"}).kind in ("copula", "past", "unknown")
        if is_told and span.clause != cue.span.clause and not clause.has("for"):
            return True  # "inject cpu on cart, normal load is 30%"
        if role == "duration" and self.action_of(cue) != "inject":  # 他们说还要半个钟头, and an alert's "for 15m"
            is_apart = span.clause != cue.span.clause or cue.span.index - span.index > _NEAR
            is_asked_for = span.index > cue.span.index and clause.may_have("for", "lifetime")
            return is_apart and not is_asked_for and clause.has("symptom", "said", "copula", "unknown")
        lead, following = sentence.before(span, ("version",)).kind, sentence.after(span).kind
        is_said = bool(self.previous) or clause.has("to")
        if role in ("least", "most"):
            amended_sides = [side for side, slot in _SIDES.items() if slot in (self.previous or ())]
            is_a_size = clause.has("doubt") or sentence.after(span).can_be("most", "least")  # "scale to at least 5"
            is_a_size &= not (sentence.may_have("autoscaler") or self.previous)
            return is_a_size or [role] != ([side] if (side := side_of(span, sentence)) else amended_sides)
        if role == "tag" and clause.has("rollback", "undo") and not is_aimed_at(span, sentence):
            return True
        if role in ("literal", "tag") and not span.can_be("revision"):
            is_bare = role == "literal" and not (span.can_be("literal", "replacement") or self.previous)
            return is_bare or span.can_be("loose") or lead == "from"
        if span.kind == "tag":  # "roll back to v12" may mean a revision
            return role == "revision" or cue.span.can_be("rollback", "back", "roll")
        if span.kind == "percent" and self.action_of(cue) == "set-resources":  # "to 80%" may be meant as a drill
            return role == "times" or not sentence.may_have("bound")
        if role.startswith("times") and self.action_of(cue) == "set-resources":  # "short of memory, double it"
            return not (clause.may_have("compute") or sentence.may_have("bound") or self.previous)
        if role == "amount" and span.kind != "size":  # "cart is short of memory, raise it to 8"
            return not (clause.may_have("compute", "bound") or self.previous) or following == "pods"
        if role == "revision":  # "roll back revision 14 of cart" names the one to leave, and "the staging one" none
            is_left = lead in ("from", "of", "undo") or (lead == "rollback" and following in ("of", "in"))
            return (is_left and not is_said) or (lead in NAMES and span.text == "one")
        if role == "count" and self.action_of(cue) == "inject":  # "burn cpu on cart 17", "whack cart up to 10 pods"
            is_bare = span.kind == "number" and not (sentence.has("pods") or self.previous)
            return is_bare or (lead == "to" and cue.span.can_be("harm"))
        if role == "count":  # "I need cart for one script"
            return following == "unknown" and not (is_said or clause.has("scale", "at"))
        stepping = sentence.may_have("step", "more", "by", "way", "repeating")
        stepping |= any(each.value for each in clause.of_kind("scale"))
        return role in ("more", "fewer") and not (stepping or "replicas_delta" in (self.previous or ()))

    def _value_features(self, sentence: Sentence, span: Span, cue: Span) -> Iterator[str]:
        near = [each for each in self.values if abs(each.index - span.index) < 40][: 2 * MOST_VALUES]
        yield from features.of_value(sentence, span, cue, near)
        yield from (f"in a slot of {topic.question.name}" for topic in self.topics if span in topic.in_slots)
        if self.previous:
            yield from (f"{span.kind} on a card with {slot}" for slot in self.previous)
            yield f"on the card {span.value in self.previous.values()}"

    def _faults(self, cue: Cue) -> Iterator[Role]:
        """The faults that the message names, by any skill's words. If it names none, every fault is a guess."""
        named = sorted(self.sentence.spans, key=lambda span: abs(span.index - cue.span.index))
        named = [span for span in named if span.can_be("fault")][:MOST_VALUES]
        words, clause = self._seen(features.of_clause, cue.span.clause), self.sentence.clauses[cue.span.clause].spans
        text = f" {key_of(self.sentence.text[clause[0].start : clause[-1].end][:400])} "
        for span in named:
            seen = [*features.of_value(self.sentence, span, cue.span, named), "named"]
            for name in span.meanings["fault"]:
                seen += [f"{name} beside {other.meanings['fault'][0]}" for other in named if other is not span]
                if is_ordered(name, span, self.sentence):
                    yield Role(span, "fault", name, self.scorer.part(("fault",), seen))
        if not any(span.clause == cue.span.clause for span in named):
            yield Role(cue.span, None, None, self.scorer.part(("no fault",), words))
        # With no word of a drill or a fault, guessing would only cost time.
        guessing = cue.frame or (self.sentence.may_have(*_OF_A_DRILL) and not self.previous)
        for name, fault in self.catalogue.faults.items() if guessing else ():
            is_named = any(name in span.meanings["fault"] for span in named)
            if self._is_possible(fault.target) and not (is_named or name in ONLY_IF_ORDERED):
                # "The HPA is at its max" has both words of "hpa max".
                scattered = any(all(part in text for part in parts) for parts in _halves(fault.words))
                part = self.scorer.part((name, "unnamed fault"), words | {f"scattered {scattered}"})
                yield Role(cue.span, "fault", name, part, is_a_guess=not scattered)

    def _is_possible(self, target: str) -> bool:
        return self.sentence.has("node") if target == "node" else not self.sentence.has("node")

    def _fits(self, action: str, role: Role, stated: Json) -> bool:
        if role.slot is None or role.slot in stated:
            return role.slot is None or bool(stated[role.slot] == role.value)
        return self._has_room({"action": action, **stated, role.slot: role.value})

    def _has_room(self, slots: Json) -> bool:
        """Whether no two slots exclude each other, and the fault takes each strength."""
        for group in (("node", "service"), *SPOKEN[slots["action"]].exclusive):
            if len(slots.keys() & group) > 1:
                return False
        fault = self.catalogue.faults.get(slots.get("fault", ""))
        return "fault" not in slots or (fault is not None and slots.keys() & STRENGTHS <= {*fault.parameters})

    def is_coherent(self, slots: Json) -> bool:
        """Whether the slots can go together, and the fault is one for its target."""
        if not self._has_room(slots) or "fault" not in slots:
            return self._has_room(slots)
        on_a_node = any(label.value == "node" for label in self.sentence.of_kind("label")) and "service" not in slots
        if self.catalogue.faults[slots["fault"]].target == "pod":
            return not ("node" in slots or on_a_node)
        return slots.keys().isdisjoint({"service", "pods", "pods_percent"})

    def _overlooks(self, lacks: str | None, cue: Cue, roles: tuple[Role, ...]) -> bool:
        """Whether it would ask for something that its own clause gives."""
        wanted = {"no_target": TARGETS, "no_amount": QUANTITIES - {"duration"} | SETTINGS - {"variable"}}.get(
            lacks or "", frozenset()
        )
        left = {role.span for role in roles if not role.slot}.difference(
            *(topic.in_slots for topic in self.topics if topic.question.refines == cue.action)
        )
        return any(span.kind in wanted and span.clause == cue.span.clause for span in left)


def slots_for(span: Span, action: str) -> Iterator[tuple[str, str, object]]:
    """Each slot of the action that the span could fill, with its role and value."""
    declared = SPOKEN[action]
    if span.kind in NAMES:
        slot = "service" if span.kind == "pod" else span.kind
        if slot in declared.takes or (slot == "node" and "service" in declared.takes and action not in CHANGES):
            yield slot, "target" if span.kind in TARGETS else "place", span.value
        return
    lasting = {"duration_s": "duration"} if "duration_s" in declared.takes or action == "cordon" else {}
    for slot, quantity in (declared.quantities | lasting).items():
        yield from ((slot, role, value) for role, value in roles_of(span, quantity))


def _implied(roles: tuple[Role, ...]) -> Json:
    """1Gi is an amount of memory, whatever another clause speaks of. What is in a ConfigMap is config."""
    spans = {role.slot: role.span for role in roles}
    if "amount" in spans and (resource := resource_of(spans["amount"])):
        is_said = "resource" in spans and spans["resource"].clause == spans["amount"].clause
        return {} if is_said else {"resource": resource}
    return {"part": "config"} if spans.keys() & {"config_map", "item"} and "part" not in spans else {}


@cache
def _halves(phrases: tuple[str, ...]) -> list[list[str]]:
    return [[f" {key_of(word)} " for word in phrase.split()] for phrase in phrases if phrase.count(" ") == 1]


def lacking(slots: Json) -> str | None:
    action = slots["action"]
    if action == "inject" and "fault" not in slots:
        return "no_fault"
    targeted = not slots.keys().isdisjoint({*TARGETS, "zone"})
    if not targeted and (action in CHANGES.keys() - {"recover", "undo"} or action == "logs"):
        return "no_target"
    if not targeted and action in ("status", "events") and slots.keys().isdisjoint(NAMES):
        return "no_target"
    needs = SIZES if action == "scale" else REPAIRS[action].needs if action in REPAIRS else ()
    return "no_amount" if needs and slots.keys().isdisjoint(needs) else None
