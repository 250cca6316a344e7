"""Turns a model service's error into ours, which names the cause and the fix."""

import re
from collections.abc import Mapping
from typing import Any

from coursebot.calling.links import guard
from coursebot.common.errors import ConfigError, ContextFull, CoursebotError, ServiceError
from coursebot.common.retry import Busy
from coursebot.common.text import one_line, shorten
from coursebot.config.endpoints import Endpoint

_QUOTA = r"insufficient_quota|credit_balance|spend_limit|usage_limit"
_RATE_LIMIT = r"rate_limit|slow_down|too_many_requests|^429\b"


class Rejection(Exception):
    """An error from the service, with an HTTP status or (None) from inside a 200 stream."""

    def __init__(
        self, status: int | None, body: Any, headers: Mapping[str, str] | None = None
    ) -> None:
        fields = body if isinstance(body, dict) else {"message": body}
        self.status = status
        self.headers = headers or {}
        self.code = f"{fields.get('code') or ''} {fields.get('type') or ''}".lower()
        self.param = str(fields.get("param") or "")
        self.reason = _quote(fields.get("message") or fields.get("detail"))

    @property
    def needs_responses_api(self) -> bool:
        return self._says("with reasoning_effort are not")

    def explain(self, endpoint: Endpoint, model: str, api: str) -> CoursebotError:
        model_name = "AZURE_OPENAI_DEPLOYMENT" if "AZURE" in endpoint.url_name else "OPENAI_MODEL"
        if re.search(_QUOTA, self.code):
            hint = "Add credit or raise the limit on the provider's billing page."
            return ServiceError("Your quota with the model provider is used up.", hint=hint)
        if "content_filter" in self.code:
            return incomplete("content_filter")
        if "context_length" in self.code or self._says(r"context (window|length|size)"):
            hint = "Ask a shorter question, or start again with /new."
            return ContextFull("The conversation does not fit in the model's context.", hint=hint)
        if self.status == 429 or re.search(_RATE_LIMIT, self.code):
            return Busy("The model service's rate limit was reached.", self.headers)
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
            message = f"The model or deployment {model!r} does not exist, or is closed to you."
            return ConfigError(message, hint=f"Check {model_name}, or pass --model.")
        if self.status == 401:  # its text is left out, since it echoes part of the key
            return ConfigError("The model service rejected the API key.", hint=endpoint.key_hint)
        if self.status == 403:
            hint = f"{endpoint.key_hint} A firewall or your region can also be the cause."
            return ConfigError(f"The model service refused access: {self.reason}", hint=hint)
        if self.status in (404, 405) and self.param != "input":
            message = f"{endpoint.url} does not offer the {api} API (HTTP {self.status})."
            return ConfigError(message, hint=_address_hint(endpoint, api))
        if (self.status or 0) >= 500 or re.search("server_error|overloaded", self.code):
            return Busy(f"The model service is overloaded or down: {self.reason}", self.headers)
        hint = "Run coursebot doctor to check the set-up. A local server may need --api chat."
        return ServiceError(f"The model service refused the request: {self.reason}", hint=hint)

    def _says(self, pattern: str) -> bool:
        return bool(re.search(pattern, self.reason, re.IGNORECASE))


def not_a_stream(endpoint: Endpoint, api: str) -> ServiceError:
    message = f"{endpoint.url} sent a web page or plain JSON, not a model's stream."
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
    return shorten(one_line(str(said or "no reason given")[:5000]), 300)
