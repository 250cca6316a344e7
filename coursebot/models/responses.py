"""The Responses API: flat tools, typed items, and a stream of named events."""

from collections.abc import Iterable, Iterator, Sequence

from coursebot.calling.model import Reply, Request, function_call, text_of, token_count
from coursebot.common.text import Json, clean
from coursebot.models import failures

PATH = "/responses"
# Sent until the model refuses them. Without encrypted reasoning, store=False cannot replay it.
OPTIONAL: Json = {"reasoning": {"effort": "low"}, "include": ["reasoning.encrypted_content"]}


def body(request: Request) -> Json:
    fields: Json = {
        "instructions": request.instructions,
        "input": to_wire(request.items),
        "store": False,
    }
    if request.tools:
        fields["tools"] = [{"type": "function", **tool} for tool in request.tools]
    if request.answer_format:
        fields["text"] = {"format": {"type": "json_schema", **request.answer_format}}
    return fields


def to_wire(items: Sequence[Json]) -> list[Json]:
    return list(items)


def read(events: Iterable[Json]) -> Iterator[str | Reply]:
    items: list[Json] = []
    in_commentary = spoke = False
    for event in events:
        match event.get("type"):
            case "response.output_item.added" if event["item"].get("type") == "message":
                in_commentary = event["item"].get("phase") == "commentary"
                if spoke and not in_commentary:
                    yield "\n"
            case "response.output_text.delta" if not in_commentary:
                spoke = True
                yield "" + event["delta"]
            case "response.output_item.done":  # "added" may hold partial encrypted content
                items.append(event["item"])
            case "error":
                raise failures.Rejection(None, event)
            case "response.failed":
                raise failures.Rejection(None, event["response"].get("error"))
            case "response.completed" | "response.incomplete":
                yield _reply(event["response"], items, event["type"])
                return
    raise failures.cut_short()


def _reply(response: Json, items: list[Json], last_event: str) -> Reply:
    if response.get("status") == "failed":
        raise failures.Rejection(None, response.get("error"))
    if response.get("status") == "incomplete" or last_event == "response.incomplete":
        raise failures.incomplete((response.get("incomplete_details") or {}).get("reason"))
    kept = [tidy for item in items or response.get("output") or [] if (tidy := _tidy(item))]
    reasoning = [item for item in kept if item["type"] == "reasoning"]
    replayable = reasoning and all("encrypted_content" in item for item in reasoning)
    if not replayable or kept[-1]["type"] == "reasoning":
        kept = without_reasoning(kept)
    usage = response.get("usage")
    return Reply(kept, token_count(usage, "input_tokens"), token_count(usage, "output_tokens"))


def _tidy(item: Json) -> Json | None:
    """The item as it may be sent back: the API refuses null fields that it sent itself."""
    item = {key: value for key, value in item.items() if value is not None}
    match item.get("type"):
        case "function_call":
            return item | function_call(*map(item.get, ("call_id", "name", "arguments")))
        case "reasoning":
            return {"summary": []} | item
        case "message":
            parts = item.get("content") or []
            if refusal := next((part for part in parts if part.get("type") == "refusal"), None):
                raise failures.refused(refusal.get("refusal"))
            text = clean("".join(part.get("text") or "" for part in parts))
            content = [{"type": "output_text", "text": text, "annotations": []}]
            return item | {"role": "assistant", "content": content}
    return None


def without_reasoning(items: Sequence[Json]) -> list[Json]:
    """Drop reasoning, and with it the ids: an id without its reasoning item is refused."""
    return [
        {key: value for key, value in item.items() if key not in ("id", "status")}
        | ({"content": text_of(item)} if item["type"] == "message" else {})
        for item in items
        if item["type"] != "reasoning"
    ]
