"""Fills the variables of a card template, or the text of a plain message. docs/dingtalk.md lists the variables."""

import json
from collections.abc import Sequence

from adapters.dingtalk import layout
from adapters.dingtalk.text import head, inert, shortened, size
from bot.model.card import Card, Line
from bot.model.card_text import stages_line

PUBLIC_TEMPLATE = "1366a1eb-bc54-4859-ac88-517c56a9acb1.schema"
VALUE_BYTES = 1000
MESSAGE_BYTES = 14_000
BREAK = "<br>"
COLOURS = {"default": "gray", "primary": "blue", "danger": "red"}


def public_variables(card: Card) -> dict[str, str]:
    lines, small_print = layout.lines_of(card), list[Line]()
    if outgrows_a_card(card):
        lines, small_print = _without(lines, "muted"), _only(lines, "muted")
    stages = [Line(text=inert(stages_line(card)), style="muted")] if card.stages else []
    return {
        "title": layout.title(card),
        "markdown": layout.body(lines, card.excerpt, VALUE_BYTES, BREAK),
        "tips": _block([*small_print, *stages]),
        "sys_full_json_obj": _public_buttons(card),
    }


def own_variables(card: Card) -> dict[str, str]:
    lines = layout.lines_of(card)
    variables = {
        "title": layout.title(card),
        "summary": _block(_only(lines, "lead")),
        "details": _block(_only(lines, "plain")),
        "warnings": _block(_only(lines, "warning")),
        "excerpt": layout.body((), card.excerpt, VALUE_BYTES, "\n"),
        "footer": _block(_only(lines, "muted")),
        "progress": head(inert(stages_line(card)), VALUE_BYTES),
        "feedback_hint": as_value(card.feedback_hint),
    }
    slots = [(name, as_value(button.label)) for name, button in layout.named_buttons(card).items()]
    slots += [("", "")] * (layout.MOST_BUTTONS - len(slots))
    for number, (name, label) in enumerate(slots, 1):
        variables |= {f"action_{number}": name, f"label_{number}": label}
    return variables


def message_text(card: Card) -> str:
    title = layout.title(card) + "\n"
    return title + layout.body(layout.lines_of(card), card.excerpt, MESSAGE_BYTES - size(title), "\n")


def outgrows_a_card(card: Card) -> bool:
    return layout.whole_size(layout.lines_of(card), card.excerpt, BREAK) > VALUE_BYTES


def as_value(text: str) -> str:
    return head(inert(text), VALUE_BYTES)


def _public_buttons(card: Card) -> str:
    buttons = layout.named_buttons(card)

    def drawn(labels: Sequence[str]) -> str:
        row = [
            {"text": label, "color": COLOURS[button.style], "id": name, "request": True}
            for (name, button), label in zip(buttons.items(), labels, strict=True)
        ]
        return json.dumps({"msgButtons": row}, ensure_ascii=False, separators=(",", ":"))

    room = VALUE_BYTES - len(drawn([""] * len(buttons)))
    return drawn(shortened([inert(button.label) for button in buttons.values()], room))


def _block(lines: Sequence[Line]) -> str:
    return layout.body(lines, "", VALUE_BYTES, "\n")


def _only(lines: Sequence[Line], style: str) -> list[Line]:
    return [line for line in lines if line.style == style]


def _without(lines: Sequence[Line], style: str) -> list[Line]:
    return [line for line in lines if line.style != style]
