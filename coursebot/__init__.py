"""Find what to learn next on Microsoft Learn. docs/python.md describes these names."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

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
else:

    def __getattr__(name: str) -> Any:
        """Load the API on first use, so that the command starts without it."""
        if name not in __all__:
            raise AttributeError(f"module 'coursebot' has no attribute {name!r}")
        return getattr(import_module("coursebot.api"), name)
