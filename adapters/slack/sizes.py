"""Cutting text to Slack's limits. How Slack counts is undocumented, so the largest reading is used."""

import json
from bisect import bisect_right
from collections.abc import Sequence
from functools import partial
from itertools import accumulate
from xml.sax.saxutils import escape

from bot.model import card_text
from bot.model.base import Json


def size(value: object) -> int:
    """In UTF-16 units, as JSON, with `&`, `<` and `>` escaped."""
    return len(escape(json.dumps(value, ensure_ascii=False)).encode("utf-16-le")) // 2


head = partial(card_text.head, size=size)
tail = partial(card_text.tail, size=size)


def leading(items: Sequence[Json], room: int) -> list[Json]:
    """As many of the first items as fit."""
    totals = list(accumulate(size([item]) for item in items))
    return list(items[: bisect_right(totals, room)])
