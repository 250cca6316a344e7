"""Five checks that a round trip was done correctly, made on its requests and responses."""

from collections.abc import Sequence

from coursebot.calling import links
from coursebot.calling.events import (
    Answered,
    ModelRequested,
    ModelResponded,
    ToolCalled,
    ToolReturned,
)
from coursebot.calling.schema import parse_arguments
from coursebot.common.json_values import Json, strings_under
from coursebot.common.results import models_as_json

NAMES = (
    "The first response holds a function call",
    "The arguments parse, and their keys are the schema's",
    "The result goes back as a string",
    "The next request holds each call, then its output, under one call_id",
    "The answer cites returned data",
)
_VERDICTS = {True: "pass", False: "fail", None: "not applicable"}


def evaluate(events: Sequence[object]) -> list[Json]:
    calls = [event for event in events if isinstance(event, ToolCalled)]
    requests = [event.body for event in events if isinstance(event, ModelRequested)]
    requests = [body for body in requests if "tools" in body]
    responses = [event for event in events if isinstance(event, ModelResponded)]
    answer = next((event.answer for event in events if isinstance(event, Answered)), "")

    verdicts: list[bool | None] = [None] * len(NAMES)
    if calls and requests:  # with no model, only a search takes the round trip
        sent = _calls_and_outputs(_this_turn(requests[-1]))
        outputs = [output for kind, _, output in sent if kind == "output"]
        order = [(kind, call_id) for kind, call_id, _ in sent]
        verdicts = [
            bool(_calls_and_outputs(responses[0].output)),
            all(_fits_schema(call, requests[0]["tools"]) for call in calls),
            bool(outputs) and all(isinstance(output, str) for output in outputs),
            all(_is_paired(call.call_id, order) for call in calls),
            _cites(answer, [event for event in events if isinstance(event, ToolReturned)]),
        ]
    elif any(response.error for response in responses):  # such as a call written as text
        verdicts[0] = False
    return [{"name": n, "result": _VERDICTS[v]} for n, v in zip(NAMES, verdicts, strict=True)]


def _this_turn(body: Json) -> list[Json]:
    items: list[Json] = body.get("input") or body["messages"]
    return items[max(at for at, item in enumerate(items) if item.get("role") == "user") :]


def _calls_and_outputs(items: list[Json]) -> list[tuple[str, str, object]]:
    """(kind, call_id, output) for each call and output, in either API's shape."""
    found: list[tuple[str, str, object]] = []
    for item in items:
        found += [("call", call["id"], None) for call in item.get("tool_calls", [])]
        if item.get("type") == "function_call":
            found.append(("call", item["call_id"], None))
        elif item.get("type") == "function_call_output":
            found.append(("output", item["call_id"], item["output"]))
        elif item.get("role") == "tool":
            found.append(("output", item["tool_call_id"], item["content"]))
    return found


def _fits_schema(call: ToolCalled, tools: list[Json]) -> bool:
    definitions = (tool.get("function", tool) for tool in tools)
    schema = next((each["parameters"] for each in definitions if each["name"] == call.name), None)
    arguments = parse_arguments(call.raw_arguments)
    return bool(
        schema and arguments is not None and arguments.keys() <= schema["properties"].keys()
    )


def _is_paired(call_id: str, order: list[tuple[str, str]]) -> bool:
    call, output = ("call", call_id), ("output", call_id)
    return call in order and output in order[order.index(call) :]


def _cites(answer: str, results: list[ToolReturned]) -> bool | None:
    if links.REMOVED in answer:
        return False
    values = models_as_json([done.result for done in results])
    returned = strings_under(values, lambda key: key == "title" or links.is_link_key(key))
    if not returned:
        return None
    return any(text.casefold() in answer.casefold() for text in returned)
