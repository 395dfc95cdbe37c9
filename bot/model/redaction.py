"""Masks secrets in text that is about to reach a chat, the store, a log or a model.

What a secret looks like is in `secret_shapes.py`. This module also looks for each shape beneath escapes.
"""

import html
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import lru_cache
from urllib.parse import unquote

from bot.model.secret_shapes import Span, find_secrets

MASK = "[redacted]"

MOST_LAYERS = 4
"""Of escapes: a URL in JSON in a JSON log has three."""
MOST_PASSES = 4
LONGEST_REMEMBERED = 400

# Colour codes can split a key from its value, and direction marks can make a line read as something else.
_CONTROLS = re.compile(r"\x1b\[[0-9;?]*+[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_MASKS = re.compile(re.escape(MASK))

_STANDS_FOR = {
    "\\n": "\n",
    "\\r": "",
    "\\t": "\t",
    '\\"': '"',
    "\\'": "'",
    "\\/": "/",
    "\\\\": "\\",
    **dict.fromkeys("“”「」『』【】", '"'),
    **dict.fromkeys("‘’", "'"),
    **dict.fromkeys("\u200b\u200c\u200d\u2060\ufeff", ""),
}
# By its first character, each way to write a character other than as itself.
_ESCAPE = re.compile(
    r"""\\(?:(?:u001[bB]|x1b|033)\[[0-9;]*+m|u[0-9a-fA-F]{4}|xe[0-9a-f](?:\\x[89ab][0-9a-f]){2}|[nrt"'/\\])"""
    r"|%(?:[0-7][0-9a-fA-F]|[eE][0-9a-fA-F](?:%[89abAB][0-9a-fA-F]){2})"
    r"|&(?:quot|apos|amp|lt|gt|#[0-9]{2,5}|#x[0-9a-fA-F]{2,4});"
    # Full-width signs, except those that end a clause.
    r"|[＂-＇＊＋－-：＜-＞＠-～\u3000\u00a0“”「」『』【】‘’\u200b-\u200d\u2060\ufeff]"
)


def redact(text: str, *, keep_lines: bool = False) -> str:
    """Mask each secret, and drop control characters. It is linear in the text, and a second call changes nothing.

    With `keep_lines`, a secret of several lines leaves its line breaks, so that the lines after it keep their numbers.
    """
    text = _CONTROLS.sub("", text)
    # A mask can set a neighbour free that was part of a longer word. Only a contrived text goes on doing so.
    for _ in range(MOST_PASSES):
        if (masked := _masked(text, keep_lines)) == text:
            return text
        text = masked
    return MASK


_redact_remembering = lru_cache(2048)(redact)


def redact_value(text: str) -> str:
    """`redact` for the values of cards and log entries. The same few names recur, so short ones are remembered."""
    return _redact_remembering(text) if len(text) <= LONGEST_REMEMBERED else redact(text)


def one_line(text: str, limit: int = 300) -> str:
    """Redact, join the lines and cut, in that order, so that a cut cannot part a secret from its label."""
    return " ".join(redact(text).split())[:limit].rstrip()


def _masked(text: str, keep_lines: bool) -> str:
    if not (spans := list(_secrets(text, MOST_LAYERS))):
        return text
    pieces, done = [], -1
    for start, end in sorted([*spans, *(mask.span() for mask in _MASKS.finditer(text))]):
        if start > done:
            pieces += [text[max(done, 0) : start], MASK]
        if keep_lines:
            pieces.append("\n" * text.count("\n", max(start, done), end))
        done = max(done, end)
    return "".join([*pieces, text[done:]])


def _secrets(text: str, layers: int) -> Iterator[Span]:
    yield from find_secrets(text)
    if layers and _ESCAPE.search(text):
        plain, place_in_text = _unescaped(text)
        yield from ((place_in_text(start), place_in_text(end)) for start, end in _secrets(plain, layers - 1))


def _unescaped(text: str) -> tuple[str, Callable[[int], int]]:
    """Undo one layer of escapes. Also return what turns a position in the result into one in `text`."""
    places, dropped = [0], [0]

    def undo(escape: re.Match[str]) -> str:
        plain = _character(escape[0])
        dropped.append(dropped[-1] + len(escape[0]) - len(plain))
        places.append(escape.end() - dropped[-1])
        return plain

    return _ESCAPE.sub(undo, text), lambda place: place + dropped[bisect_right(places, place) - 1]


def _character(escape: str) -> str:
    if escape in _STANDS_FOR:
        return _STANDS_FOR[escape]
    if escape.endswith("m"):  # a colour code
        return ""
    if escape.startswith("\\u"):
        return chr(int(escape[2:], 16))
    if escape.startswith(("%", "\\x")):
        return unquote(escape.replace("\\x", "%"))
    return html.unescape(escape) if escape.startswith("&") else unicodedata.normalize("NFKC", escape)
