"""Draws a card's text as one markdown message."""

import math
from bisect import bisect_left, bisect_right

from adapters.wecom import wording
from adapters.wecom.text import CUT, TONES, head, inert, inert_code, size, tail
from bot.model.base import Json
from bot.model.card import Card, Chart, Line

BOT_BYTES = 20480
GROUP_WEBHOOK_BYTES = 4096
ROOM_FOR_EXCERPT = 1024
SHORTEST_CUT = 40
MAX_BYTES_PER_CHARACTER = 4

STAGE_MARKS = {"done": "✓", "active": "●", "todo": "○", "failed": "✗"}
BARS = "▁▂▃▄▅▆▇█"
MAX_BARS = 30  # one line on a phone
FENCED = "\n```\n{}\n```"


def draw(card: Card, limit: int = BOT_BYTES) -> str:
    """If it is too long, the longest lines are cut first, and an excerpt keeps its newest lines."""
    room = _room_for_story(card, limit)
    cuts = range(SHORTEST_CUT, limit)
    fitting = bisect_right(cuts, room, key=lambda cut: size(_story(card, cut)))
    story = _story(card, cuts[fitting - 1]) if fitting else head(_story(card, SHORTEST_CUT), _characters_in(room))
    return story + _excerpt(card.excerpt, limit - size(story))


def draw_without_buttons(card: Card, limit: int = BOT_BYTES) -> str:
    return draw(wording.with_commands(confirmable_if_whole(card, limit)), limit)


def confirmable_if_whole(card: Card, limit: int = BOT_BYTES) -> Card:
    """Nobody is asked to confirm a plan of which they can be shown only a part."""
    return card if is_whole(wording.with_commands(card), limit) else wording.too_long_to_confirm(card)


def message(text: str) -> Json:
    return {"msgtype": "markdown", "markdown": {"content": text}}


def is_whole(card: Card, limit: int = BOT_BYTES) -> bool:
    """Whether every line can be shown in full."""
    return size(_story(card, limit)) <= _room_for_story(card, limit)


def _room_for_story(card: Card, limit: int) -> int:
    return limit - ROOM_FOR_EXCERPT if card.excerpt else limit


def _characters_in(room: int) -> int:
    return room // MAX_BYTES_PER_CHARACTER


def _story(card: Card, cut: int) -> str:
    title = " · ".join(filter(None, (head(inert(card.title), cut), inert(card.reference))))
    lines = [_line(line, cut) for line in card.lines if line.text.strip()]
    stages = " ".join(f"{STAGE_MARKS[stage.status]} {stage.label}" for stage in card.stages)
    notes = [head(inert(note), cut) for note in (_sparkline(card.chart) if card.chart else "", stages) if note]
    return "\n".join([f"{TONES[card.tone]} **{title}**", *lines, *notes])


def _line(line: Line, cut: int) -> str:
    text = head(inert(line.text), cut)
    return {"lead": f"**{text}**", "warning": f"{TONES['warning']} {text}"}.get(line.style, text)


def _excerpt(excerpt: str, room: int) -> str:
    lines = inert_code(excerpt).rstrip().splitlines()
    if not lines:
        return ""

    def from_line(first: int) -> str:
        return FENCED.format("\n".join([CUT, *lines[first:]] if first else lines))

    first = bisect_left(range(len(lines)), True, key=lambda first: size(from_line(first)) <= room)
    if first < len(lines):
        return from_line(first)
    return FENCED.format(tail(lines[-1], _characters_in(room - size(FENCED))))


def _sparkline(chart: Chart) -> str:
    values = [sample.value for sample in chart.samples if math.isfinite(sample.value)]
    if not values:
        return ""
    low, high = min(values), max(values)
    stride = math.ceil(len(values) / MAX_BARS)
    groups = (values[start : start + stride] for start in range(0, len(values), stride))
    extremes = (max(group, key=lambda value: abs(value - values[0])) for group in groups)
    bars = "".join(BARS[round((value - low) / (high - low or 1) * (len(BARS) - 1))] for value in extremes)
    return f"{chart.label} {bars} {round(low, 2):g}–{round(high, 2):g} {chart.unit}"
