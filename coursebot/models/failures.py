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

_QUOTA = r"insufficient_quota|credit_balance|spend_limit|usage_limit"
_RATE_LIMIT = r"rate_limit|slow_down|too_many_requests|^429\b"
_WRONG_KEY = r"(incorrect|invalid|wrong) [\w -]{0,20}key|key (is )?(not valid|invalid|expired)"
_SECONDS = {"ms": 0.001, "mil": 0.001, "s": 1, "m": 60, "h": 3600}
_MOST_LAYERS = 5


class ToolUseFailed(ServiceError):
    """The model wrote a call that cannot be used, or one where it should have answered."""


class NotUnderstood(ServiceError):
    """The service refused the request, and we cannot tell why."""


class Rejection(Exception):
    """An error from the service, with an HTTP status or (None) from inside a 200 stream."""

    def __init__(
        self, status: int | None, body: Any, headers: Mapping[str, str] | None = None
    ) -> None:
        layers = list(itertools.islice(_layers_of(body), _MOST_LAYERS))
        codes = (layer.get(key) for layer in layers for key in ("code", "type", "status"))
        self.code = " ".join(str(code) for code in codes if code).lower()
        # In a stream, some servers give the HTTP status as the code.
        self.status = status or next(map(int, re.findall(r"^[45]\d\d\b", self.code)), None)
        self.headers = headers or {}
        self.param = " ".join(str(layer["param"]) for layer in layers if layer.get("param"))
        said = [str(text)[:5000] for layer in layers if (text := _message_in(layer))]
        self.text = " ".join(reversed(said))  # the provider's own words first

    @property
    def is_bad_request(self) -> bool:
        is_in_a_stream = "tool_use_failed" in self.code or self.cannot_read_reasoning
        return self.status in (400, 422) or (not self.status and is_in_a_stream)

    @property
    def needs_responses_api(self) -> bool:
        return self._says("with reasoning_effort are not")

    @property
    def cannot_read_reasoning(self) -> bool:
        return "invalid_encrypted_content" in self.code

    def explain(self, endpoint: Endpoint, model: str, api: str, secrets: Secrets) -> CoursebotError:
        reason = _quote(secrets.hide_parts(self.text))
        model_name = "AZURE_OPENAI_DEPLOYMENT" if "AZURE" in endpoint.url_name else "OPENAI_MODEL"
        if self.status == 402 or re.search(_QUOTA, self.code):
            hint = "Add credit or raise the limit on the provider's billing page."
            return ServiceError(
                f"Your quota with the model provider is used up: {reason}", hint=hint
            )
        if "content_filter" in self.code:
            return incomplete("content_filter")
        if "context_length" in self.code or self._says(r"context (window|length|size)"):
            hint = "Ask a shorter question, or start again with /new."
            return ContextFull("The conversation does not fit in the model's context.", hint=hint)
        if self.status == 413 or self._says("request too large"):  # waiting would not help
            hint = "Ask a shorter question, start again with /new, or raise your account's limit."
            return ContextFull(f"The request is too large for the service: {reason}", hint=hint)
        if self.status == 429 or re.search(_RATE_LIMIT, self.code):
            message = f"The model service's rate limit was reached: {reason}"
            return Busy(message, self.headers, _wait_in(self.text))
        if "tool_use_failed" in self.code:
            message = f"The service refused the model's tool call: {reason}"
            return ToolUseFailed(message, hint="Try again, or try another model.")
        if self.needs_responses_api:
            message = f"{model} cannot call tools over Chat Completions."
            return ConfigError(message, hint="Use --api responses.")
        if self._says("does not support tools"):
            return ConfigError(
                f"{model} cannot call tools.", hint=f"Set {model_name} to one that can."
            )
        if re.search("model_not_found|deploymentnotfound", self.code) or (
            self.status == 404 and self._says(r"\b(model|deployment)\b")
        ):
            message = f"The model or deployment {model!r} does not exist, or is closed to you: "
            return ConfigError(message + reason, hint=f"Check {model_name}, or pass --model.")
        if self.status in (400, 401) and ("invalid_api_key" in self.code or self._says(_WRONG_KEY)):
            message = f"The model service rejected the API key: {reason}"
            return ConfigError(message, hint=endpoint.key_hint)
        if self.status in (401, 403):
            causes = "The key's permissions, a firewall or your region can also be the cause."
            hint = f"{endpoint.key_hint} {causes}"
            return ConfigError(f"The model service refused access: {reason}", hint=hint)
        if self.status in (404, 405) and self.param != "input":
            message = f"{endpoint.url} does not offer the {api} API (HTTP {self.status})."
            return ConfigError(message, hint=_address_hint(endpoint, api))
        if (self.status or 0) >= 500 or re.search("server_error|overloaded", self.code):
            return Busy(
                f"The model service is overloaded or down: {reason}",
                self.headers,
                _wait_in(self.text),
            )
        hint = "Run coursebot doctor to check the set-up. A local server may need --api chat."
        return NotUnderstood(f"The model service refused the request: {reason}", hint=hint)

    def _says(self, pattern: str) -> bool:
        return bool(re.search(pattern, self.text, re.IGNORECASE))


def _layers_of(body: Any) -> Iterator[Json]:
    """Gateways wrap a provider's error: in a list, under "error", or as JSON in a string."""
    if isinstance(body, str) and body.lstrip().startswith(("{", "[")):
        with contextlib.suppress(ValueError, RecursionError):
            body = json.loads(body)
    body = body[0] if isinstance(body, list) and body else body
    if not isinstance(body, dict):
        yield {"message": body}
        return
    yield body
    metadata = body.get("metadata")
    if inner := body.get("error") or (isinstance(metadata, dict) and metadata.get("raw")):
        yield from _layers_of(inner)


def _message_in(layer: Json) -> Any:
    return layer.get("message") or layer.get("detail") or layer.get("msg")


def _wait_in(text: str) -> float | None:
    """From "try again in 1m3.5s" or "retry after 6 seconds"."""
    amount = r"(\d{1,6}(?:\.\d+)?) ?(ms|mil|h|m|s)[a-z]*,? ?"
    wait = re.search(rf"(?:again|retry)\w* (?:in|after) ((?:{amount})+)", text.lower())
    return (
        sum(float(n) * _SECONDS[unit] for n, unit in re.findall(amount, wait[1])) if wait else None
    )


def not_a_reply(endpoint: Endpoint, api: str, what: object) -> ServiceError:
    message = f"{endpoint.url} sent no model's reply, but {_quote(what)}."
    return ServiceError(
        message, hint=f"Your network may want a sign-in. {_address_hint(endpoint, api)}"
    )


def _address_hint(endpoint: Endpoint, api: str) -> str:
    other = "chat" if api == "responses" else "responses"
    return f"Check {endpoint.url_name} (a local server's ends in /v1), or try --api {other}."


def cut_short() -> ServiceError:
    hint = "Try again. If it keeps happening, check your network and the base URL."
    return ServiceError("The model's reply broke off before its end.", hint=hint)


def incomplete(reason: Any) -> ServiceError:
    if reason == "content_filter":
        message = "The provider's content filter blocked this turn."
        return ServiceError(message, hint="Put the question in other words.")
    message = f"The model stopped before it had finished ({_quote(reason)})."
    return ServiceError(message, hint="Ask for less at once, or use a model with more room.")


def refused(reason: Any) -> ServiceError:
    message = f"The model refused to answer: {guard(_quote(reason), frozenset())}"
    return ServiceError(message, hint="Put the question in other words.")


def _quote(said: Any) -> str:
    """Services echo a wrong key with its middle replaced by stars or dots."""
    text = one_line(str(said or "no reason given")[:5000])
    return shorten(re.sub(r"\S*\w(?:\*{3,}|\.{3}(?=\w))\S*", HIDDEN, text), 300)
