"""Recovers what a person typed from the text that Slack delivers."""

import re
from xml.sax.saxutils import unescape

TOKEN = re.compile(r"<([^<>|]+)(?:\|([^<>]*))?>")
QUOTE = re.compile(r"^(?:&gt;){3}(?s:.*)|^&gt;.*\n?", re.MULTILINE)  # three marks quote all that follows
CODE = re.compile(r"(```|`)([^`]+)\1")
# Strike-through is left alone: dropping its marks would revive words that were crossed out.
EMPHASES = (
    re.compile(r"(?<![A-Za-z0-9*])\*(?!\s)([^*\n]+)(?<!\s)\*(?![A-Za-z0-9*])"),
    re.compile(r"(?<![A-Za-z0-9_])_(?!\s)([^_\n]+)(?<!\s)_(?![A-Za-z0-9_])"),
)
OPTION_DASH = re.compile(r"(?<!\S)[—–](?=[A-Za-z])")
STRAIGHTENED = str.maketrans("“”‘’\N{NO-BREAK SPACE}", "\"\"'' ")


def as_typed(text: str, bot_user: str | None = None) -> str:
    text = QUOTE.sub("", text)
    text = TOKEN.sub(lambda token: _spell(token[1], token[2], bot_user), text)
    text = CODE.sub(r"\2", text)
    for emphasis in EMPHASES:
        text = emphasis.sub(r"\1", text)
    # Entities come last, so that a typed "<" is never read as a token. Slack has only XML's three.
    return undo_autocorrect(unescape(text)).strip()


def undo_autocorrect(text: str) -> str:
    return OPTION_DASH.sub("--", text.translate(STRAIGHTENED))


def _spell(target: str, label: str | None, bot_user: str | None) -> str:
    sigil, name = target[0], target[1:]
    if sigil == "@" and name == bot_user:
        return ""
    if sigil in "@#":
        return sigil + (label or name)
    if sigil == "!":
        return label or f"@{name}"
    return label or target
