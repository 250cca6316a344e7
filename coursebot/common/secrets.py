"""Keys and tokens, and hiding them in text that is shown, stored or sent to a model."""

import re

HIDDEN = "[hidden]"
# A local server takes any key, so people set one such as "x" or "anything".
_SHORTEST_SECRET = 8
_ORDINARY_WORD = re.compile(r"[A-Za-z][a-z]{0,15}")
# Anyone who has a transcript's share link can read a legal name and an email address.
SHARE_LINK = re.compile(
    r"[\w:/.%-]{0,200}?/(?:users/[^/\s]+/transcript|transcript/share)/(?:share/)?([\w-]+)"
)


class Secrets:
    def __init__(self) -> None:
        self._values: frozenset[str] = frozenset()  # another thread may read it during `add`

    def add(self, value: str) -> None:
        if len(value) >= _SHORTEST_SECRET:
            self._values |= {value}

    def hide(self, text: str) -> str:
        for value in self._values:
            if not _ORDINARY_WORD.fullmatch(value):
                text = text.replace(value, HIDDEN)
        return SHARE_LINK.sub(HIDDEN, text) if "/transcript/" in text else text

    def hide_parts(self, text: str) -> str:
        """For a service's error, which may quote only the start or the end of a key."""
        parts = [part for value in self._values for part in (value[:8], value[-6:])]
        words = (
            HIDDEN if any(part in word for part in parts) else word
            for word in self.hide(text).split()
        )
        return " ".join(words)
