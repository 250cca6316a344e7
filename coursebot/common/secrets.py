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
    """The keys and tokens of one run, which must never be shown."""

    def __init__(self) -> None:
        self._values: frozenset[str] = frozenset()  # Another thread may read it during `add`.

    def add(self, value: str) -> None:
        """Remember a secret, unless it is too short to be a real one."""
        if len(value) >= _SHORTEST_SECRET:
            self._values |= {value}

    def hide(self, text: str) -> str:
        """Return the text with each secret and each transcript's share link hidden."""
        for value in self._values:
            if not _ORDINARY_WORD.fullmatch(value):
                text = text.replace(value, HIDDEN)
        return SHARE_LINK.sub(HIDDEN, text) if "/transcript/" in text else text

    def hide_parts(self, text: str) -> str:
        """Hide each word that has the start or the end of a secret, as a service's error may."""
        parts = []
        for value in self._values:
            parts += [value[:8], value[-6:]]
        words = []
        for word in self.hide(text).split():
            has_a_part = any(part in word for part in parts)
            words.append(HIDDEN if has_a_part else word)
        return " ".join(words)
