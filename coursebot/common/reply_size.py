"""Limits on a service's reply, checked while it is unpacked and before it is parsed."""

import zlib
from collections.abc import Iterable, Iterator

ACCEPTED_ENCODINGS = {"Accept-Encoding": "gzip"}
# Parsed JSON takes far more memory than its text: up to 200 bytes for each object.
MAX_CONTAINERS = 1_000_000
MAX_VALUES = 5_000_000
_PIECE = 1 << 16


class Unreadable(Exception):
    """Its message finishes the sentence "The reply ..."."""


class SizeLimit:
    def __init__(self, max_bytes: int) -> None:
        self.max_bytes = max_bytes
        self.bytes = self._containers = self._values = 0

    def check_length(self, coming: int) -> None:
        if self.bytes + coming > self.max_bytes:
            raise Unreadable(f"is larger than the limit of {self.max_bytes // 10**6} MB")

    def add(self, chunk: bytes) -> None:
        self.check_length(len(chunk))
        self.bytes += len(chunk)
        self._containers += chunk.count(b"{") + chunk.count(b"[")
        self._values += chunk.count(b",")
        if self._containers > MAX_CONTAINERS or self._values > MAX_VALUES:
            limits = f"{MAX_CONTAINERS:,} objects and lists, or {MAX_VALUES:,} values"
            raise Unreadable(f"has more than the limit of {limits}")


def unpacked(chunks: Iterable[bytes], content_encoding: str) -> Iterator[bytes]:
    """In small pieces. httpx unpacks a whole chunk at once, and a small one can hold gigabytes."""
    encodings = [e for e in content_encoding.lower().replace(",", " ").split() if e != "identity"]
    if len(encodings) > 1 or {"br", "zstd"}.intersection(encodings):
        raise Unreadable("is compressed twice, or in a way that we did not ask for")
    if not {"gzip", "x-gzip", "deflate"}.intersection(encodings):
        yield from chunks
        return
    unpacker = zlib.decompressobj(32 + zlib.MAX_WBITS)  # 32: either kind of header
    try:
        for chunk in chunks:
            yield (piece := unpacker.decompress(chunk, _PIECE))
            while len(piece) == _PIECE:
                yield (piece := unpacker.decompress(unpacker.unconsumed_tail, _PIECE))
            if unpacker.eof:
                return
    except zlib.error:
        raise Unreadable("is compressed, but damaged") from None
