"""Draws a card in Block Kit.

Strings go only into `plain_text` objects and the `text` elements of rich text, where Slack reads no markup.
"""

import json
from bisect import bisect_right
from collections.abc import Sequence
from functools import partial
from itertools import accumulate, groupby
from xml.sax.saxutils import escape

from adapters.chat.cards import to_full_width, with_unique_names
from bot.model import card
from bot.model.base import Json
from bot.model.card import CUT, TONE_ICONS, Button, Card, Line, sparklines, stages_line

MAX_TEXT = 3000
MAX_HEADER = MAX_PLACEHOLDER = 150
MAX_ID = 255
MAX_LABEL = 75
MAX_VALUE = 2000
MAX_BUTTONS = 25
MAX_MESSAGE = 12_000  # Slack has been seen to refuse about 13,200, though it documents no total

# Shares of a message, so that no part can crowd out the others.
MAX_LINE = 1000
MAX_NOTE = 400
MAX_REFERENCE = 40
MAX_LINE_BLOCKS = 40  # of Slack's 50
ROOM_FOR_BUTTONS = 3600
MAX_SIMPLE_TEXT = 1500

# The notification text is always parsed, and most of its markup has no escape.
MARKUP = "[<>&@#*_~`:]"


def draw(card: Card) -> Json:
    """The arguments that `chat.postMessage`, `chat.postEphemeral` and `chat.update` share."""
    header = {"type": "header", "text": _plain(_title(card), MAX_HEADER)}
    ending = [
        *_excerpt(card.excerpt),
        *(block for line in sparklines(card) for block in _note(line)),
        *_note(stages_line(card)),
        *_feedback(card),
        *_buttons(card.buttons),
    ]
    lines = _lines(card.lines, room=MAX_MESSAGE - size([header, *ending]))
    return _message(card, [header, *lines, *ending])


def draw_simply(card: Card) -> Json:
    """A short form in the oldest kinds of block, for when Slack refuses the full one."""
    story = "\n".join([_title(card), *map(_line_text, card.lines)])
    texts = (
        head(story, MAX_SIMPLE_TEXT),
        tail(card.excerpt.rstrip(), MAX_SIMPLE_TEXT),
        head(stages_line(card), MAX_NOTE),
    )
    return _message(card, [*(_section(text) for text in texts if text.strip()), *_buttons(card.buttons)])


def action_of(action_id: str) -> str:
    return action_id.partition(":")[0]


def _message(card: Card, blocks: list[Json]) -> Json:
    message: Json = {"text": to_full_width(MARKUP, _title(card)), "blocks": blocks, "parse": "none"}
    if card.task:
        payload = {"task": card.task, "state": card.state or ""} | ({"held": card.held} if card.held else {})
        message["metadata"] = {"event_type": "muster_task", "event_payload": payload}
    elif card.cause:
        message["metadata"] = {"event_type": "muster_diagnosis", "event_payload": {"cause": card.cause}}
    return message


def _title(card: Card) -> str:
    """The title and the reference. Only the title is cut, because a typed confirmation needs the reference."""
    reference = f" · {head(card.reference, MAX_REFERENCE)}" if card.reference else ""
    return head(f"{TONE_ICONS[card.tone]} {card.title}".strip(), MAX_HEADER - size(reference)) + reference


def _lines(lines: Sequence[Line], room: int) -> list[Json]:
    """Draw the lines. Neighbours of one style share a block, since each block adds a margin."""
    draw_as = {"lead": _bold, "plain": _section, "warning": _section, "muted": _context}
    runs = groupby((line for line in lines if line.text.strip()), key=lambda line: line.style)
    blocks = [draw_as[style]("\n".join(map(_line_text, run))) for style, run in runs]
    kept = leading(blocks[:MAX_LINE_BLOCKS], room)
    return kept if kept == blocks else [*kept, _context(CUT)]


def _line_text(line: Line) -> str:
    text = head(line.text, MAX_LINE)
    return f"{TONE_ICONS['warning']} {text}" if line.style == "warning" else text


def _excerpt(text: str) -> list[Json]:
    return [_rich("rich_text_preformatted", {"text": tail(text.rstrip(), MAX_TEXT)})] if text.strip() else []


def _note(text: str) -> list[Json]:
    return [_context(head(text, MAX_NOTE))] if text else []


def _feedback(card: Card) -> list[Json]:
    if not card.feedback_hint.strip():
        return []
    hint = _plain(card.feedback_hint, MAX_PLACEHOLDER)
    field = {"type": "plain_text_input", "action_id": "feedback", "placeholder": hint}
    # Slack keeps typed text while the ids stay the same, and feedback on one revision must not carry into the next.
    block_id = head(f"feedback:{card.reference}", MAX_ID)
    return [{"type": "input", "block_id": block_id, "optional": True, "label": _plain("✏️"), "element": field}]


def _buttons(buttons: Sequence[Button]) -> list[Json]:
    """Draw the buttons, but for any whose value is too long: cut short, it could name something else."""
    named = with_unique_names((button for button in buttons if size(button.value) <= MAX_VALUE), ":")
    kept = leading([_button(name, button) for name, button in named][:MAX_BUTTONS], ROOM_FOR_BUTTONS)
    return [{"type": "actions", "elements": kept}] if kept else []


def _button(action_id: str, button: Button) -> Json:
    label = _plain(button.label.strip() or button.action, MAX_LABEL)
    element: Json = {"type": "button", "action_id": action_id, "text": label}
    if button.value:
        element["value"] = button.value
    if button.style != "default":
        element["style"] = button.style
    return element


def _section(text: str) -> Json:
    return {"type": "section", "text": _plain(text)}


def _context(text: str) -> Json:
    return {"type": "context", "elements": [_plain(text)]}


def _bold(text: str) -> Json:
    return _rich("rich_text_section", {"text": head(text, MAX_TEXT), "style": {"bold": True}})


def _rich(kind: str, run: Json) -> Json:
    return {"type": "rich_text", "elements": [{"type": kind, "elements": [{"type": "text", **run}]}]}


def _plain(text: str, limit: int = MAX_TEXT) -> Json:
    return {"type": "plain_text", "text": head(text, limit), "emoji": False}


def size(value: object) -> int:
    """The size by the strictest reading of Slack's undocumented count: escaped JSON, in UTF-16 units."""
    return len(escape(json.dumps(value, ensure_ascii=False)).encode("utf-16-le")) // 2


head = partial(card.head, size=size)
tail = partial(card.tail, size=size)


def leading(items: Sequence[Json], room: int) -> list[Json]:
    """As many of the first items as fit."""
    totals = list(accumulate(size([item]) for item in items))
    return list(items[: bisect_right(totals, room)])
