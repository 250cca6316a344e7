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
        self._replays_reasoning = self._takes_a_schema = True
        self._refused_fields: set[str] = set()
        self._optional: Json = dict(self._wire.OPTIONAL)
        if self.provider == "azure":  # there, strict tools cannot be called in parallel
            self._optional["parallel_tool_calls"] = False
        if settings["COURSEBOT_TEMPERATURE"]:
            self._optional["temperature"] = settings.number("COURSEBOT_TEMPERATURE", 0, 2)

    def respond(self, request: Request) -> Iterator[ReplyPart]:
        request = replace(request, items=map_strings(request.items, self._secrets.hide))
        try:
            yield from quirks.ask_again_if_none_is_ignored(self._send_with_retries, request)
        except ServiceError as error:  # it may quote the service, which may quote a key
            error.args = (self._secrets.hide(error.message),)
            raise

    def _send_with_retries(self, request: Request) -> Iterator[ReplyPart]:
        budget = None
        while True:
            body = self._body(request)
            yield ModelRequested(self.endpoint.url + self._wire.PATH, body)
            connection = self._connection  # import the SDK before the timeout starts
            budget = budget or RetryBudget(self._timeout)
            has_output = False
            try:
                for part in self._stream(connection, body, budget.seconds_left):
                    has_output = True
                    yield part
                return
            except failures.Rejection as rejection:
                if not has_output and (change := self._adapt(rejection, body)):
                    yield Retrying(change)
                    continue
                error = rejection.explain(self.endpoint, body["model"], self.api, self._secrets)
            if has_output or not isinstance(error, Busy):  # a retry would repeat text already shown
                raise error
            wait = budget.next_wait(error)
            yield Retrying(error.message, wait)
            time.sleep(wait)

    def _body(self, request: Request) -> Json:
        if not self._replays_reasoning:
            request = replace(request, items=quirks.without_reasoning(request.items))
        if not self._takes_a_schema:
            request = quirks.with_schema_in_instructions(request)
        if self._refused_fields:
            request = replace(
                request, items=quirks.without_fields(request.items, self._refused_fields)
            )
        body: Json = {"model": self.name, **self._wire.body(request), **self._optional}
        if request.tools:
            body["tool_choice"] = request.tool_choice
        else:
            body.pop("parallel_tool_calls", None)
        return body | {"stream": True}

    def _adapt(self, rejection: failures.Rejection, body: Json) -> str | None:
        """Stop sending what was refused, if it is optional. Each change happens once."""
        if "invalid_encrypted_content" in rejection.code and self._replays_reasoning:
            self._replays_reasoning = False
            return "The model could not read its earlier reasoning, so it is left out."
        if field := quirks.refused_replayed_field(rejection, body):
            self._refused_fields.add(field)
            return f"The server does not take back its own {field!r}, so it is left out."
        if quirks.refuses_a_schema(rejection, body):
            self._takes_a_schema = False
            return "The server does not take a JSON schema, so it goes in the instructions."
        if name := quirks.refused_parameter(rejection, [n for n in self._optional if n in body]):
            del self._optional[name]
            return f"The model does not take {name!r}, so it is left out."
        return None

    @cached_property
    def _connection(self) -> Connection:
        return Connection(self.endpoint, self.provider, self._timeout)

    def _stream(self, connection: Connection, body: Json, seconds: float) -> Iterator[ReplyPart]:
        line = ""  # only whole lines are passed on, because a key may arrive in pieces
        try:
            with closing(connection.events(body, seconds, self.api)) as events:
                for part in quirks.without_think_block(self._wire.read(events)):
                    if isinstance(part, Reply):
                        yield from [self._secrets.hide(line)] if line else []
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
