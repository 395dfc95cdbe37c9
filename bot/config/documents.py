"""Reads YAML as people type and paste it. No error quotes the text, since any part of it may be a secret."""

import re
from collections.abc import Iterator, Mapping
from importlib.resources.abc import Traversable
from itertools import chain
from typing import Any, NamedTuple, TypeVar, cast

import yaml
from pydantic import TypeAdapter, ValidationError
from yaml.composer import Composer

from bot.config.errors import COLON_AND_SPACE, QUOTE_COMMAS, KeyPath, Position, SetupError, at_line, is_name, remember

T = TypeVar("T")
MOST_REPEATED = 50_000
"""How many values the aliases of one file may stand for. Each 100 characters count as one more."""
DEEPEST = 100
VARIABLE = re.compile(r"\$\{(\w+)\}")
# Stands in for ${NAME} while parsing: braces would end a flow mapping, and a value must never be read as YAML.
_PLACEHOLDER = re.compile("\ue000(\\w+)\ue000")
# What comes with text that is copied from a web page or a chat. Within a phrase, such a space is meant.
_PASTED = {"\u00a0": " ", "\u2007": " ", "\u202f": " ", "\u3000": "  ", "\u200b": "", "\ufeff": ""}
_PASTED_SPACE = re.compile(r"(?<!\w)[\u00a0\u2007\u202f\u3000]|[\u00a0\u2007\u202f\u3000](?!\w)|[\u200b\ufeff]")
_CURLY_QUOTED = re.compile(r"[“”][^“”]*[“”]?|[‘’][^‘’]*[‘’]?")
_COLON = re.compile(r"\s*:")
_MAY_BE_SECRET = re.compile("token|secret|key|pass|url|header|hook|channel|announce", re.IGNORECASE)
_STRAIGHT_QUOTES = 'write straight quotes (") in place of the curly ones'
_QUOTE_IT = "put quotes round a value that begins with a sign such as *, !, @ or %"
_ONLY_NAMES = "write a variable as ${NAME}, with no default"
# A parser notices a typo late, and in its own terms. These are the usual causes, by what the line looks like.
_TYPOS = {
    r"^```": "remove this line, which was copied with the example",
    r"^ *\t\s*[^\s#]": "indent with spaces, and not with tabs",
    r"^[\s-]*[\w-]+(\s*[：=]|:[^\s/])(?!.*:\s*$)": COLON_AND_SPACE,
    r"^[^#]*\$\{\w*:": _ONLY_NAMES,
    r"^[^#\"']*[\[{][^#\"']*，\s*[\w-]+:": "write a plain comma in place of the full-width one",
    r"^[^#]*[:,\[]\s+[“”‘’]": _STRAIGHT_QUOTES,
    r"^[^#\"']*[:,\[]\s+[*!@%`]": _QUOTE_IT,
    r'^[^#]*"[A-Za-z]:\\': "put single quotes round a path with backslashes",
}


def read_text(file: Traversable) -> str:
    try:
        return file.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise SetupError(f"{file}: {error.strerror}") from None
    except UnicodeError:
        excel = ' (in Excel, as "CSV UTF-8")' if file.name.lower().endswith(".csv") else ""
        raise SetupError(f"{file}: this is not UTF-8 text; save it as UTF-8{excel}") from None


def parse_yaml(text: str, source: object, variables: Mapping[str, str] | None = None, *, typed: bool = False) -> Any:
    """Parse a hand-written file. With `variables`, each ${NAME} is replaced.

    Unless `typed`, scalars stay text, for `validate` to convert.
    """
    text = _PASTED_SPACE.sub(lambda space: _PASTED[space[0]], text)
    try:
        masked = text if variables is None else VARIABLE.sub("\ue000\\1\ue000", text)
        loader = (_TypedLoader if typed else _TextLoader)(masked)
        if (root := loader.get_single_node()) is None:
            return None
        _prepare(root, masked, source, variables)
        return loader.construct_document(root)
    except yaml.MarkedYAMLError as error:
        raise SetupError(f"{source}: {_explained(error, text)}") from None
    except yaml.reader.ReaderError as error:
        line = text.partition(chr(error.character) if error.character > 0 else "\0")[0].count("\n") + 1
        raise SetupError(f"{source}: line {line}: there is a control character here; type the line again") from None
    except RecursionError:
        raise SetupError(f"{source}: this is nested too deeply") from None


def load_as_written(content: bytes | str) -> Any:
    """Parse another program's file, such as a kubeconfig, and correct nothing. Raises ValueError."""
    try:
        return yaml.load(content, _TypedLoader)
    except _TooLarge as error:
        raise ValueError(f"not valid YAML: {error.problem}") from None
    except (yaml.YAMLError, RecursionError):  # their texts quote the file
        raise ValueError("not valid YAML") from None


def validate(shape: type[T], tree: object, source: object, under: KeyPath = ()) -> T:
    try:
        return TypeAdapter(shape).validate_python(tree)
    except ValidationError as error:
        raise SetupError.from_validation(source, error, under, shape, tree) from None


class _TooLarge(yaml.MarkedYAMLError):
    """With its aliases written out, the document would be too large or too deep."""


class _Extent(NamedTuple):
    """The size and depth of a node, with its aliases written out."""

    size: int
    depth: int


class _TypedLoader(Composer, yaml.CSafeLoader):
    """Loads safe YAML, and refuses an alias bomb while reading it.

    libyaml's parser takes tabs between words. Python's composer lets each node be measured as it is read.
    """

    def __init__(self, text: str | bytes) -> None:
        yaml.CSafeLoader.__init__(self, text)
        Composer.__init__(self)
        self._extents: dict[yaml.Node, _Extent] = {}
        self._repeated = 0

    def compose_node(self, parent: yaml.Node | None, index: yaml.Node | int | None) -> yaml.Node:
        """Refuse what aliases would make huge or endless. Whatever reads the tree later visits every copy."""
        is_alias, mark = self.check_event(yaml.AliasEvent), cast(Any, self.peek_event()).start_mark
        node = super().compose_node(parent, index)
        if not is_alias:
            self._extents[node] = self._measured(node)
        elif node in self._extents:
            self._repeated += self._extents[node].size
        else:
            raise _TooLarge(problem="this alias stands for something that holds it", problem_mark=mark)
        if self._repeated > MOST_REPEATED:
            problem = f"the aliases up to here stand for over {MOST_REPEATED:,} values, which is too many"
            raise _TooLarge(problem=problem, problem_mark=mark)
        if self._extents[node].depth > DEEPEST:
            raise _TooLarge(problem="this is nested too deeply", problem_mark=mark)
        return node

    def _measured(self, node: yaml.Node) -> _Extent:
        if isinstance(node, yaml.ScalarNode):
            return _Extent(1 + len(node.value) // 100, 0)
        inner = chain.from_iterable(node.value) if isinstance(node, yaml.MappingNode) else node.value
        extents = [self._extents[each] for each in inner]
        return _Extent(1 + sum(each.size for each in extents), 1 + max((each.depth for each in extents), default=0))

    def construct_object(self, node: yaml.Node, deep: bool = False) -> Any:
        try:
            return super().construct_object(node, deep)
        except (ValueError, LookupError, AttributeError):
            problem = "this is not a valid date or number; put quotes round it if it is text"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=node.start_mark) from None


class _TextLoader(_TypedLoader):
    """Leaves scalars as text for the schema to convert, so that `00123`, `no` and `18:00` stay what they look like."""

    yaml_implicit_resolvers = {
        first: [(tag, pattern) for tag, pattern in resolvers if tag.endswith((":null", ":merge"))]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }


def _explained(error: yaml.MarkedYAMLError, text: str) -> str:
    lines = text.split("\n")
    noticed = min(error.problem_mark.line if error.problem_mark else 0, len(text.rstrip().split("\n")) - 1)
    if isinstance(error, _TooLarge):
        return f"line {noticed + 1}: {error.problem}"
    began = min(error.context_mark.line, noticed) if error.context_mark else noticed
    before = [index for index in range(noticed) if lines[index].partition("#")[0].strip()][-1:]
    for index in (noticed, began, *before):
        if cause := next((cause for typo, cause in _TYPOS.items() if re.search(typo, lines[index])), None):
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
    return f"line {noticed + 1}: " + re.sub(r"\s*['\"].*", "", error.problem or "")


def _prepare(root: yaml.Node, text: str, source: object, variables: Mapping[str, str] | None) -> None:
    """Note each key's line, look for what would be misread in silence, and fill in the variables."""
    positions: dict[str, Position] = {}
    typos = []
    for key, position, node in _walk(root, "", Position(1), set()):
        positions.setdefault(key, position)
        if isinstance(node, yaml.MappingNode):
            typos += [(at.start_mark.line + 1, key, cause) for at, cause in _bad_keys(node, text)]
        elif isinstance(node, yaml.ScalarNode) and (cause := _bad_scalar(node, variables)):
            typos.append((node.start_mark.line + 1, key, cause))
        elif isinstance(node, yaml.ScalarNode) and variables is not None:
            # A secret that is mounted from a file often ends in a newline.
            node.value = _PLACEHOLDER.sub(lambda name: variables[name[1]].strip(), node.value).strip()
    remember(source, positions)
    if typos:
        told = (at_line(source, *typo) for typo in typos)
        raise SetupError("\n".join(dict.fromkeys(told)))


def _walk(node: yaml.Node, key: str, at: Position, seen: set[yaml.Node]) -> Iterator[tuple[str, Position, yaml.Node]]:
    """Yield each node once, however many aliases it has. A mapping's keys count as parts of the mapping."""
    if node in seen:
        return
    seen.add(node)
    yield key, at, node
    prefix = f"{key}." if key else ""
    if isinstance(node, yaml.SequenceNode):
        for index, entry in enumerate(node.value):
            yield from _walk(entry, f"{prefix}{index}", Position(entry.start_mark.line + 1, key), seen)
    elif isinstance(node, yaml.MappingNode):
        for name, value, position in _entries(node, key):
            yield from _walk(name, key, at, seen)
            yield from _walk(value, f"{prefix}{name.value}", position, seen)


def _entries(mapping: yaml.MappingNode, key: str) -> Iterator[tuple[yaml.Node, yaml.Node, Position]]:
    """Yield each key, its value and its position, without those that `_bad_key` refuses for holding a value."""
    earlier, unquoted_end = "", None
    for name, value in mapping.value:
        if not isinstance(name, yaml.ScalarNode) or "：" in name.value:
            continue
        is_scalar = isinstance(value, yaml.ScalarNode)
        is_joined = name.start_mark.index - 1 == unquoted_end
        may_be_cut = is_joined or (unquoted_end is not None and _MAY_BE_SECRET.search(f"{key}.{earlier}"))
        line = (value if is_scalar and value.value else name).start_mark.line + 1
        yield name, value, Position(line, key, name.value, earlier if may_be_cut else "", is_joined)
        # Only a key that cannot itself be a piece of a value is named to the reader.
        earlier = earlier if may_be_cut else name.value
        unquoted_end = value.end_mark.index if mapping.flow_style and is_scalar and not value.style else None


def _bad_keys(mapping: yaml.MappingNode, text: str) -> Iterator[tuple[yaml.Node, str]]:
    seen = set()
    for name, _ in mapping.value:
        if cause := _bad_key(name, text):
            yield name, cause
        elif name.value in seen:
            # In braces it may be a piece of a value.
            is_shown = not mapping.flow_style and is_name(name.value)
            yield name, f"the key {name.value} is given twice" if is_shown else "a key is given twice"
        else:
            seen.add(name.value)


def _bad_key(name: yaml.Node, text: str) -> str | None:
    """Say what is wrong with a key that may hold its own value, or be a piece of another's."""
    if not isinstance(name, yaml.ScalarNode):
        return "put quotes round a value that has braces"
    # In braces, YAML takes words with no colon for a key with no value.
    if not _COLON.match(text, name.end_mark.index) or "：" in name.value:
        return f"{COLON_AND_SPACE}, and {QUOTE_COMMAS}"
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
    unset = [name for name in _PLACEHOLDER.findall(node.value) if name not in variables]
    return f"the environment variable {unset[0]} is not set" if unset else None
