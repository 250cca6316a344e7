"""The one module that uses the openai SDK. It is imported late, since that takes a second."""

import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

from coursebot.calling.events import ModelRequested
from coursebot.calling.model import Reply, ReplyPart, Request
from coursebot.common.errors import ServiceError
from coursebot.common.notices import Retrying
from coursebot.common.retry import Busy, RetryBudget
from coursebot.common.text import Json
from coursebot.config.endpoints import model_endpoint
from coursebot.config.settings import Settings
from coursebot.models import chat_completions, failures, quirks, responses

if TYPE_CHECKING:
    import openai

MAX_REPLY_BYTES = 20_000_000


class ServiceModel:
    """A model behind OpenAI, Azure or a compatible server."""

    name: str | None

    def __init__(self, settings: Settings) -> None:
        self.provider = settings.provider
        self.endpoint, self.name = model_endpoint(settings)
        self.api = settings.choice("COURSEBOT_MODEL_API", "responses", "chat")
        self._wire = chat_completions if self.api == "chat" else responses
        self._timeout = settings.timeout
        self._replays_reasoning = True
        self._optional: Json = dict(self._wire.OPTIONAL)
        if self.provider == "azure":  # there, strict tools cannot be called in parallel
            self._optional["parallel_tool_calls"] = False
        if settings["COURSEBOT_TEMPERATURE"]:
            self._optional["temperature"] = settings.number("COURSEBOT_TEMPERATURE", 0, 2)

    def to_wire(self, items: Sequence[Json]) -> list[Json]:
        messages: list[Json] = self._wire.to_wire(items)
        return messages

    def respond(self, request: Request) -> Iterator[ReplyPart]:
        for part in quirks.ask_again_if_none_is_ignored(self._send_with_retries, request):
            if isinstance(part, Reply):
                part = quirks.refuse_call_written_as_text(quirks.with_unique_call_ids(part))
            yield part

    def _send_with_retries(self, request: Request) -> Iterator[ReplyPart]:
        budget = None
        while True:
            body = self._body(request)
            yield ModelRequested(self.endpoint.url + self._wire.PATH, body)
            client = self._client  # import the SDK before the timeout starts
            budget = budget or RetryBudget(self._timeout)
            has_output = False
            try:
                for part in self._stream(client, body, budget.seconds_left):
                    has_output = True
                    yield part
                return
            except failures.Rejection as rejection:
                if not has_output and (change := self._adapt(rejection, body)):
                    yield Retrying(change)
                    continue
                error = rejection.explain(self.endpoint, body["model"], self.api)
            if has_output or not isinstance(error, Busy):  # a retry would repeat text already shown
                raise error
            wait = budget.next_wait(error)
            yield Retrying(error.message, wait)
            time.sleep(wait)

    def _body(self, request: Request) -> Json:
        if not self._replays_reasoning:
            request = replace(request, items=quirks.without_reasoning(request.items))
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
        if name := quirks.refused_parameter(rejection, [n for n in self._optional if n in body]):
            del self._optional[name]
            return f"The model does not take {name!r}, so it is left out."
        return None

    @cached_property
    def _client(self) -> "openai.OpenAI":
        import openai

        may_use_environment = self.provider == "openai" and not self.endpoint.distrusted

        class Client(openai.OpenAI):
            @property
            def default_headers(self) -> dict[str, Any]:
                """The SDK adds headers from OPENAI_ORG_ID and the like, which may be secret."""
                if may_use_environment:
                    return {name: value for name, value in super().default_headers.items() if value}
                return {"Content-Type": "application/json", "User-Agent": self.user_agent}

        # The SDK's own retries are silent, and would retry an exhausted quota.
        key = self.endpoint.key or "no-key"
        return Client(base_url=self.endpoint.url, api_key=key, admin_api_key="", max_retries=0)

    def _stream(self, client: "openai.OpenAI", body: Json, seconds: float) -> Iterator[str | Reply]:
        import openai

        try:
            # This sends the same request as `client.responses.create(**body)`. It gives plain
            # dicts, and does not import the SDK's many types, which takes 0.1 s.
            with client.post(
                self._wire.PATH,
                body=body,
                options={"timeout": seconds},
                cast_to=object,
                stream=True,
                stream_cls=openai.Stream[object],
            ) as events:
                kind = events.response.headers.get("content-type", "")
                if "json" in kind or "html" in kind:
                    raise failures.not_a_stream(self.endpoint, self.api)
                events.response.stream = _capped(events.response.stream)
                yield from self._wire.read(cast(Iterable[Json], events))
        except openai.APITimeoutError:
            message = f"The model service timed out: it was silent for {self._timeout:g} s."
            raise ServiceError(message, hint="Try again, or raise COURSEBOT_TIMEOUT.") from None
        except openai.APIConnectionError as error:  # not chained: its cause can hold the key
            if "Connect" not in type(error.__cause__).__name__:
                raise failures.cut_short() from None
            hint = f"Check your network and {self.endpoint.url_name}, or use --provider none."
            raise ServiceError(f"Cannot connect to {self.endpoint.url}.", hint=hint) from None
        except openai.APIStatusError as error:
            raise failures.Rejection(
                error.status_code, error.body, error.response.headers
            ) from None
        except openai.APIError as error:
            raise failures.Rejection(None, error.body) from None
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            # The SDK validates nothing, so a malformed event surfaces as one of these.
            hint = f"Try again, and check that {self.endpoint.url_name} is a model service."
            raise ServiceError("The model's reply could not be read.", hint=hint) from None


def _capped(stream: Any) -> Any:
    """The response's bytes. Raises an error when they pass the size limit."""
    import httpx2

    class Capped(httpx2.SyncByteStream):
        def __iter__(self) -> Iterator[bytes]:
            size = 0
            for chunk in stream:
                if (size := size + len(chunk)) > MAX_REPLY_BYTES:
                    raise failures.incomplete("its reply passed the limit of 20 MB")
                yield chunk

        def close(self) -> None:
            stream.close()

    return Capped()
