"""The bytes of a model's reply, with limits on their size and on the time without content."""

import codecs
import itertools
import time
from collections.abc import Iterator
from typing import Any

from coursebot.common.reply_size import SizeLimit, unpacked

MAX_REPLY_BYTES = 20_000_000
MAX_ERROR_BYTES = 100_000
TIMEOUTS_OF_THINKING = 10  # how long a service may say that it is alive, and send nothing else


class Silence(Exception):
    """The service keeps the connection open, but sends nothing of the reply."""


class Body:
    """The body of one HTTP response. Reading it fails if it is too large or too slow."""

    def __init__(self, raw: Any, encoding: str, *, is_error: bool, seconds: float) -> None:
        self._seconds = seconds
        self._is_error = is_error
        self.chunks = self._limited(unpacked(raw, encoding))
        self.note_progress()

    def note_progress(self) -> None:
        """Restart both time limits, because a part of the reply has arrived."""
        self._latest_deadline = time.monotonic() + TIMEOUTS_OF_THINKING * self._seconds
        self.note_life()

    def note_life(self) -> None:
        """Restart the timeout, up to the latest deadline, because the service is alive."""
        self._deadline = min(time.monotonic() + self._seconds, self._latest_deadline)

    def first_character(self) -> bytes:
        """Return the first character that is not white space, and leave it to be read again.

        It tells JSON, a web page and a stream apart. Gateways mislabel all three.
        """
        for chunk in self.chunks:
            start = chunk.removeprefix(codecs.BOM_UTF8).lstrip()
            if start:
                self.chunks = itertools.chain([start], self.chunks)
                return start[:1]
        return b""

    def whole(self) -> bytes:
        """Read the body to its end, and return it."""
        content = bytearray()
        for chunk in self.chunks:
            content += chunk
            if chunk.strip():
                self.note_progress()
        return bytes(content)

    def _limited(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        size = SizeLimit(MAX_REPLY_BYTES)
        for chunk in chunks:
            size.add(chunk)
            yield chunk
            is_late = time.monotonic() > self._deadline
            if self._is_error and (is_late or size.bytes > MAX_ERROR_BYTES):
                return  # The start of an error is enough.
            if is_late:
                raise Silence


def limited(transport: Any, seconds: float) -> Any:
    """Wrap an httpx2 transport, so that each response is read through a Body."""
    import httpx2

    class LimitedStream(httpx2.SyncByteStream):
        def __init__(self, body: Body, response: Any) -> None:
            self._body = body
            self._response = response

        def __iter__(self) -> Iterator[bytes]:
            return self._body.chunks

        def close(self) -> None:
            self._response.close()

    class LimitedTransport(httpx2.BaseTransport):
        def handle_request(self, request: httpx2.Request) -> httpx2.Response:
            raw = transport.handle_request(request)
            encoding = raw.headers.pop("content-encoding", "")
            body = Body(raw.stream, encoding, is_error=not raw.is_success, seconds=seconds)
            return httpx2.Response(
                raw.status_code,
                headers=raw.headers,
                stream=LimitedStream(body, raw),
                extensions={"body": body},
            )

    return LimitedTransport()
