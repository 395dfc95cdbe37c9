"""Gets as much of a card through as Feishu will take."""

import re
from collections.abc import Callable
from typing import TypeVar

from adapters.feishu.cards import draw, draw_simply
from adapters.feishu.replies import Undrawable
from adapters.feishu.sizes import content_of
from bot.model.card import Card
from bot.model.errors import ContentRefused

Result = TypeVar("Result")

# What most often trips a tenant's data-loss check: an email address or a mobile number.
CONTACT = re.compile(r"[\w.+-]{1,64}@[\w-]+\.[\w.-]+|(?<!\d)1[3-9]\d{9}(?!\d)", re.ASCII)


def send_card(card: Card, send: Callable[[str], Result]) -> Result:
    try:
        return _send_drawn(card, send)
    except ContentRefused:
        if (masked := _without_contacts(card)) == card:
            raise
        return _send_drawn(masked, send)


def _send_drawn(card: Card, send: Callable[[str], Result]) -> Result:
    try:
        return send(content_of(card, draw))
    except Undrawable:
        return send(content_of(card, draw_simply))


def _without_contacts(card: Card) -> Card:
    lines = tuple(line.model_copy(update={"text": CONTACT.sub("***", line.text)}) for line in card.lines)
    return card.model_copy(update={"lines": lines, "excerpt": CONTACT.sub("***", card.excerpt)})
