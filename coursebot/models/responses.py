"""The Responses API: flat tools, typed items, and a stream of named events."""

from collections.abc import Generator, Iterable, Sequence

from coursebot.calling.model import Reply, Request
from coursebot.common.json_values import Json
from coursebot.common.text import clean
from coursebot.models import failures, quirks

PATH = "/responses"
# Sent until the model refuses them. With store=False, only encrypted reasoning can be sent back.
OPTIONAL: Json = {"reasoning": {"effort": "low"}, "include": ["reasoning.encrypted_content"]}


def body(request: Request, strict: bool) -> Json:
    fields: Json = {
        "instructions": request.instructions,
        "input": to_wire(request.items),
        "store": False,
    }
    if request.tools:
        fields["tools"] = [
            {"type": "function", **tool.definition(strict)} for tool in request.tools
        ]
    if request.answer_format:
        fields["text"] = {"format": {"type": "json_schema", **request.answer_format}}
    return fields


def to_wire(items: Sequence[Json]) -> list[Json]:
    return list(items)


def read(events: Iterable[Json]) -> Generator[str, None, Reply]:
    items: list[Json] = []
    in_commentary = has_text = False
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


def _reply(response: Json, items: list[Json], last_event: str) -> Reply:
    if response.get("status") == "failed":
        raise failures.Rejection(None, response.get("error"))
    if response.get("status") == "incomplete" or last_event == "response.incomplete":
        raise failures.incomplete((response.get("incomplete_details") or {}).get("reason"))
    kept = [usable for item in items or response.get("output") or [] if (usable := _as_input(item))]
    usage = response.get("usage")
    tokens = quirks.token_count(usage, "input_tokens"), quirks.token_count(usage, "output_tokens")
    return Reply(quirks.only_replayable_reasoning(kept), *tokens)


def _as_input(item: Json) -> Json | None:
    """An output item in the form in which it can be sent back. None for other kinds of item."""
    item = quirks.without_null_fields(item)
    match item.get("type"):
        case "function_call":
            return item | quirks.complete_call(*map(item.get, ("call_id", "name", "arguments")))
        case "reasoning":
            return {"summary": []} | item
        case "message":
            parts = item.get("content") or []
            for part in parts if isinstance(parts, list) else ():
                if isinstance(part, dict) and part.get("type") == "refusal":
                    raise failures.refused(part.get("refusal"))
            text = clean(quirks.text_in(parts))
            content = [{"type": "output_text", "text": text, "annotations": []}]
            return item | {"role": "assistant", "content": content}
    return None
