"""Where a command runs: alone in a shell, or in a conversation."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from coursebot.ui.screen import Screen

if TYPE_CHECKING:  # --help needs neither
    from coursebot.ui.repl import Chat


@dataclass
class CommandContext:
    """Holds the screen and the conversation, if any. Each command gets one as `ctx.obj`."""

    screen: Screen
    chat: "Chat | None" = None
    typed: str = ""  # the slash command
