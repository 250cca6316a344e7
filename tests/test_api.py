"""The public API, and the lesson's two variants built on it with no change to the package."""

from typing import Literal

import pytest
from pydantic import BaseModel, Field

import coursebot
from coursebot import Conversation, Tool, ToolCalled, UsageError
from tests.standins.model import answer, call, results_in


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
