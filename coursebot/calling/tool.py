"""The base of every tool, and running one call of one."""

import inspect
import json
import re
from collections.abc import Mapping
from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import from_json

from coursebot.calling.events import ToolCalled, ToolReturned
from coursebot.calling.schema import problems, strict_schema
from coursebot.common.errors import UsageError
from coursebot.common.text import Json, clean, map_strings, shorten


class Tool(BaseModel):
    """Subclass this: the fields are the arguments, and the docstring tells the model what for."""

    model_config = ConfigDict(extra="forbid", defer_build=True)

    # Whether a round of only this tool is free, once a turn: for tools that merely take notes.
    bookkeeping: ClassVar[bool] = False

    def run(self, context: Any) -> Any:
        """Return something JSON can hold. Raise UsageError to have the model try again."""
        raise NotImplementedError

    def for_model(self, result: Any) -> Any:
        """Override to give the model a shorter form of the result than the user gets."""
        return result

    @classmethod
    def tool_name(cls) -> str:
        return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", cls.__name__).lower()

    @classmethod
    def definition(cls) -> Json:
        return {
            "name": cls.tool_name(),
            "description": " ".join(inspect.cleandoc(cls.__doc__ or "").split()),
            "parameters": strict_schema(cls),
            "strict": True,
        }


def parse_arguments(raw: str) -> Json | None:
    """The arguments as an object, or None. The parser refuses nesting past 200 levels."""
    try:
        arguments = from_json(raw)
        json.dumps(arguments, allow_nan=False)  # NaN or 1e999 would make our own JSON invalid
    except ValueError:
        return None
    return arguments if isinstance(arguments, dict) else None


def run_call(call: ToolCalled, tools: Mapping[str, type[Tool]], context: Any) -> ToolReturned:
    """Every call gets a result. One that cannot run gets the reason, so the model can fix it."""
    if call.name not in tools:
        return _reject(
            call, f"No tool is named {shorten(call.name, 64)!r}. Use {', '.join(tools)}."
        )
    try:
        tool = tools[call.name].model_validate_json(call.raw_arguments)
    except ValidationError as error:
        return _reject(call, f"Invalid arguments. {problems(error)}")
    try:
        result = tool.run(context)
    except UsageError as error:
        return _reject(call, f"{error.message} {error.hint}")
    return ToolReturned(call, result, _encode(tool.for_model(result)), rejected=False)


def _reject(call: ToolCalled, reason: str) -> ToolReturned:
    result = {"error": clean(reason)}
    return ToolReturned(call, result, _encode(result), rejected=True)


def _encode(result: Any) -> str:
    cleaned = map_strings(result, lambda _, text: clean(text))
    return json.dumps(cleaned, ensure_ascii=False, separators=(",", ":"), default=str)
