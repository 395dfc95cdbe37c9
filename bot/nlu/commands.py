"""What the readers of fixed commands share, such as `skills list`, `pause S2` and `close INC-14`."""

import re
from collections.abc import Iterable, Mapping
from typing import TypeVar

from bot.nlu.text import fold

Command = TypeVar("Command", bound=str)


def as_command(text: str) -> str:
    """Folded, with single spaces and no closing mark, to be matched whole."""
    return " ".join(fold(text).split()).rstrip(" .;?!")


def first_match(forms: Iterable[re.Pattern[str]], text: str) -> re.Match[str] | None:
    return next(filter(None, (form.fullmatch(text) for form in forms)), None)


def command_named(verb: str, verbs: Mapping[Command, str]) -> Command:
    """`verbs` has each command's words, with `|` between them."""
    return next(command for command, words in verbs.items() if verb in words.split("|"))
