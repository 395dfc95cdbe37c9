import re

from bot.model.base import Language

_HAN = re.compile(r"[\u3400-\u9fff]")
# A word that stands alone: not a piece of `E7`, `30m` or `order-api`.
_ENGLISH_WORD = re.compile(r"(?<![\w.-])[A-Za-z]{2,}(?![\w-])")


def language_of(text: str) -> Language | None:
    """Chinese sentences are full of English names and terms, so one Chinese character decides."""
    if _HAN.search(text):
        return "zh"
    return "en" if _ENGLISH_WORD.search(text) else None
