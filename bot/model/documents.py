"""Parses what people write by hand: the configuration, the staff list, policies and skills."""

import re
from collections.abc import Mapping
from importlib.resources.abc import Traversable
from typing import Annotated, Any, TypeVar
from zoneinfo import ZoneInfo, available_timezones

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    GetJsonSchemaHandler,
    GetPydanticSchema,
    SecretStr,
    TypeAdapter,
    ValidationError,
    WithJsonSchema,
)
from pydantic_core import CoreSchema

from bot.model import yaml_text
from bot.model.base import Json
from bot.model.complaints import KeyPath, did_you_mean, named
from bot.model.errors import SetupError

T = TypeVar("T")

_DURATION = r"(\d+)\s?([smhd]?)"
_UNIT_SECONDS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86400}


def _seconds(value: object) -> int:
    if match := re.fullmatch(_DURATION, str(value)):
        return int(match[1]) * _UNIT_SECONDS[match[2]]
    raise ValueError("write a duration as 90s, 15m, 2h, 7d or a number of seconds")


def _zone(value: object) -> ZoneInfo:
    try:
        return ZoneInfo(str(value))
    except (KeyError, ValueError, OSError):
        # An abbreviation such as CST stands for several zones.
        near = "" if str(value).isupper() else did_you_mean(str(value), available_timezones())
        raise ValueError(f"{named(value)} is not a time zone{near or '; write it like Asia/Shanghai or UTC'}") from None


def _listed(value: object) -> object:
    """No name has a comma in it, so `a, b` and `[a，b]` are each two."""
    entries = [value] if isinstance(value, str) else value
    if not isinstance(entries, list) or not all(isinstance(entry, str) for entry in entries):
        return entries
    return [name for entry in entries for name in re.split(r"\s*[,，、]\s*", entry.strip(" ,，、"))]


def _header_value(key: SecretStr) -> SecretStr:
    bare = key.get_secret_value().strip()
    if not (bare.isascii() and bare.isprintable()):
        raise ValueError("it holds a character that no key has; copy it again")
    return SecretStr(bare)


def _one_or_list(schema: CoreSchema, handler: GetJsonSchemaHandler) -> Json:
    listed = handler(schema)
    return {"anyOf": [listed, listed["items"], {"type": "string", "pattern": "[,，、]"}]}


Seconds = Annotated[
    int, BeforeValidator(_seconds), Field(gt=0), WithJsonSchema({"type": "string", "pattern": f"^{_DURATION}$"})
]
HeaderValue = Annotated[SecretStr, AfterValidator(_header_value)]
Zone = Annotated[ZoneInfo, BeforeValidator(_zone)]
OneOrMore = Annotated[tuple[T, ...], BeforeValidator(_listed), GetPydanticSchema(get_pydantic_json_schema=_one_or_list)]


def read_text(file: Traversable) -> str:
    try:
        return file.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise SetupError(f"{file}: {error.strerror}") from None
    except UnicodeError:
        excel = ' (in Excel, as "CSV UTF-8")' if file.name.lower().endswith(".csv") else ""
        raise SetupError(f"{file}: this is not UTF-8 text; save it as UTF-8{excel}") from None


def parse_yaml(text: str, source: object, variables: Mapping[str, str] | None = None) -> Any:
    """Scalars stay text, for `validate` to convert. With `variables`, each ${NAME} is replaced."""
    return yaml_text.load(text, source, yaml_text.TextLoader, variables)


def validate(shape: type[T], tree: object, source: object, under: KeyPath = ()) -> T:
    try:
        return TypeAdapter(shape).validate_python(tree)
    except ValidationError as error:
        raise SetupError.from_validation(source, error, under, shape, tree) from None
