"""Limits on a service's reply, checked while it is unpacked and before it is parsed."""

import zlib
from collections.abc import Iterable, Iterator

ACCEPTED_ENCODINGS = {"Accept-Encoding": "gzip"}
# Parsed JSON takes far more memory than its text: up to 200 bytes for each object.
MAX_CONTAINERS = 1_000_000
MAX_VALUES = 5_000_000
_PIECE = 64 * 1024  # bytes


class Unreadable(Exception):
    """A reply cannot be read. The message finishes the sentence that starts "The reply"."""


class SizeLimit:
    """Counts a reply as it arrives, and raises Unreadable when it is too large."""

    def __init__(self, max_bytes: int) -> None:
        self.max_bytes = max_bytes
        self.bytes = 0
        self._containers = 0
        self._values = 0

    def check_length(self, coming: int) -> None:
        """Raise Unreadable if `coming` more bytes would pass the limit."""
        if self.bytes + coming > self.max_bytes:
            raise Unreadable(f"is larger than the limit of {self.max_bytes // 10**6} MB")

    def add(self, chunk: bytes) -> None:
        """Count a chunk's bytes. Its brackets and commas estimate its JSON values."""
        self.check_length(len(chunk))
        self.bytes += len(chunk)
        self._containers += chunk.count(b"{") + chunk.count(b"[")
        self._values += chunk.count(b",")
        if self._containers > MAX_CONTAINERS or self._values > MAX_VALUES:
            limits = f"{MAX_CONTAINERS:,} objects and lists, or {MAX_VALUES:,} values"
            raise Unreadable(f"has more than the limit of {limits}")


def unpacked(chunks: Iterable[bytes], content_encoding: str) -> Iterator[bytes]:
    """Yield the decompressed reply in small pieces.

    httpx would unpack a whole chunk at once, and a small chunk can hold gigabytes.
    """
    names = content_encoding.lower().replace(",", " ").split()
    encodings = [name for name in names if name != "identity"]
    if len(encodings) > 1 or {"br", "zstd"}.intersection(encodings):
        raise Unreadable("is compressed twice, or in a way that we did not ask for")
    if not {"gzip", "x-gzip", "deflate"}.intersection(encodings):
        yield from chunks
        return
    unpacker = zlib.decompressobj(32 + zlib.MAX_WBITS)  # Adding 32 accepts both kinds of header.
    try:
        for chunk in chunks:
            piece = unpacker.decompress(chunk, _PIECE)
            yield piece
            while len(piece) == _PIECE:
                piece = unpacker.decompress(unpacker.unconsumed_tail, _PIECE)
                yield piece
            if unpacker.eof:
                return
    except zlib.error:
        raise Unreadable("is compressed, but damaged") from None
