"""Reads a message with no language model: scans it, ranks its readings, and decides what comes of them."""

from bot.model.intent import Catalogue, Intent
from bot.nlu.amending import SAID_ONCE
from bot.nlu.candidates import Search
from bot.nlu.commands import read_decision, read_skills_command
from bot.nlu.drill_terms import read_with_drill_terms
from bot.nlu.filters import read_with_filters
from bot.nlu.game_days import read_with_game_days
from bot.nlu.literals import bare_value
from bot.nlu.outcome import outcome_of
from bot.nlu.probing import read_with_probe
from bot.nlu.ranking import Ranking
from bot.nlu.reading import Reading, understood, unsure
from bot.nlu.resilience import read_resilience
from bot.nlu.scanning import scan
from bot.nlu.scorer import Scorer, shipped_scorer
from bot.nlu.sentence import Sentence, wording
from bot.nlu.vocabulary import Vocabulary
from bot.operations import OPERATIONS

_FREE_TEXT = {"set-variable": "value", "set-image": "image"}
_PUNCTUATION = " \n,.:;-，。：；"


class Parser:
    """Never changes once built, so threads may share it."""

    def __init__(self, catalogue: Catalogue, scorer: Scorer | None = None) -> None:
        self.catalogue, self.vocabulary, self.scorer = catalogue, Vocabulary(catalogue), scorer or shipped_scorer()

    def read(self, text: str, previous: Intent | None = None) -> Reading:
        """What `text` asks for. It may also be feedback on `previous`, or the answer that completes it."""
        return read_with_game_days(self._read_step, _storable(text), Reading.of(previous) if previous else None)

    def _read_step(self, text: str, previous: Reading | None) -> Reading:
        return read_with_probe(self._read_one, text, previous, self.vocabulary)

    def _read_one(self, text: str, previous: Intent | None) -> Reading:
        if previous is None and (command := read_skills_command(text)):
            return command
        if (known := understood(previous)) and (reading := self._with_another_text(text, known)):
            return reading
        return read_with_filters(text, lambda rest: self._with_glass(self.scan(rest), understood(previous)))

    def scan(self, text: str) -> Sentence:
        return scan(_storable(text), self.vocabulary)

    def ranking(self, sentence: Sentence, previous: Reading | None) -> Ranking:
        kept = previous.model_dump(exclude_defaults=True, exclude=SAID_ONCE) if previous else None
        return Ranking(Search(sentence, kept, self.catalogue, self.scorer), self.vocabulary)

    def _with_another_text(self, text: str, previous: Reading) -> Reading | None:
        """Any word may be a variable's value or a tag, so only the request before makes it one."""
        slot = _FREE_TEXT.get(previous.action)
        value = slot and bare_value(text, self.vocabulary, was_asked_for=slot not in previous.values)
        if not (slot and value):
            return None
        reading = previous.but(**{slot: value}, corrected="", inexact=False, read_by="")
        spans = self.scan(value).spans
        if [span.kind for span in spans] != ["duration"] or slot not in previous.values:
            return reading
        return unsure("conflict", value, offers=(reading, previous.but(duration_s=round(spans[0].value))))

    def _with_glass(self, sentence: Sentence, previous: Reading | None) -> Reading:
        """In "restart cart, break glass: WHY" the rest is free text. In "break glass: restart cart, WHY" it is not."""
        if (glass := next(iter(sentence.of_kind("glass")), None)) is None:
            return self._read(sentence, previous)
        before, after = (
            part.strip(_PUNCTUATION) for part in (sentence.text[: glass.start], sentence.text[glass.end :])
        )
        if (last := sentence.clauses[-1]).kinds <= {"not", "withdraw", "correction"}:
            return unsure("negation", wording(last.spans), action="none")

        def breaking_glass(reading: Reading) -> Reading:
            is_supposed = reading.dry_run or (sentence.has("whatif") and reading.action in OPERATIONS)
            is_inexact = reading.inexact or sentence.has("withdraw", "correction")
            return reading.but(
                glass=(after if before else "") or reading.reason, dry_run=is_supposed, inexact=is_inexact
            )

        return self._read(self.scan(before or after), previous).each(breaking_glass)

    def _read(self, sentence: Sentence, previous: Reading | None) -> Reading:
        fixed = read_decision(sentence, previous) or read_resilience(sentence, self.vocabulary)
        return fixed or read_with_drill_terms(
            sentence.text, previous, self.scan, lambda rest: outcome_of(self.ranking(self.scan(rest), previous))
        )


def _storable(text: str) -> str:
    """A lone surrogate could be neither validated nor stored."""
    return text.encode(errors="replace").decode()
