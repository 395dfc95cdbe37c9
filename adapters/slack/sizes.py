"""Cutting text to Slack's limits. How Slack counts is undocumented, so the largest reading is used."""

import json
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from xml.sax.saxutils import escape

from bot.model.base import Json

CUT = "…"


def size(value: object) -> int:
    """In UTF-16 units, as JSON, with `&`, `<` and `>` escaped."""
    return len(escape(json.dumps(value, ensure_ascii=False)).encode("utf-16-le")) // 2


def head(text: str, limit: int) -> str:
    """The start of `text`, with a mark if anything was cut."""
    if size(text) <= limit:
        return text
    kept = bisect_right(range(1, limit), limit, key=lambda count: size(text[:count] + CUT))
    return text[:kept] + CUT


def tail(text: str, limit: int) -> str:
    """The last whole lines of `text`, or the end of its last line if even that is too long."""
    if size(text) <= limit:
        return text
    end = head(text[::-1], limit - len(r"\n"))[::-1]
    _, _, whole_lines = end.partition("\n")
    return f"{CUT}\n{whole_lines}" if whole_lines else end


def leading(items: Sequence[Json], room: int) -> list[Json]:
    """As many of the first items as fit."""
    totals = list(accumulate(size([item]) for item in items))
    return list(items[: bisect_right(totals, room)])
