"""The parts of a card as inert text, each within a number of bytes."""

import math
from collections import Counter
from collections.abc import Sequence

from adapters.dingtalk.text import CUT, head, inert, newest, shortened, size
from bot.model.card import Button, Card, Chart, Line

MOST_BUTTONS = 8
TITLE_BYTES = 300
REFERENCE_BYTES = 40
LEAST_LINE_BYTES = 60
MOST_BARS = 20

BARS = "▁▂▃▄▅▆▇█"
TONE_MARKS = {"neutral": "", "waiting": "🟡 ", "working": "🔵 ", "good": "🟢 ", "warning": "🟠 ", "bad": "🔴 "}
STAGE_MARKS = {"done": "✓", "active": "●", "todo": "○", "failed": "✗"}
BY_IMPORTANCE = ("lead", "warning", "plain", "muted")


def title(card: Card) -> str:
    parts = (head(inert(card.title), TITLE_BYTES), head(inert(card.reference), REFERENCE_BYTES))
    return TONE_MARKS[card.tone] + " · ".join(filter(None, parts))


def stages(card: Card) -> str:
    return "  ".join(f"{STAGE_MARKS[stage.status]} {inert(stage.label)}" for stage in card.stages)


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
    if card.chart and (chart := _sparkline(card.chart)):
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


def _sparkline(chart: Chart) -> str:
    values = [sample.value for sample in chart.samples if math.isfinite(sample.value)]
    if not values:
        return ""
    low, high, stride = min(values), max(values), math.ceil(len(values) / MOST_BARS)
    # Each bar is the sample furthest from the first, so that a short spike or dip still shows.
    groups = (values[start : start + stride] for start in range(0, len(values), stride))
    peaks = (max(group, key=lambda value: abs(value - values[0])) for group in groups)
    bars = "".join(BARS[round((peak - low) / (high - low or 1) * (len(BARS) - 1))] for peak in peaks)
    return f"{chart.label} {bars} {round(low, 2):g}–{round(high, 2):g} {chart.unit}".strip()
