"""A turn as a list of steps in JSON, for --trace, --trace-file and the Python API."""

import json
import time
from collections.abc import Callable, Generator, Iterable

from coursebot.calling import checks
from coursebot.calling.events import (
    Answered,
    Event,
    ModelRequested,
    ModelResponded,
    ToolCalled,
    ToolReturned,
)
from coursebot.common.errors import CoursebotError
from coursebot.common.notices import CatalogRequested, Notice, Ranked, Retrying
from coursebot.common.text import Json, clean, map_strings


class Steps:
    def __init__(self, on_step: Callable[[Json], None]) -> None:
        self._on_step = on_step
        self._events: list[Event] = []
        self._ranked: Json = {}
        self._began: float | None = None

    def follow(self, events: Iterable[Event]) -> Generator[Event, None, None]:
        """Pass on the events of one turn, and report a step for each that has one."""
        self._events, self._began = [], time.perf_counter()
        try:
            for event in events:
                self._record(event)
                yield event
        except CoursebotError as error:
            if any(isinstance(event, ModelResponded) for event in self._events):
                self._step("checks", checks=checks.evaluate(self._events))
            self._step("error", message=error.message, hint=error.hint)
            raise
        finally:
            self._began = None

    def notice(self, notice: Notice) -> None:
        match notice:
            case CatalogRequested(target, outcome):
                self._step("catalog_request", target=target, outcome=outcome)
            case Ranked(understood, ranking) if self._began:
                self._ranked = {"understood": understood, "ranking": ranking}

    def _record(self, event: Event) -> None:
        self._events.append(event)
        match event:
            case ModelRequested(url, body):
                self._step("model_request", url=url, body=body)
            case ModelResponded(output, input_tokens, output_tokens):
                usage = {"input_tokens": input_tokens, "output_tokens": output_tokens}
                self._step("model_response", output=output, usage=usage)
            case Retrying(reason, seconds):
                self._step("model_response", error=reason, retry_in_seconds=seconds)
            case ToolCalled(name, call_id, _, raw):
                self._step("tool_call", name=name, call_id=call_id, arguments=raw)
            case ToolReturned(call, _, output, rejected):
                ranked, self._ranked = self._ranked, {}
                self._step(
                    "tool_result", call_id=call.call_id, output=output, rejected=rejected, **ranked
                )
            case Answered():
                self._step("answer", text=event.answer, usage=event.to_json()["usage"])
                self._step("checks", checks=checks.evaluate(self._events))

    def _step(self, step: str, **fields: object) -> None:
        if self._began is not None:  # it is None between turns
            ms = round((time.perf_counter() - self._began) * 1000)
            self._on_step(map_strings({"step": step, "ms": ms, **fields}, lambda _, t: clean(t)))


def is_our_trace(content: bytes) -> bool:
    try:
        return all({"step", "ms"} <= json.loads(line).keys() for line in content.splitlines())
    except (ValueError, AttributeError, RecursionError):
        return False
