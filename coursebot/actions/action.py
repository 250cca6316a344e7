"""The two kinds of action: one that only shows something, and one that changes the records."""

from collections.abc import Callable
from typing import ClassVar, NoReturn

from coursebot.actions.session import Session
from coursebot.calling.tool import Tool
from coursebot.common.arguments import Arguments
from coursebot.common.errors import UsageError
from coursebot.common.results import Result
from coursebot.learner.tracking.change import Change


class Action(Tool, Arguments):
    """An action is a tool: its fields are its arguments, and a model reads its docstring."""

    result_type: ClassVar[type[Result]] = Result  # MCP publishes its schema

    def run(self, context: Session) -> Result:
        raise NotImplementedError


class WritingAction(Action):
    """It is done in three steps, and the learner's yes lies between the first two.

    `prepare` works out a Change, `Session.apply` writes it, and `outcome` gives the result.
    """

    def prepare(self, session: Session) -> Change:
        raise NotImplementedError

    def outcome(self, session: Session, change: Change) -> Result:
        raise NotImplementedError

    def run(self, context: Session) -> NoReturn:
        raise TypeError("A writing action needs `perform`, or the learner's yes.")

    def perform(self, session: Session, may_lose: Callable[[str], bool] | None = None) -> Result:
        """Do it for a learner who has typed the command. `may_lose` is asked about any loss."""
        change = self.prepare(session)  # this may need the network, so it is outside the lock
        if change.loss:
            _confirm_loss(change.loss, may_lose)
            session.apply(change)
        elif not change.is_empty:
            store = session.tracker.store
            with store.locked():
                if store.fingerprint() != change.based_on:  # another process was faster
                    session.read_again()
                    change = self.prepare(session)
                if change.loss:
                    _confirm_loss(change.loss, may_lose)
                store.write(change)
            session.read_again()
        return self.outcome(session, change)


class Message(Result):
    """The result of an action that has nothing else to show."""

    message: str


def _confirm_loss(loss: str, may_lose: Callable[[str], bool] | None) -> None:
    """Ask whether this may be lost. Raise UsageError after a no, or if there is nobody to ask."""
    if not (may_lose and may_lose(loss)):
        raise UsageError(f"{loss} It was kept.", hint="To replace it, add --yes.")
