"""Turns a candidate into a reading, with what the scorer does not choose: reasons, corrections, what is missing."""

import re
from itertools import groupby

from bot.model.base import Json
from bot.nlu.amending import SIZES
from bot.nlu.candidates import Candidate, Search
from bot.nlu.frames import CHANGES, SPOKEN
from bot.nlu.reading import Reading, unsure
from bot.nlu.repairs import REPAIRS, is_of
from bot.nlu.sentence import NAMES, NOTHING, OF_AN_ORDER, PADDING, QUANTITIES, TARGETS, Span, Words, kinds, wording
from bot.nlu.vocabulary import Vocabulary

LONGEST_UNREAD = 200
LONGEST_REASON = 400

_IDLE = PADDING | kinds("and mark aspect plea whatif correction help")
_NO_REASON = NAMES | QUANTITIES | PADDING | kinds("excess time if copula not aspect")
_WHEN = kinds("time past duration")
_NARROWING = {
    "diagnose": _WHEN | {"pod"},
    "status": _WHEN | kinds("unknown stranger resource metric fault strain"),
    "events": _WHEN | kinds("unknown stranger resource metric symptom number count lines"),
    "logs": _WHEN | kinds("unknown stranger resource metric symptom number count all revision tag neighbour elsewhere"),
    "tasks": _WHEN | NAMES | kinds("unknown symptom"),
}
# What "double its limit" is about, after an alert.
_SHORT_OF = {"memory": re.compile(r"(?i:(?<![a-z])oom|memory)|OOM"), "cpu": re.compile("(?i:throttl|cpu)")}
_ABSOLUTE = ("to", "total", "到", "至", "一共", "总共")


class Details:
    def __init__(self, search: Search, candidate: Candidate, vocabulary: Vocabulary) -> None:
        assert candidate.cue is not None
        self.sentence = sentence = search.sentence
        self.candidate, self.previous = candidate, search.previous or {}
        self.catalogue, self.vocabulary = search.catalogue, vocabulary
        self.cue, self.clause = candidate.cue.span, sentence.clauses[candidate.cue.span.clause]
        self.taken = {role.slot: role.span for role in candidate.roles if role.slot}
        self.used = {role.span for role in candidate.roles if role.slot}
        self.of_its_topic = set(candidate.topic.spans if candidate.topic else ()) - self.used
        # A name may be borrowed from a reason, but a clause that gives a number is a part of the order.
        numbers = (span for span in self.used if span.kind not in NAMES and not is_of(candidate.action, span))
        self.ordering = {self.cue.clause, *(span.clause for span in numbers)}
        self.order = Words([span for span in sentence.spans if span.clause in self.ordering])

    def reading(self) -> Reading:
        slots, lacks = self.candidate.slots | self._target() | self._corrections(), self.candidate.lacks
        slots |= self._reason() if self.candidate.action in CHANGES else self._narrowing()
        if topic := self.candidate.topic:
            slots = topic.refined(slots)
        if self.candidate.action == "scale":
            slots = self._sized(slots) | self._lifetime()
            lacks = lacks or ("no_amount" if "to_or_by" in slots else None)
        elif self.candidate.action in REPAIRS and "duration_s" in SPOKEN[self.candidate.action].takes:
            slots |= self._lifetime()
        if self.candidate.action == "set-resources" and "resource" not in slots:
            short = [name for name, sign in _SHORT_OF.items() if sign.search(self.sentence.text)]
            slots |= {"resource": short[0]} if len(short) == 1 else {}
        if self.candidate.action == "set-image" and self.order.has("rollback", "back"):
            slots |= {"back": True}
        if (fault := self.catalogue.faults.get(slots.get("fault", ""))) and "percent" in fault.parameters:
            slots |= {"percent": 100} if self.order.has("full") and "percent" not in self.taken else {}
        if self.taken.get("node", NOTHING).can_be("zone"):
            slots |= {"zone": slots["node"], "node": None}
        reading = Reading.model_validate(slots)
        if reading.action in ("scale", *REPAIRS) and self.sentence.may_have("permanent") and self._is_temporary_too():
            return unsure("conflict", wording(span for span in self.sentence.spans if span.can_be("permanent")))
        if (name := self.taken.get("service")) and name.can_be("misspelt") and reading.action in CHANGES:
            return _asking_which(reading.but(service=None, corrected="", inexact=False), name.text, (name.value,))
        if not reading.target and (stranger := self._unknown_name(needed=lacks is not None)):
            return _asking_which(reading, *stranger)
        if reading.action == "diagnose" and not (reading.service or reading.node):
            return self._of_no_known_name(reading)
        return unsure(lacks, partial=reading) if lacks else reading

    def _target(self) -> Json:
        name = self.taken.get("service", NOTHING)
        lead = self.sentence.before(name, ("filler",))
        # In "undo the last deploy of cart", "deploy" is no kind of workload.
        is_a_kind = lead.can_be("kind") and not is_of(self.candidate.action, lead)
        said = [lead] if is_a_kind else self.clause.of_kind("kind")
        pod = {"pod": name.text.lower()} if name.kind == "pod" and self.candidate.action not in REPAIRS else {}
        return pod | ({"kind": said[0].meanings["kind"]} if said and "node" not in self.taken else {})

    def _corrections(self) -> Json:
        spans = [
            span for span in self.sentence.spans if span.taken_for and (span in self.used or self._is_ordering(span))
        ]
        corrected = ", ".join(dict.fromkeys(f"{span.text} → {span.taken_for}" for span in spans))
        return {"corrected": corrected, "inexact": True} if corrected else {}

    def _is_ordering(self, span: Span) -> bool:
        if span in self.of_its_topic:  # it was read as it is spelt
            return False
        return span is self.cue or (span.clause == self.cue.clause and span.kind == self.candidate.action)

    def _reason(self) -> Json:
        """All that is left over, in the person's own words. A ticket alone leaves the reading exact."""
        runs = [run for clause in self.sentence.clauses for run in self._left_over(clause)]
        # A bare "too many" and what was corrected are no reasons, and one character is no word.
        told = [run for run in runs if not Words(run).kinds <= _NO_REASON and not Words(run).has("whatif")]
        reasons = [self.previous.get("reason", ""), *(text for run in told if len(text := self._typed(run)) > 1)]
        forgiven = any(span.taken_for for span in self.order.spans)
        inexact = forgiven or any(not Words(run).kinds <= {"ticket", "link"} for run in runs)
        return {"reason": ", ".join(filter(None, reasons))[:LONGEST_REASON]} | ({"inexact": True} if inexact else {})

    def _typed(self, run: list[Span]) -> str:
        return self.sentence.text[run[0].start : run[-1].end]

    def _left_over(self, clause: Words) -> list[list[Span]]:
        """The stretches of a clause that are no part of the order."""
        ordering = clause.spans[0].clause in self.ordering
        fitting = OF_AN_ORDER | _IDLE if ordering else _IDLE | {"label"}
        strays = {span for span in clause.spans if span not in self.used and span is not self.cue} - self.of_its_topic
        strays = {span for span in strays if span.kind not in fitting and not self._is_starting_size(span)}
        strays -= {span for span in strays if ordering and is_of(self.candidate.action, span)}
        if not ordering:
            kept = [span.index for span in clause.spans if span.kind not in ("polite", "request", "greeting", "and")]
            return [self.sentence.spans[kept[0] : kept[-1] + 1]] if strays else []
        groups = groupby(clause.spans, lambda span: span in strays or (span.kind in _IDLE and span not in self.used))
        runs = ([span.index for span in group if span in strays] for _, group in groups)
        return [self.sentence.spans[run[0] : run[-1] + 1] for run in runs if run]

    def _narrowing(self) -> Json:
        """A count of log lines, and the words that narrow a question in a way that its answer does not."""
        action, spans = self.candidate.action, self.clause.spans
        numbers = (span for span in spans if self.sentence.before(span).kind in ("version", "logs"))
        counts = [*self.clause.of_kind("lines"), *(span for span in numbers if span.kind == "number")]
        count = counts[0] if counts and action == "logs" else None
        # In "logs cart since 14:00", "since" opens a clause.
        dating = [clause for clause in self.sentence.clauses if clause.kinds - PADDING <= _WHEN | {"because"}]
        spans = [*spans, *(span for clause in dating if clause is not self.clause for span in clause.spans)]
        narrowing = kinds("time duration stranger") if self.candidate.topic else _NARROWING.get(action, frozenset())
        narrowing -= {"all"} if self.clause.has("pods") else set()  # a log is that of all the pods
        unread = wording(span for span in spans if span.kind in narrowing and span not in (count, *self.of_its_topic))
        return {"unread": unread[:LONGEST_UNREAD]} | ({"log_lines": round(count.value)} if count else {})

    def _sized(self, slots: Json) -> Json:
        """With the way that the words go and the size that they start from. An ambiguous number becomes `to_or_by`."""
        ways = {span.value for span in self.order.of_kind("scale", "step", "way", "more") if span.value}
        if len(ways) == 1 and self.previous.keys().isdisjoint(SIZES):
            slots = slots | {"direction": ways.pop()}
        for span in filter(self._is_starting_size, self.order.of_kind("number", "count")):
            slots = slots | {"replicas_said_now": round(span.value)}
        count = self.taken.get("replicas") or self.taken.get("replicas_delta")
        if count is None or count.kind not in ("number", "count") or self.order.has("step", "more", "by"):
            return slots
        lead = self.sentence.before(count, NAMES)
        if delta := self.previous.get("replicas_delta"):
            # After "add 2", "make it 3" is either three more or three in all.
            ambiguous = not any(
                word in span.text.lower() for span in self.order.spans for word in _ABSOLUTE if span.kind not in NAMES
            )
            slots = slots | ({"direction": "up" if delta > 0 else "down"} if ambiguous else {})
        else:
            # 扩容 3 个 is "to 3" to some people and "by 3" to others.
            # The "down" of "scale cart down 2" has been joined to its verb.
            is_a_step = lead.text.lower() in ("up", "down", "out") and "replicas" in self.taken
            ambiguous = (lead.kind in ("scale", "way") or is_a_step) and "direction" in slots and not self.previous
            ambiguous &= count.value > 0 and not self.order.may_have("repeating", "total", "to")
        sizeless = {slot: value for slot, value in slots.items() if slot not in SIZES}
        return sizeless | {"to_or_by": round(count.value)} if ambiguous else slots

    def _is_starting_size(self, span: Span) -> bool:
        """The 6 of "from 6 to 18" and "6 -> 18"."""
        if span.kind not in ("number", "count", "size", "tag") or span in self.used:
            return False
        following = self.sentence.after(span, ("pods",))
        return self.sentence.before(span, PADDING | {"pods"}).kind == "from" or following.text in ("->", "→", "=>")

    def _lifetime(self) -> Json:
        if self.sentence.may_have("permanent"):
            return {"temporary": False, "duration_s": None}
        return {"temporary": True} if self.sentence.may_have("temporary") else {}

    def _is_temporary_too(self) -> bool:
        return "duration_s" in self.taken or self.sentence.may_have("temporary") or self.order.has("not")

    def _of_no_known_name(self, reading: Reading) -> Reading:
        """A diagnosis that names nothing known is of everything. "Why is redis down" must not pass for that."""
        words = [span for span in self.clause.of_kind("unknown") if span.text.isascii() and len(span.text) > 2]
        for word in words:
            alike = self.vocabulary.services_like(word.text)
            if named := tuple(name for name in alike if word.text.lower() in name.split("-")):
                return _asking_which(reading, word.text, named)
        return reading.but(unread=wording(words)[:LONGEST_UNREAD]) if words else reading

    def _unknown_name(self, *, needed: bool) -> tuple[str, tuple[str, ...]] | None:
        """Words that stand where the target should, with the services that they may have meant."""
        topic = self.candidate.topic
        if "service" not in (topic.question if topic else SPOKEN[self.candidate.action]).takes:
            return None
        runs = [
            run for run in self._left_over(self.clause) if len(run) <= 6 and not Words(run).has(*NAMES, *QUANTITIES)
        ]
        if not self.previous.keys().isdisjoint(TARGETS) or self.cue.kind in ("unknown", "stranger"):
            runs.append([self.cue])
        runs += [[span] for span in self.sentence.of_kind("stranger")]
        if topic:  # the "is" of "what is different" is no part of redis
            runs = [run for run in runs if self.of_its_topic.isdisjoint(run) and not Words(run).kinds <= _NO_REASON]
        named = [(run, self.vocabulary.services_like(self._typed(run))) for run in runs[:6]]
        for run, candidates in sorted(named, key=lambda each: not each[1]):
            words, is_called_a_service = Words(run), self.sentence.after(run[-1]).text in ("服务", "服務")
            namelike = words.has("stranger", "neighbour") or is_called_a_service
            namelike |= bool(candidates) and len(run) > 1 and run[0].text.isascii() and not words.has("symptom")
            if namelike or (
                needed and (candidates or (len(run) == 1 and run[0].text.isascii() and words.has("unknown", "metric")))
            ):
                return self._typed(run), candidates
        return None


def _asking_which(reading: Reading, name: str, candidates: tuple[str, ...]) -> Reading:
    reason = ", ".join(part for part in reading.reason.split(", ") if part != name)
    asking = unsure("unknown_name", name, partial=reading.but(reason=reason, unread=""), candidates=candidates)
    # A stop must not wait for a question and its answer. Its buttons end a drill at once.
    return unsure("guess", offers=(*asking.choices, reading)) if reading.action == "recover" else asking
