"""Where a command runs: alone in a shell, or in a conversation."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from coursebot.common.json_values import Json
from coursebot.ui.screen import Screen

if TYPE_CHECKING:  # --help needs none of these
    from coursebot.advisor.session import Session
    from coursebot.common.results import Result
    from coursebot.ui.repl import Chat


@dataclass
class Place:
    """Each command gets one as Typer's `ctx.obj`."""

    screen: Screen
    session: "Session | None" = None  # the conversation's
    chat: "Chat | None" = None
    is_proposed: bool = False  # the learner is asked once, about all that the command does
    shown: "Result | None" = None  # what the command has shown
    fields: Json = field(default_factory=dict)  # its JSON
