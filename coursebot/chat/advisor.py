"""The course finder: it gives each turn to a model, or answers it without one."""

from collections.abc import Generator, Iterable, Iterator
from copy import copy
from functools import partial
from typing import Any

from coursebot.actions.action import Action
from coursebot.actions.session import Memory, Session
from coursebot.calling.events import Answered
from coursebot.calling.history import History
from coursebot.calling.loop import Loop
from coursebot.calling.tool import Approve, Tool, never
from coursebot.catalog.items import Item
from coursebot.chat import prompt
from coursebot.chat.approval import ActionToolbox
from coursebot.chat.events import TurnEvent
from coursebot.chat.no_model.offer import FillIn, as_it_is
from coursebot.chat.no_model.responder import Responder
from coursebot.chat.search_fallback import replacement_for
from coursebot.chat.with_model import TOOLS, ModelTurn
from coursebot.common.errors import NeedsModel
from coursebot.common.notices import Notice, Notify, Sent, Warned


class Advisor:
    """One conversation with a learner, with or without a model."""

    def __init__(
        self,
        session: Session,
        notify: Notify,
        max_rounds: int = 1,
        approve: Approve = never,
        fill_in: FillIn = as_it_is,
    ) -> None:
        """`approve` asks the learner a yes-or-no question, and `fill_in` shows an offer's form."""
        self.session = session
        self._notify = notify
        self._responder = Responder(session, max_rounds, approve, fill_in)
        self._loop: Loop | None = None
        self._known: dict[str, Item] = {}  # what an answer may link to, by URL
        if session.settings.provider != "none":
            from coursebot.models.client import ServiceModel

            model = ServiceModel(session.settings, self._notice)
            toolbox = ActionToolbox(TOOLS, session)
            fallback = partial(replacement_for, session=session)
            task = prompt.instructions()
            self._loop = Loop(model, toolbox, task, max_rounds, notify, fallback, approve)
        if warning := session.settings.misnamed_warning:
            notify(Warned(warning))

    @property
    def model_name(self) -> str | None:
        return self._loop.model.name if self._loop else None

    def add_tools(
        self, tools: Iterable[type[Tool]], context: Any = None, instructions: str = ""
    ) -> None:
        """Give the model more tools, with the context that they run in and their instructions."""
        if not self._loop:
            raise NeedsModel
        self._loop.toolbox.add(tools, context)
        self._loop.instructions += f"\n{instructions}".rstrip()

    def stream(
        self, question: str, *, shows_numbers: bool = True
    ) -> Generator[TurnEvent, None, None]:
        """Answer a line. `shows_numbers` is False if the learner will see no number by a link."""
        question = self.session.settings.secrets.hide(question)
        if self._loop:
            turn = ModelTurn(self._loop, self.session, self._known)
            return self._whole_turn(turn.stream(question, shows_numbers=shows_numbers))
        return self._whole_turn(self._responder.stream(question))

    def stream_action(self, action: Action, title: str) -> Generator[TurnEvent, None, None]:
        """Run an action that the learner has chosen from the menu."""
        return self._whole_turn(self._responder.stream_action(action, title))

    def reset(self) -> None:
        """Forget the conversation. The learner's saved records stay."""
        if self._loop:
            self._loop.history = History()
        self._known.clear()
        self.session.memory = Memory()
        self.session.last_list.replace([], [])

    def _whole_turn(self, events: Iterator[TurnEvent]) -> Generator[TurnEvent, None, None]:
        """Pass the events on. A turn that fails, or is left, leaves the memory as it was."""
        before = copy(self.session.memory)
        try:
            for event in events:
                if isinstance(event, Answered):  # the turn counts now, even if the caller stops
                    if event.model:
                        self.session.memory.commands = ()
                    before = self.session.memory
                yield event
        except BaseException:  # Ctrl-C too
            self.session.memory = before
            raise

    def _notice(self, notice: Notice) -> None:
        if isinstance(notice, Sent):  # loading the encoder earlier would slow the SDK's import
            self.session.encoders.load_in_background()
        self._notify(notice)
