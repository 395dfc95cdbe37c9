"""The parts of a card as inert text, each within a number of bytes."""

from collections import Counter
from collections.abc import Sequence

from adapters.dingtalk.text import head, inert, newest, shortened, size
from bot.model.card import Button, Card, Line
from bot.model.card_text import CUT, TONE_MARKS, sparkline

MOST_BUTTONS = 8
TITLE_BYTES = 300
REFERENCE_BYTES = 40
LEAST_LINE_BYTES = 60

BY_IMPORTANCE = ("lead", "warning", "plain", "muted")


def title(card: Card) -> str:
    parts = (head(inert(card.title), TITLE_BYTES), head(inert(card.reference), REFERENCE_BYTES))
    return f"{TONE_MARKS[card.tone]} {' · '.join(filter(None, parts))}"


def named_buttons(card: Card) -> dict[str, Button]:
    """By the name that a click brings back: the action, numbered where several buttons share it."""
    buttons = card.buttons[:MOST_BUTTONS]
    counts = Counter(button.action for button in buttons)
    return {
        button.action if counts[button.action] == 1 else f"{button.action}:{place}": button
        for place, button in enumerate(buttons, 1)
    }


def lines_of(card: Card) -> list[Line]:
    """The card's own lines, with its chart above the small print at their end."""
    lines = list(card.lines)
    if chart := sparkline(card.chart):
        place = max((place for place, line in enumerate(lines, 1) if line.style != "muted"), default=0)
        lines.insert(place, Line(text=chart))
    return lines


def whole_size(lines: Sequence[Line], excerpt: str, separator: str) -> int:
    """The room in which `body` cuts nothing."""
    texts = [*map(_text, lines), *map(inert, excerpt.splitlines())]
    return sum(size(text + separator) for text in texts)


def body(lines: Sequence[Line], excerpt: str, room: int, separator: str) -> str:
    """An excerpt gets what the lines leave, and at least half the room if it needs that."""
    logged = [inert(line) for line in excerpt.splitlines()]
    for_lines = room - min(whole_size((), excerpt, separator), room // 2)
    texts = _fitted(lines, for_lines, size(separator))
    left = room - sum(size(text + separator) for text in texts)
    return separator.join([*texts, *newest(logged, left, separator)])


def _fitted(lines: Sequence[Line], room: int, gap: int) -> list[str]:
    texts = [_text(line) for line in lines]
    if sum(min(size(text), LEAST_LINE_BYTES) + gap for text in texts) > room:
        ranked = sorted(range(len(lines)), key=lambda place: BY_IMPORTANCE.index(lines[place].style))
        kept = sorted(ranked[: room // (LEAST_LINE_BYTES + gap) - 1])
        texts = [*(texts[place] for place in kept), CUT]
    return shortened(texts, room - gap * len(texts))


def _text(line: Line) -> str:
    return ("⚠ " if line.style == "warning" else "") + inert(line.text)
