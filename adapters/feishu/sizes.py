"""Fits a card to Feishu's 30 KB and 200 elements. The longest texts are cut first, so that no warning is lost."""

import json
from bisect import bisect_right
from collections.abc import Callable

from bot.model.base import Json
from bot.model.card import Card, Line
from bot.model.card_text import head, tail

MAX_BYTES = 26_000  # Feishu measures a card after adding styles of its own
MAX_LINES = 50
MAX_BUTTONS = 24
MAX_LABEL_LENGTH = 100
EXCERPT_SHARE = 4  # an excerpt may be this many times as long as the longest line


def content_of(card: Card, draw: Callable[[Card], Json]) -> str:
    """The card as the API takes it: JSON in a string."""
    card = _with_few_elements(card)

    def content(length: int) -> str:
        return json.dumps(draw(_cut(card, length)), ensure_ascii=False, separators=(",", ":"))

    if _size(whole := content(MAX_BYTES)) <= MAX_BYTES:
        return whole
    return content(bisect_right(range(1, MAX_BYTES), MAX_BYTES, key=lambda length: _size(content(length))))


def _size(content: str) -> int:
    """As it stands in the request, escaped once more."""
    return len(json.dumps(content, ensure_ascii=False).encode())


def _with_few_elements(card: Card) -> Card:
    lines, buttons = card.lines, card.buttons
    if len(lines) > MAX_LINES:
        lines = (*lines[: MAX_LINES - 1], Line(text="\n".join(line.text for line in lines[MAX_LINES - 1 :])))
    if len(buttons) > MAX_BUTTONS:  # the last two are the ways out of a long list of choices
        buttons = (*buttons[: MAX_BUTTONS - 2], *buttons[-2:])
    return card.model_copy(update={"lines": lines, "buttons": buttons})


def _cut(card: Card, length: int) -> Card:
    def label(text: str) -> str:
        return head(text, min(length, MAX_LABEL_LENGTH))

    chart = card.chart
    return card.model_copy(
        update={
            "title": head(card.title, min(length, 2 * MAX_LABEL_LENGTH)),
            "lines": tuple(line.model_copy(update={"text": head(line.text, length)}) for line in card.lines),
            "excerpt": tail(card.excerpt, length * EXCERPT_SHARE),
            "chart": chart and chart.model_copy(update={"label": label(chart.label), "unit": label(chart.unit)}),
            "stages": tuple(stage.model_copy(update={"label": label(stage.label)}) for stage in card.stages),
            "feedback_hint": label(card.feedback_hint),
            "buttons": tuple(button.model_copy(update={"label": label(button.label)}) for button in card.buttons),
        }
    )
