"""The different readings of one message, best first, each with its probability and any veto."""

from dataclasses import dataclass, replace
from functools import cached_property

from bot.model.action import Frame
from bot.nlu.candidates import Beam, Candidate, Search
from bot.nlu.details import Details
from bot.nlu.frames import CHANGES
from bot.nlu.plain import is_plain
from bot.nlu.reading import Reading
from bot.nlu.repairs import REPAIRS
from bot.nlu.sentence import PADDING
from bot.nlu.vetoes import Veto, veto_of
from bot.nlu.vocabulary import Vocabulary

LEAST_IF_PLAIN = 0.5
LEAST_IF_A_PLAIN_REPAIR = 0.35
"""A repair has more values, and the scorer has seen fewer of their orders."""

_NEGLIGIBLE = 0.0005
_FEWEST_OPTIONS = 6


@dataclass
class Option:
    """All the candidates that come to the same slots. The best of them stands for the rest."""

    candidate: Candidate
    probability: float
    frames: set[Frame]
    """Those by which any of them was found."""
    ranking: "Ranking"

    @property
    def veto(self) -> Veto | None:
        return self.ranking.veto(self.candidate)


class Ranking:
    def __init__(self, search: Search, vocabulary: Vocabulary) -> None:
        self.search, self.vocabulary = search, vocabulary
        self.sentence, self.previous, self.catalogue = search.sentence, search.previous, search.catalogue
        self._vetoes: dict[Candidate, Veto | None] = {}

    @cached_property
    def candidates(self) -> list[Candidate]:
        return self.search.ranked(Beam())

    @cached_property
    def options(self) -> list[Option]:
        merged: dict[frozenset[tuple[str, object]], Option] = {}
        for candidate in self.candidates:
            frames = {candidate.cue.frame} if candidate.cue and candidate.cue.frame else set()
            if option := merged.get(key := frozenset(candidate.slots.items())):
                option.probability += candidate.probability
                option.frames |= frames
            elif candidate.probability > _NEGLIGIBLE or len(merged) < _FEWEST_OPTIONS:
                merged[key] = Option(candidate, candidate.probability, frames, self)
        options = sorted(merged.values(), key=lambda option: -option.probability)
        if whole := [option for option in options if self._is_whole(option)]:
            return [replace(whole[0], probability=1)]
        return self._of_a_plain_order([option for option in options if option.candidate.cue]) or options

    def _is_whole(self, option: Option) -> bool:
        return self._is_all_that_is_said(option.candidate) or (self._names_a_stranger(option) and not option.veto)

    def _names_a_stranger(self, option: Option) -> bool:
        """Whether the message is only a verb and a name that is not known, as in "status billing"."""
        cue = option.candidate.cue
        if not (cue and cue.frame and option.candidate.lacks == "no_target" and cue.span.kind == cue.action):
            return False
        rest = [span for span in self.sentence.spans if span is not cue.span and span.kind not in PADDING]
        is_a_name = len(rest) == 1 and rest[0].kind in ("unknown", "stranger") and rest[0].text.isascii()
        return is_a_name and cue.action in ("status", "logs", "events", "restart", "rollback") and not self.previous

    def _is_all_that_is_said(self, candidate: Candidate) -> bool:
        """Whether the message is only a finer question and its slot, as in "why can't it reach inventory"."""
        topic = candidate.topic
        rest = (span for span in self.sentence.spans if topic and span not in topic.spans)
        return bool(topic and topic.in_slots and self.sentence.has("diagnose")) and all(
            span.kind in ("diagnose", "not", "mark") for span in rest
        )

    def _of_a_plain_order(self, requests: list[Option]) -> list[Option]:
        """If the best request has no word to spare, the scorer only chooses among the ways to read it."""
        if not requests or requests[0].veto:
            return []
        best = requests[0].candidate
        if not any(is_plain(self.sentence, each) for each in self.candidates if each.slots == best.slots):
            return []
        # "Inject" and "burn 80%" are no everyday words, so they need no score, whatever a skill calls its fault.
        verb = self.sentence.clauses[0].opening
        is_dosed = (
            verb.kind == "inject" and verb.text.isascii() and "percent" in best.slots and not self.sentence.has("by")
        )
        is_explicit = best.action == "inject" and (verb.can_be("staged") or is_dosed)
        least = LEAST_IF_A_PLAIN_REPAIR if best.action in REPAIRS else LEAST_IF_PLAIN
        if requests[0].probability < least and not (is_explicit or self.reading(best).doubt):
            return []
        rivals = [
            each for each in requests if (each.candidate.action, each.candidate.lacks) == (best.action, best.lacks)
        ]
        total = sum(option.probability for option in rivals)
        return [replace(option, probability=option.probability / total) for option in rivals]

    def veto(self, candidate: Candidate) -> Veto | None:
        if candidate.action in CHANGES and candidate not in self._vetoes:
            self._vetoes[candidate] = veto_of(self.sentence, candidate, self.catalogue)
        return self._vetoes.get(candidate)

    def reading(self, candidate: Candidate) -> Reading:
        return Details(self.search, candidate, self.vocabulary).reading()
