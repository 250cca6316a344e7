"""When to try a busy service again, and for how long to wait."""

import contextlib
import time
from collections.abc import Mapping

from coursebot.common.errors import ServiceError

MAX_RETRIES = 3
_FIRST_WAIT = 0.5


class Busy(ServiceError):
    """The service is overloaded or has reached a rate limit, so another try may work."""

    def __init__(self, message: str, headers: Mapping[str, str], wait: float | None = None) -> None:
        super().__init__(message, hint="Wait a minute and try again.")
        self.retry_after = wait  # A header, if there is one, replaces this value.
        for name, per_second in (("retry-after", 1), ("retry-after-ms", 1000)):
            with contextlib.suppress(KeyError, ValueError):
                self.retry_after = max(0.0, float(headers[name]) / per_second)


class RetryBudget:
    """The time that one request may take, including its retries and the waits between them."""

    def __init__(self, seconds: float) -> None:
        self._deadline = time.monotonic() + seconds
        self._retries = 0

    @property
    def seconds_left(self) -> float:
        return max(self._deadline - time.monotonic(), 0.05)

    def next_wait(self, error: Busy) -> float:
        """Return the seconds to wait before the next try. Raise `error` if no try is left."""
        wait = error.retry_after
        if wait is None:
            wait = _FIRST_WAIT * 2.0**self._retries
        if wait >= self.seconds_left:
            error.hint = f"Try again in {wait:.0f} s, or raise COURSEBOT_TIMEOUT to wait that long."
            raise error
        if self._retries == MAX_RETRIES:
            raise error
        self._retries += 1
        return wait
