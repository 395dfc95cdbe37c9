"""The configuration's JSON Schema, for editors. It checks keys and forms; only a start checks how they fit together."""

from importlib.resources import files

import yaml
from pydantic import BaseModel

from bot.config.file import Config, adapter, adapter_names
from bot.config.staff import LISTS, PLATFORMS
from bot.model.base import Json
from bot.model.staff import Person

VARIABLE = r"\$\{\w+\}"
# Muster reads each scalar as text and then converts it, so YAML's own idea of its type does not count.
SCALARS = ["string", "number", "boolean"]
AS_TEXT = {
    "integer": r"^\s*[-+]?[\d_]+(\.0+)?\s*$",
    "number": r"^\s*[-+]?[\d_.]+([eE][-+]?\d+)?\s*$",
    "boolean": r"^\s*([01yYnNtTfF]|[Tt]rue|TRUE|[Ff]alse|FALSE|[Yy]es|YES|[Nn]o|NO|[Oo]n|ON|[Oo]ff|OFF)\s*$",
}


def config_schema() -> Json:
    chats = {name: adapter("chat", name).Settings for name in adapter_names("chat")}
    schema = _schema_of(Config)
    keys = schema["properties"]
    keys["staff"] = _staff({*PLATFORMS, *chats})
    keys["chat"] = {
        "type": "object",
        "properties": {name: _or_empty(_schema_of(settings)) for name, settings in chats.items()},
        "additionalProperties": False,
        "minProperties": 1,
    }
    keys |= {name: _or_empty(part) for name, part in keys.items() if name not in schema["required"]}
    _describe(schema, "", yaml.safe_load(files("bot.config").joinpath("keys.yaml").read_bytes()))
    return {"$schema": "http://json-schema.org/draft-07/schema#", "title": "Muster's configuration", **schema}


def _schema_of(model: type[BaseModel]) -> Json:
    schema = model.model_json_schema()
    return _as_written(schema, schema.pop("$defs", {}))


def _as_written(schema: Json, definitions: Json) -> Json:
    """The schema with each reference filled in, and each scalar in all the forms that Muster takes."""
    named = definitions[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else {}
    # A class's docstring is for programmers, and an editor would hold `format` against a ${NAME}.
    node = {key: value for key, value in named.items() if key != "description"} | schema
    node = {key: value for key, value in node.items() if key not in ("$ref", "title", "format", "writeOnly")}
    for key in ("items", "additionalProperties"):
        if isinstance(node.get(key), dict):
            node[key] = _as_written(node[key], definitions)
    if "properties" in node:
        node["properties"] = {name: _as_written(part, definitions) for name, part in node["properties"].items()}
        node.pop("description", None)
    if "anyOf" in node:
        node["anyOf"] = [_as_written(option, definitions) for option in node["anyOf"]]
    return _scalar(node)


def _scalar(node: Json) -> Json:
    kind = node.get("type")
    if "enum" in node:
        choices = node.pop("enum")
        return node | {"anyOf": [{"enum": choices}, {"pattern": VARIABLE}]}
    if kind == "string":
        return node | {"type": SCALARS} | ({"pattern": f"{node['pattern']}|{VARIABLE}"} if "pattern" in node else {})
    if kind in AS_TEXT:
        kinds = [kind, "string", *(["integer"] if kind == "boolean" else [])]
        return node | {"type": kinds, "pattern": f"{AS_TEXT[kind]}|{VARIABLE}"}
    return node


def _or_empty(node: Json) -> Json:
    """Also allow a key with nothing after it."""
    if "type" not in node:
        return node | {"anyOf": [*node["anyOf"], {"type": "null"}]} if {"type": "null"} not in node["anyOf"] else node
    return node | {"type": [*(node["type"] if isinstance(node["type"], list) else [node["type"]]), "null"]}


def _staff(platforms: set[str]) -> Json:
    person = _schema_of(Person)
    keys = {name: part for name, part in person["properties"].items() if name != "accounts"}
    keys |= {name: {"anyOf": [keys[name], {"type": SCALARS}]} for name in LISTS}
    keys |= {name: {"type": SCALARS, "description": f"The person's user id on {name}."} for name in sorted(platforms)}
    person |= {"properties": {name: part if name == "id" else _or_empty(part) for name, part in keys.items()}}
    return {"anyOf": [{"type": "array", "items": person | {"required": ["id"]}, "minItems": 1}, {"type": "string"}]}


def _describe(node: Json, path: str, descriptions: dict[str, str]) -> None:
    """Add each key's description from `keys.yaml`.

    That file is by dotted key, with * for a name or a place in a list. The longest matching ending wins.
    """
    for option in node.get("anyOf", ()):
        _describe(option, path, descriptions)
    for key in ("items", "additionalProperties"):
        if isinstance(node.get(key), dict):
            _describe(node[key], f"{path}.*", descriptions)
    for name, part in node.get("properties", {}).items():
        if endings := [ending for ending in descriptions if f"{path}.{name}".endswith(f".{ending}")]:
            part.setdefault("description", descriptions[max(endings, key=len)])
        _describe(part, f"{path}.{name}", descriptions)
