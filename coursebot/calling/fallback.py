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
    tool: str
    arguments: Json

    def as_item(self, call_id: str) -> Json:
        return function_call(call_id, self.tool, json.dumps(self.arguments, ensure_ascii=False))


class Replacement(NamedTuple):
    calls: Sequence[Call]  # those that a model should make for a question
    accepts: Callable[[str], bool]  # whether an answer may be shown although they were not made
    warning: str  # tells the user why an answer was not shown


Fallback = Callable[[str], Replacement | None]  # takes the question


class FirstReply:
    """Holds back the text of a turn's first reply until we know that it may be shown."""

    def __init__(self, turn: Turn, fallback: Fallback | None, notify: Notify) -> None:
        has_results = any(earlier.results for earlier in turn.earlier_turns)
        self._question, self._fallback = turn.question, None if has_results else fallback
        self._notify = notify
        self._held: list[Event] = []

    @cached_property
    def _ours(self) -> Replacement | None:
        """It is worked out only if the model writes text."""
        return self._fallback(self._question) if self._fallback else None

    def watch(self, events: Generator[Event, None, Reply]) -> Generator[Event, None, Reply]:
        for event in (asking := Returning(events)):
            is_text = isinstance(event, AnswerLine) and (self._held or self._ours)
            if is_text or (isinstance(event, ModelResponded) and not event.error):
                self._held.append(event)
            else:
                yield event
        return asking.value

    def replacement_for(self, reply: Reply) -> Reply | None:
        """Our own calls, if the model's answer may not be shown. That answer is then dropped."""
        if (
            reply.calls
            or not reply.text.strip()
            or not self._ours
            or self._ours.accepts(reply.text)
        ):
            return None
        calls, _, warning = self._ours
        self._notify(Warned(warning))
        responses = (event for event in self._held if isinstance(event, ModelResponded))
        self._held = [replace(event, error=warning) for event in responses]
        return Reply([call.as_item(new_call_id(OUR_CALL)) for call in calls])

    def release(self) -> Iterator[Event]:
        return iter(self._held)
