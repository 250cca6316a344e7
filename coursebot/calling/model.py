"""What the loop needs of a model. History is kept as Responses API items, whatever the wire."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from coursebot.calling.events import ModelRequested, Retrying
from coursebot.common.text import Json, clean


@dataclass(frozen=True)
class Request:
    instructions: str
    items: Sequence[Json]
    tools: Sequence[Json] = ()
    tool_choice: str = "auto"
    answer_format: Json | None = None  # the name and strict schema of a JSON answer


@dataclass(frozen=True)
class Reply:
    items: list[Json]
    input_tokens: int = 0
    output_tokens: int = 0

    @property
    def calls(self) -> list[Json]:
        return [item for item in self.items if item["type"] == "function_call"]

    @property
    def text(self) -> str:
        messages = (item for item in self.items if item["type"] == "message")
        return "\n".join(text_of(item) for item in messages if item.get("phase") != "commentary")


class Model(Protocol):
    provider: str
    name: str | None

    def respond(self, request: Request) -> Iterator[ModelRequested | Retrying | str | Reply]:
        """Yield the answer's text as it arrives, and last of all the whole reply."""

    def to_wire(self, items: Sequence[Json]) -> list[Json]:
        """The items in the shape that this model's API uses."""


def message(role: str, text: str) -> Json:
    return {"type": "message", "role": role, "content": text}


def text_of(item: Json) -> str:
    content = item["content"]
    return content if isinstance(content, str) else "".join(part["text"] for part in content)


def function_call(call_id: Any, name: Any, arguments: Any) -> Json:
    """A well-formed call, though local servers omit ids and send arguments as objects or null."""
    if arguments and not isinstance(arguments, str):
        arguments = json.dumps(arguments)
    return {
        "type": "function_call",
        "call_id": clean(str(call_id or f"call_{os.urandom(8).hex()}")),
        "name": clean(str(name or "unnamed")),
        "arguments": clean(arguments or "").strip() or "{}",
    }


def is_call_as_text(text: str) -> bool:
    """Some local servers fail to recognise a call, and hand it over as the answer."""
    return bool(
        re.match(r'\s*(<tool_call>|\[?{\s*"name":\s*"\w+",\s*"(arguments|parameters)")', text)
    )


def token_count(usage: Any, name: str) -> int:
    tokens = usage.get(name) if isinstance(usage, dict) else None
    return tokens if isinstance(tokens, int) else 0
