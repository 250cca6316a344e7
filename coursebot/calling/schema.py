"""A tool's arguments: their JSON schema, and reading them from the model's JSON."""

import json

from pydantic import BaseModel
from pydantic_core import from_json

from coursebot.common.errors import UsageError
from coursebot.common.json_values import Json
from coursebot.common.text import shorten

# Azure refuses limits such as maxLength and minimum; the class itself enforces them.
_KEYWORDS = ("type", "description", "enum", "items", "properties", "anyOf")
_MOST_LEVELS = 10


def schema_of(model: type[BaseModel], *, strict: bool) -> Json:
    """In a strict schema, for OpenAI and Azure, an optional field is required and may be null.

    In a plain one it may be left out. Other servers need that, and weak models then invent less.
    """
    schema = model.model_json_schema()
    schema.pop("description", None)
    definitions = schema.get("$defs", {})

    def convert(node: Json, place: str) -> Json:
        if "$ref" in node:
            node = definitions[node["$ref"].rsplit("/", 1)[1]] | node
        _refuse_if_untyped(node, place)
        _refuse_if_not_portable(node, place)
        kept: Json = {"enum": [node["const"]]} if "const" in node else {}
        kept |= {key: node[key] for key in _KEYWORDS if key in node}
        if "items" in kept:
            kept["items"] = convert(kept["items"], place)
        if "properties" in kept:
            fields = kept["properties"].items()
            kept["properties"] = {name: convert(field, f"{place}.{name}") for name, field in fields}
        if strict and "properties" in kept:
            kept |= {"required": list(kept["properties"]), "additionalProperties": False}
        if not strict:
            kept |= {key: node[key] for key in ("required", "maxItems") if key in node}
        if options := [convert(option, place) for option in kept.pop("anyOf", [])]:
            kept = _one_of(options, strict) | kept
        return kept

    return convert(schema, model.__name__)


def _one_of(options: list[Json], strict: bool) -> Json:
    others = [option for option in options if option != {"type": "null"}]
    if not strict:
        return others[0] if len(others) == 1 else {"anyOf": others}
    if len(others) > 1 or "type" not in others[0]:
        return {"anyOf": options}
    nullable = others[0] | {"type": [others[0]["type"], "null"]}
    return nullable | ({"enum": [*nullable["enum"], None]} if "enum" in nullable else {})


def _refuse_if_untyped(node: Json, place: str) -> None:
    """Refuse a field that allows any value, or a list of any values."""
    has_type = node.keys() & {"type", "enum", "const", "anyOf", "oneOf"}
    is_bare_list = node.get("type") == "array" and not node.keys() & {"items", "prefixItems"}
    if is_bare_list or not has_type:
        message = f"The field {shorten(place, 80)} does not say what type its values have."
        hint = "In place of Any, object or a bare list, name a type, such as str or list[str]."
        raise UsageError(message, hint=hint)


def _refuse_if_not_portable(node: Json, place: str) -> None:
    is_free_form = node.get("type") == "object" and "properties" not in node
    if is_free_form or node.keys() & {"prefixItems", "oneOf"} or place.count(".") > _MOST_LEVELS:
        message = f"The field {shorten(place, 80)} has a type that a tool's schema cannot describe."
        hint = "Do not use a tuple, a dict, a discriminated union or a model that contains itself."
        raise UsageError(message, hint=hint)


def parse_arguments(raw: str) -> Json | None:
    """The arguments as an object, or None. The parser refuses nesting past 200 levels."""
    try:
        arguments = from_json(raw)
        json.dumps(arguments, allow_nan=False)  # NaN or 1e999 would make our own JSON invalid
    except ValueError:
        return None
    return arguments if isinstance(arguments, dict) else None
