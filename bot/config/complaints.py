"""Rewords pydantic's errors for whoever wrote the file. Values are left out, since they may be secrets."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any, get_args, get_origin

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
