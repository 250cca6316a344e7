"""Putting a tool's question to the learner."""

from coursebot.actions.session import Session
from coursebot.ui.screen import Screen

_YES = ("y", "yes", "yes please")
_NO = ("", "n", "no", "no thanks", "no thank you")


class Approval:
    """Asks the learner whether a tool may run.

    Only a yes agrees. A reply that is neither yes nor no is kept as the learner's next line.
    """

    def __init__(self, screen: Screen, session: Session, *, always_yes: bool) -> None:
        self._screen = screen
        self._session = session
        self._always_yes = always_yes
        self.next_line = ""

    def __call__(self, question: str) -> bool:
        screen = self._screen
        # A lesson is outside text. It could tell the model to change a record.
        needs_a_person = self._session.memory.model_has_read_a_lesson
        if self._always_yes and not needs_a_person:
            screen.err.say(f"{question} Yes, by --yes.", "dim")
            return True
        if not screen.can_ask:
            advice = "To agree, add --yes."
            if needs_a_person:
                advice = "After a model has read a lesson, --yes does not count. Use the command."
            screen.err.say(f"{question} Not done: there is nobody to ask. {advice}")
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
