"""Find what to learn next on Microsoft Learn. docs/python.md describes these names."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__all__ = [
    "AnswerLine",
    "Answered",
    "ApprovalAsked",
    "Conversation",
    "CoursebotError",
    "Tool",
    "ToolCalled",
    "ToolReturned",
    "UsageError",
    "ask",
    "info",
    "plan",
    "search",
]

if TYPE_CHECKING:
    from coursebot.api import Conversation, ask, info, plan, search
    from coursebot.calling.events import (
        Answered,
        AnswerLine,
        ApprovalAsked,
        ToolCalled,
        ToolReturned,
    )
    from coursebot.calling.tool import Tool
    from coursebot.common.errors import CoursebotError, UsageError
else:
    # Python binds a subpackage to its name when it first imports it. Here `search` is the function.
    import_module("coursebot.search")
    del globals()["search"]

    def __getattr__(name: str) -> Any:
        """Load the API on first use, so that the command starts without it."""
        if name in __all__:
            for module in ("api", "calling.events", "calling.tool", "common.errors"):
                members = vars(import_module(f"coursebot.{module}"))
                if name in members:
                    return members[name]
        raise AttributeError(f"module 'coursebot' has no attribute {name!r}")
