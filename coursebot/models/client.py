"""A model behind a service: building a request, sending it, and trying again."""

import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import cached_property

from coursebot.calling.events import ModelRequested, ModelResponded
from coursebot.calling.model import Reply, Request, Responding
from coursebot.calling.tool import Tool
from coursebot.common.errors import CoursebotError, ServiceError
from coursebot.common.generators import Returning
from coursebot.common.json_values import Json, map_strings
from coursebot.common.notices import Notify, Retrying
from coursebot.common.retry import Busy, RetryBudget
from coursebot.config.endpoints import model_endpoint
from coursebot.config.settings import ModelApi, Settings
from coursebot.config.trust import require_agreement
from coursebot.models import answer_text, chat_completions, quirks, responses
from coursebot.models.connection import Connection
from coursebot.models.failures import Rejection, ToolUseFailed
from coursebot.models.variants import Attempt, RequestVariant, VariantMemory


class ServiceModel:
    """A model behind OpenAI, Azure or a compatible server."""

    provider: str
    name: str | None

    def __init__(self, settings: Settings, notify: Notify) -> None:
        self.provider = settings.provider
        self.endpoint, self.name = model_endpoint(settings)
        require_agreement(settings, self.endpoint.url_name)
        self.api: ModelApi = settings.choice("COURSEBOT_MODEL_API", "responses", "chat")
        self.is_openai_or_azure = self.provider == "azure" or self.endpoint.is_official
        self._wire_format = chat_completions if self.api == "chat" else responses
        self._timeout = settings.timeout
        self._secrets = settings.secrets
        self._notify = notify

        self._optional_parameters: Json = dict(self._wire_format.OPTIONAL)
        if self.is_openai_or_azure:
            self._optional_parameters["prompt_cache_key"] = "coursebot"
        if self.provider == "azure":  # On Azure, strict tools cannot be called in parallel.
            self._optional_parameters["parallel_tool_calls"] = False

        # The user chose these, so even the plainest request has them.
        self._user_parameters: Json = {}
        if settings["COURSEBOT_TEMPERATURE"]:
            self._user_parameters["temperature"] = settings.number("COURSEBOT_TEMPERATURE", 0, 2)

        self._variants = VariantMemory([*self._optional_parameters, *self._user_parameters])

    def respond(self, request: Request) -> Responding:
        """Send the request, and send it again while a wait or a change may help."""
        request = replace(request, items=map_strings(request.items, self._secrets.hide))
        offered_tools = request.tools  # A retry may leave the tools out of the request.
        attempt = Attempt(self._variants)
        budget: RetryBudget | None = None
        error: CoursebotError

        while True:
            body = self._body(request, attempt.variant)
            yield ModelRequested(self.endpoint.url + self._wire_format.PATH, body)
            connection = self._connection  # This imports the SDK, before the timeout starts.
            if budget is None:
                budget = RetryBudget(self._timeout)

            try:
                reply = yield from self._send(connection, body, offered_tools, budget.seconds_left)
            except Rejection as rejection:
                error = self._explain(rejection, body)
                if change := attempt.change_after(rejection, error, request, body):
                    self._notify(Retrying(change))
                    continue
                error = attempt.error_to_report(rejection, error)
            except ServiceError as failure:
                # The message may quote the service, and the service may quote a key.
                failure.args = (self._secrets.hide(failure.message),)
                error = failure
            else:
                self._variants.keep(attempt.variant)
                if not _calls_instead_of_answering(request, reply):
                    return reply
                error = ToolUseFailed("The model called a tool again.", hint="")

            if isinstance(error, Busy):
                wait = budget.next_wait(error)
                self._notify(Retrying(error.message, wait))
                time.sleep(wait)
            elif isinstance(error, ToolUseFailed) and request.tool_choice == "none":
                self._notify(Retrying("The model gave no answer, so the tools are left out."))
                request = quirks.results_only(request)
                budget = None  # The new request gets a full timeout of its own.
            else:
                raise error

    def _send(
        self, connection: Connection, body: Json, tools: Sequence[type[Tool]], seconds: float
    ) -> Responding:
        """Send one request. Yield its text and its response, and return the cleaned reply."""
        shown_text = answer_text.ShownText()
        raw_reply = yield from self._read_stream(connection, body, shown_text, seconds)

        items = answer_text.without_thinking(raw_reply.items)
        items = quirks.with_unique_call_ids(items)
        reply = Reply(map_strings(items, self._secrets.hide))
        problem = answer_text.call_written_as_text(reply, tools)
        if shown_text.has_started:  # Otherwise the loop takes all the text from the reply.
            yield self._secrets.hide(shown_text.rest)
        yield ModelResponded(
            output=self._wire_format.to_wire(reply.items),
            input_tokens=raw_reply.input_tokens,
            output_tokens=raw_reply.output_tokens,
            error=problem.message if problem else None,
        )
        if problem:
            raise problem
        return reply

    def _read_stream(
        self, connection: Connection, body: Json, shown_text: answer_text.ShownText, seconds: float
    ) -> Responding:
        """Yield the lines of the answer as they arrive, and return the reply as it was sent."""
        try:
            with closing(connection.events(body, seconds, self.api)) as events:
                pieces = Returning(self._wire_format.read(events))
                for piece in pieces:
                    if lines := shown_text.add(piece):
                        yield self._secrets.hide(lines)
        except Rejection as rejection:
            if not shown_text.has_started:
                raise
            # A retry would repeat the text that has been shown, so this error is final.
            error = self._explain(rejection, body)
            raise ServiceError(error.message, hint=error.hint) from None
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
            # The SDK validates nothing, so a malformed event surfaces as one of these.
            hint = f"Try again, and check that {self.endpoint.url_name} is a model service."
            raise ServiceError("The model's reply could not be read.", hint=hint) from None
        reply: Reply = pieces.value
        return reply

    def _body(self, request: Request, variant: RequestVariant) -> Json:
        """Return the JSON body for one variant of a request."""
        strict = self.is_openai_or_azure and not variant.is_plainest
        body: Json = {"model": self.name}
        body |= self._wire_format.body(variant.applied_to(request), strict=strict)

        parameters = dict(self._user_parameters)
        if not variant.is_plainest:
            parameters |= self._optional_parameters
        for name, value in parameters.items():
            if name not in variant.left_out:
                body[name] = value

        if request.tools:
            body["tool_choice"] = request.tool_choice
        else:
            body.pop("parallel_tool_calls", None)
        body["stream"] = True
        return body

    def _explain(self, rejection: Rejection, body: Json) -> CoursebotError:
        return rejection.explain(self.endpoint, body["model"], self.api, self._secrets)

    @cached_property
    def _connection(self) -> Connection:
        return Connection(self.endpoint, self.provider, self._timeout, self._notify)


def _calls_instead_of_answering(request: Request, reply: Reply) -> bool:
    """Tell whether the model only called tools, although the request did not allow calls."""
    return request.tool_choice == "none" and not reply.text.strip() and bool(reply.calls)
