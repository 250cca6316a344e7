"""A tool's arguments: their strict JSON schema, and reading them from the model's JSON."""

import json

from pydantic import BaseModel
from pydantic_core import from_json

from coursebot.common.errors import UsageError
from coursebot.common.json_values import Json
from coursebot.common.text import shorten

# Azure refuses limits such as maxLength and minimum; the class itself enforces them.
_PORTABLE_KEYWORDS = ("type", "description", "enum", "items", "properties", "anyOf")
_MOST_LEVELS = 10


def strict_schema(model: type[BaseModel]) -> Json:
    """The schema in the form that both OpenAI and Azure accept in strict mode."""
    schema = model.model_json_schema()
    schema.pop("description", None)
    return _strict(schema, schema.get("$defs", {}), model.__name__)


def _strict(node: Json, definitions: Json, place: str) -> Json:
    """`place` names the field, for an error."""
    if "$ref" in node:
        node = definitions[node["$ref"].rsplit("/", 1)[1]] | node
    is_free_form = node.get("type") == "object" and "properties" not in node
    if is_free_form or node.keys() & {"prefixItems", "oneOf"} or place.count(".") > _MOST_LEVELS:
        message = f"The field {shorten(place, 80)} has a type that a strict schema cannot describe."
        hint = "Do not use a tuple, a dict, a discriminated union or a model that contains itself."
        raise UsageError(message, hint=hint)
    if "const" in node:
        node = node | {"enum": [node["const"]]}
    strict: Json = {key: node[key] for key in _PORTABLE_KEYWORDS if key in node}
    if "items" in strict:
        strict["items"] = _strict(strict["items"], definitions, place)
    if strict.get("type") == "object":
        fields = strict.get("properties", {})
        strict["properties"] = {
            name: _strict(field, definitions, f"{place}.{name}") for name, field in fields.items()
        }
        strict |= {"required": list(fields), "additionalProperties": False}
    if "anyOf" in strict:
        options = [_strict(option, definitions, place) for option in strict.pop("anyOf")]
        if options[1:] == [{"type": "null"}] and "type" in options[0]:
            # Strict mode has no optional fields: they are required, and may be null.
            strict = options[0] | strict | {"type": [options[0]["type"], "null"]}
            if "enum" in strict:
                strict["enum"] = [*strict["enum"], None]
        else:
            strict["anyOf"] = options
    return strict


def parse_arguments(raw: str) -> Json | None:
    """The arguments as an object, or None. The parser refuses nesting past 200 levels."""
    try:
        arguments = from_json(raw)
        json.dumps(arguments, allow_nan=False)  # NaN or 1e999 would make our own JSON invalid
    except ValueError:
        return None
    return arguments if isinstance(arguments, dict) else None
