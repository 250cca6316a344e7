"""What the loop needs from a model. A conversation is a list of Responses API items."""

import os
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from coursebot.calling.events import ModelRequested, ModelResponded, ToolCalled
from coursebot.calling.schema import parse_arguments
from coursebot.calling.tool import Tool
from coursebot.common.json_values import Json

ToolChoice = Literal["auto", "none", "required"]  # the model may, may not or must call a tool


@dataclass(frozen=True)
class Request:
    instructions: str
    items: Sequence[Json]
    tools: Sequence[type[Tool]] = ()
    tool_choice: ToolChoice = "auto"
    answer_format: Json | None = None  # the name and strict schema of a JSON answer


@dataclass(frozen=True)
class Reply:
    items: list[Json]
    input_tokens: int = 0
    output_tokens: int = 0

    @property
    def calls(self) -> list[ToolCalled]:
        return [_as_call(item) for item in self.items if item["type"] == "function_call"]

    @property
    def distinct_calls(self) -> list[ToolCalled]:
        """Small models repeat a call. The first of each is enough to run."""
        calls = self.calls
        asked = [(call.name, call.arguments or call.raw_arguments) for call in calls]
        return [call for at, call in enumerate(calls) if asked[at] not in asked[:at]]

    @property
    def text(self) -> str:
        messages = (item for item in self.items if item["type"] == "message")
        return "\n".join(text_of(item) for item in messages if item.get("phase") != "commentary")


# A model yields its requests, its responses and its text as it arrives. It returns its reply.
Responding = Generator[ModelRequested | ModelResponded | str, None, Reply]


class Model(Protocol):
    provider: str
    name: str | None

    def respond(self, request: Request) -> Responding: ...


def message(role: str, text: str) -> Json:
    return {"type": "message", "role": role, "content": text}


def function_call(call_id: str, name: str, arguments: str) -> Json:
    return {"type": "function_call", "call_id": call_id, "name": name, "arguments": arguments}


def new_call_id(prefix: str = "call_") -> str:
    """An id for a call that no service gave one to."""
    return prefix + os.urandom(8).hex()


def text_of(item: Json) -> str:
    content = item["content"]
    return content if isinstance(content, str) else "".join(part["text"] for part in content)


def _as_call(item: Json) -> ToolCalled:
    raw = item["arguments"]
    return ToolCalled(item["name"], item["call_id"], parse_arguments(raw) or {}, raw)
