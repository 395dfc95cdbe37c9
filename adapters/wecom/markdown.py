"""Draws a card's text as one markdown message."""

from bisect import bisect_right

from adapters.wecom import wording
from adapters.wecom.text import inert, inert_code, size
from bot.model.base import Json
from bot.model.card import Card, Line
from bot.model.card_text import TONE_MARKS, head, sparkline, stages_line, tail

BOT_BYTES = 20480
GROUP_WEBHOOK_BYTES = 4096
ROOM_FOR_EXCERPT = 1024
SHORTEST_CUT = 40

FENCED = "\n```\n{}\n```"


def draw(card: Card, limit: int = BOT_BYTES) -> str:
    """If it is too long, the longest lines are cut first, and an excerpt keeps its newest lines."""
    room = _room_for_story(card, limit)
    cuts = range(SHORTEST_CUT, limit)
    fitting = bisect_right(cuts, room, key=lambda cut: size(_story(card, cut)))
    story = _story(card, cuts[fitting - 1]) if fitting else head(_story(card, SHORTEST_CUT), room, size)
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


def _story(card: Card, cut: int) -> str:
    title = " · ".join(filter(None, (head(inert(card.title), cut), inert(card.reference))))
    lines = [_line(line, cut) for line in card.lines if line.text.strip()]
    notes = [head(inert(note), cut) for note in (sparkline(card.chart), stages_line(card)) if note]
    return "\n".join([f"{TONE_MARKS[card.tone]} **{title}**", *lines, *notes])


def _line(line: Line, cut: int) -> str:
    text = head(inert(line.text), cut)
    return {"lead": f"**{text}**", "warning": f"{TONE_MARKS['warning']} {text}"}.get(line.style, text)


def _excerpt(excerpt: str, room: int) -> str:
    text = inert_code(excerpt).rstrip()
    return FENCED.format(tail(text, room - size(FENCED), size)) if text else ""
