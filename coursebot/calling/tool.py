"""A tool is one class: its schema, its validation and its code. A toolbox runs calls."""

import inspect
import json
import re
from collections.abc import Callable, Generator, Iterable, Sequence
from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict, ValidationError

from coursebot.calling.events import ApprovalAsked, ToolCalled, ToolReturned
from coursebot.calling.schema import schema_of
from coursebot.common.errors import CoursebotError, NotFound, UsageError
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
        """Return the result after a no. It must not let the model think that the tool ran."""
        return {"ran": False, "declined": True, "note": "The user did not agree. Nothing was done."}

    def for_model(self, result: Any) -> Any:
        """Override to give the model a shorter form of the result than the user gets."""
        return result

    @classmethod
    def tool_name(cls) -> str:
        """Return the name that the model calls: SearchCourses becomes search_courses."""
        return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", cls.__name__).lower()

    @classmethod
    def definition(cls, *, strict: bool = True) -> Json:
        """Return what the model is told about the tool: its name, its purpose and its schema."""
        docstring = inspect.cleandoc(cls.__doc__ or "")
        return {
            "name": cls.tool_name(),
            "description": " ".join(docstring.split()),
            "parameters": schema_of(cls, strict=strict),
            "strict": strict,
        }


Approve = Callable[[str], bool]  # puts a tool's question to the user


def never(question: str) -> bool:
    """Answer no to every question. This is the default, for when there is nobody to ask."""
    return False


class Toolbox:
    """The tools that a model may call. Each tool is bound to the context that its `run` gets."""

    def __init__(self, tools: Iterable[type[Tool]] = (), context: Any = None) -> None:
        self.tools: dict[str, type[Tool]] = {}
        self._contexts: dict[str, Any] = {}
        self.add(tools, context)

    def add(self, tools: Iterable[type[Tool]], context: Any = None) -> None:
        """Add tools, with the context that they get when they run."""
        for tool in tools:
            name = tool.tool_name()
            if name in self.tools:
                raise UsageError(f"Two tools are named {name}.", hint="Rename one of the classes.")
            self.tools[name] = tool
            self._contexts[name] = context

    def start_reply(self, calls: Sequence[ToolCalled]) -> None:
        """Override this to look at all the calls of a reply before the first one runs."""

    def run(
        self, call: ToolCalled, approve: Approve = never
    ) -> Generator[ApprovalAsked, None, ToolReturned]:
        """Run a call and return its result. If it cannot run, the result is the reason."""
        try:
            tool = self.validated(call)
        except UsageError as error:
            return rejected(call, error)
        return (yield from run_tool(call, tool, self._contexts[call.name], approve))

    def validated(self, call: ToolCalled) -> Tool:
        """Return the tool with the call's arguments, or raise UsageError."""
        if call.name not in self.tools:
            message = f"No tool is named {shorten(call.name, 64)!r}."
            raise UsageError(message, hint=f"Use {', '.join(self.tools)}.")
        try:
            return self.tools[call.name].model_validate_json(call.raw_arguments)
        except ValidationError as error:
            raise UsageError("Invalid arguments.", hint=problems(error)) from None


def run_tool(
    call: ToolCalled, tool: Tool, context: Any, approve: Approve
) -> Generator[ApprovalAsked, None, ToolReturned]:
    """Ask the tool's question, if it has one, and run the tool unless the answer is no."""
    try:
        question = tool.ask_first(context)
        if question is not None:
            is_approved = yield from ask(call, question, approve)
            if not is_approved:
                value = tool.if_declined(context)
                return returned(call, value, for_model=value, declined=True)
        value = tool.run(context)
    except (UsageError, NotFound) as error:
        return rejected(call, error)
    return returned(call, value, for_model=tool.for_model(value))


def ask(call: ToolCalled, question: str, approve: Approve) -> Generator[ApprovalAsked, None, bool]:
    """Put a tool's question to the user, and return True if the answer is yes."""
    asked = ApprovalAsked(call, clean(question))
    yield asked
    return approve(asked.question)


def returned(
    call: ToolCalled, value: Any, for_model: Any, *, declined: bool = False
) -> ToolReturned:
    """Return the event for a tool's value. The model receives only `for_model`."""
    result = value.to_json() if isinstance(value, Result) else value
    output = _encode(for_model)
    return ToolReturned(call, result, output, rejected=False, value=value, declined=declined)


def rejected(call: ToolCalled, error: CoursebotError) -> ToolReturned:
    """Return the event for a call that failed. The model reads the error and may try again."""
    result = {"error": clean(f"{error.message} {error.hint}")}
    return ToolReturned(call, result, _encode(result), rejected=True, value=result)


def _encode(result: Any) -> str:
    """Return a result as compact JSON text, with unsafe characters removed."""
    cleaned = map_strings(models_as_json(result), clean)
    return json.dumps(cleaned, ensure_ascii=False, separators=(",", ":"), default=str)
