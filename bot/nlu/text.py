"""Folds text to one spelling, and cuts it into tokens."""

import re
import unicodedata
from functools import lru_cache

from opencc import OpenCC

_SIMPLIFIER = OpenCC("t2s")
_VARIANTS = {
    "-": "‐‑‒–—−",
    "'": "‘’",
    '"': "“”「」『』",
    ";": "。…",
    ",": "、",
    "[": "【",
    "]": "】",
    "x": "×",
    "账": "帐",
}
_LOOKALIKES = {variant: plain for plain, variants in _VARIANTS.items() for variant in variants}
_TOKEN = re.compile(r"[a-z]+(?=[0-9]{1,3}%)|[a-z0-9]+(?:[-_.'][a-z0-9]+)*|\n|\S")


def fold(text: str) -> str:
    """Lower case, half width, simplified. Each character keeps its position, so a span also cuts the original."""
    return "".join(map(_fold_character, text))


def tokens(folded: str) -> list[re.Match[str]]:
    """A token is a Latin word, with the hyphens and dots of a name, or any other single character."""
    return list(_TOKEN.finditer(folded))


def key_of(phrase: str) -> str:
    """The form in which a phrase is looked up, whatever its spacing."""
    return " ".join(_TOKEN.findall(phrase.lower() if phrase.isascii() else fold(phrase)))


@lru_cache(maxsize=8192)
def _fold_character(character: str) -> str:
    category = unicodedata.category(character)
    if character != "\n" and category[0] in "CZ":
        return " "
    if unicodedata.east_asian_width(character) == "F":
        folded = unicodedata.normalize("NFKC", character).lower()
    elif category == "Lo":
        folded = _SIMPLIFIER.convert(character)
    else:
        folded = character.lower()
    folded = _LOOKALIKES.get(folded, folded)
    return folded if len(folded) == 1 else character
