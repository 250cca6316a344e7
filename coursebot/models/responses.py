"""The Responses API: flat tools, typed items, and a stream of named events."""

from collections.abc import Generator, Iterable, Sequence

from coursebot.calling.model import Reply, Request
from coursebot.common.json_values import Json
from coursebot.common.text import clean
from coursebot.models import failures, quirks

PATH = "/responses"
# Sent until the model refuses them. With store=False, only encrypted reasoning can be sent back.
OPTIONAL: Json = {"reasoning": {"effort": "low"}, "include": ["reasoning.encrypted_content"]}


def body(request: Request, *, strict: bool) -> Json:
    """Return the fields of the request body that are special to this API."""
    fields: Json = {
        "instructions": request.instructions,
        "input": to_wire(request.items),
        "store": False,
    }
    if request.tools:
        fields["tools"] = [
            {"type": "function", **tool.definition(strict=strict)} for tool in request.tools
        ]
    if request.answer_format:
        fields["text"] = {"format": {"type": "json_schema", **request.answer_format}}
    return fields


def to_wire(items: Sequence[Json]) -> list[Json]:
    """Return the items unchanged. The conversation is kept in this API's format."""
    return list(items)


def read(events: Iterable[Json]) -> Generator[str, None, Reply]:
    """Read a stream. Yield its text as it arrives, and return the whole reply at its end."""
    items: list[Json] = []
    in_commentary = False  # Commentary is what the model says about its work. It is not shown.
    has_text = False
    for event in events:
        match event.get("type"):
            case "response.output_item.added" if event["item"].get("type") == "message":
                in_commentary = event["item"].get("phase") == "commentary"
                if has_text and not in_commentary:
                    yield "\n"
            case "response.output_text.delta" if not in_commentary:
                if not isinstance(event["delta"], str):
                    raise TypeError("a text delta is not a string")
                has_text = True
                yield event["delta"]
            case "response.output_item.done":  # "added" may hold partial encrypted content
                items.append(event["item"])
            case "error":
                raise failures.Rejection(None, event)
            case "response.failed":
                raise failures.Rejection(None, event["response"].get("error"))
            case "response.completed" | "response.incomplete":
                return _reply(event["response"], items, event["type"])
    raise failures.cut_short()


def _reply(response: Json, streamed_items: list[Json], last_event: str) -> Reply:
    """Return the reply of a finished response, or raise an error if it did not succeed."""
    if response.get("status") == "failed":
        raise failures.Rejection(None, response.get("error"))
    if response.get("status") == "incomplete" or last_event == "response.incomplete":
        details = response.get("incomplete_details") or {}
        raise failures.incomplete(details.get("reason"))

    # A server that streams no items gives them only in the finished response.
    output_items = streamed_items or response.get("output") or []
    items = []
    for output_item in output_items:
        if item := _as_input(output_item):
            items.append(item)
    usage = response.get("usage")
    return Reply(
        quirks.only_replayable_reasoning(items),
        input_tokens=quirks.token_count(usage, "input_tokens"),
        output_tokens=quirks.token_count(usage, "output_tokens"),
    )


def _as_input(item: Json) -> Json | None:
    """Return an output item in a form that can be sent back, or None if we do not use its type."""
    item = quirks.without_null_fields(item)
    match item.get("type"):
        case "function_call":
            call = quirks.complete_call(
                item.get("call_id"), item.get("name"), item.get("arguments")
            )
            return item | call
        case "reasoning":
            return {"summary": []} | item
        case "message":
            parts = item.get("content") or []
            _raise_if_refused(parts)
            text = clean(quirks.text_in(parts))
            content = [{"type": "output_text", "text": text, "annotations": []}]
            return item | {"role": "assistant", "content": content}
    return None


def _raise_if_refused(content: object) -> None:
    if not isinstance(content, list):
        return
    for part in content:
        if isinstance(part, dict) and part.get("type") == "refusal":
            raise failures.refused(part.get("refusal"))
