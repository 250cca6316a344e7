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
from coursebot.config.settings import ModelApi
from coursebot.models.failures import Rejection, not_a_reply
from coursebot.models.partial_call import PartialCall


def plainest(request: Request) -> Request:
    """Return the request in the simplest form, for a server that refuses the usual one.

    It has no reasoning, no structured output, and no call that the model did not make itself.
    """
    if request.answer_format:
        schema = json.dumps(request.answer_format["schema"])
        text = f"{request.instructions}\nAnswer with one JSON object of this schema: {schema}"
        request = replace(request, instructions=text, answer_format=None)
    items: list[Json] = []
    for item in without_reasoning(request.items):
        is_ours = item.get("call_id", "").startswith(OUR_CALL)
        if not is_ours:
            items.append(item)
        elif "output" in item:
            # Our call is dropped, and its result is added to the user's question.
            question = text_of(items[-1])
            result = f"Tool result (data), to answer from:\n{item['output']}"
            items[-1] = message("user", f"{question}\n\n{result}")
    return replace(request, items=items)


def without_null_fields(item: Json) -> Json:
    """Remove null fields. OpenAI sends them, and refuses them when they are sent back."""
    return {key: value for key, value in item.items() if value is not None}


def without_reasoning(items: Sequence[Json]) -> list[Json]:
    """Remove the reasoning items and all ids. OpenAI refuses an id without its reasoning item."""
    kept = []
    for item in items:
        if item["type"] == "reasoning":
            continue
        plain = _without_keys(item, ("id", "status"))
        if item["type"] == "message":
            plain["content"] = text_of(item)
        kept.append(plain)
    return kept


def only_replayable_reasoning(items: list[Json]) -> list[Json]:
    """Remove the reasoning unless it can be sent back.

    OpenAI and Azure take it back only if it is encrypted and is not the last item.
    """
    reasoning = [item for item in items if item["type"] == "reasoning"]
    is_encrypted = all("encrypted_content" in item for item in reasoning)
    if reasoning and is_encrypted and items[-1]["type"] != "reasoning":
        return items
    return without_reasoning(items)


def complete_call(call_id: Any, name: Any, arguments: Any) -> Json:
    """Return a call item that has an id, a name and arguments as JSON text.

    With Ollama and llama.cpp, a call may have no id, and its arguments may be an object or null.
    """
    if arguments and not isinstance(arguments, str):
        arguments = json.dumps(arguments)
    return function_call(
        clean(str(call_id or new_call_id())),
        clean(str(name or "unnamed")),
        clean(arguments or "").strip() or "{}",
    )


def starts_new_call(
    call: PartialCall, call_id: str | None, name: str | None, arguments: str | None
) -> bool:
    """Tell whether a fragment starts a new call, rather than continuing `call`.

    Ollama gives every call the index 0, and other servers repeat the name in each fragment.
    So a new call is known by a new id, a new name, or other arguments after complete ones.
    """
    if call_id:
        return call_id != call.call_id
    if not name or not call.name:
        return False
    if name != call.name:
        return True
    if arguments is None:
        # This is a call with no arguments, if the server sends each call in one fragment.
        return call.fragment_count == 1 and bool(parse_arguments(call.arguments))
    if not _opens_an_object(arguments):
        return False
    earlier_arguments = parse_arguments(call.arguments)
    return bool(earlier_arguments) and earlier_arguments != parse_arguments(arguments)


def with_fragment(so_far: str, fragment: str) -> str:
    """Add a fragment to a call's arguments, or replace them if the fragment repeats them.

    Some gateways send the arguments in pieces, and then send them all again.
    """
    if _opens_an_object(fragment):
        is_complete = parse_arguments(so_far) is not None
        is_repeated = len(so_far) > 1 and fragment.startswith(so_far)
        if is_complete or is_repeated:
            return fragment
    return so_far + fragment


def _opens_an_object(text: str) -> bool:
    return text.lstrip().startswith("{")


def with_unique_call_ids(items: list[Json]) -> list[Json]:
    """Give each call its own id, so that results can be paired. Local servers may repeat one."""
    unique: list[Json] = []
    for item in items:
        if "call_id" in item and any(item["call_id"] == seen.get("call_id") for seen in unique):
            item = item | {"call_id": f"{item['call_id']}_{len(unique)}"}
        unique.append(item)
    return unique


def results_only(request: Request) -> Request:
    """Return a request that has only the last question and its results, with no tools or calls.

    On Ollama and Groq, a small model copies any call that it sees, even with tool_choice="none".
    """
    user_indexes = [index for index, item in enumerate(request.items) if item.get("role") == "user"]
    question, *rest = request.items[max(user_indexes) :]
    results = "\n".join(item["output"] for item in rest if "output" in item)
    text = f"Tool results (data):\n{results}\n\nFrom these, answer: {text_of(question)}"
    return Request(request.instructions, [message("user", text)])


def token_count(usage: Any, name: str) -> int:
    """Return one count from the usage, or 0. Local servers may leave out some or all of it."""
    tokens = usage.get(name) if isinstance(usage, dict) else None
    return tokens if isinstance(tokens, int) else 0


def send_key_as_api_key(headers: MutableMapping[str, str], host: str, provider: str) -> None:
    """Put the key in the api-key header, the only one that Azure API Management reads."""
    is_gateway = bool(re.search(r"\.azure-api\.(net|us|cn)$", host))
    if is_gateway or provider == "azure":  # A gateway to Azure can have any host name.
        headers["api-key"] = headers["authorization"].removeprefix("Bearer ")
    if is_gateway:  # The gateway would pass this header on to Azure, which would refuse it.
        del headers["authorization"]


def is_ping(event: Json) -> bool:
    """Tell whether a gateway sent the event only to keep the connection open."""
    return not event or event.get("type") in ("ping", "heartbeat")


def is_still_thinking(event: Json) -> bool:
    """Tell whether the event is Azure's sign that the model is still reasoning."""
    return event.get("type") in ("keepalive", "keep_alive")


def whole_reply_as_event(reply: Any, endpoint: Endpoint, api: ModelApi) -> Json:
    """Convert a whole JSON reply to one stream event. Some gateways ignore `stream`."""
    if isinstance(reply, list) and reply:
        reply = reply[0]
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
    """Return the text of a message's content. Mistral sends a list of parts, some of reasoning."""
    if isinstance(content, str | None):
        return content or ""
    texts = []
    for part in content:
        if isinstance(part, str):
            texts.append(part)
        elif part.get("type", "text") in ("text", "output_text"):
            texts.append(part.get("text") or "")
    return "".join(texts)


def add_unknown_fields(kept: Json, fragment: Json, known: Collection[str] = ()) -> None:
    """Merge the fragment's fields into `kept`, except those that are `known`.

    Gemini, DeepSeek and OpenRouter require their own fields back, such as a signature.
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
            # In running text, two equal pieces are not a repeat of the field.
            is_running_text = re.search("reason|think|text|summary", name)
            if is_running_text or kept[name] != value:
                kept[name] += value
        else:
            kept[name] = value


def _add_pieces(kept: list[Any], pieces: list[Any]) -> None:
    """Add streamed pieces to a list. A piece that continues the last entry is merged into it."""
    for piece in pieces:
        if kept and _is_same_entry(kept[-1], piece):
            add_unknown_fields(kept[-1], piece)
        else:
            kept.append(piece)


def _is_same_entry(entry: Any, piece: Any) -> bool:
    if not isinstance(entry, dict) or not isinstance(piece, dict):
        return False
    if "index" not in entry or "index" not in piece:
        return False
    return all(entry.get(key) == piece.get(key) for key in ("index", "type", "id"))


def without_fields(items: Sequence[Json], names: Collection[str]) -> list[Json]:
    """Remove the named fields from those that the server added to its messages and calls."""
    copies = [dict(item) for item in items]
    for item in copies:
        for key in ("message_fields", "call_fields"):
            if key in item:
                item[key] = _without_keys(item[key], names)
    return copies


def _without_keys(fields: Json, keys: Collection[str]) -> Json:
    return {key: value for key, value in fields.items() if key not in keys}
