"""Draws a card as a template's variables, or as a plain message. docs/dingtalk.md lists the variables."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from functools import partial

from adapters.chat.cards import MARKDOWN, largest_that_fits, to_full_width
from bot.model import card
from bot.model.card import CUT, TONE_ICONS, Button, Card, Line, sparklines, stages_line

PUBLIC_TEMPLATE = "1366a1eb-bc54-4859-ac88-517c56a9acb1.schema"
VALUE_BYTES = 1000
MESSAGE_BYTES = 14_000
BREAK = "<br>"
COLOURS = {"default": "gray", "primary": "blue", "danger": "red"}
MOST_BUTTONS = 8
TITLE_BYTES = 300
REFERENCE_BYTES = 40
LEAST_LINE_BYTES = 60
BY_IMPORTANCE = ("lead", "warning", "plain", "muted")
MARKUP = rf"{MARKDOWN}|&(?=\w+;)|^[-+](?= )"
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")


def public_variables(card: Card) -> dict[str, str]:
    """The variables of DingTalk's public template."""
    lines, small_print = lines_of(card), list[Line]()
    if outgrows_a_card(card):
        lines, small_print = [line for line in lines if line.style != "muted"], _only(lines, "muted")
    stages = [Line(text=escaped(stages_line(card)), style="muted")] if card.stages else []
    return {
        "title": title(card),
        "markdown": body(lines, card.excerpt, VALUE_BYTES, BREAK),
        "tips": _block([*small_print, *stages]),
        "sys_full_json_obj": _public_buttons(card),
    }


def own_variables(card: Card) -> dict[str, str]:
    """The variables of the template in `card_template_id`."""
    lines = lines_of(card)
    variables = {
        "title": title(card),
        "summary": _block(_only(lines, "lead")),
        "details": _block(_only(lines, "plain")),
        "warnings": _block(_only(lines, "warning")),
        "excerpt": body((), card.excerpt, VALUE_BYTES, "\n"),
        "footer": _block(_only(lines, "muted")),
        "progress": head(escaped(stages_line(card)), VALUE_BYTES),
        "feedback_hint": as_value(card.feedback_hint),
    }
    slots = [(name, as_value(button.label)) for name, button in named_buttons(card).items()]
    slots += [("", "")] * (MOST_BUTTONS - len(slots))
    for number, (name, label) in enumerate(slots, 1):
        variables |= {f"action_{number}": name, f"label_{number}": label}
    return variables


def message_text(card: Card) -> str:
    heading = title(card) + "\n"
    return heading + body(lines_of(card), card.excerpt, MESSAGE_BYTES - size(heading), "\n")


def outgrows_a_card(card: Card) -> bool:
    return whole_size(lines_of(card), card.excerpt, BREAK) > VALUE_BYTES


def as_value(text: str) -> str:
    return head(escaped(text), VALUE_BYTES)


def _public_buttons(card: Card) -> str:
    buttons = named_buttons(card)

    def drawn(labels: Sequence[str]) -> str:
        row = [
            {"text": label, "color": COLOURS[button.style], "id": name, "request": True}
            for (name, button), label in zip(buttons.items(), labels, strict=True)
        ]
        return json.dumps({"msgButtons": row}, ensure_ascii=False, separators=(",", ":"))

    room = VALUE_BYTES - len(drawn([""] * len(buttons)))
    return drawn(shortened([escaped(button.label) for button in buttons.values()], room))


def _block(lines: Sequence[Line]) -> str:
    return body(lines, "", VALUE_BYTES, "\n")


def _only(lines: Sequence[Line], style: str) -> list[Line]:
    return [line for line in lines if line.style == style]


def title(card: Card) -> str:
    parts = (head(escaped(card.title), TITLE_BYTES), head(escaped(card.reference), REFERENCE_BYTES))
    return f"{TONE_ICONS[card.tone]} {' · '.join(filter(None, parts))}"


def named_buttons(card: Card) -> dict[str, Button]:
    """The buttons by the name that a click brings back: the action, numbered where several share it."""
    buttons = card.buttons[:MOST_BUTTONS]
    counts = Counter(button.action for button in buttons)
    return {
        button.action if counts[button.action] == 1 else f"{button.action}:{place}": button
        for place, button in enumerate(buttons, 1)
    }


def lines_of(card: Card) -> list[Line]:
    """The card's own lines, with its chart above the small print at their end."""
    lines = list(card.lines)
    if charts := sparklines(card):
        place = max((place for place, line in enumerate(lines, 1) if line.style != "muted"), default=0)
        lines[place:place] = [Line(text=chart) for chart in charts]
    return lines


def whole_size(lines: Sequence[Line], excerpt: str, separator: str) -> int:
    """The bytes that `body` needs to cut nothing."""
    texts = [*map(_text, lines), *map(escaped, excerpt.splitlines())]
    return sum(size(text + separator) for text in texts)


def body(lines: Sequence[Line], excerpt: str, room: int, separator: str) -> str:
    """Fit lines and an excerpt into `room` bytes. The excerpt gets what is left, and up to half if it needs that."""
    logged = [escaped(line) for line in excerpt.splitlines()]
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
    return ("⚠ " if line.style == "warning" else "") + escaped(line.text)


def escaped(text: str) -> str:
    """The text on one line, with no markup, mention or link. DingTalk documents no escapes."""
    return to_full_width(MARKUP, UNPRINTABLE.sub(" ", text))


def size(text: str) -> int:
    """The text's bytes with JSON's escapes, since some values hold JSON."""
    return len(json.dumps(text, ensure_ascii=False).encode()) - len('""')


head = partial(card.head, size=size)


def shortened(texts: Sequence[str], room: int) -> list[str]:
    """Fit texts into `room` bytes. The longest are cut first, so that one cannot push out the others."""
    sizes = [size(text) for text in texts]
    longest = largest_that_fits(room + 1, room, lambda limit: sum(min(one, limit) for one in sizes))
    return [head(text, longest) for text in texts]


def newest(lines: Sequence[str], room: int, separator: str) -> list[str]:
    """The last whole lines that fit, or the start of the last if even that is too long."""
    if size(separator.join(lines)) <= room:
        return list(lines)
    count = largest_that_fits(len(lines), room, lambda last: size(separator.join([CUT, *lines[-last:]])))
    return [CUT, *lines[-count:]] if count else [head(lines[-1], room)]
