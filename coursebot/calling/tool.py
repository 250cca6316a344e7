"""A tool is one class: its schema, its validation and its code. A toolbox runs calls."""

import inspect
import json
import re
from collections.abc import Callable, Generator, Iterable
from functools import cache
from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict, ValidationError

from coursebot.calling.events import ApprovalAsked, ToolCalled, ToolReturned
from coursebot.calling.schema import schema_of
from coursebot.common.errors import UsageError
from coursebot.common.json_values import Json, map_strings
from coursebot.common.results import Result, models_as_json, problems
from coursebot.common.text import clean, shorten


class Tool(BaseModel):
    """Subclass this. The fields are the arguments; the docstring describes it to the model."""

    model_config = ConfigDict(extra="forbid", defer_build=True)

    # True for a tool that only takes notes. One round of such calls does not count in a turn.
    bookkeeping: ClassVar[bool] = False

    def run(self, context: Any) -> Any:
        """Return JSON values or a Pydantic model. Raise UsageError to let the model try again."""
        raise NotImplementedError

    def ask_first(self, context: Any) -> str | None:
        """Override to give a question for the user. The tool then runs only after a yes."""
        return None

    def if_declined(self, context: Any) -> Any:
        """The result after a no. It must not let the model think that the tool ran."""
        return {"ran": False, "declined": True, "note": "The user did not agree. Nothing was done."}

    def for_model(self, result: Any) -> Any:
        """Override to give the model a shorter form of the result than the user gets."""
        return result

    @classmethod
    def tool_name(cls) -> str:
        return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", cls.__name__).lower()

    @classmethod
    @cache  # every request needs it
    def definition(cls, strict: bool = True) -> Json:
        return {
            "name": cls.tool_name(),
            "description": " ".join(inspect.cleandoc(cls.__doc__ or "").split()),
            "parameters": schema_of(cls, strict=strict),
            "strict": strict,
        }


Approve = Callable[[str], bool]  # puts a tool's question to the user


def never(question: str) -> bool:
    """With nobody to ask, the answer is no."""
    return False


class Toolbox:
    """The tools that a model may call. Each tool is bound to the context that its `run` gets."""

    def __init__(self, tools: Iterable[type[Tool]] = (), context: Any = None) -> None:
        self.tools: dict[str, type[Tool]] = {}
        self._contexts: dict[str, Any] = {}
        self.add(tools, context)

    def add(self, tools: Iterable[type[Tool]], context: Any = None) -> None:
        for tool in tools:
            if (name := tool.tool_name()) in self.tools:
                raise UsageError(f"Two tools are named {name}.", hint="Rename one of the classes.")
            self.tools[name], self._contexts[name] = tool, context

    def run(
        self, call: ToolCalled, approve: Approve = never
    ) -> Generator[ApprovalAsked, None, ToolReturned]:
        """Every call gets a result. A call that cannot run gets the reason, as an error."""
        if call.name not in self.tools:
            names = ", ".join(self.tools)
            return _rejected(call, f"No tool is named {shorten(call.name, 64)!r}. Use {names}.")
        try:
            tool = self.tools[call.name].model_validate_json(call.raw_arguments)
        except ValidationError as error:
            return _rejected(call, f"Invalid arguments. {problems(error)}")
        context, declined = self._contexts[call.name], False
        try:
            if (question := tool.ask_first(context)) is not None:
                yield (asked := ApprovalAsked(call, clean(question)))
                declined = not approve(asked.question)
            value = tool.if_declined(context) if declined else tool.run(context)
        except UsageError as error:
            return _rejected(call, f"{error.message} {error.hint}")
        result = value.to_json() if isinstance(value, Result) else value
        output = _encode(value if declined else tool.for_model(value))
        return ToolReturned(call, result, output, False, value, declined)


def _rejected(call: ToolCalled, reason: str) -> ToolReturned:
    result = {"error": clean(reason)}
    return ToolReturned(call, result, _encode(result), True, result)


def _encode(result: Any) -> str:
    cleaned = map_strings(models_as_json(result), clean)
    return json.dumps(cleaned, ensure_ascii=False, separators=(",", ":"), default=str)
