"""Work in another thread. Its notices are kept until somebody waits for it."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from queue import Empty, SimpleQueue
from typing import Generic, TypeVar

from coursebot.common.notices import Notice, Notify

T = TypeVar("T")
_POLL_SECONDS = 0.1  # on Windows, Ctrl-C cannot interrupt a wait that has no timeout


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
