"""What the loop reports during a turn, in the order in which it happens."""

from dataclasses import dataclass, field
from typing import Any

from coursebot.common.json_values import Json
from coursebot.common.results import models_as_json


@dataclass(frozen=True)
class ModelRequested:
    url: str | None  # None when no service is asked
    body: Json


@dataclass(frozen=True)
class ModelResponded:
    output: list[Json]  # the stream, put together in the API's own shape
    input_tokens: int
    output_tokens: int
    error: str | None = None  # why this response cannot be used


@dataclass(frozen=True)
class ToolCalled:
    name: str
    call_id: str
    arguments: Json  # empty if `raw_arguments` is not a JSON object
    raw_arguments: str


@dataclass(frozen=True)
class ApprovalAsked:
    """The call runs only if the user says yes to this question."""

    call: ToolCalled
    question: str


@dataclass(frozen=True)
class ToolReturned:
    call: ToolCalled
    result: Any  # what the tool returned; a `Result` of our own tools is given as a dict
    output: str  # what the model receives: the result, or its short form, as JSON
    rejected: bool
    value: Any = None  # exactly what the tool returned
    declined: bool = False  # the user did not agree, so the tool did not run


@dataclass(frozen=True)
class AnswerLine:
    text: str
    is_code: bool = field(default=False, compare=False)  # it is part of a code block
    # The loop leaves these empty. A caller may give a number to each link, and a link to a title.
    numbers: dict[str, int] = field(default_factory=dict, compare=False)
    titles: dict[str, str] = field(default_factory=dict, compare=False)


@dataclass(frozen=True)
class Answered:
    """The last event of a turn that succeeded."""

    question: str
    provider: str
    model: str | None
    calls: tuple[ToolReturned, ...]
    answer: str
    input_tokens: int
    output_tokens: int

    def to_json(self) -> Json:
        calls = [
            {
                "name": done.call.name,
                "call_id": done.call.call_id,
                "arguments": done.call.arguments,
                "result": models_as_json(done.result),
            }
            for done in self.calls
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
