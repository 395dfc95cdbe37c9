"""A card as every platform draws it. Each string is plain text, and has to be shown as plain text."""

from typing import Literal, Self

from bot.model.base import Frozen, Language
from bot.model.message import CardAction

Tone = Literal["neutral", "waiting", "working", "good", "warning", "bad"]
Phase = Literal["before", "during", "after"]
LineStyle = Literal["lead", "plain", "muted", "warning"]
Held = Literal["yes", "no", "unknown"]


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
    edition: str = ""
    """A version of an incident's card. When it changes, the card is sent at once."""

    def with_lines(self, *lines: Line) -> Self:
        return self.but(lines=(*self.lines, *lines))


class CardWithAside(Card):
    """An answer for all, and a second card that only one person may read."""

    aside: Card
    reader: str
