"""Parts of a card as plain text, for the adapters that cannot draw them, and cutting text to a platform's measure."""

import math
from bisect import bisect_right
from collections.abc import Callable

from bot.model.card import Card, Chart

CUT = "…"
TONE_ICONS = {"neutral": "💬", "waiting": "⏳", "working": "🔄", "good": "✅", "warning": "⚠️", "bad": "❌"}
STAGE_ICONS = {"done": "✓", "active": "●", "todo": "○", "failed": "✗"}
BARS = "▁▂▃▄▅▆▇█"
MOST_BARS = 24  # one line on a phone

Measure = Callable[[str], int]


def stages_line(card: Card) -> str:
    return "  ".join(f"{STAGE_ICONS[stage.status]} {stage.label}" for stage in card.stages)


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
