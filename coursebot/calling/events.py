"""What happens during a turn. The loop yields events; the catalog reports notices."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from coursebot.common.text import Json


@dataclass(frozen=True)
class ModelRequested:
    url: str | None  # None when rules stand in for the model
    body: Json


@dataclass(frozen=True)
class ModelResponded:
    output: list[Json]  # the stream, put together in the API's own shape
    input_tokens: int
    output_tokens: int


@dataclass(frozen=True)
class Retrying:
    reason: str
    seconds: float = 0


@dataclass(frozen=True)
class ToolCalled:
    name: str
    call_id: str
    arguments: Json  # empty if `raw_arguments` is not a JSON object
    raw_arguments: str


@dataclass(frozen=True)
class ToolReturned:
    call: ToolCalled
    result: Any
    output: str  # what the model receives: the result, or its short form, as JSON
    rejected: bool


@dataclass(frozen=True)
class AnswerLine:
    text: str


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
                "result": done.result,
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
    ModelRequested | ModelResponded | Retrying | ToolCalled | ToolReturned | AnswerLine | Answered
)


@dataclass(frozen=True)
class Warned:
    message: str


@dataclass(frozen=True)
class Progress:
    label: str | None  # None when the work is over
    done: int = 0  # bytes
    total: int | None = None


@dataclass(frozen=True)
class CatalogRequested:
    target: str
    outcome: str  # an HTTP status, "cache hit", "starter list" or what went wrong


@dataclass(frozen=True)
class Ranked:
    understood: Json
    signals: list[Json]


Notice = Warned | Progress | CatalogRequested | Ranked | Retrying
Notify = Callable[[Notice], None]
