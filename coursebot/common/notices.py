"""Messages about work in progress, from this thread or from another one."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from queue import Empty, SimpleQueue
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")
_POLL_SECONDS = 0.1  # on Windows, Ctrl-C cannot interrupt a wait that has no timeout


class Retrying(NamedTuple):
    reason: str
    seconds: float = 0


class Warned(NamedTuple):
    message: str


class Working(NamedTuple):
    label: str | None  # None when the work is over
    done: int = 0  # bytes
    total: int | None = None


class CatalogRequested(NamedTuple):
    target: str
    outcome: str  # an HTTP status, "cache hit", "starter list" or what went wrong


Notice = Warned | Working | CatalogRequested | Retrying
Notify = Callable[[Notice], None]


def log_warnings(notice: object) -> None:
    """For a front end that prints nothing."""
    if isinstance(notice, Warned):
        import logging

        logging.getLogger("coursebot").warning(notice.message)


class Background(Generic[T]):
    """The thread is a daemon, so it never keeps the program from ending."""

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

    def wait(self, timeout: float = math.inf) -> Iterator[Notice]:
        """Yield the notices until the work ends. After Ctrl-C, this may be called again."""
        deadline = time.monotonic() + timeout
        while not (self._outcome and self._notices.empty()):
            if time.monotonic() > deadline:
                raise TimeoutError
            try:
                if notice := self._notices.get(timeout=_POLL_SECONDS):
                    yield notice
            except Empty:
                continue

    def result(self, notify: Notify, timeout: float = math.inf) -> T:
        for notice in self.wait(timeout):
            notify(notice)
        if isinstance(outcome := self._outcome[0], BaseException):
            raise outcome
        return outcome
