"""Puts phrases into one language and one time zone."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from importlib.resources import files
from string import Formatter
from typing import Any, get_args
from zoneinfo import ZoneInfo

import yaml

from bot.cards.cron import in_words
from bot.model.base import Language, Place
from bot.model.card import Card, Line, LineStyle, Tone
from bot.model.phrase import Phrase, counted, say
from bot.model.redaction import redact_value

log = logging.getLogger(__name__)

# Each entry is [English, Chinese]. Stored tasks refer to the keys, so keep a key that has shipped.
WORDING: dict[str, tuple[str, str]] = {
    key: texts
    for file in (files("bot.cards") / "wording").iterdir()
    for key, texts in yaml.load(file.read_bytes(), yaml.CSafeLoader).items()
}
LONGEST_VALUE = 400
UNITS = {"unit.days": 86400, "unit.hours": 3600, "unit.minutes": 60, "unit.seconds": 1}
MOST_ROWS = 10
Styled = tuple[Phrase | None, LineStyle]


@dataclass(frozen=True)
class Locale:
    """Words phrases for one reader.

    A value in the wording may have the format `:duration`, `:time`, `:day`, `:ago`, `:cron`, `:image`, `:id` or
    `:pod|pods`. With `:=first/second`, a number picks one of the words.
    """

    language: Language
    zone: ZoneInfo
    now: float

    def __call__(self, phrase: Phrase) -> str:
        """Word a phrase. It never fails, so that a stored phrase whose wording has changed cannot block its card."""
        try:
            return self._filled(phrase.key, phrase.values).strip()
        except (LookupError, ArithmeticError, TypeError, ValueError):
            log.exception("the phrase %s has no wording that fits its values", phrase.key)
            return self._filled("no_wording", {"wording": phrase.key})

    def line(self, phrase: Phrase, style: LineStyle = "plain") -> Line:
        return Line(text=self(phrase), style=style)

    def lines(self, styled: Iterable[Styled]) -> tuple[Line, ...]:
        return tuple(self.line(phrase, style) for phrase, style in styled if phrase)

    def notice(self, phrase: Phrase, tone: Tone = "warning") -> Card:
        return Card(title="Muster", tone=tone, lines=(self.line(phrase),))

    def and_more(self, total: int, shown: int) -> list[Line]:
        """The last line of a list, if it was cut short."""
        return [self.line(say("more", count=total - shown), "muted")] if total > shown else []

    def _filled(self, key: str, values: Mapping[str, object]) -> str:
        pieces = _pieces(key, self.language)
        return "".join([text + self._value(values[name], spec) if name else text for text, name, spec in pieces])

    def _value(self, value: Any, format_spec: str) -> str:
        if isinstance(value, Phrase):
            return self(value)
        if "|" in format_spec:
            return counted(value, *format_spec.split("|"))
        if format_spec.startswith("="):
            return format_spec[1:].split("/")[int(value) - 1]
        if format_spec == "cron":
            return self(in_words(value))
        if format_spec == "duration":
            return self._duration(value, parts=len(UNITS))
        if format_spec == "ago":
            return self(say("ago", duration=self._duration(max(0, round(self.now - value)), parts=1)))
        if format_spec == "time":
            return self._time(value)
        if format_spec == "day":
            then = datetime.fromtimestamp(value, self.zone)
            return f"{self(say('weekdays')).split()[then.weekday()]} {then:%m-%d %H:%M %Z}"
        if format_spec in ("image", "id"):
            # Redaction could take a tag for a secret, and an account's id for a phone number.
            return " ".join(str(value).split())
        if isinstance(value, int | float):
            return format(value, format_spec)
        # Every other value passes here on its way to a chat. On one line, it cannot pose as a line of the card.
        text = " ".join(redact_value(format(value, format_spec)).split("\n"))
        return text if len(text) <= LONGEST_VALUE else f"{text[:LONGEST_VALUE]}…"

    def _duration(self, seconds: float, parts: int) -> str:
        if seconds < 10:
            return self(say("unit.seconds", count=f"{round(seconds, 1):g}"))
        words, left = [], round(seconds)
        for key, size in UNITS.items():
            count, left = divmod(left, size)
            words += [self(say(key, count=count))] if count else []
        return " ".join(words[:parts])

    def _time(self, moment: float) -> str:
        then, today = (datetime.fromtimestamp(at, self.zone) for at in (moment, self.now))
        return f"{then:%H:%M %Z}" if then.date() == today.date() else f"{then:%m-%d %H:%M %Z}"


@cache
def _pieces(key: str, language: Language) -> list[tuple[str, str | None, str]]:
    """A wording as stretches of text, each with the name and the format of the value that follows it."""
    wording = WORDING[key][get_args(Language).index(language)]
    return [(text, name, spec or "") for text, name, spec, _ in Formatter().parse(wording)]


def title_of(place: Place, name: str) -> str:
    return f"{place.env.upper()} · {place.cluster}/{place.namespace} · {name}"


def unknown_lines(unknown: Mapping[Place, str], locale: Locale) -> list[Line]:
    """A warning for each cluster that could not be read."""
    causes = {(place.cluster, why) for place, why in unknown.items()}
    return [locale.line(say("unknown.cluster", cluster=name, why=why), "warning") for name, why in sorted(causes)]
