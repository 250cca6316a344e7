"""What the loop reports during a turn, in the order in which it happens."""

from dataclasses import dataclass, field
from typing import Any

from coursebot.common.json_values import Json
from coursebot.common.results import models_as_json


@dataclass(frozen=True)
class ModelRequested:
    """A request is about to be sent to the model."""

    url: str | None  # None when no service is asked
    body: Json


@dataclass(frozen=True)
class ModelResponded:
    """The model has finished one response."""

    output: list[Json]  # the stream, put together in the API's own shape
    input_tokens: int
    output_tokens: int
    error: str | None = None  # why this response cannot be used


@dataclass(frozen=True)
class ToolCalled:
    """The model asks us to run a tool with these arguments."""

    name: str
    call_id: str
    arguments: Json  # empty if `raw_arguments` is not a JSON object
    raw_arguments: str


@dataclass(frozen=True)
class ApprovalAsked:
    """The user is asked this question. The call runs only if the answer is yes."""

    call: ToolCalled
    question: str


@dataclass(frozen=True)
class ToolReturned:
    """A call has its result: the tool's value, an error, or the user's refusal."""

    call: ToolCalled
    result: Any  # what the tool returned; a `Result` of our own tools is given as a dict
    output: str  # what the model receives: the result, or its short form, as JSON
    rejected: bool  # the call failed, and the result is an error message
    value: Any = None  # exactly what the tool returned
    declined: bool = False  # the user did not agree, so the tool did not run


@dataclass(frozen=True)
class AnswerLine:
    """One line of the answer is ready to be shown. Its links have been checked."""

    text: str
    is_code: bool = field(default=False, compare=False)  # it is part of a code block
    # The loop leaves these empty. A caller may give a number to each link, and a link to a title.
    numbers: dict[str, int] = field(default_factory=dict, compare=False)
    titles: dict[str, str] = field(default_factory=dict, compare=False)


@dataclass(frozen=True)
class Answered:
    """The turn has succeeded. This is its last event."""

    question: str
    provider: str
    model: str | None
    calls: tuple[ToolReturned, ...]
    answer: str
    input_tokens: int
    output_tokens: int

    def to_json(self) -> Json:
        """Return the whole turn as JSON values."""
        calls = [
            {
                "name": returned.call.name,
                "call_id": returned.call.call_id,
                "arguments": returned.call.arguments,
                "result": models_as_json(returned.result),
            }
            for returned in self.calls
        ]
        return {
            "question": self.question,
            "provider": self.provider,
            "model": self.model,
            "calls": calls,
            "answer": self.answer,
            "usage": {"input_tokens": self.input_tokens, "output_tokens": self.output_tokens},
        }


Event = (
    ModelRequested
    | ModelResponded
    | ToolCalled
    | ApprovalAsked
    | ToolReturned
    | AnswerLine
    | Answered
)
