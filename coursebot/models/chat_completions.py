"""Chat Completions: nested tools, messages with roles, and a stream of fragments."""

import json
from collections.abc import Generator, Iterable, Sequence

from coursebot.calling.model import Reply, Request, message, text_of
from coursebot.common.json_values import Json
from coursebot.models import failures, quirks
from coursebot.models.partial_call import PartialCall

PATH = "/chat/completions"
# Sent until the model refuses them. On this API, reasoning models take tools only at "none".
OPTIONAL: Json = {"reasoning_effort": "none", "stream_options": {"include_usage": True}}
_KNOWN_DELTA_FIELDS = ("role", "content", "refusal", "tool_calls")
_INCOMPLETE_REASONS = ("length", "model_length", "content_filter", "error")


def body(request: Request, *, strict: bool) -> Json:
    """Return the fields of the request body that are special to this API."""
    system_message = {"role": "system", "content": request.instructions}
    fields: Json = {"messages": [system_message, *to_wire(request.items)]}
    if request.tools:
        fields["tools"] = [_nested_tool(tool.definition(strict=strict)) for tool in request.tools]
    if request.answer_format:
        fields["response_format"] = {"type": "json_schema", "json_schema": request.answer_format}
    return fields


def _nested_tool(definition: Json) -> Json:
    # On this API a schema is plain by default, and some servers do not know "strict".
    function = {name: value for name, value in definition.items() if value is not False}
    return {"type": "function", "function": function}


def to_wire(items: Sequence[Json]) -> list[Json]:
    """Convert the conversation's items to this API's messages."""
    messages: list[Json] = []
    for item in items:
        match item["type"]:
            case "message":
                messages.append({"role": item["role"], "content": text_of(item)})
            case "function_call":
                # All the calls of one reply share one assistant message.
                if not messages or messages[-1]["role"] != "assistant":
                    messages.append({"role": "assistant", "content": None})
                tool_calls = messages[-1].setdefault("tool_calls", [])
                tool_calls.append(_tool_call(item))
            case "function_call_output":
                messages.append(
                    {"role": "tool", "tool_call_id": item["call_id"], "content": item["output"]}
                )
        if "message_fields" in item:
            messages[-1] |= item["message_fields"]
    return messages


def _tool_call(item: Json) -> Json:
    """Return a call in this API's shape, with any fields that the server had added to it."""
    server_fields: Json = item.get("call_fields", {})
    function = {"name": item["name"], "arguments": item["arguments"]}
    return server_fields | {
        "id": item["call_id"],
        "type": "function",
        "function": server_fields.get("function", {}) | function,
    }


def read(chunks: Iterable[Json]) -> Generator[str, None, Reply]:
    """Read a stream. Yield its text as it arrives, and return the whole reply at its end."""
    message_so_far = _PartialMessage()
    usage = None
    for chunk in chunks:
        usage = chunk.get("usage") or usage
        # Azure's first chunk has no choices, and neither has the chunk with the usage.
        for choice in chunk.get("choices") or []:
            if new_text := message_so_far.add(choice):
                yield new_text

    message_so_far.check_complete()
    return Reply(
        message_so_far.to_items(),
        input_tokens=quirks.token_count(usage, "prompt_tokens"),
        output_tokens=quirks.token_count(usage, "completion_tokens"),
    )


class _PartialMessage:
    """The assistant's message, put together from the deltas of a stream."""

    def __init__(self) -> None:
        self._text = ""
        self._refusal = ""
        self._calls: list[PartialCall] = []
        self._server_fields: Json = {}
        self._finish_reason: str | None = None

    def add(self, choice: Json) -> str:
        """Add the delta of one chunk, and return the text in it."""
        if choice.get("error"):
            raise failures.Rejection(None, choice["error"])
        delta = choice.get("delta") or {}
        quirks.add_unknown_fields(self._server_fields, delta, known=_KNOWN_DELTA_FIELDS)
        self._finish_reason = choice.get("finish_reason") or self._finish_reason
        self._refusal += delta.get("refusal") or ""
        for fragment in delta.get("tool_calls") or []:
            self._add_call_fragment(fragment)
        new_text = quirks.text_in(delta.get("content"))
        self._text += new_text
        return new_text

    def check_complete(self) -> None:
        """Raise an error if the model refused, or if the stream stopped early."""
        if self._refusal:
            raise failures.refused(self._refusal)
        if self._finish_reason is None:
            raise failures.cut_short()
        if self._finish_reason in _INCOMPLETE_REASONS:
            raise failures.incomplete(self._finish_reason)

    def to_items(self) -> list[Json]:
        """Return the message as conversation items: its text first, and then each call."""
        items = [message("assistant", self._text)] if self._text else []
        for call in self._calls:
            item = quirks.complete_call(call.call_id, call.name, call.arguments)
            items.append(item | {"call_fields": call.server_fields})
        if items:
            items[0]["message_fields"] = self._server_fields
        return items

    def _add_call_fragment(self, fragment: Json) -> None:
        """Add a fragment to the call that it continues, or start a new call with it."""
        index = fragment.get("index") or 0
        call_id = fragment.get("id")
        function = fragment.get("function") or {}
        name = function.get("name")
        arguments = function.get("arguments")
        if not isinstance(arguments, str | None):
            arguments = json.dumps(arguments)

        call = self._latest_call_at(index)
        if call is None or quirks.starts_new_call(call, call_id, name, arguments):
            call = PartialCall(index, call_id)
            self._calls.append(call)
        call.name = call.name or name
        call.arguments = quirks.with_fragment(call.arguments, arguments or "")
        call.fragment_count += 1

        others = {key: value for key, value in function.items() if key not in ("name", "arguments")}
        rest = fragment | {"function": others or None}
        quirks.add_unknown_fields(call.server_fields, rest, known=("index", "id", "type"))

    def _latest_call_at(self, index: int) -> PartialCall | None:
        for call in reversed(self._calls):
            if call.index == index:
                return call
        return None
