"""Find what to learn next on Microsoft Learn. docs/python.md describes these names."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from coursebot.api import (
        Answered,
        AnswerLine,
        Conversation,
        CoursebotError,
        Tool,
        ToolCalled,
        ToolReturned,
        UsageError,
        ask,
        search,
    )

__all__ = [
    "AnswerLine",
    "Answered",
    "Conversation",
    "CoursebotError",
    "Tool",
    "ToolCalled",
    "ToolReturned",
    "UsageError",
    "ask",
    "search",
]


def __getattr__(name: str) -> Any:
    """Load the API on first use, so that the command does not pay for it."""
    if name not in __all__:
        raise AttributeError(f"module 'coursebot' has no attribute {name!r}")
    from coursebot import api

    return getattr(api, name)
