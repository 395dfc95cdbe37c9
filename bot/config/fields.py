"""Types for the fields of settings, which take each value in the forms that people write it."""

import re
from typing import Annotated, TypeVar
from zoneinfo import ZoneInfo, available_timezones

from pydantic import AfterValidator, BeforeValidator, GetJsonSchemaHandler, GetPydanticSchema, SecretStr
from pydantic_core import CoreSchema

from bot.config.errors import did_you_mean, named
from bot.model.base import Json

T = TypeVar("T")


def _zone(value: object) -> ZoneInfo:
    try:
        return ZoneInfo(str(value))
    except (KeyError, ValueError, OSError):
        # An abbreviation such as CST stands for several zones.
        near = "" if str(value).isupper() else did_you_mean(str(value), available_timezones())
        raise ValueError(f"{named(value)} is not a time zone{near or '; write it like Asia/Shanghai or UTC'}") from None


def _listed(value: object) -> object:
    """Split a text into a list. No name has a comma in it, so `a, b` and `[a，b]` are each two."""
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


HeaderValue = Annotated[SecretStr, AfterValidator(_header_value)]
Zone = Annotated[ZoneInfo, BeforeValidator(_zone)]
OneOrMore = Annotated[tuple[T, ...], BeforeValidator(_listed), GetPydanticSchema(get_pydantic_json_schema=_one_or_list)]
