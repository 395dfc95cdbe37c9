"""YAML as people type and paste it. No message quotes the text, since any part of it may be a secret."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import yaml
from yaml.composer import Composer

from bot.model import key_lines
from bot.model.complaints import COLON_AND_SPACE
from bot.model.errors import SetupError

VARIABLE = re.compile(r"\$\{(\w+)\}")
# Stands in for ${NAME} while parsing: braces would end a flow mapping, and a value must never be read as YAML.
_MARKED_VARIABLE = re.compile("\ue000(\\w+)\ue000")
# What comes with text that is copied from a web page or a chat. Within a phrase, such a space is meant.
_PASTED = {"\u00a0": " ", "\u2007": " ", "\u202f": " ", "\u3000": "  ", "\u200b": "", "\ufeff": ""}
_PASTED_SPACE = re.compile(r"(?<!\w)[\u00a0\u2007\u202f\u3000]|[\u00a0\u2007\u202f\u3000](?!\w)|[\u200b\ufeff]")
_CURLY_QUOTED = re.compile(r"[“”][^“”]*[“”]?|[‘’][^‘’]*[‘’]?")
_COLON = re.compile(r"\s*:")
_STRAIGHT_QUOTES = 'write straight quotes (") in place of the curly ones'
_QUOTE_IT = "put quotes round a value that begins with a sign such as *, !, @ or %"
_ONLY_NAMES = "write a variable as ${NAME}, with no default"
# A parser notices a slip late, and in its own terms. These are what it then turns out to be.
_SLIPS = {
    r"^```": "remove this line, which was copied with the example",
    r"^ *\t\s*[^\s#]": "indent with spaces, and not with tabs",
    r"^[\s-]*[\w-]+(\s*[：=]|:[^\s/])(?!.*:\s*$)": COLON_AND_SPACE,
    r"^[^#]*\$\{\w*:": _ONLY_NAMES,
    r"^[^#\"']*[\[{][^#\"']*，\s*[\w-]+:": "write a plain comma in place of the full-width one",
    r"^[^#]*[:,\[]\s+[“”‘’]": _STRAIGHT_QUOTES,
    r"^[^#\"']*[:,\[]\s+[*!@%`]": _QUOTE_IT,
    r'^[^#]*"[A-Za-z]:\\': "put single quotes round a path with backslashes",
}


class TypedLoader(Composer, yaml.CSafeLoader):
    """libyaml's parser takes tabs between words. Python's composer fails cleanly on endless nesting."""

    def __init__(self, text: str) -> None:
        yaml.CSafeLoader.__init__(self, text)
        Composer.__init__(self)

    def construct_object(self, node: yaml.Node, deep: bool = False) -> Any:
        try:
            return super().construct_object(node, deep)
        except (ValueError, LookupError, AttributeError):
            problem = "this is not a valid date or number; put quotes round it if it is text"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=node.start_mark) from None


class TextLoader(TypedLoader):
    """Leaves scalars as text for the schema to convert, so that `00123`, `no` and `18:00` stay what they look like."""

    yaml_implicit_resolvers = {
        first: [(tag, pattern) for tag, pattern in resolvers if tag.endswith((":null", ":merge"))]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }


def load(text: str, source: object, kind: type[TypedLoader], variables: Mapping[str, str] | None = None) -> Any:
    text = _PASTED_SPACE.sub(lambda space: _PASTED[space[0]], text)
    try:
        marked = text if variables is None else VARIABLE.sub("\ue000\\1\ue000", text)
        loader = kind(marked)
        if (root := loader.get_single_node()) is None:
            return None
        _prepare(root, marked, source, variables)
        return loader.construct_document(root)
    except yaml.MarkedYAMLError as error:
        raise SetupError(f"{source}: {_explained(error, text)}") from None
    except yaml.reader.ReaderError as error:
        line = text.partition(chr(error.character) if error.character > 0 else "\0")[0].count("\n") + 1
        raise SetupError(f"{source}: line {line}: there is a control character here; type the line again") from None
    except RecursionError:
        raise SetupError(f"{source}: this is nested too deeply") from None


def _explained(error: yaml.MarkedYAMLError, text: str) -> str:
    lines = text.split("\n")
    noticed = min(error.problem_mark.line if error.problem_mark else 0, len(text.rstrip().split("\n")) - 1)
    began = min(error.context_mark.line, noticed) if error.context_mark else noticed
    before = [index for index in range(noticed) if lines[index].partition("#")[0].strip()][-1:]
    for index in (noticed, began, *before):
        if cause := next((cause for slip, cause in _SLIPS.items() if re.search(slip, lines[index])), None):
            return f"line {index + 1}: {cause}"
    context = error.context or ""
    if "quoted scalar" in context or "flow" in context:
        return f"line {began + 1}: a quote or a bracket from here on is not closed, or a comma is missing"
    if "single document" in context:
        return f"line {noticed + 1}: --- begins a second document, and the file holds one"
    if "simple key" in context or "plain scalar" in context:
        return f"line {began + 1}: {COLON_AND_SPACE}"
    if "block" in context or "not allowed" in (error.problem or ""):
        return f"line {noticed + 1}: check the indentation, and put quotes round a value that has a colon and a space"
    return f"line {noticed + 1}: " + re.sub(r" (['\"]).+\1$", "", error.problem or "")


def _prepare(root: yaml.Node, text: str, source: object, variables: Mapping[str, str] | None) -> None:
    """Note each key's line, look for what would be misread in silence, and fill in the variables."""
    lines: dict[str, int] = {}
    slips = []
    for key, line, node in _walk(root, "", 1, set()):
        lines.setdefault(key, line)
        if isinstance(node, yaml.MappingNode):
            slips += [(at.start_mark.line + 1, key, cause) for at, cause in _bad_keys(node, text)]
        elif isinstance(node, yaml.ScalarNode) and (cause := _bad_scalar(node, variables)):
            slips.append((node.start_mark.line + 1, key, cause))
        elif isinstance(node, yaml.ScalarNode) and variables is not None:
            # A secret that is mounted from a file often ends in a newline.
            node.value = _MARKED_VARIABLE.sub(lambda name: variables[name[1]].strip(), node.value).strip()
    key_lines.remember(source, lines)
    if slips:
        told = (": ".join(filter(None, (str(source), f"line {line}", key, cause))) for line, key, cause in slips)
        raise SetupError("\n".join(dict.fromkeys(told)))


def _walk(node: yaml.Node, key: str, line: int, seen: set[yaml.Node]) -> Iterator[tuple[str, int, yaml.Node]]:
    """Each node once, however many aliases it has. A mapping's keys count as parts of the mapping."""
    if node in seen:
        return
    seen.add(node)
    yield key, line, node
    prefix = f"{key}." if key else ""
    if isinstance(node, yaml.SequenceNode):
        for index, entry in enumerate(node.value):
            yield from _walk(entry, f"{prefix}{index}", entry.start_mark.line + 1, seen)
    elif isinstance(node, yaml.MappingNode):
        for name, value in node.value:
            if isinstance(name, yaml.ScalarNode) and "：" not in name.value:
                yield from _walk(name, key, line, seen)
                at = value if isinstance(value, yaml.ScalarNode) and value.value else name
                yield from _walk(value, f"{prefix}{name.value}", at.start_mark.line + 1, seen)


def _bad_keys(mapping: yaml.MappingNode, text: str) -> Iterator[tuple[yaml.Node, str]]:
    seen = set()
    for name, _ in mapping.value:
        if cause := _bad_key(name, text):
            yield name, cause
        elif name.value in seen:
            yield name, f"the key {name.value} is given twice"
        else:
            seen.add(name.value)


def _bad_key(name: yaml.Node, text: str) -> str | None:
    """Such a key may hold its value, or be a piece of one."""
    if not isinstance(name, yaml.ScalarNode):
        return "put quotes round a value that has braces"
    # In braces, YAML takes words with no colon for a key with no value.
    if not _COLON.match(text, name.end_mark.index) or "：" in name.value:
        return f"{COLON_AND_SPACE}, and put quotes round a value that has a comma"
    return None


def _bad_scalar(node: yaml.ScalarNode, variables: Mapping[str, str] | None) -> str | None:
    if not node.style and _CURLY_QUOTED.fullmatch(node.value):
        return _STRAIGHT_QUOTES
    if not node.tag.startswith("tag:yaml.org,2002:"):
        return _QUOTE_IT
    if variables is None:
        return None
    if re.search(r"\$\{\w+:?[-?=]", node.value) or (node.value.startswith("$") and node.value[1:] in variables):
        return _ONLY_NAMES
    unset = [name for name in _MARKED_VARIABLE.findall(node.value) if name not in variables]
    return f"the environment variable {unset[0]} is not set" if unset else None
