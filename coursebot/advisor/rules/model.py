"""Rules in place of a model: the reader makes the call, and a template writes the answer."""

import json
import os
from collections.abc import Iterator, Sequence

from coursebot.advisor.rules import template
from coursebot.advisor.rules.intent import Earlier, choose_call
from coursebot.advisor.session import Session
from coursebot.advisor.tools import NoMatch, SearchCourses
from coursebot.calling.events import ModelRequested
from coursebot.calling.model import Reply, Request, function_call, message
from coursebot.common.text import Json
from coursebot.models import responses


class RuleModel:
    provider = "none"
    name: str | None = None

    def __init__(self, session: Session) -> None:
        self._session = session

    def to_wire(self, items: Sequence[Json]) -> list[Json]:
        return list(items)

    def respond(self, request: Request) -> Iterator[ModelRequested | Reply]:
        yield ModelRequested(None, responses.body(request) | {"tool_choice": request.tool_choice})
        items, last = request.items, request.items[-1]
        if last["type"] == "function_call_output":
            text = self._answer(items[-2]["name"], json.loads(last["output"]))
        elif call := choose_call(last["content"], self._session.library.index(), self._earlier()):
            arguments = json.dumps(call[1], ensure_ascii=False)
            yield Reply([function_call(f"call_{os.urandom(8).hex()}", call[0], arguments)])
            return
        else:
            text = template.UNREADABLE
        is_first_turn = sum(item.get("role") == "user" for item in items) == 1
        footer = template.NO_MODEL + (template.HOW_TO_ADD_ONE if is_first_turn else "")
        yield Reply([message("assistant", f"{text}\n\n{footer}")])

    def _answer(self, tool: str, output: Json) -> str:
        if "error" in output:
            return template.answer(NoMatch.model_validate({"nearest": []} | output))
        memory = self._session.memory
        results = {"search_courses": memory.results, "get_course": memory.details}
        return template.answer(results.get(tool, memory.plan))

    def _earlier(self) -> Earlier | None:
        search, results = self._session.memory.search, self._session.memory.results
        if not (search and results):
            return None
        arguments = {name: getattr(search, name) for name in SearchCourses.model_fields}
        return Earlier(arguments, results.courses)
