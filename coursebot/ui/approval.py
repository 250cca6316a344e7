"""Putting a tool's question to the learner."""

from coursebot.ui.screen import Screen

_YES = ("y", "yes", "yes please")
_NO = ("", "n", "no", "no thanks", "no thank you")


class Approval:
    """Only a yes agrees. Any longer reply is the learner's next line, and is kept for that."""

    def __init__(self, screen: Screen, *, always_yes: bool) -> None:
        self._screen, self._always_yes = screen, always_yes
        self.next_line = ""

    def __call__(self, question: str) -> bool:
        screen = self._screen
        if self._always_yes:
            screen.err.say(f"{question} Yes, by --yes.", "dim")
            return True
        if not screen.can_ask:
            screen.err.say(f"{question} Not done: there is nobody to ask. To agree, add --yes.")
            return False
        if self.next_line:  # the learner has moved on
            return False
        typed = screen.ask(f"{question} [y/N]") or ""
        reply = typed.lower().replace(",", "").rstrip(".!")
        if reply not in _YES + _NO:
            self.next_line = typed
        if reply not in _YES:
            screen.err.say("Not done.", "dim")
        return reply in _YES
