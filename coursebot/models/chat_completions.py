"""Chat Completions: nested tools, messages with roles, and a stream of fragments."""

import json
from collections.abc import Generator, Iterable, Sequence

from coursebot.calling.model import Reply, Request, message, text_of
from coursebot.common.json_values import Json
from coursebot.models import failures, quirks

PATH = "/chat/completions"
# Sent until the model refuses them. On this API, reasoning models take tools only at "none".
OPTIONAL: Json = {"reasoning_effort": "none", "stream_options": {"include_usage": True}}


def body(request: Request, strict: bool) -> Json:
    system = {"role": "system", "content": request.instructions}
    fields: Json = {"messages": [system, *to_wire(request.items)]}
    if request.tools:
        tools = (tool.definition(strict) for tool in request.tools)
        # On this API a schema is plain by default, and some servers do not know "strict".
        functions = ({k: v for k, v in tool.items() if v is not False} for tool in tools)
        fields["tools"] = [{"type": "function", "function": function} for function in functions]
    if request.answer_format:
        fields["response_format"] = {"type": "json_schema", "json_schema": request.answer_format}
    return fields


def to_wire(items: Sequence[Json]) -> list[Json]:
    messages: list[Json] = []
    for item in items:
        match item["type"]:
            case "message":
                messages.append({"role": item["role"], "content": text_of(item)})
            case "function_call":  # one reply's calls share one assistant message
                if not messages or messages[-1]["role"] != "assistant":
                    messages.append({"role": "assistant", "content": None})
                function = {"name": item["name"], "arguments": item["arguments"]}
                extra = item.get("call_fields", {})
                call = extra | {
                    "id": item["call_id"],
                    "type": "function",
                    "function": extra.get("function", {}) | function,
                }
                messages[-1].setdefault("tool_calls", []).append(call)
            case "function_call_output":
                result = {"tool_call_id": item["call_id"], "content": item["output"]}
                messages.append({"role": "tool", **result})
        if "message_fields" in item:
            messages[-1] |= item["message_fields"]
    return messages


def read(chunks: Iterable[Json]) -> Generator[str, None, Reply]:
    text = refusal = ""
    calls: list[Json] = []
    message_fields: Json = {}
    finish_reason = usage = None
    for chunk in chunks:
        usage = chunk.get("usage") or usage
        for choice in chunk.get("choices") or []:  # none in Azure's first chunk or the usage one
            if choice.get("error"):
                raise failures.Rejection(None, choice["error"])
            delta = choice.get("delta") or {}
            quirks.add_unknown_fields(
                message_fields, delta, ("role", "content", "refusal", "tool_calls")
            )
            finish_reason = choice.get("finish_reason") or finish_reason
            refusal += delta.get("refusal") or ""
            for fragment in delta.get("tool_calls") or []:
                _join(calls, fragment)
            if content := quirks.text_in(delta.get("content")):
                text += content
                yield content
    if refusal:
        raise failures.refused(refusal)
    if finish_reason is None:
        raise failures.cut_short()
    if finish_reason in ("length", "model_length", "content_filter", "error"):
        raise failures.incomplete(finish_reason)
    items = [message("assistant", text)] if text else []
    for call in calls:
        item = quirks.complete_call(call["id"], call["name"], call["arguments"])
        items.append(item | {"call_fields": call["fields"]})
    if items:
        items[0]["message_fields"] = message_fields
    input_tokens = quirks.token_count(usage, "prompt_tokens")
    return Reply(items, input_tokens, quirks.token_count(usage, "completion_tokens"))


def _join(calls: list[Json], fragment: Json) -> None:
    """Add a streamed fragment to the call that it belongs to."""
    function = fragment.get("function") or {}
    index, call_id, name = fragment.get("index") or 0, fragment.get("id"), function.get("name")
    arguments = function.get("arguments")
    arguments = arguments if isinstance(arguments, str | None) else json.dumps(arguments)
    call = next((call for call in reversed(calls) if call["index"] == index), None)
    if call is None or quirks.starts_new_call(call, call_id, name, arguments):
        call = {"index": index, "id": call_id, "name": None, "arguments": "", "fields": {}}
        calls.append(call)
    call["name"], call["fragments"] = call["name"] or name, call.get("fragments", 0) + 1
    others = {key: value for key, value in function.items() if key not in ("name", "arguments")}
    quirks.add_unknown_fields(
        call["fields"], fragment | {"function": others or None}, ("index", "id", "type")
    )
    call["arguments"] = quirks.with_fragment(call["arguments"], arguments or "")
