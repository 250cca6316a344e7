"""Workarounds for the habits of single model servers, one function each."""

import json
import re
from collections.abc import Collection, MutableMapping, Sequence
from dataclasses import replace
from typing import Any

from coursebot.calling.fallback import OUR_CALL
from coursebot.calling.model import (
    Request,
    function_call,
    message,
    new_call_id,
    text_of,
)
from coursebot.calling.schema import parse_arguments
from coursebot.common.json_values import Json
from coursebot.common.text import clean
from coursebot.config.endpoints import Endpoint
from coursebot.models.failures import Rejection, not_a_reply


def plainest(request: Request) -> Request:
    """With no reasoning, no structured output, and no call that the model did not make itself."""
    if request.answer_format:
        schema = json.dumps(request.answer_format["schema"])
        text = f"{request.instructions}\nAnswer with one JSON object of this schema: {schema}"
        request = replace(request, instructions=text, answer_format=None)
    items: list[Json] = []
    for item in without_reasoning(request.items):
        if not item.get("call_id", "").startswith(OUR_CALL):
            items.append(item)
        elif "output" in item:
            result = f"Tool result (data), to answer from:\n{item['output']}"
            items[-1] = message("user", f"{text_of(items[-1])}\n\n{result}")  # after the question
    return replace(request, items=items)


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
        clean(str(call_id or new_call_id())),
        clean(str(name or "unnamed")),
        clean(arguments or "").strip() or "{}",
    )


def starts_new_call(call: Json, call_id: str | None, name: str | None, arguments: Any) -> bool:
    """Ollama: every streamed call has index 0. Other servers repeat the name in each fragment.

    So the next call has a new id, a new name, or other arguments after whole ones.
    """
    if call_id or not (name and call["name"]):
        return bool(call_id and call_id != call["id"])
    if name != call["name"]:
        return True
    if arguments is None:  # a call with no arguments, from a server that sends each call whole
        return call["fragments"] == 1 and bool(parse_arguments(call["arguments"]))
    before = parse_arguments(call["arguments"]) if _opens_an_object(arguments) else None
    return bool(before and before != parse_arguments(arguments))


def with_fragment(so_far: str, fragment: str) -> str:
    """Gateways: after a call's arguments in pieces, they may send them all again."""
    is_again = _opens_an_object(fragment) and (
        parse_arguments(so_far) is not None or (len(so_far) > 1 and fragment.startswith(so_far))
    )
    return fragment if is_again else so_far + fragment


def _opens_an_object(text: str) -> bool:
    return text.lstrip().startswith("{")


def with_unique_call_ids(items: list[Json]) -> list[Json]:
    """Local servers: two calls may have the same id, and then results cannot be paired."""
    unique: list[Json] = []
    for item in items:
        if "call_id" in item and any(item["call_id"] == seen.get("call_id") for seen in unique):
            item = item | {"call_id": f"{item['call_id']}_{len(unique)}"}
        unique.append(item)
    return unique


def results_only(request: Request) -> Request:
    """Ollama, Groq: under tool_choice="none", a small model copies any call that it can see."""
    start = max(at for at, item in enumerate(request.items) if item.get("role") == "user")
    question, *rest = request.items[start:]
    results = "\n".join(item["output"] for item in rest if "output" in item)
    text = f"Tool results (data):\n{results}\n\nFrom these, answer: {text_of(question)}"
    return Request(request.instructions, [message("user", text)])


def token_count(usage: Any, name: str) -> int:
    """Local servers: usage may be missing or incomplete."""
    tokens = usage.get(name) if isinstance(usage, dict) else None
    return tokens if isinstance(tokens, int) else 0


def send_key_as_api_key(headers: MutableMapping[str, str], host: str, provider: str) -> None:
    """Azure API Management: it reads the key only from the api-key header."""
    is_gateway = bool(re.search(r"\.azure-api\.(net|us|cn)$", host))
    if is_gateway or provider == "azure":  # a gateway can have any host name
        headers["api-key"] = headers["authorization"].removeprefix("Bearer ")
    if is_gateway:  # it would pass this header on to Azure, which would refuse it
        del headers["authorization"]


def is_ping(event: Json) -> bool:
    """Gateways: these events only keep the connection open, so they count as silence."""
    return not event or event.get("type") in ("ping", "heartbeat")


def is_still_thinking(event: Json) -> bool:
    """Azure: it sends these while the model reasons, so the service is not silent."""
    return event.get("type") in ("keepalive", "keep_alive")


def whole_reply_as_event(reply: Any, endpoint: Endpoint, api: str) -> Json:
    """Gateways: they may ignore `stream`, and send the whole reply as JSON."""
    reply = reply[0] if isinstance(reply, list) and reply else reply
    if isinstance(reply.get("error"), dict):
        raise Rejection(None, reply["error"])
    if api == "responses" and "output" in reply:
        return {"type": "response.completed", "response": reply}
    if api == "chat" and reply.get("choices"):
        choice = reply["choices"][0]
        chunk = {"delta": choice["message"], "finish_reason": choice.get("finish_reason") or "stop"}
        return {"choices": [chunk], "usage": reply.get("usage")}
    raise not_a_reply(endpoint, api, f"this JSON: {json.dumps(reply)[:1000]}")


def text_in(content: Any) -> str:
    """Mistral: content may be a list of parts, and some of those are reasoning."""
    if isinstance(content, str | None):
        return content or ""
    parts = [{"text": part} if isinstance(part, str) else part for part in content]
    return "".join(
        p.get("text") or "" for p in parts if p.get("type", "text") in ("text", "output_text")
    )


def add_unknown_fields(kept: Json, fragment: Json, known: Collection[str] = ()) -> None:
    """Gemini, DeepSeek, OpenRouter: they require their own fields back, such as a signature.

    A stream may send such a field in pieces, or repeat it in every chunk.
    """
    for name, value in fragment.items():
        if name in known or value is None or value == []:
            continue
        if isinstance(value, dict) and isinstance(kept.setdefault(name, {}), dict):
            add_unknown_fields(kept[name], value)
        elif isinstance(value, list) and isinstance(kept.setdefault(name, []), list):
            _add_pieces(kept[name], value)
        elif isinstance(value, str) and isinstance(kept.get(name), str):
            is_repeated = kept[name] == value and not re.search("reason|think|text|summary", name)
            kept[name] += "" if is_repeated else value
        else:
            kept[name] = value


def _add_pieces(kept: list[Any], pieces: list[Any]) -> None:
    def identity(piece: Any) -> object:
        return (
            isinstance(piece, dict)
            and "index" in piece
            and (piece["index"], piece.get("type"), piece.get("id"))
        )

    for piece in pieces:
        if kept and identity(piece) and identity(piece) == identity(kept[-1]):
            add_unknown_fields(kept[-1], piece)
        else:
            kept.append(piece)


def without_fields(items: Sequence[Json], names: Collection[str]) -> list[Json]:
    def kept(fields: Json) -> Json:
        return {name: value for name, value in fields.items() if name not in names}

    return [
        i | {key: kept(i[key]) for key in ("message_fields", "call_fields") if key in i}
        for i in items
    ]
