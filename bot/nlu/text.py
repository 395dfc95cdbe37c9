"""Folds text to one spelling, cuts it into tokens, and tells its sound and its language."""

import re
import unicodedata
from functools import lru_cache

from anyascii import anyascii
from opencc import OpenCC

from bot.model.base import Language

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
HAN = re.compile(r"[\u3400-\u9fff]")
# A word that stands alone: not a piece of `E7`, `30m` or `order-api`.
_ENGLISH_WORD = re.compile(r"(?<![\w.-])[A-Za-z]{2,}(?![\w-])")
# The library knows one reading of a character, and operations use the other.
_READINGS = {"重": "chong", "调": "tiao", "长": "chang", "弹": "tan"}


def language_of(text: str) -> Language | None:
    """Chinese sentences are full of English names and terms, so one Chinese character decides."""
    if HAN.search(text):
        return "zh"
    return "en" if _ENGLISH_WORD.search(text) else None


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
def sound_of(token: str) -> str:
    """The pinyin of a Chinese character, without its tone."""
    return blurred(_READINGS.get(token) or anyascii(token).lower()) if HAN.match(token) else token


def blurred(pinyin: str) -> str:
    """Without the differences that accents blur: zh and z, ing and in."""
    return re.sub("(?<=[zcs])h|(?<=[ei]n)g(?![aeou])", "", pinyin)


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
