"""Fetching JSON from Learn: with progress, size limits and retries."""

import json
import time
from typing import TYPE_CHECKING, Any

from coursebot.common.errors import ServiceError
from coursebot.common.json_values import Json
from coursebot.common.notices import CatalogRequested, Notify, Retrying, Working
from coursebot.common.reply_size import ACCEPTED_ENCODINGS, SizeLimit, Unreadable, unpacked
from coursebot.common.retry import Busy, RetryBudget
from coursebot.config import network

if TYPE_CHECKING:
    import httpx

MAX_CATALOG_BYTES = 100_000_000
_MAX_REDIRECTS = 5
_CONNECT_SECONDS = 10
_TRY_LATER = "Check your network, then run coursebot sync."


class Refused(ServiceError):
    def __init__(self, status: int) -> None:
        super().__init__(f"The catalog service answered HTTP {status}.", hint=_TRY_LATER)
        self.status = status


class Download:
    """One download, of one reply or of many pages."""

    def __init__(self, url: str, timeout: float, notify: Notify) -> None:
        import httpx

        self._client = httpx.Client(
            transport=network.make_transport(httpx, url),
            headers={"Accept": "application/json", **ACCEPTED_ENCODINGS},
            event_hooks={"request": [network.limit_socks_greeting]},
            trust_env=False,
        )
        self._timeout = timeout
        self._notify = notify
        self._size = SizeLimit(MAX_CATALOG_BYTES)

    def close(self) -> None:
        self._client.close()
        self._notify(Working(None))

    def get(self, url: str, params: Json | None = None, token: str | None = None) -> Json:
        import httpx
        from socksio import SOCKSError

        budget = RetryBudget(self._timeout)
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        while True:
            self._notify(Working("Downloading the catalog", self._size.bytes))
            seconds = budget.seconds_left
            timeout = httpx.Timeout(seconds, connect=min(seconds, _CONNECT_SECONDS))
            try:
                target = httpx.URL(url).copy_merge_params(params) if params else url
                request = self._client.build_request(
                    "GET", target, headers=headers, timeout=timeout
                )
                return parse_reply(self._follow(request))
            except Busy as busy:
                wait = budget.next_wait(busy)
                self._notify(Retrying(busy.message, wait))
                time.sleep(wait)
                continue
            except Unreadable as reason:
                raise too_large(reason) from None
            except (httpx.HTTPError, httpx.InvalidURL, UnicodeError, SOCKSError, OSError) as error:
                failure = self._explain(url, error)
                self._notify(CatalogRequested(f"GET {url.partition('?')[0]}", failure.message))
                raise failure from None

    def _explain(self, url: str, error: Exception) -> ServiceError:
        import httpx

        if isinstance(error, httpx.ConnectError | httpx.ConnectTimeout):
            problem = "cannot be reached"
        elif isinstance(error, httpx.TimeoutException):
            problem = f"timed out: it was silent for {self._timeout:g} s (COURSEBOT_TIMEOUT)"
        else:
            problem = "sent a reply that broke off or could not be read"
        plain = ServiceError(f"The catalog service {problem}.", hint=_TRY_LATER)
        return plain if self._size.bytes else network.connection_error(url, error) or plain

    def _follow(self, request: "httpx.Request") -> bytearray:
        """Follow redirects within one origin. Another origin must not get our token."""
        from httpx import ProxyError

        for _ in range(_MAX_REDIRECTS + 1):
            response = self._client.send(request, stream=True)
            try:
                status = response.status_code
                self._notify(CatalogRequested(f"GET {_shown(request.url)}", f"HTTP {status}"))
                if status == 200:
                    return self._read(response)
            finally:
                response.close()
            if status == 407:
                raise ProxyError("HTTP 407: it wants a user name and password")
            if status == 429 or status >= 500:
                raise Busy(
                    f"The catalog service is busy or down (HTTP {status}).", response.headers
                )
            if response.next_request is None:
                raise Refused(status)
            if not same_origin(str(request.url), str(response.next_request.url)):
                message = f"The catalog service redirected us to {response.next_request.url.host}."
                raise ServiceError(message, hint="Sign in to your network, or correct the URL.")
            request = response.next_request
        raise ServiceError("The catalog service redirects in circles.", hint=_TRY_LATER)

    def _read(self, response: "httpx.Response") -> bytearray:
        length = response.headers.get("content-length", "")
        expected = int(length) if length.isdecimal() else 0
        self._size.check_length(expected)
        only_reply = not self._size.bytes
        body = bytearray()
        for chunk in unpacked(response.iter_raw(), response.headers.get("content-encoding", "")):
            self._size.add(chunk)
            body += chunk
            # The length is that of the compressed reply.
            done = response.num_bytes_downloaded if only_reply and expected else self._size.bytes
            self._notify(
                Working(
                    "Downloading the catalog", done, expected if only_reply and expected else None
                )
            )
        return body


def parse_reply(body: bytes | bytearray) -> Json:
    if body[:100].lstrip().startswith(b"<"):
        message = "The catalog's address gave a web page, not JSON."
        raise ServiceError(message, hint="Sign in to your network, or correct the URL.")
    try:
        reply: Any = json.loads(body)
    except (ValueError, RecursionError):
        reply = None
    if not isinstance(reply, dict):
        message = "The catalog is not a JSON object: it is cut short, damaged or nested too deeply."
        raise ServiceError(message, hint="Run coursebot sync to try again.")
    return reply


def too_large(reason: object) -> ServiceError:
    return ServiceError(
        f"The catalog {reason}.", hint="Check that the URL is that of the Learn catalog."
    )


def same_origin(first: str, second: str) -> bool:
    import httpx

    try:
        one, other = ((u.scheme, u.netloc, u.userinfo) for u in map(httpx.URL, (first, second)))
    except httpx.InvalidURL:
        return False
    return one == other


def _shown(url: "httpx.URL") -> str:
    """The URL with our own parameters only: a mirror's may hold a key."""
    ours = ("type", "locale", "api-version", "maxpagesize")
    query = "&".join(f"{name}={value}" for name, value in url.params.items() if name in ours)
    return f"{url.copy_with(query=None)}?{query}"
