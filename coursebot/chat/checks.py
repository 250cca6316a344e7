"""Five checks that a round trip was done correctly, made on its requests and responses."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypedDict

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
Verdict = Literal["pass", "fail", "not applicable"]
_VERDICTS: dict[bool | None, Verdict] = {True: "pass", False: "fail", None: "not applicable"}


class Check(TypedDict):
    """One check and its verdict."""

    name: str
    result: Verdict


class _CallOrOutput(NamedTuple):
    kind: Literal["call", "output"]
    call_id: str
    output: object = None


def evaluate(events: Sequence[object]) -> list[Check]:
    """Return the verdict of each check for the events of one turn."""
    calls = [event for event in events if isinstance(event, ToolCalled)]
    bodies = [event.body for event in events if isinstance(event, ModelRequested)]
    requests = [body for body in bodies if "tools" in body]
    responses = [event for event in events if isinstance(event, ModelResponded)]
    results = [event for event in events if isinstance(event, ToolReturned)]
    answer = next((event.answer for event in events if isinstance(event, Answered)), "")

    outcomes: list[bool | None] = [None for _ in NAMES]
    if calls and requests:  # with no model, only a search takes the round trip
        sent = _calls_and_outputs(_this_turn(requests[-1]))
        outputs = [item.output for item in sent if item.kind == "output"]
        outcomes = [
            bool(_calls_and_outputs(responses[0].output)),
            all(_fits_schema(call, requests[0]["tools"]) for call in calls),
            bool(outputs) and all(isinstance(output, str) for output in outputs),
            all(_is_paired(call.call_id, sent) for call in calls),
            _cites(answer, results),
        ]
    elif any(response.error for response in responses):  # such as a call written as text
        outcomes[0] = False
    return [
        Check(name=name, result=_VERDICTS[outcome])
        for name, outcome in zip(NAMES, outcomes, strict=True)
    ]


def _this_turn(body: Json) -> list[Json]:
    """Return a request's items from the user's last message on."""
    items: list[Json] = body.get("input") or body["messages"]
    start = max(index for index, item in enumerate(items) if item.get("role") == "user")
    return items[start:]


def _calls_and_outputs(items: list[Json]) -> list[_CallOrOutput]:
    """Return the calls and outputs among the items, which may have the shape of either API."""
    found = []
    for item in items:
        for call in item.get("tool_calls", []):
            found.append(_CallOrOutput("call", call["id"]))
        if item.get("type") == "function_call":
            found.append(_CallOrOutput("call", item["call_id"]))
        elif item.get("type") == "function_call_output":
            found.append(_CallOrOutput("output", item["call_id"], item["output"]))
        elif item.get("role") == "tool":
            found.append(_CallOrOutput("output", item["tool_call_id"], item["content"]))
    return found


def _fits_schema(call: ToolCalled, tools: list[Json]) -> bool:
    definitions = (tool.get("function", tool) for tool in tools)
    schema = next((each["parameters"] for each in definitions if each["name"] == call.name), None)
    arguments = parse_arguments(call.raw_arguments)
    if not schema or arguments is None:
        return False
    return all(key in schema["properties"] for key in arguments)


def _is_paired(call_id: str, sent: list[_CallOrOutput]) -> bool:
    """Return whether the call was sent, and its output after it."""
    kinds = [item.kind for item in sent if item.call_id == call_id]
    if "call" not in kinds:
        return False
    return "output" in kinds[kinds.index("call") :]


def _cites(answer: str, results: list[ToolReturned]) -> bool | None:
    """Return whether the answer has a returned title or link, or None if none was returned."""
    if links.REMOVED in answer:
        return False
    values = models_as_json([done.result for done in results])
    returned = strings_under(values, lambda key: key == "title" or links.is_link_key(key))
    if not returned:
        return None
    return any(text.casefold() in answer.casefold() for text in returned)
