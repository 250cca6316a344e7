"""A turn as a list of steps in JSON, for --trace, --trace-file and the Python API."""

import time
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from coursebot.calling.events import (
    Answered,
    ModelRequested,
    ModelResponded,
    ToolCalled,
    ToolReturned,
)
from coursebot.chat import checks
from coursebot.common.errors import CoursebotError
from coursebot.common.json_values import Json, map_strings
from coursebot.common.notices import CatalogRequested, Notice, Retrying
from coursebot.common.secrets import Secrets
from coursebot.common.text import clean
from coursebot.search.results import SearchResult

E = TypeVar("E")


class Steps:
    """Give it the notices with `notice`, and the events of each turn with `follow`."""

    def __init__(self, on_step: Callable[[Json], None], secrets: Secrets) -> None:
        self._on_step, self._secrets = on_step, secrets
        self._began: float | None = None  # None between turns
        self._catalog_requests: dict[CatalogRequested, None] = {}

    def notice(self, notice: Notice) -> None:
        if self._began is None:
            return
        if isinstance(notice, CatalogRequested):  # it is reported with the call that needed it
            self._catalog_requests[notice] = None
        elif isinstance(notice, Retrying) and notice.service == "model":
            fields = {"error": notice.reason, "retry_in_seconds": notice.seconds}
            self._report("model_response", fields)

    def follow(self, events: Iterable[E]) -> Iterator[E]:
        """Pass on the events of one turn, and report a step for each that has one."""
        self._began, self._catalog_requests, seen = time.perf_counter(), {}, list[object]()
        try:
            for event in events:
                seen.append(event)
                if isinstance(event, ToolReturned):
                    for request in self._catalog_requests:
                        self._report("catalog_request", request._asdict())
                    self._catalog_requests.clear()
                if step := _step_of(event):
                    self._report(*step)
                if isinstance(event, Answered):
                    self._report("checks", {"checks": checks.evaluate(seen)})
                yield event
        except CoursebotError as error:
            if any(isinstance(event, ModelResponded) for event in seen):
                self._report("checks", {"checks": checks.evaluate(seen)})
            self._report("error", {"message": error.message, "hint": error.hint})
            raise
        finally:
            self._began = None

    def _report(self, step: str, fields: Json) -> None:
        ms = round((time.perf_counter() - (self._began or 0)) * 1000)
        whole = {"step": step, "ms": ms, **fields}
        self._on_step(map_strings(whole, lambda text: self._secrets.hide(clean(text))))


def _step_of(event: object) -> tuple[str, Json] | None:
    match event:
        case ModelRequested():
            return "model_request", {"url": event.url, "body": event.body}
        case ModelResponded(output, input_tokens, output_tokens, error):
            usage = {"input_tokens": input_tokens, "output_tokens": output_tokens}
            note = {"note": error} if error else {}
            return "model_response", {"output": output, "usage": usage, **note}
        case ToolCalled(name, call_id, _, raw):
            return "tool_call", {"name": name, "call_id": call_id, "arguments": raw}
        case ToolReturned(call, _, output, rejected, value):
            fields: Json = {"call_id": call.call_id, "output": output, "rejected": rejected}
            if isinstance(value, SearchResult) and value.found:
                fields["understood"] = value.found.reading.query.to_json()
                if need := value.found.need:
                    fields["understood"]["need"] = f"{need.said[0]} ({'; '.join(need.subjects)})"
                fields["ranking"] = [pick.to_json() for pick in value.found.picks]
            return "tool_result", fields
        case Answered():
            return "answer", {"text": event.answer, "usage": event.to_json()["usage"]}
    return None
