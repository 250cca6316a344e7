"""A tool's arguments: their strict JSON schema, and reading them from the model's JSON."""

import json
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic_core import from_json

from coursebot.common.text import Json, shorten

# Azure refuses limits such as maxLength and minimum; the class itself enforces them.
_PORTABLE_KEYWORDS = ("type", "description", "enum", "items", "properties", "anyOf")


def strict_schema(model: type[BaseModel]) -> Json:
    """The schema in the form that both OpenAI and Azure accept in strict mode."""
    schema = model.model_json_schema()
    schema.pop("description", None)
    return _strict(schema, schema.get("$defs", {}))


def _strict(node: Json, definitions: Json) -> Json:
    if "$ref" in node:
        node = definitions[node["$ref"].rsplit("/", 1)[1]] | node
    if "const" in node:
        node = node | {"enum": [node["const"]]}
    strict: Json = {key: node[key] for key in _PORTABLE_KEYWORDS if key in node}
    if "items" in strict:
        strict["items"] = _strict(strict["items"], definitions)
    if strict.get("type") == "object":
        fields = strict.get("properties", {})
        strict["properties"] = {name: _strict(field, definitions) for name, field in fields.items()}
        strict |= {"required": list(fields), "additionalProperties": False}
    if "anyOf" in strict:
        options = [_strict(option, definitions) for option in strict.pop("anyOf")]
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


def problems(error: ValidationError) -> str:
    """What was wrong, in words short enough for a model or a terminal."""

    def describe(problem: Any) -> str:
        where = shorten(".".join(map(str, problem["loc"])), 60)
        what: str = problem["msg"].removeprefix("Value error, ")
        return f"{where}: {what}" if where else what

    return "; ".join(map(describe, error.errors()[:5]))
