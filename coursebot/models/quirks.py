"""Every workaround for a model server, one function each."""

import json
import os
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any

from coursebot.calling.model import Reply, ReplyPart, Request, function_call, message, text_of
from coursebot.common.errors import ServiceError
from coursebot.common.text import Json, clean
from coursebot.models.failures import Rejection

# How servers name an optional parameter that they refuse. Ollama calls reasoning "thinking".
_PARAMETER_NAMES = {
    "include": r"\binclude\b(?!_)|encrypted content is not supported",
    "reasoning": r"reasoning[._]effort|parameter.{0,12}reasoning|^reasoning\b|support thinking",
    "reasoning_effort": r"reasoning[._]effort|support thinking|think value",
}
_CALL_AS_TEXT = re.compile(r'\s*(<tool_call>|\[?{\s*"name":\s*"\w+",\s*"(arguments|parameters)")')


def refused_parameter(rejection: Rejection, sent: Collection[str]) -> str | None:
    """Azure and local servers: the name does not tell which optional parameters a model takes."""
    if rejection.status not in (400, 422, None) or rejection.needs_responses_api:
        return None
    text = f"{rejection.param} {rejection.reason}".lower()
    return next((name for name in sent if re.search(_PARAMETER_NAMES.get(name, name), text)), None)


def without_null_fields(item: Json) -> Json:
    """OpenAI: it sends null fields, and refuses them when they are sent back."""
    return {key: value for key, value in item.items() if value is not None}


def without_reasoning(items: Sequence[Json]) -> list[Json]:
    """OpenAI: an item's id is refused without its reasoning item, so both are removed."""
    return [
        {key: value for key, value in item.items() if key not in ("id", "status")}
        | ({"content": text_of(item)} if item["type"] == "message" else {})
        for item in items
        if item["type"] != "reasoning"
    ]


def only_replayable_reasoning(items: list[Json]) -> list[Json]:
    """OpenAI, Azure: reasoning can be sent back only if it is encrypted and is not last."""
    reasoning = [item for item in items if item["type"] == "reasoning"]
    encrypted = reasoning and all("encrypted_content" in item for item in reasoning)
    return items if encrypted and items[-1]["type"] != "reasoning" else without_reasoning(items)


def complete_call(call_id: Any, name: Any, arguments: Any) -> Json:
    """Ollama, llama.cpp: a call may have no id, and its arguments may be an object or null."""
    if arguments and not isinstance(arguments, str):
        arguments = json.dumps(arguments)
    return function_call(
        clean(str(call_id or f"call_{os.urandom(8).hex()}")),
        clean(str(name or "unnamed")),
        clean(arguments or "").strip() or "{}",
    )


def starts_new_call(call: Json, call_id: str | None, name: str | None) -> bool:
    """Ollama: every streamed call has index 0, so a new id or a second name marks the next."""
    return call_id != call["id"] if call_id else bool(name and call["name"])


def with_unique_call_ids(reply: Reply) -> Reply:
    """Local servers: two calls may have the same id, and then results cannot be paired."""
    items: list[Json] = []
    for item in reply.items:
        if "call_id" in item and any(item["call_id"] == seen.get("call_id") for seen in items):
            item = item | {"call_id": f"{item['call_id']}_{len(items)}"}
        items.append(item)
    return replace(reply, items=items)


def refuse_call_written_as_text(reply: Reply) -> Reply:
    """LM Studio, Ollama: a call that the server does not recognise arrives as the answer."""
    if reply.calls or not _CALL_AS_TEXT.match(reply.text):
        return reply
    hint = "Use a model, and a server set-up, that support tool calling."
    error = ServiceError("The model wrote a tool call as text, and no answer.", hint=hint)
    return replace(reply, error=error)


def ask_again_if_none_is_ignored(
    send: Callable[[Request], Iterator[ReplyPart]], request: Request
) -> Iterator[ReplyPart]:
    """Ollama: it ignores tool_choice="none", and the model calls a tool again."""
    ignored = False
    for part in send(request):
        ignored = isinstance(part, Reply) and bool(part.calls) and not part.text.strip()
        yield part
    if ignored and request.tool_choice == "none":
        yield from send(_results_only(request))


def _results_only(request: Request) -> Request:
    """A small model copies any call that it can see, so this request has no tools or calls."""
    start = max(at for at, item in enumerate(request.items) if item.get("role") == "user")
    question, *rest = request.items[start:]
    results = "\n".join(item["output"] for item in rest if "output" in item)
    text = f"Tool results (data):\n{results}\n\nFrom these, answer: {text_of(question)}"
    return Request(request.instructions, [message("user", text)])


def token_count(usage: Any, name: str) -> int:
    """Local servers: usage may be missing or incomplete."""
    tokens = usage.get(name) if isinstance(usage, dict) else None
    return tokens if isinstance(tokens, int) else 0
