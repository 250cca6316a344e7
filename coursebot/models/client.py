"""A model behind a service: its requests, its retries, and what it has refused so far."""

import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from functools import cached_property

from coursebot.calling.events import ModelRequested, ModelResponded
from coursebot.calling.model import Reply, ReplyPart, Request
from coursebot.common.errors import ServiceError
from coursebot.common.json_values import Json, map_strings
from coursebot.common.notices import Retrying
from coursebot.common.retry import Busy, RetryBudget
from coursebot.config.endpoints import model_endpoint
from coursebot.config.settings import Settings
from coursebot.models import chat_completions, failures, quirks, responses
from coursebot.models.connection import Connection


class ServiceModel:
    """A model behind OpenAI, Azure or a compatible server."""

    name: str | None

    def __init__(self, settings: Settings) -> None:
        self.provider = settings.provider
        self.endpoint, self.name = model_endpoint(settings)
        self.api = settings.choice("COURSEBOT_MODEL_API", "responses", "chat")
        self._wire = chat_completions if self.api == "chat" else responses
        self._timeout, self._secrets = settings.timeout, settings.secrets
        self._is_strict = self.provider == "azure" or self.endpoint.is_official
        self._is_plainest = False  # True once only the plainest request has worked
        self._refused: set[str] = set()  # parameters and fields that an error has named
        self._optional: Json = dict(self._wire.OPTIONAL)
        if self.provider == "azure":  # there, strict tools cannot be called in parallel
            self._optional["parallel_tool_calls"] = False
        self._chosen: Json = {}  # by the user, so even the plainest request has it
        if settings["COURSEBOT_TEMPERATURE"]:
            self._chosen["temperature"] = settings.number("COURSEBOT_TEMPERATURE", 0, 2)

    def respond(self, request: Request) -> Iterator[ReplyPart]:
        request = replace(request, items=map_strings(request.items, self._secrets.hide))
        try:
            yield from quirks.ask_again_if_none_is_ignored(self._send_with_retries, request)
        except ServiceError as error:  # it may quote the service, which may quote a key
            error.args = (self._secrets.hide(error.message),)
            raise

    def _send_with_retries(self, request: Request) -> Iterator[ReplyPart]:
        budget, is_plainest, first_error = None, self._is_plainest, None
        while True:
            body = self._body(request, is_plainest)
            yield ModelRequested(self.endpoint.url + self._wire.PATH, body)
            connection = self._connection  # import the SDK before the timeout starts
            budget = budget or RetryBudget(self._timeout)
            has_output = False
            try:
                for part in self._stream(connection, body, budget.seconds_left):
                    has_output = has_output or part != ""
                    yield part
                self._is_plainest = is_plainest
                return
            except failures.Rejection as rejection:
                named = quirks.refused_name(rejection, body, [*self._optional, *self._chosen])
                error = rejection.explain(self.endpoint, body["model"], self.api, self._secrets)
                is_bad_request = rejection.is_bad_request
            if has_output:  # a retry would repeat text that has been shown
                raise error
            if named:
                self._refused.add(named)
                yield Retrying(f"The server does not take {named!r}, so it is left out.")
            elif isinstance(error, Busy):
                wait = budget.next_wait(error)
                yield Retrying(error.message, wait)
                time.sleep(wait)
            elif is_bad_request and not is_plainest and quirks.may_need_plainer(error, request):
                is_plainest, first_error = True, error
                yield Retrying("The server refused the request, so the plainest form is sent.")
            else:
                raise first_error if first_error and is_bad_request else error

    def _body(self, request: Request, is_plainest: bool) -> Json:
        request = replace(request, items=quirks.without_fields(request.items, self._refused))
        request = quirks.plainest(request) if is_plainest else request
        extras = self._chosen | ({} if is_plainest else self._optional)
        body: Json = {"model": self.name}
        body |= self._wire.body(request, strict=self._is_strict and not is_plainest)
        body |= {name: value for name, value in extras.items() if name not in self._refused}
        if request.tools:
            body["tool_choice"] = request.tool_choice
        else:
            body.pop("parallel_tool_calls", None)
        return body | {"stream": True}

    @cached_property
    def _connection(self) -> Connection:
        return Connection(self.endpoint, self.provider, self._timeout)

    def _stream(self, connection: Connection, body: Json, seconds: float) -> Iterator[ReplyPart]:
        line = ""  # only whole lines are passed on, because a key may arrive in pieces
        try:
            with closing(connection.events(body, seconds, self.api)) as events:
                for part in quirks.without_think_block(self._wire.read(events)):
                    if isinstance(part, Reply):
                        if line:
                            yield self._secrets.hide(line)
                        yield from self._report(part)
                    else:
                        whole, end, line = (line + part).rpartition("\n")
                        yield self._secrets.hide(whole + end)
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
            # The SDK validates nothing, so a malformed event surfaces as one of these.
            hint = f"Try again, and check that {self.endpoint.url_name} is a model service."
            raise ServiceError("The model's reply could not be read.", hint=hint) from None

    def _report(self, reply: Reply) -> Iterator[ModelResponded | Reply]:
        items = map_strings(quirks.with_unique_call_ids(reply.items), self._secrets.hide)
        error = quirks.call_written_as_text(reply)
        tokens = reply.input_tokens, reply.output_tokens
        yield ModelResponded(self._wire.to_wire(items), *tokens, error.message if error else None)
        if error:
            raise error
        yield Reply(items)
