"""A model behind a service: building a request, sending it, and trying again."""

import time
from contextlib import closing
from dataclasses import replace
from functools import cached_property

from coursebot.calling.events import ModelRequested, ModelResponded
from coursebot.calling.model import Reply, Request, Responding
from coursebot.common.errors import CoursebotError, ServiceError
from coursebot.common.generators import Returning
from coursebot.common.json_values import Json, map_strings
from coursebot.common.notices import Notify, Retrying
from coursebot.common.retry import Busy, RetryBudget
from coursebot.config.endpoints import model_endpoint
from coursebot.config.settings import Settings
from coursebot.config.trust import require_agreement
from coursebot.models import answer_text, chat_completions, quirks, responses
from coursebot.models.connection import Connection
from coursebot.models.failures import Rejection, ToolUseFailed
from coursebot.models.forms import Form, Forms


class ServiceModel:
    """A model behind OpenAI, Azure or a compatible server."""

    name: str | None

    def __init__(self, settings: Settings, notify: Notify) -> None:
        self.provider = settings.provider
        self.endpoint, self.name = model_endpoint(settings)
        require_agreement(settings, self.endpoint.url_name)
        self.api = settings.choice("COURSEBOT_MODEL_API", "responses", "chat")
        self.is_openai_or_azure = self.provider == "azure" or self.endpoint.is_official
        self._wire = chat_completions if self.api == "chat" else responses
        self._timeout, self._secrets, self._notify = settings.timeout, settings.secrets, notify
        self._optional: Json = dict(self._wire.OPTIONAL)
        if self.is_openai_or_azure:
            self._optional["prompt_cache_key"] = "coursebot"
        if self.provider == "azure":  # there, strict tools cannot be called in parallel
            self._optional["parallel_tool_calls"] = False
        self._chosen: Json = {}  # by the user, so even the plainest request has it
        if settings["COURSEBOT_TEMPERATURE"]:
            self._chosen["temperature"] = settings.number("COURSEBOT_TEMPERATURE", 0, 2)
        self._forms = Forms([*self._optional, *self._chosen])

    def respond(self, request: Request) -> Responding:
        """Send the request, and send it again while a wait or a change may help."""
        asked = request = replace(request, items=map_strings(request.items, self._secrets.hide))
        budget, attempt = None, self._forms.begin()
        while True:
            body = self._body(request, attempt.form)
            yield ModelRequested(self.endpoint.url + self._wire.PATH, body)
            connection = self._connection  # this imports the SDK, before the timeout starts
            budget = budget or RetryBudget(self._timeout)
            try:
                reply = yield from self._send(connection, body, asked, budget.seconds_left)
                self._forms.keep(attempt.form)
                if request.tool_choice != "none" or reply.text.strip() or not reply.calls:
                    return reply
                error: CoursebotError = ToolUseFailed("The model called a tool again.", hint="")
            except Rejection as rejection:
                error = rejection.explain(self.endpoint, body["model"], self.api, self._secrets)
                if change := attempt.change_after(rejection, error, request, body):
                    self._notify(Retrying(change))
                    continue
                error = attempt.error_to_report(rejection, error)
            except ServiceError as failure:  # it may quote the service, which may quote a key
                failure.args, error = (self._secrets.hide(failure.message),), failure

            if isinstance(error, Busy):
                wait = budget.next_wait(error)
                self._notify(Retrying(error.message, wait))
                time.sleep(wait)
            elif isinstance(error, ToolUseFailed) and request.tool_choice == "none":
                self._notify(Retrying("The model gave no answer, so the tools are left out."))
                request, budget = quirks.results_only(request), None
            else:
                raise error

    def _send(
        self, connection: Connection, body: Json, request: Request, seconds: float
    ) -> Responding:
        """One request, and its streamed response."""
        text = answer_text.ShownText()
        try:
            with closing(connection.events(body, seconds, self.api)) as events:
                for piece in (reading := Returning(self._wire.read(events))):
                    if lines := text.add(piece):
                        yield self._secrets.hide(lines)
        except Rejection as rejection:
            if not text.has_started:
                raise
            # A retry would repeat the text that has been shown.
            error = rejection.explain(self.endpoint, body["model"], self.api, self._secrets)
            raise ServiceError(error.message, hint=error.hint) from None
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
            # The SDK validates nothing, so a malformed event surfaces as one of these.
            hint = f"Try again, and check that {self.endpoint.url_name} is a model service."
            raise ServiceError("The model's reply could not be read.", hint=hint) from None

        items = quirks.with_unique_call_ids(answer_text.without_thinking(reading.value.items))
        reply = Reply(map_strings(items, self._secrets.hide))
        problem = answer_text.call_written_as_text(reply, request.tools)
        if text.has_started:  # else the loop takes all the text from the reply
            yield self._secrets.hide(text.rest)
        tokens = reading.value.input_tokens, reading.value.output_tokens
        output = self._wire.to_wire(reply.items)
        yield ModelResponded(output, *tokens, problem.message if problem else None)
        if problem:
            raise problem
        return reply

    def _body(self, request: Request, form: Form) -> Json:
        extras = self._chosen | ({} if form.is_plainest else self._optional)
        is_strict = self.is_openai_or_azure and not form.is_plainest
        body: Json = {"model": self.name} | self._wire.body(form.applied_to(request), is_strict)
        body |= {name: value for name, value in extras.items() if name not in form.left_out}
        if request.tools:
            body["tool_choice"] = request.tool_choice
        else:
            body.pop("parallel_tool_calls", None)
        return body | {"stream": True}

    @cached_property
    def _connection(self) -> Connection:
        return Connection(self.endpoint, self.provider, self._timeout, self._notify)
