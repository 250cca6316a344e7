"""Turns a model service's error into ours, which names the cause and the fix."""

import contextlib
import itertools
import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from coursebot.calling.links import guard
from coursebot.common.errors import ConfigError, ContextFull, CoursebotError, ServiceError
from coursebot.common.json_values import Json
from coursebot.common.retry import Busy
from coursebot.common.secrets import HIDDEN, Secrets
from coursebot.common.text import one_line, shorten
from coursebot.config.endpoints import Endpoint
from coursebot.config.settings import ModelApi

_QUOTA = r"insufficient_quota|credit_balance|spend_limit|usage_limit"
_RATE_LIMIT = r"rate_limit|slow_down|too_many_requests|^429\b"
_WRONG_KEY = r"(incorrect|invalid|wrong) [\w -]{0,20}key|key (is )?(not valid|invalid|expired)"
_SECONDS_PER_UNIT = {"ms": 0.001, "mil": 0.001, "s": 1, "m": 60, "h": 3600}
_MOST_LAYERS = 5


class ToolUseFailed(ServiceError):
    """The model wrote a call that cannot be used, or one where it should have answered."""


class NotUnderstood(ServiceError):
    """The service refused the request, and we cannot tell why."""


class Rejection(Exception):
    """An error from the service. Its status is None if it came inside a successful stream."""

    def __init__(
        self, status: int | None, body: Any, headers: Mapping[str, str] | None = None
    ) -> None:
        layers = list(itertools.islice(_layers_of(body), _MOST_LAYERS))
        self.code = _codes_in(layers)
        self.status = status or _status_in(self.code)
        self.headers = headers or {}
        self.param = " ".join(str(layer["param"]) for layer in layers if layer.get("param"))
        self.text = _messages_in(layers)

    @property
    def is_bad_request(self) -> bool:
        """Tell whether the service objects to the request itself, so that a change may help."""
        if self.status:
            return self.status in (400, 422)
        return "tool_use_failed" in self.code or self.cannot_read_reasoning

    @property
    def needs_responses_api(self) -> bool:
        """Tell whether the model cannot call tools over Chat Completions."""
        return self._says("with reasoning_effort are not")

    @property
    def cannot_read_reasoning(self) -> bool:
        """Tell whether the service cannot decrypt the reasoning that we sent back to it."""
        return "invalid_encrypted_content" in self.code

    def explain(
        self, endpoint: Endpoint, model: str, api: ModelApi, secrets: Secrets
    ) -> CoursebotError:
        """Return our own error for this rejection. The first cause that fits is the one named."""
        reason = _quote(secrets.hide_parts(self.text))
        return (
            self._limit_error(reason)
            or self._model_error(endpoint, model, reason)
            or self._access_error(endpoint, api, reason)
            or self._other_error(reason)
        )

    def _limit_error(self, reason: str) -> CoursebotError | None:
        """Return the error for a quota, a content filter, a size limit or a rate limit."""
        if self.status == 402 or re.search(_QUOTA, self.code):
            message = f"Your quota with the model provider is used up: {reason}"
            hint = "Add credit or raise the limit on the provider's billing page."
            return ServiceError(message, hint=hint)
        if "content_filter" in self.code:
            return incomplete("content_filter")
        if "context_length" in self.code or self._says(r"context (window|length|size)"):
            hint = "Ask a shorter question, or start again with /new."
            return ContextFull("The conversation does not fit in the model's context.", hint=hint)
        if self.status == 413 or self._says("request too large"):  # Waiting would not help.
            hint = "Ask a shorter question, start again with /new, or raise your account's limit."
            return ContextFull(f"The request is too large for the service: {reason}", hint=hint)
        if self.status == 429 or re.search(_RATE_LIMIT, self.code):
            message = f"The model service's rate limit was reached: {reason}"
            return Busy(message, self.headers, _wait_in(self.text))
        return None

    def _model_error(self, endpoint: Endpoint, model: str, reason: str) -> CoursebotError | None:
        """Return the error for a model that fails to call tools, or that does not exist."""
        setting = "AZURE_OPENAI_DEPLOYMENT" if "AZURE" in endpoint.url_name else "OPENAI_MODEL"
        if "tool_use_failed" in self.code:
            message = f"The service refused the model's tool call: {reason}"
            return ToolUseFailed(message, hint="Try again, or try another model.")
        if self.needs_responses_api:
            message = f"{model} cannot call tools over Chat Completions."
            return ConfigError(message, hint="Use --api responses.")
        if self._says("does not support tools"):
            message = f"{model} cannot call tools."
            return ConfigError(message, hint=f"Set {setting} to one that can.")
        has_not_found_code = re.search("model_not_found|deploymentnotfound", self.code)
        says_not_found = self.status == 404 and self._says(r"\b(model|deployment)\b")
        if has_not_found_code or says_not_found:
            message = f"The model or deployment {model!r} does not exist, or is closed to you: "
            return ConfigError(message + reason, hint=f"Check {setting}, or pass --model.")
        return None

    def _access_error(
        self, endpoint: Endpoint, api: ModelApi, reason: str
    ) -> CoursebotError | None:
        """Return the error for a wrong key, a missing permission or a wrong address."""
        blames_key = "invalid_api_key" in self.code or self._says(_WRONG_KEY)
        if self.status in (400, 401) and blames_key:
            message = f"The model service rejected the API key: {reason}"
            return ConfigError(message, hint=endpoint.key_hint)
        if self.status in (401, 403):
            causes = "The key's permissions, a firewall or your region can also be the cause."
            hint = f"{endpoint.key_hint} {causes}"
            return ConfigError(f"The model service refused access: {reason}", hint=hint)
        if self.status in (404, 405) and self.param != "input":
            message = f"{endpoint.url} does not offer the {api} API (HTTP {self.status})."
            return ConfigError(message, hint=_address_hint(endpoint, api))
        return None

    def _other_error(self, reason: str) -> CoursebotError:
        """Return the error for a service that is down, or for a cause that we do not know."""
        has_server_error_status = self.status is not None and self.status >= 500
        if has_server_error_status or re.search("server_error|overloaded", self.code):
            message = f"The model service is overloaded or down: {reason}"
            return Busy(message, self.headers, _wait_in(self.text))
        hint = "Run coursebot doctor to check the set-up. A local server may need --api chat."
        return NotUnderstood(f"The model service refused the request: {reason}", hint=hint)

    def _says(self, pattern: str) -> bool:
        return bool(re.search(pattern, self.text, re.IGNORECASE))


def _layers_of(body: Any) -> Iterator[Json]:
    """Yield an error, and then each error that is wrapped inside it.

    Gateways wrap a provider's error: in a list, under "error", or as JSON in a string.
    """
    if isinstance(body, str) and body.lstrip().startswith(("{", "[")):
        with contextlib.suppress(ValueError, RecursionError):
            body = json.loads(body)
    if isinstance(body, list) and body:
        body = body[0]
    if not isinstance(body, dict):
        yield {"message": body}
        return
    yield body

    inner = body.get("error")
    metadata = body.get("metadata")
    if not inner and isinstance(metadata, dict):
        inner = metadata.get("raw")
    if inner:
        yield from _layers_of(inner)


def _codes_in(layers: list[Json]) -> str:
    """Return the error codes of all the layers, as one text in lower case."""
    codes = []
    for layer in layers:
        for key in ("code", "type", "status"):
            if layer.get(key):
                codes.append(str(layer[key]))
    return " ".join(codes).lower()


def _status_in(code: str) -> int | None:
    """Return the HTTP status that some servers give as the code of an error in a stream."""
    status = re.match(r"[45]\d\d\b", code)
    return int(status[0]) if status else None


def _messages_in(layers: list[Json]) -> str:
    """Return the messages of all the layers as one text, with the provider's own words first."""
    messages = []
    for layer in reversed(layers):
        message = layer.get("message") or layer.get("detail") or layer.get("msg")
        if message:
            messages.append(str(message)[:5000])
    return " ".join(messages)


def _wait_in(text: str) -> float | None:
    """Read the seconds to wait from "try again in 1m3.5s" or "retry after 6 seconds"."""
    amount = r"(\d{1,6}(?:\.\d+)?) ?(ms|mil|h|m|s)[a-z]*,? ?"
    wait = re.search(rf"(?:again|retry)\w* (?:in|after) ((?:{amount})+)", text.lower())
    if not wait:
        return None
    amounts = re.findall(amount, wait[1])
    return sum(float(number) * _SECONDS_PER_UNIT[unit] for number, unit in amounts)


def not_a_reply(endpoint: Endpoint, api: ModelApi, what: object) -> ServiceError:
    """Return the error for a response that is not from a model, such as a web page."""
    message = f"{endpoint.url} sent no model's reply, but {_quote(what)}."
    hint = f"Your network may want a sign-in. {_address_hint(endpoint, api)}"
    return ServiceError(message, hint=hint)


def _address_hint(endpoint: Endpoint, api: ModelApi) -> str:
    other = "chat" if api == "responses" else "responses"
    return f"Check {endpoint.url_name} (a local server's ends in /v1), or try --api {other}."


def cut_short() -> ServiceError:
    """Return the error for a stream that ended before its last event."""
    hint = "Try again. If it keeps happening, check your network and the base URL."
    return ServiceError("The model's reply broke off before its end.", hint=hint)


def incomplete(reason: Any) -> ServiceError:
    """Return the error for a reply that the service stopped, for example at a length limit."""
    if reason == "content_filter":
        message = "The provider's content filter blocked this turn."
        return ServiceError(message, hint="Put the question in other words.")
    message = f"The model stopped before it had finished ({_quote(reason)})."
    return ServiceError(message, hint="Ask for less at once, or use a model with more room.")


def refused(reason: Any) -> ServiceError:
    """Return the error for a model that refused to answer. Its links are removed."""
    message = f"The model refused to answer: {guard(_quote(reason), frozenset())}"
    return ServiceError(message, hint="Put the question in other words.")


def _quote(said: Any) -> str:
    """Return the service's words as one short line that is safe to show."""
    text = one_line(str(said or "no reason given")[:5000])
    # Services echo a wrong key with its middle replaced by stars or dots.
    without_keys = re.sub(r"\S*\w(?:\*{3,}|\.{3}(?=\w))\S*", HIDDEN, text)
    return shorten(without_keys, 300)
