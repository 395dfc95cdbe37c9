from bot.model.base import Frozen


class Phrase(Frozen):
    """Something to tell a person, not yet in a language: a key of `cards/wording.yaml` and its values."""

    key: str
    values: dict[str, "int | float | str | Phrase"] = {}


def say(key: str, /, **values: float | str | Phrase) -> Phrase:
    return Phrase(key=key, values=values)
