"""Fetching from Learn: with progress, size limits and retries."""

import json
import time
from typing import TYPE_CHECKING, Any, NamedTuple

from coursebot.common.errors import ServiceError
from coursebot.common.json_values import Json
from coursebot.common.notices import CatalogRequested, Notify, Retrying, Working
from coursebot.common.reply_size import ACCEPTED_ENCODINGS, SizeLimit, Unreadable, unpacked
from coursebot.common.retry import Busy, RetryBudget
from coursebot.config import network

if TYPE_CHECKING:
    import httpx

_MAX_REDIRECTS = 5
_CONNECT_SECONDS = 10
TRY_LATER = "Check your network, then run coursebot sync."


class ReplyKind(NamedTuple):
    """What a download expects to get, and what its messages call it."""

    name: str
    media_type: str
    max_bytes: int
    service: str = "The site"


CATALOG = ReplyKind("catalog", "application/json", 100_000_000, "The catalog service")


class Refused(ServiceError):
    """The server answered with an HTTP status that another try would not change."""

    def __init__(self, service: str, status: int) -> None:
        super().__init__(f"{service} answered HTTP {status}.", hint=TRY_LATER)
        self.status = status


class Download:
    """One download, of one reply or of many pages."""

    def __init__(self, url: str, timeout: float, notify: Notify, kind: ReplyKind = CATALOG) -> None:
        import httpx

        self._name = kind.name
        self._service = kind.service
        self._client = httpx.Client(
            transport=network.make_transport(httpx, url),
            headers={"Accept": kind.media_type, **ACCEPTED_ENCODINGS},
            event_hooks={"request": [network.limit_socks_greeting]},
            trust_env=False,
        )
        self._timeout = timeout
        self._notify = notify
        self._size = SizeLimit(kind.max_bytes)

    def close(self) -> None:
        self._client.close()
        self._notify(Working(None))

    def get(self, url: str, params: Json | None = None, token: str | None = None) -> Json:
        """Fetch a JSON object, and try again while the server is busy."""
        budget = RetryBudget(self._timeout)
        while True:
            try:
                return parse_reply(self.get_once(url, params, token, budget.seconds_left))
            except Busy as busy:
                wait = budget.next_wait(busy)
                self._notify(Retrying(busy.message, wait, "catalog"))
                time.sleep(wait)

    def get_once(
        self, url: str, params: Json | None = None, token: str | None = None, seconds: float = 0
    ) -> bytearray:
        """Fetch a reply's bytes, with no second try. With no `seconds`, the usual timeout holds."""
        import httpx
        from socksio import SOCKSError

        self._notify(Working(f"Downloading the {self._name}", self._size.bytes))
        seconds = seconds or self._timeout
        timeout = httpx.Timeout(seconds, connect=min(seconds, _CONNECT_SECONDS))
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        try:
            target = httpx.URL(url).copy_merge_params(params) if params else url
            request = self._client.build_request("GET", target, headers=headers, timeout=timeout)
            return self._follow(request)
        except Unreadable as reason:
            raise too_large(reason, self._name) from None
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError, SOCKSError, OSError) as error:
            failure = self._explain(url, error)
            self._notify(CatalogRequested(f"GET {url.partition('?')[0]}", failure.message))
            raise failure from None

    def _explain(self, url: str, error: Exception) -> ServiceError:
        """Turn an error of the network into one that the user can act on."""
        import httpx

        if isinstance(error, httpx.ConnectError | httpx.ConnectTimeout):
            problem = "cannot be reached"
        elif isinstance(error, httpx.TimeoutException):
            problem = f"timed out: it was silent for {self._timeout:g} s (COURSEBOT_TIMEOUT)"
        else:
            problem = "sent a reply that broke off or could not be read"
        plain = ServiceError(f"{self._service} {problem}.", hint=TRY_LATER)
        if self._size.bytes:  # some bytes have arrived, so the connection itself works
            return plain
        return network.connection_error(url, error) or plain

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
                raise Busy(f"{self._service} is busy or down (HTTP {status}).", response.headers)
            if response.next_request is None:
                raise Refused(self._service, status)
            if not same_origin(str(request.url), str(response.next_request.url)):
                message = f"{self._service} redirected us to {response.next_request.url.host}."
                raise ServiceError(message, hint="Sign in to your network, or correct the URL.")
            request = response.next_request
        raise ServiceError(f"{self._service} redirects in circles.", hint=TRY_LATER)

    def _read(self, response: "httpx.Response") -> bytearray:
        length = response.headers.get("content-length", "")
        expected = int(length) if length.isdecimal() else 0
        self._size.check_length(expected)
        is_first_reply = not self._size.bytes
        body = bytearray()
        for chunk in unpacked(response.iter_raw(), response.headers.get("content-encoding", "")):
            self._size.add(chunk)
            body += chunk
            activity = f"Downloading the {self._name}"
            if is_first_reply and expected:  # both numbers count compressed bytes
                self._notify(Working(activity, response.num_bytes_downloaded, expected))
            else:
                self._notify(Working(activity, self._size.bytes, None))
        return body


def parse_reply(body: bytes | bytearray) -> Json:
    """Read a reply as a JSON object, or raise an error that says what it is instead."""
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


def too_large(reason: object, name: str = "catalog") -> ServiceError:
    hint = f"Check that the URL is that of the Learn {name}."
    return ServiceError(f"The {name} {reason}.", hint=hint)


def same_origin(first: str, second: str) -> bool:
    """Tell whether two URLs have the same scheme, host, port and user."""
    import httpx

    def origin(address: str) -> tuple[str, bytes, bytes]:
        url = httpx.URL(address)
        return url.scheme, url.netloc, url.userinfo

    try:
        return origin(first) == origin(second)
    except httpx.InvalidURL:
        return False


def _shown(url: "httpx.URL") -> str:
    """Return the URL with our own parameters only, because those of a mirror may hold a key."""
    ours = ("type", "locale", "api-version", "maxpagesize")
    query = "&".join(f"{name}={value}" for name, value in url.params.items() if name in ours)
    return f"{url.copy_with(query=None)}?{query}".rstrip("?")
