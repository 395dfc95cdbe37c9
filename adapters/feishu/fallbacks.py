"""Gets as much of a card through as Feishu will take."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from adapters.feishu.cards import draw, draw_simply
from adapters.feishu.replies import Filtered, Undrawable
from adapters.feishu.sizes import content_of
from bot.model.card import Card, Line

Result = TypeVar("Result")

# What most often trips a tenant's data-loss check: an email address or a mobile number.
CONTACT = re.compile(r"[\w.+-]{1,64}@[\w-]+\.[\w.-]+|(?<!\d)1[3-9]\d{9}(?!\d)", re.ASCII)
WITHHELD = {
    "en": "Feishu's content check refused the text of this card. Ask your Feishu admin which rule it broke.",
    "zh": "这张卡片的文字未通过飞书的内容检查。请向飞书管理员了解触发了哪条规则。",
}
SAFE_UNREAD = ("reject", "recover")


def send_card(card: Card, send: Callable[[str], Result]) -> Result:
    with suppress(Filtered):
        return _send_drawn(card, send)
    if (masked := _without_contacts(card)) != card:
        with suppress(Filtered):
            return _send_drawn(masked, send)
    return _send_drawn(_without_text(card), send)


def _send_drawn(card: Card, send: Callable[[str], Result]) -> Result:
    try:
        return send(content_of(card, draw))
    except Undrawable:
        return send(content_of(card, draw_simply))


def _without_contacts(card: Card) -> Card:
    lines = tuple(line.model_copy(update={"text": CONTACT.sub("***", line.text)}) for line in card.lines)
    return card.model_copy(update={"lines": lines, "excerpt": CONTACT.sub("***", card.excerpt)})


def _without_text(card: Card) -> Card:
    """Nobody is offered a plan to confirm that they cannot read."""
    buttons = tuple(button for button in card.buttons if button.action in SAFE_UNREAD)
    notice = Line(text=WITHHELD[card.language], style="warning")
    return card.model_copy(update={"lines": (notice,), "excerpt": "", "buttons": buttons})
