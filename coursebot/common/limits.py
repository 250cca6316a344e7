"""Limits on the length of what a person types."""

from coursebot.common.errors import UsageError
from coursebot.common.text import clean

MAX_QUESTION_CHARS = 8_000
MAX_ARGUMENT_CHARS = 2_000


def checked_text(text: str, what: str, limit: int = MAX_QUESTION_CHARS) -> str:
    """The cleaned text. `what` names it in the error if it is empty or too long."""
    if len(text) > limit:
        message = f"The {what} is too long: the limit is {limit:,} characters."
        raise UsageError(message, hint="Shorten it and try again.")
    if not (text := clean(text).strip()):
        raise UsageError(f"The {what} is empty.", hint=f"Type a {what} and try again.")
    return text
