"""Errors that say what happened and what to do. Each class carries its exit code."""

from coursebot.common.memory import MORE_MEMORY, low_memory_limit
from coursebot.common.text import clean, shorten

MAX_QUESTION_CHARS = 8_000
MAX_ARGUMENT_CHARS = 2_000


class CoursebotError(Exception):
    """The base of every error that coursebot raises on purpose."""

    exit_code = 1

    def __init__(self, message: str, *, hint: str) -> None:
        super().__init__(clean(message))
        self.hint = clean(hint)

    @property
    def message(self) -> str:
        return str(self)


class ServiceError(CoursebotError):
    """A model or catalog service failed."""


class UsageError(CoursebotError):
    """The input is wrong. Raised in a tool, it goes back to the model as that call's result."""

    exit_code = 2


class ConfigError(CoursebotError):
    """A setting, key, model name or stored file is wrong."""

    exit_code = 3


class NeedsModel(ConfigError):
    """The user gave their own tools, but no model is set up to call them."""

    def __init__(self) -> None:
        hint = "Run coursebot setup, or set OPENAI_API_KEY."
        super().__init__("Your own tools need a model.", hint=hint)


class ContextFull(ServiceError):
    """The conversation no longer fits in the model."""


class NotFound(CoursebotError):
    """A reference names no catalog item, or several."""


class Ambiguous(NotFound):
    """A reference names several catalog items."""


def unexpected(error: Exception) -> CoursebotError:
    """Describe an error in place of its traceback, which could show a key."""
    detail = shorten(f"{type(error).__name__}: {error}".removesuffix(": "), 300)
    # Under a low limit, a lack of memory also shows as a failed import or thread, and more.
    if limit := low_memory_limit():
        message = f"Memory is limited to {limit:,} MB, and the command failed ({detail})."
        return CoursebotError(message, hint=MORE_MEMORY)
    if isinstance(error, MemoryError):
        return CoursebotError("There is not enough memory.", hint="Close other programs.")
    hint = "Run coursebot doctor. If it finds nothing wrong, please report this as a bug."
    return CoursebotError(detail, hint=hint)


def checked_text(text: str, what: str, limit: int = MAX_QUESTION_CHARS) -> str:
    """Return the cleaned text. If it is empty or too long, raise an error that names `what`."""
    if len(text) > limit:
        message = f"The {what} is too long: the limit is {limit:,} characters."
        raise UsageError(message, hint="Shorten it and try again.")
    text = clean(text).strip()
    if not text:
        raise UsageError(f"The {what} is empty.", hint=f"Type a {what} and try again.")
    return text
