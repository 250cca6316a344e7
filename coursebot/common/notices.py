"""Messages about work in progress. They all go to the one `notify` that a front end gives."""

import contextlib
import math
import threading
import time
from collections.abc import Callable
from queue import Empty, SimpleQueue
from typing import Generic, Literal, NamedTuple, TypeVar

T = TypeVar("T")
_POLL_SECONDS = 0.1  # on Windows, Ctrl-C cannot interrupt a wait that has no timeout


class Retrying(NamedTuple):
    """A request failed, and is sent again after `seconds`."""

    reason: str
    seconds: float = 0
    service: Literal["model", "catalog"] = "model"


class Warned(NamedTuple):
    """Something went wrong that the user should know, but the work goes on."""

    message: str


class Working(NamedTuple):
    """Slow work, such as a download, has come this far."""

    label: str | None  # None when the work is over
    done: int = 0
    total: int | None = None
    in_bytes: bool = True


class Sent(NamedTuple):
    """A request is on its way to the model, so there is time for other work."""


class Saved(NamedTuple):
    """A change that a model proposed, and that the learner agreed to, has been written."""


class CatalogRequested(NamedTuple):
    """The catalog was requested from its service or from the cache."""

    target: str
    outcome: str  # an HTTP status, "cache hit", "starter list" or what went wrong


Notice = Warned | Working | CatalogRequested | Retrying | Sent | Saved
Notify = Callable[[Notice], None]


def log_warnings(notice: Notice) -> None:
    """Log a warning and ignore every other notice. This suits a front end that prints nothing."""
    if isinstance(notice, Warned):
        import logging

        logging.getLogger("coursebot").warning(notice.message)


class Background(Generic[T]):
    """Runs work in a thread. It is a daemon, so it never keeps the program from ending."""

    def __init__(self, work: Callable[[Notify], T]) -> None:
        self._notices: SimpleQueue[Notice | None] = SimpleQueue()
        self._outcome: list[T | BaseException] = []
        threading.Thread(target=self._run, args=[work], daemon=True).start()

    def _run(self, work: Callable[[Notify], T]) -> None:
        try:
            self._outcome.append(work(self._notices.put))
        except BaseException as error:
            self._outcome.append(error)
        self._notices.put(None)

    def result(self, notify: Notify, timeout: float = math.inf) -> T:
        """Pass on the notices until the work ends. After Ctrl-C, this may be called again."""
        deadline = time.monotonic() + timeout
        while not (self._outcome and self._notices.empty()):
            if time.monotonic() > deadline:
                raise TimeoutError
            with contextlib.suppress(Empty):
                if notice := self._notices.get(timeout=_POLL_SECONDS):
                    notify(notice)
        outcome = self._outcome[0]
        if isinstance(outcome, BaseException):
            raise outcome
        return outcome
