"""The public API, and the lesson's two variants built on it with no change to the package."""

from datetime import date
from typing import Literal

import pytest
from pydantic import BaseModel, Field

import coursebot
from coursebot import Conversation, Tool, ToolCalled, UsageError
from tests.standins.model import KEY, answer, call, results_in


def test_a_weather_tool_over_responses(server):
    class GetWeather(Tool):
        """The temperature in a city now."""

        city: str
        unit: Literal["C", "F"]

        def run(self, context):
            celsius = context[self.city]
            return {"temperature": celsius if self.unit == "C" else celsius * 9 / 5 + 32}

    server.replies(
        call("get_weather", city="Oslo", unit="K"),
        call("get_weather", city="Oslo", unit="F"),
        answer("It is 50 F."),
    )
    turn = Conversation([GetWeather], context={"Oslo": 10}, api="responses").ask("Is Oslo warm?")
    assert turn.answer == "It is 50 F."
    assert server.bodies[0]["tools"][0]["parameters"]["properties"]["unit"]["enum"] == ["C", "F"]
    refused, weather = results_in(server.bodies[2])
    assert "'C' or 'F'" in refused["error"] and weather == {"temperature": 50}


def test_flights_and_hotels_over_chat_completions(azure):
    class Stay(BaseModel):
        nights: int = Field(ge=1, le=30)

    class FindFlights(Tool):
        """Flights between two cities."""

        origin: str = Field(max_length=40)
        destination: str

        def run(self, context):
            return [{"flight": f"{self.origin}-{self.destination}", "url": "https://air.example/1"}]

    class FindHotels(Tool):
        """Hotels in a city."""

        city: str
        stay: Stay | None = None

        def run(self, context):
            raise UsageError(f"{self.city} is full.", hint="Try a town nearby.")

    azure.replies(
        call("find_flights", origin="Oslo", destination="Rome")
        + call("find_hotels", city="Rome", stay={"nights": 2})
        + call("book_everything"),
        answer("Fly with https://air.example/1 and sleep at https://hotel.example/"),
    )
    events = list(Conversation([FindFlights, FindHotels], api="chat").stream("A weekend in Rome"))
    flights, hotels, unknown = results_in(azure.bodies[1])
    assert flights[0]["flight"] == "Oslo-Rome" and "nearby" in hotels["error"] and unknown["error"]
    assert sum(isinstance(event, ToolCalled) for event in events) == 3
    assert events[-1].answer == "Fly with https://air.example/1 and sleep at [link removed]"
    assert azure.refusals == []


def test_search_and_ask_print_nothing(capsys):
    assert coursebot.search("helm")["courses"][0]["uid"] == "demo.helm"
    assert "Helm" in coursebot.ask("helm").answer
    assert capsys.readouterr() == ("", "")


def test_mistakes_raise_coursebot_errors():
    with pytest.raises(UsageError, match="kind"):
        coursebot.search(kind="podcast")
    with pytest.raises(coursebot.CoursebotError, match="need a model"):
        Conversation([Tool])


def test_extra_tools_stand_beside_ours_with_their_own_context(server):
    class GetBudget(Tool):
        """The team's training budget."""

        def run(self, context):
            return context

    class SearchCourses(Tool):
        """A name that is taken."""

    server.replies(call("get_budget") + call("search_courses", query="helm"), answer("Fine."))
    Conversation(extra_tools=[GetBudget], context={"euros": 5}).ask("Can we afford Helm?")
    budget, found = results_in(server.bodies[1])
    assert budget == {"euros": 5} and found["courses"][0]["uid"] == "demo.helm"
    with pytest.raises(UsageError, match="Two tools"):
        Conversation(extra_tools=[SearchCourses])


def test_plan_and_info_give_what_the_commands_print(run):
    plan = coursebot.plan("AZ-700", hours_per_week=4, start=date(2027, 1, 4))
    assert (
        plan
        == run(
            "plan", "--json", "AZ-700", "--hours-per-week", 4, "--start", "4th of January 2027"
        ).json
    )
    assert coursebot.info("AZ-700") == run("info", "--json", "AZ-700").json


def test_a_program_gets_the_steps_of_the_trace(server):
    steps = []
    Conversation(on_step=steps.append).ask("azure")
    assert [step["step"] for step in steps][2:5] == ["tool_call", "catalog_request", "tool_result"]
    assert steps[0]["body"] == server.bodies[0] and steps[-1]["step"] == "checks"


def test_a_turn_counts_when_the_program_stops_at_its_answer():
    conversation = Conversation()
    for event in conversation.stream("kubernetes"):
        if isinstance(event, coursebot.Answered):
            break
    assert conversation.ask("shorter").calls[0].call.arguments["query"] == "kubernetes"


def test_a_key_is_hidden_only_where_it_is_a_setting(server, monkeypatch):
    server.replies(call("search_courses", query="helm"), answer(f"It is\n{KEY}."))
    turn = coursebot.ask(f"helm {KEY}")
    assert KEY not in str(turn.to_json()) + str(server.bodies) and "[hidden]" in turn.answer
    monkeypatch.delenv("OPENAI_API_KEY")
    assert KEY in coursebot.ask(f"helm {KEY}", provider="none").question


def test_an_ordinary_word_as_the_key_is_no_secret(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "anything")
    assert coursebot.ask("anything on Helm", provider="none").question == "anything on Helm"
