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
    """Everything that the model is given for one reply."""

    instructions: str
    items: Sequence[Json]
    tools: Sequence[type[Tool]] = ()
    tool_choice: ToolChoice = "auto"
    answer_format: Json | None = None  # the name and strict schema of a JSON answer


@dataclass(frozen=True)
class Reply:
    """What the model wrote in one response: messages, tool calls and reasoning."""

    items: list[Json]
    input_tokens: int = 0
    output_tokens: int = 0

    @property
    def calls(self) -> list[ToolCalled]:
        """Return the tool calls, in the order in which the model wrote them."""
        return [_as_call(item) for item in self.items if item["type"] == "function_call"]

    @property
    def distinct_calls(self) -> list[ToolCalled]:
        """Return the calls without repeats. Small models often write the same call twice."""
        distinct = []
        seen = []
        for call in self.calls:
            # Arguments that could not be parsed are compared as text.
            signature = (call.name, call.arguments or call.raw_arguments)
            if signature not in seen:
                seen.append(signature)
                distinct.append(call)
        return distinct

    @property
    def text(self) -> str:
        """Return the text of the messages, without the model's commentary on its own work."""
        messages = [item for item in self.items if item["type"] == "message"]
        return "\n".join(text_of(item) for item in messages if item.get("phase") != "commentary")


# A model yields its requests, its responses and its text as it arrives. It returns its reply.
Responding = Generator[ModelRequested | ModelResponded | str, None, Reply]


class Model(Protocol):
    """Anything that can respond to a request. It may be a service, or a local stand-in."""

    provider: str
    name: str | None

    def respond(self, request: Request) -> Responding: ...


def message(role: str, text: str) -> Json:
    """Return the conversation item for a message."""
    return {"type": "message", "role": role, "content": text}


def function_call(call_id: str, name: str, arguments: str) -> Json:
    """Return the conversation item for a tool call. `arguments` is JSON text."""
    return {"type": "function_call", "call_id": call_id, "name": name, "arguments": arguments}


def new_call_id(prefix: str = "call_") -> str:
    """Return a random id, for a call that has no id from a service."""
    return prefix + os.urandom(8).hex()


def text_of(item: Json) -> str:
    """Return the text of a message, whose content is a string or a list of parts."""
    content = item["content"]
    if isinstance(content, str):
        return content
    return "".join(part["text"] for part in content)


def _as_call(item: Json) -> ToolCalled:
    return ToolCalled(
        name=item["name"],
        call_id=item["call_id"],
        arguments=parse_arguments(item["arguments"]) or {},
        raw_arguments=item["arguments"],
    )
