"""Text for a person, before it is put into their language."""

from collections.abc import Iterable
from functools import reduce

from bot.model.base import Frozen


class Phrase(Frozen):
    """Something to tell a person, not yet in a language: a key of `cards/wording/` and its values."""

    key: str
    values: dict[str, "int | float | str | Phrase"] = {}


def say(key: str, /, **values: float | str | Phrase) -> Phrase:
    return Phrase(key=key, values=values)


class Bilingual(Frozen):
    """Wording that a skill brings with it."""

    en: str
    zh: str

    @property
    def phrase(self) -> Phrase:
        return say("bilingual", en=self.en, zh=self.zh)


def verbatim(text: str) -> Phrase:
    return say("verbatim", text=text)


def listed(items: Iterable[str | Phrase]) -> Phrase:
    """One or more items, with the commas of the reader's language between them."""
    phrases = (verbatim(item) if isinstance(item, str) else item for item in items)
    return reduce(lambda earlier, last: say("listed", earlier=earlier, last=last), phrases)


def counted(count: float, one: str, many: str) -> str:
    return f"{count} {one if count == 1 else many}"
