"""Makes text inert and short enough. WeCom documents no escapes, so markup is swapped for its full-width twin."""

import hashlib
import re

FULL_WIDTH_OFFSET = ord("！") - ord("!")
ADDRESS = r":(?=//)|(?<=www)\."
MARKUP = re.compile(rf"[<>\[\]`*#|~\\@]|(?<![^\W_])_|_(?![^\W_])|{ADDRESS}", re.IGNORECASE)
# Less is swapped in a code block, so that a command can be copied from it.
MARKUP_IN_CODE = re.compile(rf"[<>`]|(?<=\])\(|{ADDRESS}", re.IGNORECASE)


def inert(text: str) -> str:
    """On one line."""
    return MARKUP.sub(_full_width, " ".join(text.split()))


def inert_code(text: str) -> str:
    return MARKUP_IN_CODE.sub(_full_width, text)


def size(text: str) -> int:
    return len(text.encode())


def digest(text: str) -> str:
    """For keys and ids that take only so many characters, and only some."""
    return hashlib.sha256(text.encode()).hexdigest()[:24]


def _full_width(mark: re.Match[str]) -> str:
    return chr(ord(mark[0]) + FULL_WIDTH_OFFSET)
