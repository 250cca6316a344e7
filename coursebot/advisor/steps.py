"""A turn as a list of steps in JSON, for --trace, --trace-file and the Python API."""

import time
from collections.abc import Callable, Generator, Iterable

from coursebot.advisor import checks
from coursebot.calling.events import (
    Answered,
    Event,
    ModelRequested,
    ModelResponded,
    ToolCalled,
    ToolReturned,
)
from coursebot.common.errors import CoursebotError
from coursebot.common.json_values import Json, map_strings
from coursebot.common.notices import CatalogRequested, Retrying
from coursebot.common.secrets import Secrets
from coursebot.common.text import clean
from coursebot.ranking.search import SearchResult


def with_steps(
    events: Iterable[Event], on_step: Callable[[Json], None], secrets: Secrets
) -> Generator[Event, None, None]:
    """Pass on the events of one turn, and report a step for each that has one."""
    began, seen = time.perf_counter(), list[Event]()

    def report(step: str, fields: Json) -> None:
        ms = round((time.perf_counter() - began) * 1000)
        on_step(map_strings({"step": step, "ms": ms, **fields}, lambda t: secrets.hide(clean(t))))

    try:
        for event in events:
            seen.append(event)
            if step := _step_of(event):
                report(*step)
            if isinstance(event, Answered):
                report("checks", {"checks": checks.evaluate(seen)})
            yield event
    except CoursebotError as error:
        if any(isinstance(event, ModelResponded) for event in seen):
            report("checks", {"checks": checks.evaluate(seen)})
        report("error", {"message": error.message, "hint": error.hint})
        raise


def _step_of(event: Event) -> tuple[str, Json] | None:
    match event:
        case ModelRequested():
            return "model_request", {"url": event.url, "body": event.body}
        case ModelResponded(output, input_tokens, output_tokens, error):
            usage = {"input_tokens": input_tokens, "output_tokens": output_tokens}
            note = {"note": error} if error else {}
            return "model_response", {"output": output, "usage": usage, **note}
        case Retrying(reason, seconds):
            return "model_response", {"error": reason, "retry_in_seconds": seconds}
        case ToolCalled(name, call_id, _, raw):
            return "tool_call", {"name": name, "call_id": call_id, "arguments": raw}
        case CatalogRequested(target, outcome):
            return "catalog_request", {"target": target, "outcome": outcome}
        case ToolReturned(call, _, output, rejected, value):
            fields: Json = {"call_id": call.call_id, "output": output, "rejected": rejected}
            if isinstance(value, SearchResult) and value.found:
                fields["understood"] = value.found.query.to_json()
                fields["ranking"] = [pick.to_json() for pick in value.found.picks]
            return "tool_result", fields
        case Answered():
            return "answer", {"text": event.answer, "usage": event.to_json()["usage"]}
    return None
