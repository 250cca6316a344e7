"""Messages about work in progress. A front end shows them, logs them or ignores them."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Retrying:
    reason: str
    seconds: float = 0


@dataclass(frozen=True)
class Warned:
    message: str


@dataclass(frozen=True)
class Working:
    label: str | None  # None when the work is over
    done: int = 0  # bytes
    total: int | None = None


@dataclass(frozen=True)
class CatalogRequested:
    target: str
    outcome: str  # an HTTP status, "cache hit", "starter list" or what went wrong


Notice = Warned | Working | CatalogRequested | Retrying
Notify = Callable[[Notice], None]


def log_warnings(notice: object) -> None:
    """For a front end that prints nothing."""
    if isinstance(notice, Warned):
        import logging

        logging.getLogger("coursebot").warning(notice.message)
