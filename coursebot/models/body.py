"""The bytes of a model's reply, with limits on their size and on the time without content."""

import itertools
import time
from collections.abc import Iterator
from typing import Any

from coursebot.common.reply_size import SizeLimit, unpacked

MAX_REPLY_BYTES = 20_000_000
MAX_ERROR_BYTES = 100_000


class Silence(Exception):
    """The service keeps the connection open, but sends nothing of the reply."""


class Body:
    def __init__(self, raw: Any, encoding: str, *, is_error: bool, seconds: float) -> None:
        self._seconds, self._is_error = seconds, is_error
        self.chunks = self._limited(unpacked(raw, encoding))
        self.note_progress()

    def note_progress(self) -> None:
        self._deadline = time.monotonic() + self._seconds

    def first_character(self) -> bytes:
        """It tells JSON, a web page and a stream apart. Gateways mislabel all three."""
        for chunk in self.chunks:
            if start := chunk.removeprefix(b"\xef\xbb\xbf").lstrip():
                self.chunks = itertools.chain([start], self.chunks)
                return start[:1]
        return b""

    def whole(self) -> bytes:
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
                return  # the start of an error is enough
            if is_late:
                raise Silence


def limit(response: Any, seconds: float) -> None:
    """Put a Body between an httpx2 response and whatever reads it."""
    import httpx2

    raw, encoding = response.stream, response.headers.pop("content-encoding", "")
    body = Body(raw, encoding, is_error=not response.is_success, seconds=seconds)

    class Limited(httpx2.SyncByteStream):
        def __iter__(self) -> Iterator[bytes]:
            return body.chunks

        def close(self) -> None:
            raw.close()

    response.stream, response.extensions["body"] = Limited(), body
