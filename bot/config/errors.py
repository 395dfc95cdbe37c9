"""`SetupError`, and how it is worded for whoever wrote the file: the line, the key, the cause and a suggestion.

Values are left out, since they may be secrets. So is a key that a typo may have made from a piece of one, as `cd` in
`{token: ab,cd: x}`.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails
from rapidfuzz import fuzz, process, utils
from rapidfuzz.distance import OSA

from bot.model.redaction import redact

KeyPath = tuple[str | int, ...]
COLON_AND_SPACE = "write a plain colon and a space after each key"
QUOTE_COMMAS = "put quotes round a value that has a comma"
UNKNOWN_KEY = "unknown key"
_CAUSES = {
    "missing": "this key is required",
    **dict.fromkeys(("dict_type", "model_type", "model_attributes_type"), "this takes keys, each as `key: value`"),
    **dict.fromkeys(("list_type", "tuple_type"), "this takes a list: [a, b], or each entry on a line after `- `"),
    "string_type": "this takes one value; put quotes round it if it has brackets or a colon",
    "bool_parsing": "write true or false",
}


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


def complaints(error: ValidationError, shape: object, tree: object) -> Iterator[tuple[KeyPath, str]]:
    """Each key and cause, without those that only follow from another."""
    problems = [(_as_written(problem, tree), problem) for problem in error.errors()]
    misspelt = {
        (*path[:-1], nearest(str(path[-1]), _keys_under(shape, path[:-1])))
        for path, problem in problems
        if problem["type"] == "extra_forbidden"
    }
    for path, problem in problems:
        emptied = problem["type"] == "too_short" and len(problem["input"]) >= problem["ctx"]["min_length"]
        if not emptied and not (problem["type"] == "missing" and path in misspelt):
            yield path, _cause(problem, path, shape)


def is_name(text: str) -> bool:
    """Whether it reads as a name, an id or a date, and not as a secret that was pasted in the wrong place."""
    if not re.fullmatch(r"[\w /:：.*|+-]{0,64}", text) or "://" in text or redact(text) != text:
        return False
    kinds = ("[0-9]", "[a-z]", "[A-Z]")
    words = re.findall("[A-Za-z0-9]+", text)
    return not any(len(word) > 15 or all(re.search(kind, word) for kind in kinds) for word in words)


def named(value: object) -> str:
    """The value, if it is safe to show in an error, or else "this value"."""
    return str(value) if is_name(str(value)) else "this value"


def is_typo_of(word: str, choices: Collection[str]) -> bool:
    return any(OSA.distance(word.lower(), choice) <= 1 for choice in choices)


def nearest(word: str, choices: Collection[str]) -> str | None:
    """The choice of which the word is a typo, or else a longer or shorter form."""
    for scorer, least in ((OSA.normalized_similarity, 0.6), (fuzz.partial_ratio, 100)) if len(word) > 2 else ():
        if found := process.extractOne(
            word, sorted(choices), scorer=scorer, score_cutoff=least, processor=utils.default_process
        ):
            return str(found[0])
    return None


def did_you_mean(word: str, choices: Collection[str]) -> str:
    """An ending for a message, which is empty if nothing is near."""
    return f"; did you mean {meant}?" if (meant := nearest(word, choices)) else ""


def unknown_key(key: str, known: Collection[str]) -> str:
    return UNKNOWN_KEY + (did_you_mean(key, known) or (f"; the keys here are {', '.join(known)}" if known else ""))


def _cause(problem: ErrorDetails, path: KeyPath, shape: object) -> str:
    kind, given, context = problem["type"], problem["input"], problem.get("ctx", {})
    if kind == "extra_forbidden":
        return unknown_key(str(path[-1]), _keys_under(shape, path[:-1]))
    if kind in ("literal_error", "union_tag_invalid"):
        choices = re.findall(r"'([^']*)'", context.get("expected") or context["expected_tags"])
        # Pydantic's own text about a union quotes the value.
        said = problem["msg"] if kind == "literal_error" else f"its kind should be one of {context['expected_tags']}"
        return said + did_you_mean(str(context.get("tag", given)), choices)
    if kind == "url_parsing":
        return "write a whole address, such as https://example.com/v1"
    if kind == "too_short":
        return f"this needs {context['min_length']} or more entries"
    if given is None and kind.endswith("_type"):
        return "this has no value; give it one or remove it, and put quotes round one that begins with # or &"
    if kind in ("dict_type", "model_type") and isinstance(given, str) and re.match(r"[\w-]+ ?[:：=]", given):
        return COLON_AND_SPACE
    return _CAUSES.get(kind, problem["msg"].removeprefix("Value error, "))


def _as_written(problem: ErrorDetails, tree: Any) -> KeyPath:
    """The error's path, without steps that the file lacks: a union's branch, or the index of a lone value."""
    if tree is None:
        return problem["loc"]
    path = []
    for place, step in enumerate(problem["loc"], start=1):
        if step in (tree if isinstance(tree, dict) else range(len(tree)) if isinstance(tree, list) else ()):
            path.append(step)
            tree = tree[step]
        elif place == len(problem["loc"]) and isinstance(tree, dict) and _is_absent(problem):
            path.append(step)
    return tuple(path)


def _is_absent(problem: ErrorDetails) -> bool:
    return problem["type"] == "missing" or problem["input"] is None


def _keys_under(shape: object, path: Sequence[str | int]) -> list[str]:
    fields = _fields_in(shape)
    for step in path:
        if inner := [annotation for key, annotation in fields if key == step]:
            fields = [field for annotation in inner for field in _fields_in(annotation)]
    return list(dict.fromkeys(key for key, _ in fields))


def _fields_in(shape: object) -> list[tuple[str, object]]:
    """The fields of a model, or of the models in a list, a mapping or a union."""
    if get_origin(shape) is None and isinstance(shape, type) and issubclass(shape, BaseModel):
        return [(field.alias or name, field.annotation) for name, field in shape.model_fields.items()]
    return [field for argument in get_args(shape) for field in _fields_in(argument)]
