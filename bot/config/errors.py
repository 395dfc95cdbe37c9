"""`SetupError`, and the record of where each key stands, from which an error takes its line number.

A typo can turn a piece of a secret into a key, as `cd` in `{token: ab,cd: x}`. An error leaves such a key out.
"""

import re
from typing import NamedTuple

from pydantic import ValidationError

from bot.config.complaints import COLON_AND_SPACE, QUOTE_COMMAS, UNKNOWN_KEY, KeyPath, complaints, is_name


class SetupError(Exception):
    """Muster cannot start. The text is for the operator, and names the cause.

    Write a complaint about a key as `FILE: dotted.key: cause`, and it is given the key's line.
    """

    def __init__(self, message: str) -> None:
        super().__init__("\n".join(map(with_line, message.split("\n"))))

    @classmethod
    def from_validation(
        cls, source: object, error: ValidationError, under: KeyPath = (), shape: object = None, tree: object = None
    ) -> "SetupError":
        """List each bad key. With the `shape` and the `tree` that were validated, also suggest the right ones."""
        found = ((".".join(map(str, (*under, *path))), cause) for path, cause in complaints(error, shape, tree))
        return cls("\n".join(": ".join(filter(None, (str(source), key, cause))) for key, cause in found))


class Position(NamedTuple):
    line: int
    parent: str = ""
    name: str = ""
    """The key's last part, if it is in a mapping."""
    after: str = ""
    """In braces, the earlier key whose unquoted value may have been meant to run on into this one."""
    is_joined: bool = False
    """Whether it follows the comma with no space."""


_positions: dict[str, dict[str, Position]] = {}
"""By file, then by dotted key. Reading a file again replaces its entry."""


def remember(source: object, positions: dict[str, Position]) -> None:
    _positions[str(source)] = positions


def with_line(complaint: str) -> str:
    """`FILE: a.b: cause` becomes `FILE: line 7: a.b: cause`. A key that is missing takes the line of its parent."""
    for colon in re.finditer(": ", complaint):
        source, rest = complaint[: colon.start()], complaint[colon.end() :]
        if positions := _positions.get(source):
            key, _, cause = rest.partition(": ")
            found = _found(positions, key)
            return at_line(source, found[0].line, key, cause) if found else complaint
    return complaint


def at_line(source: object, line: int, key: str, cause: str) -> str:
    for position in _found(_positions.get(str(source), {}), key):
        if _may_be_cut_off(position, cause):
            key, cause = position.parent, f"the key after {position.after}: {cause}; {QUOTE_COMMAS}"
        elif _may_hold_its_value(position.name, cause):
            key, cause = position.parent, f"a key here: {cause}; {COLON_AND_SPACE}"
    return ": ".join(filter(None, (str(source), f"line {line}", key, cause)))


def _found(positions: dict[str, Position], key: str) -> list[Position]:
    """The positions of the key and its parents, innermost first, as far as the file has them."""
    while key and key not in positions:
        key = key.rpartition(".")[0]
    return [positions[key], *_found(positions, positions[key].parent)] if key else []


def _may_be_cut_off(position: Position, cause: str) -> bool:
    """Whether the key may be the rest of a value that a comma cut off.

    After a comma and a space, a lower-case word is taken for a real key, unless no key there is like it.
    """
    is_strange = cause.startswith(UNKNOWN_KEY) and "did you mean" not in cause
    return bool(position.after) and (position.is_joined or is_strange or not re.fullmatch("[a-z_]+", position.name))


def _may_hold_its_value(name: str, cause: str) -> bool:
    """Whether the key may hold a secret, as in `token=ab: x`, or a webhook's address in place of a channel."""
    is_unknown = cause.startswith(UNKNOWN_KEY)
    return "://" in name or (is_unknown and bool(name) and not (re.fullmatch(r"[\w.-]+", name) and is_name(name)))
