"""A turn as a list of steps, for --trace, --trace-file and the Python API."""

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import ClassVar, TypedDict, TypeVar

from coursebot.calling.events import (
    Answered,
    ModelRequested,
    ModelResponded,
    ToolCalled,
    ToolReturned,
)
from coursebot.chat.checks import Check, evaluate
from coursebot.common.errors import CoursebotError
from coursebot.common.json_values import Json, map_strings
from coursebot.common.notices import CatalogRequested, Notice, Retrying
from coursebot.common.secrets import Secrets
from coursebot.common.text import clean
from coursebot.search.results import SearchResult

E = TypeVar("E")


class Usage(TypedDict):
    """The tokens that the model has read and written."""

    input_tokens: int
    output_tokens: int


@dataclass(frozen=True)
class Step:
    """One step of a turn. Its fields are also the keys of its JSON, in the same order."""

    json_name: ClassVar[str]
    optional_fields: ClassVar[tuple[str, ...]] = ()  # the JSON leaves these out if they are None

    def to_json(self, milliseconds: int) -> Json:
        """Return the step as JSON values, with the time since its turn began."""
        fields: Json = {"step": self.json_name, "ms": milliseconds}
        for name, value in vars(self).items():
            if value is not None or name not in self.optional_fields:
                fields[name] = value
        return fields


@dataclass(frozen=True)
class RequestStep(Step):
    """A request is sent to the model."""

    json_name = "model_request"
    url: str | None  # None when there is no model
    body: Json


@dataclass(frozen=True)
class ResponseStep(Step):
    """The model has responded."""

    json_name = "model_response"
    optional_fields = ("note",)
    output: list[Json]
    usage: Usage
    note: str | None  # why the response cannot be used


@dataclass(frozen=True)
class RetryStep(Step):
    """A request to the model has failed, and will be sent again."""

    json_name = "model_response"
    error: str
    retry_in_seconds: float


@dataclass(frozen=True)
class CallStep(Step):
    """A tool is called."""

    json_name = "tool_call"
    name: str
    call_id: str
    arguments: str


@dataclass(frozen=True)
class CatalogStep(Step):
    """A tool has read the catalog."""

    json_name = "catalog_request"
    target: str
    outcome: str


@dataclass(frozen=True)
class ResultStep(Step):
    """A tool has returned. A search also says how it understood the call, and how it ranked."""

    json_name = "tool_result"
    optional_fields = ("understood", "ranking")
    call_id: str
    output: str
    rejected: bool
    understood: Json | None = None
    ranking: list[Json] | None = None


@dataclass(frozen=True)
class AnswerStep(Step):
    """The turn has its answer."""

    json_name = "answer"
    text: str
    usage: Usage


@dataclass(frozen=True)
class ChecksStep(Step):
    """The round trip has been checked."""

    json_name = "checks"
    checks: list[Check]


@dataclass(frozen=True)
class ErrorStep(Step):
    """The turn has failed."""

    json_name = "error"
    message: str
    hint: str


class StepReporter:
    """Turns notices and events into steps that hold no secret.

    Give it the notices with `notice`, and the events of each turn with `follow`.
    `on_step` gets each step, and the milliseconds since its turn began.
    """

    def __init__(self, on_step: Callable[[Step, int], None], secrets: Secrets) -> None:
        self._on_step = on_step
        self._secrets = secrets
        self._began: float | None = None  # None between turns
        self._catalog_requests: list[CatalogRequested] = []

    def notice(self, notice: Notice) -> None:
        """Report a retry at once. Keep a catalog request until the call that made it returns."""
        if self._began is None:
            return
        if isinstance(notice, CatalogRequested):
            if notice not in self._catalog_requests:
                self._catalog_requests.append(notice)
        elif isinstance(notice, Retrying) and notice.service == "model":
            self._report(RetryStep(notice.reason, notice.seconds))

    def follow(self, events: Iterable[E]) -> Iterator[E]:
        """Pass on the events of one turn, and report a step for each that has one."""
        self._began = time.perf_counter()
        self._catalog_requests = []
        seen: list[object] = []
        try:
            for event in events:
                seen.append(event)
                if isinstance(event, ToolReturned):
                    self._report_catalog_requests()
                if step := _step_of(event):
                    self._report(step)
                if isinstance(event, Answered):
                    self._report(ChecksStep(evaluate(seen)))
                yield event
        except CoursebotError as error:
            if any(isinstance(event, ModelResponded) for event in seen):
                self._report(ChecksStep(evaluate(seen)))
            self._report(ErrorStep(error.message, error.hint))
            raise
        finally:
            self._began = None

    def _report_catalog_requests(self) -> None:
        for request in self._catalog_requests:
            self._report(CatalogStep(request.target, request.outcome))
        self._catalog_requests.clear()

    def _report(self, step: Step) -> None:
        seconds = time.perf_counter() - (self._began or 0)
        safe_fields = map_strings(vars(step), lambda text: self._secrets.hide(clean(text)))
        self._on_step(replace(step, **safe_fields), round(seconds * 1000))


class Steps(StepReporter):
    """Reports each step as a dict of JSON values, for the Python API."""

    def __init__(self, on_step: Callable[[Json], None], secrets: Secrets) -> None:
        def report_as_json(step: Step, milliseconds: int) -> None:
            on_step(step.to_json(milliseconds))

        super().__init__(report_as_json, secrets)


def _step_of(event: object) -> Step | None:
    match event:
        case ModelRequested():
            return RequestStep(event.url, event.body)
        case ModelResponded():
            return ResponseStep(event.output, _usage_of(event), note=event.error or None)
        case ToolCalled():
            return CallStep(event.name, event.call_id, event.raw_arguments)
        case ToolReturned():
            return _result_step(event)
        case Answered():
            return AnswerStep(event.answer, _usage_of(event))
    return None


def _usage_of(event: ModelResponded | Answered) -> Usage:
    return Usage(input_tokens=event.input_tokens, output_tokens=event.output_tokens)


def _result_step(returned: ToolReturned) -> ResultStep:
    step = ResultStep(returned.call.call_id, returned.output, returned.rejected)
    value = returned.value
    if not (isinstance(value, SearchResult) and value.found):
        return step
    understood = value.found.reading.query.to_json()
    if need := value.found.need:
        subjects = "; ".join(need.subjects)
        understood["need"] = f"{need.said[0]} ({subjects})"
    ranking = [pick.to_json() for pick in value.found.picks]
    return replace(step, understood=understood, ranking=ranking)
