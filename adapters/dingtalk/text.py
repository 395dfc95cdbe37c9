"""Makes text inert, and cuts it to a number of bytes."""

import json
import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import partial

from bot.model import card_text
from bot.model.card_text import CUT

# DingTalk documents no escapes, so whatever it would interpret becomes its full-width twin.
ACTIVE = re.compile(
    r"""[<>\[\]`*\#|~@\\]
    | (?<![^\W_])_ | _(?![^\W_])  # inside a word it makes no emphasis
    | &(?=\w+;)
    | :(?=//) | (?<=www)\.
    | ^[-+](?=[ ])""",
    re.VERBOSE | re.IGNORECASE,
)
TO_FULL_WIDTH = ord("！") - ord("!")
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")


def inert(text: str) -> str:
    """On one line, with no markup, mention or link."""
    return ACTIVE.sub(lambda found: chr(ord(found[0]) + TO_FULL_WIDTH), UNPRINTABLE.sub(" ", text))


def size(text: str) -> int:
    """In bytes, with JSON's escapes, since some values hold JSON."""
    return len(json.dumps(text, ensure_ascii=False).encode()) - len('""')


head = partial(card_text.head, size=size)


def shortened(texts: Sequence[str], room: int) -> list[str]:
    """Cut the longest first, so that one long text cannot push out the others."""
    sizes = [size(text) for text in texts]
    longest = bisect_right(range(1, room + 1), room, key=lambda limit: sum(min(one, limit) for one in sizes))
    return [head(text, longest) for text in texts]


def newest(lines: Sequence[str], room: int, separator: str) -> list[str]:
    """The last whole lines that fit, or the start of the last if even that is too long."""
    if size(separator.join(lines)) <= room:
        return list(lines)
    count = bisect_right(range(1, len(lines)), room, key=lambda last: size(separator.join([CUT, *lines[-last:]])))
    return [CUT, *lines[-count:]] if count else [head(lines[-1], room)]
