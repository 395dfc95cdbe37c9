"""A card as every platform draws it, and its parts as plain text for the adapters that cannot draw them.

Each string is plain text, and has to be shown as plain text.
"""

import math
from bisect import bisect_right
from collections.abc import Callable
from typing import Literal, Self

from bot.model.base import Frozen, Language
from bot.model.cause import CauseCode
from bot.model.message import CardAction

Tone = Literal["neutral", "waiting", "working", "good", "warning", "bad"]
Phase = Literal["before", "during", "after"]
LineStyle = Literal["lead", "plain", "muted", "warning"]
Held = Literal["yes", "no", "unknown"]
CUT = "…"
TONE_ICONS = {"neutral": "💬", "waiting": "⏳", "working": "🔄", "good": "✅", "warning": "⚠️", "bad": "❌"}
STAGE_ICONS = {"done": "✓", "active": "●", "todo": "○", "failed": "✗"}
BARS = "▁▂▃▄▅▆▇█"
MOST_BARS = 24  # one line on a phone


class Line(Frozen):
    text: str
    style: LineStyle = "plain"


class Stage(Frozen):
    label: str
    status: Literal["done", "active", "todo", "failed"]


class Sample(Frozen):
    phase: Phase
    seconds: float
    """Seconds since the measuring began."""
    value: float


class Chart(Frozen):
    label: str
    unit: str
    samples: tuple[Sample, ...]
    """At most 60, in time order."""
    beside: "tuple[Chart, ...]" = ()
    """Other figures from the same time, each with a scale of its own."""


class Button(Frozen):
    action: CardAction
    label: str
    value: str
    """Opaque and short. It comes back in the `Tap`."""
    style: Literal["default", "primary", "danger"] = "default"
    takes_text: bool = False
    """The button uses what is typed in the card's input."""
    typed: str = ""
    """What to type instead, where that is more than the action and the card's reference."""


class Card(Frozen):
    title: str
    reference: str = ""
    """What a person types to name this card: `E7.1`."""
    tone: Tone = "neutral"
    lines: tuple[Line, ...] = ()
    excerpt: str = ""
    """Log lines, oldest first, for a fixed-width font."""
    chart: Chart | None = None
    stages: tuple[Stage, ...] = ()
    feedback_hint: str = ""
    """If set, the card has a text input with this placeholder."""
    reasons: tuple[str, ...] = ()
    """Preset feedback for Reject, where there can be no input. The first stands for none, and comes back as ""."""
    buttons: tuple[Button, ...] = ()
    language: Language = "en"
    passing: bool = False
    """It shows a short-lived state, which is not worth a new message where cards cannot be edited."""
    task: str | None = None
    state: str | None = None
    held: Held | None = None
    """Of a finished drill: whether the service held."""
    has_report: bool = False
    cause: CauseCode | None = None
    """Of a diagnosis: its first cause."""
    edition: str = ""
    """A version of an incident's card. When it changes, the card is sent at once."""

    @property
    def charts(self) -> tuple[Chart, ...]:
        return (self.chart, *self.chart.beside) if self.chart else ()

    def with_lines(self, *lines: Line) -> Self:
        return self.but(lines=(*self.lines, *lines))


class CardWithAside(Card):
    """An answer for all, and a second card that only one person may read."""

    aside: Card
    reader: str


Measure = Callable[[str], int]


def stages_line(card: Card) -> str:
    return "  ".join(f"{STAGE_ICONS[stage.status]} {stage.label}" for stage in card.stages)


def sparklines(card: Card) -> list[str]:
    return list(filter(None, map(sparkline, card.charts)))


def sparkline(chart: Chart | None) -> str:
    """A chart as one line of bars. It is empty if there is no measurement."""
    values = [sample.value for sample in chart.samples if math.isfinite(sample.value)] if chart else []
    if chart is None or not values:
        return ""
    low, high, stride = min(values), max(values), math.ceil(len(values) / MOST_BARS)
    # Each bar is the sample furthest from the first, so that a short spike or dip still shows.
    groups = (values[start : start + stride] for start in range(0, len(values), stride))
    peaks = (max(group, key=lambda value: abs(value - values[0])) for group in groups)
    # Halved, since the distance between two floats can overflow.
    bars = "".join(BARS[round((peak / 2 - low / 2) / (high / 2 - low / 2 or 1) * (len(BARS) - 1))] for peak in peaks)
    span = "–".join(dict.fromkeys(f"{round(value, 2):g}" for value in (low, high)))
    return f"{chart.label} {bars} {span} {chart.unit}".strip()


def head(text: str, limit: int, size: Measure = len) -> str:
    """The start of `text`, with an ellipsis if anything was cut."""
    if size(text) <= limit:
        return text
    return text[: bisect_right(range(1, limit), limit, key=lambda count: size(text[:count] + CUT))] + CUT


def tail(text: str, limit: int, size: Measure = len) -> str:
    """The last whole lines of `text`, or the end of its last line if even that is too long."""
    if size(text) <= limit:
        return text
    end = head(text[::-1], limit, lambda part: size(f"{part}\n"))[::-1]
    _, _, whole_lines = end.partition("\n")
    return f"{CUT}\n{whole_lines}" if whole_lines else end
