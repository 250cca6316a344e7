"""A model that answers from memory may invent things. The application can make the call for it."""

import json
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from coursebot.calling.events import AnswerLine, Event, ModelResponded
from coursebot.calling.history import Turn
from coursebot.calling.model import Reply, function_call, new_call_id
from coursebot.common.generators import Returning
from coursebot.common.json_values import Json
from coursebot.common.notices import Notify, Warned

OUR_CALL = "call_ours_"  # starts the id of a call that the model did not make itself


class Call(NamedTuple):
    """A tool call that the application makes in place of the model."""

    tool: str
    arguments: Json

    def as_item(self, call_id: str) -> Json:
        """Return the call as a conversation item, as if the model had written it."""
        return function_call(call_id, self.tool, json.dumps(self.arguments, ensure_ascii=False))


class Replacement(NamedTuple):
    """What the application does if the model answers a question without a tool call."""

    calls: Sequence[Call]  # the calls that the model should have made
    accepts: Callable[[str], bool]  # whether an answer may be shown although they were not made
    warning: str  # tells the user why an answer was not shown


# A fallback takes the question. It returns None if the question needs no tool.
Fallback = Callable[[str], Replacement | None]


class FirstReply:
    """Holds back the text of a turn's first reply until we know that it may be shown."""

    def __init__(self, turn: Turn, fallback: Fallback | None, notify: Notify) -> None:
        self._question = turn.question
        self._notify = notify
        self._held_events: list[Event] = []
        # A model that has earlier results may answer from those, so it needs no fallback.
        has_earlier_results = any(earlier.results for earlier in turn.earlier_turns)
        self._fallback = None if has_earlier_results else fallback

    def watch(self, events: Generator[Event, None, Reply]) -> Generator[Event, None, Reply]:
        """Pass on the events of the first request, except those that must wait."""
        response = Returning(events)
        for event in response:
            if self._must_wait(event):
                self._held_events.append(event)
            else:
                yield event
        return response.value

    def replacement_for(self, reply: Reply) -> Reply | None:
        """Return our own calls if the model's answer may not be shown, and drop that answer."""
        if reply.calls or not reply.text.strip():
            return None
        replacement = self._replacement
        if replacement is None or replacement.accepts(reply.text):
            return None

        self._notify(Warned(replacement.warning))
        responses = [event for event in self._held_events if isinstance(event, ModelResponded)]
        self._held_events = [replace(event, error=replacement.warning) for event in responses]
        return Reply([call.as_item(new_call_id(OUR_CALL)) for call in replacement.calls])

    def release(self) -> Iterator[Event]:
        """Return the events that were held back."""
        return iter(self._held_events)

    def _must_wait(self, event: Event) -> bool:
        if isinstance(event, AnswerLine):
            return bool(self._held_events) or self._replacement is not None
        return isinstance(event, ModelResponded) and not event.error

    @cached_property
    def _replacement(self) -> Replacement | None:
        """Ask the fallback about the question. This is needed only if the model writes text."""
        if self._fallback is None:
            return None
        return self._fallback(self._question)
