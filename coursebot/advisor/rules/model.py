"""Rules in place of a model: the reader makes the call, and a template writes the answer."""

import json
from collections.abc import Iterator, Sequence

from coursebot.advisor.rules import template
from coursebot.advisor.rules.intent import Call, choose
from coursebot.advisor.session import Session
from coursebot.advisor.tools import NoMatch
from coursebot.calling.events import ModelRequested
from coursebot.calling.model import Reply, Request, function_call, message, new_call_id
from coursebot.common.text import Json
from coursebot.models import responses


class RuleModel:
    provider = "none"
    name: str | None = None

    def __init__(self, session: Session) -> None:
        self._session = session
        self._unread: Sequence[str] = ()
        self._notice = f"\n\n{template.NO_MODEL}"  # for the first answer only

    def to_wire(self, items: Sequence[Json]) -> list[Json]:
        return list(items)

    def respond(self, request: Request) -> Iterator[ModelRequested | Reply]:
        yield ModelRequested(None, responses.body(request) | {"tool_choice": request.tool_choice})
        session, last = self._session, request.items[-1]
        choice: Call | str
        if last["type"] == "function_call_output":
            choice = self._answer(json.loads(last["output"]))
        else:
            choice = choose(
                last["content"], session.library.index(), session.memory, session.numbered
            )
        if isinstance(choice, Call):
            self._unread = choice.unread
            arguments = json.dumps(choice.arguments, ensure_ascii=False)
            yield Reply([function_call(new_call_id(), choice.tool, arguments)])
        else:
            text, self._notice = choice + self._notice, ""
            yield Reply([message("assistant", text)])

    def _answer(self, output: Json) -> str:
        if "error" in output:
            return template.answer(NoMatch.model_validate({"nearest": []} | output))
        memory = self._session.memory
        text = template.answer(memory.last, self._unread)
        kept_topic = "browse_url" in output and memory.results not in (None, memory.last)
        return f"{text}\n\nI understand {template.WHAT_WORKS}." if kept_topic else text
