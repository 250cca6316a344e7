"""Rules in the model's place: the reader makes the call, and a template writes the answer."""

import json
from collections.abc import Callable, Iterator, Sequence

from coursebot.advisor.rules import template
from coursebot.advisor.rules.intent import Earlier, choose_call
from coursebot.calling.events import ModelRequested
from coursebot.calling.model import Reply, Request, function_call, message
from coursebot.catalog.index import Index
from coursebot.common.text import Json
from coursebot.models import responses


class RuleModel:
    provider = "none"
    name: str | None = None

    def __init__(self, index: Callable[[], Index]) -> None:
        self._index = index

    def to_wire(self, items: Sequence[Json]) -> list[Json]:
        return list(items)

    def respond(self, request: Request) -> Iterator[ModelRequested | Reply]:
        yield ModelRequested(None, responses.body(request) | {"tool_choice": request.tool_choice})
        items, last = request.items, request.items[-1]
        if last["type"] == "function_call_output":
            text = template.answer(items[-2]["name"], json.loads(last["output"]))
        elif call := choose_call(last["content"], self._index(), _last_search(items)):
            yield Reply([function_call(None, call[0], json.dumps(call[1], ensure_ascii=False))])
            return
        else:
            text = template.UNREADABLE
        is_first_turn = sum(item.get("role") == "user" for item in items) == 1
        footer = template.NO_MODEL + (template.HOW_TO_ADD_ONE if is_first_turn else "")
        yield Reply([message("assistant", f"{text}\n\n{footer}")])


def _last_search(items: Sequence[Json]) -> Earlier | None:
    for at in reversed(range(len(items))):
        if items[at].get("name") == "search_courses":
            result = json.loads(items[at + 1]["output"])
            return Earlier(json.loads(items[at]["arguments"]), result.get("courses", []))
    return None
