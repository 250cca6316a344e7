"""A model's stand-in for a search. It lets --trace show the round trip to someone with no key."""

from collections.abc import Callable

from coursebot.calling.events import ModelRequested, ModelResponded
from coursebot.calling.fallback import Call
from coursebot.calling.model import Reply, Request, Responding, message, new_call_id
from coursebot.models import responses


class StandIn:
    """It replies first with the call that it was given, and then with the answer."""

    provider = "none"
    name: str | None = None

    def __init__(self, call: Call, answer: Callable[[], str]) -> None:
        self._call = call
        self._answer = answer

    def respond(self, request: Request) -> Responding:
        body = responses.body(request, strict=False) | {"tool_choice": request.tool_choice}
        yield ModelRequested(None, body)
        if request.items[-1]["type"] == "function_call_output":
            item = message("assistant", self._answer())
        else:
            item = self._call.as_item(new_call_id())
        yield ModelResponded([item], input_tokens=0, output_tokens=0)
        return Reply([item])
