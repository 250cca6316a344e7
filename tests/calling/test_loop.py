"""The loop with a plain fake model: no server, no SDK, no courses. Read the first test first."""

import json
from dataclasses import dataclass
from typing import Annotated, Literal

import pytest
from pydantic import BaseModel, Field, create_model

from coursebot.calling.events import ModelRequested
from coursebot.calling.loop import Loop
from coursebot.calling.model import Reply, function_call, message
from coursebot.calling.tool import Tool, Toolbox
from coursebot.common.errors import UsageError
from coursebot.common.generators import value_of


class FakeModel:
    """Gives the replies that it was made with, and keeps the requests that it gets."""

    provider = name = "fake"

    def __init__(self, *replies):
        self.replies, self.requests = list(replies), []

    def respond(self, request):
        self.requests.append(request)
        yield ModelRequested(None, {})
        return Reply([self.replies.pop(0)])


class Add(Tool):
    """Add two numbers."""

    a: int
    b: int

    def run(self, context):
        return {"sum": self.a + self.b}


def test_a_call_is_run_and_its_result_goes_back_under_the_same_id():
    call = function_call("call_1", "add", '{"a": 2, "b": 3}')
    model = FakeModel(call, message("assistant", "It is 5."))

    *_, answered = Loop(model, Toolbox([Add]), "Be brief.").stream("What is 2 + 3?")

    first, second = model.requests
    assert (first.tools, first.tool_choice) == ([Add], "auto")
    assert second.items == [
        message("user", "What is 2 + 3?"),
        call,
        {"type": "function_call_output", "call_id": "call_1", "output": '{"sum":5}'},
    ]
    assert (second.tool_choice, answered.answer) == ("none", "It is 5.")


class Echo(Tool):
    """Return the context."""

    def run(self, context):
        return context


class Page(BaseModel):
    url: str
    size: int = 0


@dataclass
class PlainPage:
    url: str
    size: int = 0


@pytest.mark.parametrize("kind", [Page, PlainPage])
@pytest.mark.parametrize("wrap", [lambda page: page, lambda page: {"pages": [page]}])
def test_a_model_object_is_sent_as_json_and_its_link_survives(kind, wrap):
    url = "https://a.example/x"
    model = FakeModel(function_call("c", "echo", "{}"), message("assistant", url))
    *_, answered = Loop(model, Toolbox([Echo], wrap(kind(url=url))), "").stream("A page?")
    expected = wrap({"url": url, "size": 0})
    assert json.loads(answered.calls[0].output) == expected and answered.answer == url
    assert answered.to_json()["calls"][0]["result"] == expected
    assert answered.calls[0].result == wrap(kind(url=url))


def test_each_tool_keeps_its_own_context_and_names_are_unique():
    class Other(Echo):
        pass

    toolbox = Toolbox([Echo], "first")
    toolbox.add([Other], "second")
    calls = Reply([function_call("1", "echo", "{}"), function_call("2", "other", "{}")]).calls
    assert [value_of(toolbox.run(call)).result for call in calls] == ["first", "second"]
    with pytest.raises(UsageError, match="Two tools are named echo"):
        toolbox.add([Echo])


def test_errors_of_the_loop_do_not_speak_of_courses():
    with pytest.raises(UsageError, match="empty") as raised:
        list(Loop(FakeModel(), Toolbox(), "").stream(" "))
    assert "learn" not in raised.value.hint


class Cat(BaseModel):
    kind: Literal["cat"]


class Dog(BaseModel):
    kind: Literal["dog"]


class Tree(BaseModel):
    children: list["Tree"]


@pytest.mark.parametrize(
    "kind",
    [tuple[int, str], Annotated[Cat | Dog, Field(discriminator="kind")], dict[str, int], Tree],
)
def test_a_type_that_no_strict_schema_can_describe_is_an_error_that_names_the_field(kind):
    tool = create_model("Odd", __base__=Tool, troublesome=(list[kind] | None, None))
    with pytest.raises(UsageError, match=r"Odd\.troublesome"):
        tool.definition()
