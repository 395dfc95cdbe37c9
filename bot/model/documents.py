"""Parses what people write by hand: the configuration, the staff list, policies and skills."""

import re
from collections.abc import Mapping
from importlib.resources.abc import Traversable
from typing import Annotated, Any, TypeVar
from zoneinfo import ZoneInfo

import yaml
from pydantic import (
    BeforeValidator,
    Field,
    GetJsonSchemaHandler,
    GetPydanticSchema,
    TypeAdapter,
    ValidationError,
    WithJsonSchema,
)
from pydantic_core import CoreSchema

from bot.model.base import Json
from bot.model.errors import SetupError

T = TypeVar("T")

_DURATION = r"(\d+) ?([smhd]?)"
_UNIT_SECONDS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86400}
_VARIABLE = re.compile(r"\$\{(\w+)\}")
# Stands in for ${NAME} while parsing: braces would end a flow mapping, and a value must never be read as YAML.
_MARKED_VARIABLE = re.compile("\ue000(\\w+)\ue000")


def _seconds(value: object) -> int:
    if match := re.fullmatch(_DURATION, str(value)):
        return int(match[1]) * _UNIT_SECONDS[match[2]]
    raise ValueError("write a duration as 90s, 15m, 2h, 7d or a number of seconds")


def _zone(value: object) -> ZoneInfo:
    try:
        return ZoneInfo(str(value))
    except (KeyError, ValueError, OSError):
        raise ValueError(f"{value} is not a time zone; write it like Asia/Shanghai or UTC") from None


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _one_or_list(schema: CoreSchema, handler: GetJsonSchemaHandler) -> Json:
    listed = handler(schema)
    return {"anyOf": [listed, listed["items"]]}


Seconds = Annotated[
    int, BeforeValidator(_seconds), Field(gt=0), WithJsonSchema({"type": "string", "pattern": f"^{_DURATION}$"})
]
Zone = Annotated[ZoneInfo, BeforeValidator(_zone)]
OneOrMore = Annotated[tuple[T, ...], BeforeValidator(_listed), GetPydanticSchema(get_pydantic_json_schema=_one_or_list)]


class _TextLoader(yaml.SafeLoader):
    """Leaves scalars as text for the schema to convert, so that `00123`, `no` and `18:00` stay what they look like."""

    yaml_implicit_resolvers = {
        first: [(tag, pattern) for tag, pattern in resolvers if tag.endswith((":null", ":merge"))]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(problem=f"the key {key.value} is given twice", problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def read_text(file: Traversable) -> str:
    try:
        return file.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise SetupError(f"{file}: {error.strerror}") from None
    except UnicodeError:
        raise SetupError(f'{file}: this is not UTF-8 text; save it as UTF-8 (in Excel, as "CSV UTF-8")') from None


def parse_yaml(text: str, source: object, variables: Mapping[str, str] | None = None) -> Any:
    """With `variables`, each ${NAME} in a value is replaced."""
    try:
        tree = yaml.load(text if variables is None else _VARIABLE.sub("\ue000\\1\ue000", text), _TextLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise SetupError(f"{source}: line {line}: {error.problem}") from None
    except yaml.YAMLError as error:
        raise SetupError(f"{source}: {str(error).splitlines()[0]}") from None
    return _expand(tree, variables or {}, f"{source}: ")


def _expand(node: Any, variables: Mapping[str, str], where: str) -> Any:
    def value_of(match: re.Match[str]) -> str:
        if match[1] not in variables:
            raise SetupError(f"{where.rstrip('.: ')}: the environment variable {match[1]} is not set")
        return variables[match[1]]

    if isinstance(node, dict):
        return {key: _expand(value, variables, f"{where}{key}.") for key, value in node.items()}
    if isinstance(node, list):
        return [_expand(value, variables, f"{where}{index}.") for index, value in enumerate(node)]
    return _MARKED_VARIABLE.sub(value_of, node) if isinstance(node, str) else node


def validate(shape: type[T], tree: object, source: object, under: tuple[str, ...] = ()) -> T:
    try:
        return TypeAdapter(shape).validate_python(tree)
    except ValidationError as error:
        raise SetupError.from_validation(source, error, under) from None
