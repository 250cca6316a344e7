"""The one module that uses the openai SDK. It is imported late, since that takes a second."""

import json
import re
from collections.abc import Generator, Iterator
from typing import Any

from coursebot.common.errors import ConfigError, CoursebotError, ServiceError
from coursebot.common.json_values import Json
from coursebot.common.notices import Notify, Sent
from coursebot.common.reply_size import ACCEPTED_ENCODINGS, Unreadable
from coursebot.config import network
from coursebot.config.endpoints import Endpoint
from coursebot.config.settings import ModelApi
from coursebot.models import body, failures, quirks

_HEADER_VARIABLES = "OPENAI_ORG_ID, OPENAI_PROJECT_ID or OPENAI_CUSTOM_HEADERS"


class Connection:
    """Sends requests to one model service, and turns network failures into our errors."""

    def __init__(self, endpoint: Endpoint, provider: str, timeout: float, notify: Notify) -> None:
        import httpx2
        import openai

        self._endpoint = endpoint
        self._provider = provider
        self._timeout = timeout
        self._notify = notify

        transport = network.make_transport(httpx2, endpoint.url)
        http_client = httpx2.Client(
            transport=body.limited(transport, timeout),
            headers=ACCEPTED_ENCODINGS,
            event_hooks={"request": [self._before_sending, network.limit_socks_greeting]},
            follow_redirects=True,
            trust_env=False,
        )
        self._client = openai.OpenAI(
            base_url=endpoint.url,
            api_key=endpoint.key or "no-key",
            admin_api_key="",
            max_retries=0,  # The SDK's own retries are silent, and would retry an exhausted quota.
            http_client=http_client,
        )

        # The SDK adds headers from OPENAI_ORG_ID and the like. They are not for other services.
        self._headers: Json = dict.fromkeys(self._client.default_headers, openai.omit)
        self._headers["Content-Type"] = "application/json"
        self._headers["User-Agent"] = self._client.user_agent
        if provider == "openai" and (endpoint.is_official or endpoint.is_from_shell):
            self._headers |= _checked_headers(self._client.default_headers)

    def _before_sending(self, request: Any) -> None:
        """Report that a request is leaving, and put the key in the header that the host reads."""
        self._notify(Sent())
        if "authorization" not in request.headers:
            # httpx2 removes that header on a redirect to another host. This one must go too.
            request.headers.pop("api-key", None)
        elif self._endpoint.key and not self._endpoint.signs_in:
            quirks.send_key_as_api_key(request.headers, request.url.host, self._provider)

    def events(self, request: Json, seconds: float, api: ModelApi) -> Generator[Json, None, None]:
        """Send a request, and yield the reply's events as plain dicts.

        Raises Rejection if the service refuses the request.
        """
        import httpx2
        import openai
        from socksio import SOCKSError

        arguments: Json = request | {"timeout": seconds, "extra_headers": self._headers}
        stream: Any
        try:
            # We parse the stream ourselves: building the SDK's event types takes 0.35 s.
            if api == "responses":
                stream = self._client.responses.with_streaming_response.create(**arguments)
            else:
                stream = self._client.chat.completions.with_streaming_response.create(**arguments)
            with stream as response:
                yield from self._read(response.http_response, api)
        except (openai.APITimeoutError, httpx2.TimeoutException, body.Silence):
            raise self._timed_out() from None
        except openai.APIConnectionError as error:  # It is not chained: its cause can hold the key.
            raise self._no_reply(error.__cause__) from None
        except openai.APIStatusError as error:
            if error.status_code == 407:
                raise self._no_reply(httpx2.ProxyError("HTTP 407: it wants a password")) from None
            raise failures.Rejection(
                error.status_code, error.body, error.response.headers
            ) from None
        except (httpx2.HTTPError, Unreadable, OSError, SOCKSError) as error:
            raise self._no_reply(error) from None

    def _read(self, response: Any, api: ModelApi) -> Iterator[Json]:
        """Yield the events of a response, whether it is a stream or one JSON document."""
        import httpx2

        content: body.Body = response.extensions["body"]
        start = content.first_character()
        if start == b"<":
            raise failures.not_a_reply(self._endpoint, api, "a web page")
        if start in (b"{", b"["):
            whole_reply = json.loads(content.whole())
            yield quirks.whole_reply_as_event(whole_reply, self._endpoint, api)
            return

        response.headers["content-type"] = "text/event-stream"  # Gateways may give another type.
        for raw_event in httpx2.EventSource(response, max_event_size=body.MAX_REPLY_BYTES):
            if raw_event.data.startswith("[DONE]"):
                return
            event: Any = raw_event.json() if raw_event.data.strip() else {}
            if event.get("error"):
                raise failures.Rejection(None, event["error"])
            if quirks.is_still_thinking(event):
                content.note_life()
            elif not quirks.is_ping(event):
                yield event
                content.note_progress()

    def _timed_out(self) -> ServiceError:
        message = (
            f"The model service timed out: none of its reply came for {self._timeout:g} s or more."
        )
        if proxy := network.proxy_for(self._endpoint.url):
            message += f" The request went through the proxy {proxy}."
        return ServiceError(message, hint="Try again, or raise COURSEBOT_TIMEOUT.")

    def _no_reply(self, cause: BaseException | None) -> CoursebotError:
        """Return the error for a request that got no usable reply, with its likely cause."""
        endpoint = self._endpoint
        if isinstance(cause, body.Silence):
            return self._timed_out()
        if isinstance(cause, Unreadable):
            hint = f"Ask for less at once, and check that {endpoint.url_name} is a model service."
            return ServiceError(f"The model's reply {cause}.", hint=hint)
        if known := network.connection_error(endpoint.url, cause):
            return known
        if "Connect" not in type(cause).__name__:
            return failures.cut_short()
        hint = f"Check your network and {endpoint.url_name}, or use --provider none."
        return ServiceError(f"Cannot connect to {endpoint.url}.", hint=hint)


def _checked_headers(headers: dict[str, Any]) -> dict[str, str]:
    """Return the headers that have a value. Raise ConfigError if one of them cannot be sent."""
    checked = {}
    for name, value in headers.items():
        if not isinstance(value, str) or not value.strip():
            continue
        checked[name] = value.strip()
        if not re.fullmatch(r"[\w-]+:[ -~]+", f"{name}:{checked[name]}", re.ASCII):
            message = f"{_HEADER_VARIABLES} has a character that an HTTP header cannot have."
            raise ConfigError(message, hint="Correct it, or unset it.")
    return checked
