"""Edits YAML by splicing its text, so that all else stays byte for byte as its author wrote it.

Loading and dumping would not do: even ruamel.yaml's round trip re-indents the file and re-spaces its flow mappings.
"""

import json
import re
from typing import Any

import yaml

from bot.config.documents import VARIABLE, parse_yaml, validate
from bot.config.errors import SetupError
from bot.config.fields import OneOrMore
from bot.model.kube import FieldPath, dig

PLAIN = re.compile(r"[^\W\d][\w./@-]*|~?/[\w./@-]+|https?://[\w.:/-]*[\w/]")


class YamlEditor:
    def __init__(self, text: str, source: object) -> None:
        self.text, self._source = text if text.endswith("\n") else f"{text}\n", source
        self.changes: list[str] = []
        if not isinstance(self.get(), dict):
            raise SetupError(f"{source}: this should hold keys such as clusters, staff and chat")

    def get(self, *path: str | int) -> Any:
        """Read a value. Scalars are text, and a ${NAME} stays as it is."""
        return dig(self._read(self.text), *path)

    def set(self, path: FieldPath, value: Any) -> None:
        """Replace a value, or add it with whatever is missing on its way. The index after a list's last appends."""
        if dig(wanted := self.get(), *path) == value:
            return
        key = ".".join(map(str, path))
        try:
            text = self._spliced(path, value)
            as_wanted = self._read(text) == _with(wanted, path, value)
        except (SetupError, TypeError, yaml.YAMLError):
            as_wanted = False
        if not as_wanted:  # an anchor, say, would carry the change to other places
            raise SetupError(f"{self._source}: {key} is written in a way that cannot be edited safely; edit it by hand")
        self.text = text
        self.changes.append(f"{key}: {_flow(value)}")

    def add_to(self, path: FieldPath, item: str) -> None:
        """Add an item to a list, which may be written without brackets."""
        written = self.get(*path) or []
        if item in (names := validate(OneOrMore[str], written, self._source, path)):
            return
        if isinstance(written, list) and written:
            self.set((*path, len(written)), item)
        else:
            self.set(path, [*names, item])

    def _read(self, text: str) -> Any:
        return parse_yaml(text, self._source, {name: f"${{{name}}}" for name in VARIABLE.findall(text)})

    def _spliced(self, path: FieldPath, value: Any) -> str:
        # Braces would end a flow mapping. Brackets of the same length keep every position.
        node, key_node = yaml.compose(VARIABLE.sub(r"$(\1)", self.text), yaml.CSafeLoader), None
        assert node is not None
        while path and (child := _child(node, path[0])):
            (key_node, node), path = child, path[1:]
        start, end = node.start_mark.index, node.end_mark.index
        if isinstance(node, yaml.CollectionNode) and path:
            return self._extended(node, _with(None, path, value))
        value = _with(None, path, value)
        if start == end and key_node and isinstance(value, dict | list):
            return self._with_lines(end, key_node.start_mark.column + 2, value)
        return f"{self.text[:start]}{' ' * (start == end)}{_flow(value)}{self.text[end:]}"

    def _extended(self, node: yaml.CollectionNode, more: Any) -> str:
        if not node.flow_style:
            return self._with_lines(_end(node), node.start_mark.column, more)
        at = _end(_children(node)[-1]) if node.value else node.start_mark.index + 1
        return f"{self.text[:at]}{', ' * bool(node.value)}{_flow(more)[1:-1]}{self.text[at:]}"

    def _with_lines(self, after: int, indent: int, value: Any) -> str:
        at = self.text.index("\n", after - 1) + 1
        return self.text[:at] + "".join(f"{' ' * indent}{line}\n" for line in _block(value)) + self.text[at:]


def _with(tree: Any, path: FieldPath, value: Any) -> Any:
    if not path:
        return value
    key, rest = path[0], _with(dig(tree, path[0]), path[1:], value)
    return [*(tree or [])[:key], rest, *(tree or [])[key + 1 :]] if isinstance(key, int) else (tree or {}) | {key: rest}


def _child(node: yaml.Node, key: str | int) -> tuple[yaml.Node | None, yaml.Node] | None:
    if isinstance(node, yaml.MappingNode):
        return next((pair for pair in node.value if pair[0].value == key), None)
    if isinstance(node, yaml.SequenceNode) and isinstance(key, int) and key < len(node.value):
        return None, node.value[key]
    return None


def _children(node: yaml.CollectionNode) -> list[yaml.Node]:
    return [each for pair in node.value for each in pair] if isinstance(node, yaml.MappingNode) else list(node.value)


def _end(node: yaml.Node) -> int:
    """Where the node's last word ends. A block's own end lies beyond the comments that introduce what follows it."""
    if isinstance(node, yaml.CollectionNode) and not node.flow_style:
        return max(map(_end, _children(node)))
    return int(node.end_mark.index)


def _flow(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_flow(key)}: {_flow(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_flow, value))}]"
    is_plain = PLAIN.fullmatch(value) and yaml.safe_load(value) == value
    return value if is_plain else json.dumps(value, ensure_ascii=False)


def _block(value: Any) -> list[str]:
    if isinstance(value, list):
        return [f"- {_flow(each)}" for each in value]
    lines = []
    for key, each in value.items():
        is_nested = each and (isinstance(each, dict) or isinstance(dig(each, 0), dict))
        lines += (
            [f"{_flow(key)}:", *(f"  {line}" for line in _block(each))] if is_nested else [_flow({key: each})[1:-1]]
        )
    return lines
