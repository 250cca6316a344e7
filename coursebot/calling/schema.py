"""A tool's arguments: their JSON schema, and reading them from the model's JSON."""

import json
from functools import cache

from pydantic import BaseModel
from pydantic_core import from_json

from coursebot.common.errors import UsageError
from coursebot.common.json_values import Json
from coursebot.common.text import shorten

# Azure refuses limits such as maxLength and minimum; the class itself enforces them.
_KEYWORDS = ("type", "description", "enum", "items", "properties")
_MOST_LEVELS = 10


@cache  # every request needs it, and callers do not change it
def schema_of(model: type[BaseModel], *, strict: bool) -> Json:
    """Return the JSON schema of a class's fields, in the form that model services accept.

    In a strict schema, for OpenAI and Azure, an optional field is required and may be null.
    In a plain one it may be left out. Other servers need that, and weak models then invent less.
    """
    schema = model.model_json_schema()
    schema.pop("description", None)
    return _convert(schema, model.__name__, schema.get("$defs", {}), strict=strict)


def _convert(node: Json, path: str, definitions: Json, *, strict: bool) -> Json:
    """Convert one node of Pydantic's schema, and all below it. `path` names it in errors."""
    if "$ref" in node:
        referenced_name = node["$ref"].rsplit("/", 1)[1]
        node = definitions[referenced_name] | node
    _refuse_if_untyped(node, path)
    _refuse_if_not_portable(node, path)

    converted: Json = {}
    if "const" in node:
        converted["enum"] = [node["const"]]
    converted |= _pick(node, _KEYWORDS)

    if "items" in node:
        converted["items"] = _convert(node["items"], path, definitions, strict=strict)
    if "properties" in node:
        converted["properties"] = {
            name: _convert(field, f"{path}.{name}", definitions, strict=strict)
            for name, field in node["properties"].items()
        }

    if not strict:
        converted |= _pick(node, ("required", "maxItems"))
    elif "properties" in node:
        converted["required"] = list(node["properties"])
        converted["additionalProperties"] = False

    if union := node.get("anyOf"):
        options = [_convert(option, path, definitions, strict=strict) for option in union]
        converted = _union_of(options, strict=strict) | converted
    return converted


def _pick(node: Json, keywords: tuple[str, ...]) -> Json:
    return {keyword: node[keyword] for keyword in keywords if keyword in node}


def _union_of(options: list[Json], *, strict: bool) -> Json:
    """Return the simplest schema for a union of types, such as `str | None`."""
    not_null = [option for option in options if option != {"type": "null"}]
    if not strict:
        # The field may be left out, so it does not need to allow null.
        return not_null[0] if len(not_null) == 1 else {"anyOf": not_null}
    if len(not_null) > 1 or "type" not in not_null[0]:
        return {"anyOf": options}

    nullable = dict(not_null[0])
    nullable["type"] = [nullable["type"], "null"]
    if "enum" in nullable:
        nullable["enum"] = [*nullable["enum"], None]
    return nullable


def _refuse_if_untyped(node: Json, path: str) -> None:
    """Refuse a field that allows any value, or a list of any values."""
    has_type = any(keyword in node for keyword in ("type", "enum", "const", "anyOf", "oneOf"))
    has_item_type = "items" in node or "prefixItems" in node
    is_bare_list = node.get("type") == "array" and not has_item_type
    if is_bare_list or not has_type:
        message = f"The field {shorten(path, 80)} does not say what type its values have."
        hint = "In place of Any, object or a bare list, name a type, such as str or list[str]."
        raise UsageError(message, hint=hint)


def _refuse_if_not_portable(node: Json, path: str) -> None:
    """Refuse a field whose type some model services do not accept."""
    is_dict = node.get("type") == "object" and "properties" not in node
    is_tuple = "prefixItems" in node
    is_discriminated_union = "oneOf" in node
    is_too_deep = path.count(".") > _MOST_LEVELS
    if is_dict or is_tuple or is_discriminated_union or is_too_deep:
        message = f"The field {shorten(path, 80)} has a type that a tool's schema cannot describe."
        hint = "Do not use a tuple, a dict, a discriminated union or a model that contains itself."
        raise UsageError(message, hint=hint)


def parse_arguments(raw: str) -> Json | None:
    """Return the arguments as a dict, or None if the text is not a JSON object."""
    try:
        arguments = from_json(raw)  # This parser refuses nesting past 200 levels.
        json.dumps(arguments, allow_nan=False)  # NaN or 1e999 would make our own JSON invalid.
    except ValueError:
        return None
    return arguments if isinstance(arguments, dict) else None
