"""Messages about work in progress. A front end shows them, logs them or ignores them."""

from collections.abc import Callable
from typing import NamedTuple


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
