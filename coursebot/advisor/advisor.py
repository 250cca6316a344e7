"""The course finder: the general loop, with our tools, our prompt and the learner's state."""

from collections.abc import Generator, Iterable, Iterator
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any

from coursebot.advisor import prompt
from coursebot.advisor.commands import shown_by
from coursebot.advisor.no_model.stand_in import STAND_IN_TOOLS, StandIn
from coursebot.advisor.numbering import LinksAdded, Numbering
from coursebot.advisor.search_fallback import replacement_for
from coursebot.advisor.session import Memory, Session
from coursebot.advisor.tools import TOOLS
from coursebot.calling.events import Answered, AnswerLine, Event, ModelRequested, ToolReturned
from coursebot.calling.history import History
from coursebot.calling.loop import Loop
from coursebot.calling.model import Model
from coursebot.calling.tool import Approve, Tool, Toolbox, never
from coursebot.catalog.items import Item, Listing
from coursebot.common.errors import NeedsModel
from coursebot.common.notices import Notice, Notify, Sent, Warned
from coursebot.models.client import ServiceModel

TurnEvent = Event | LinksAdded


class Advisor:
    def __init__(
        self, session: Session, notify: Notify, max_rounds: int = 1, approve: Approve = never
    ) -> None:
        self.session = session
        self.model: Model
        self._notify = notify
        tools: Iterable[type[Tool]]
        if session.settings.provider == "none":
            self.model, tools, fallback = StandIn(session), STAND_IN_TOOLS, None
        else:
            self.model = service = ServiceModel(session.settings, self._notice)
            tools, trusts = TOOLS, service.is_openai_or_azure
            fallback = partial(replacement_for, session=session, trusts=trusts)
        toolbox, task = Toolbox(tools, session), prompt.instructions()
        self._loop = Loop(self.model, toolbox, task, max_rounds, notify, fallback, approve)
        self._known: dict[str, Item] = {}  # what an answer may link to, by URL
        if warning := session.settings.misnamed:
            notify(Warned(warning))

    def add_tools(
        self, tools: Iterable[type[Tool]], context: Any = None, instructions: str = ""
    ) -> None:
        if not self.model.name:
            raise NeedsModel
        self._loop.toolbox.add(tools, context)
        self._loop.instructions += f"\n{instructions}".rstrip()

    def stream(
        self, question: str, *, shows_numbers: bool = True
    ) -> Generator[TurnEvent, None, None]:
        """`shows_numbers` is False if the learner will not see the number beside each link."""
        session, before = self.session, copy(self.session.memory)
        question = session.settings.secrets.hide(question)
        if isinstance(self.model, StandIn):
            events = self._with_no_model(question, self.model)
        else:
            events = self._with_a_model(question, shows_numbers)
        try:
            for event in events:
                if isinstance(event, Answered):  # the turn counts now, even if the caller stops
                    session.memory.commands = ()
                    before = copy(session.memory)
                yield event
        except BaseException:  # Ctrl-C too
            session.memory.go_back_to(before)
            raise

    def reset(self) -> None:
        self._loop.history, self._known = History(), {}
        self.session.memory.go_back_to(Memory())
        self.session.last_list.replace([], [])

    def _with_a_model(self, question: str, shows_numbers: bool) -> Iterator[TurnEvent]:
        context, named = prompt.learner_context(self.session)
        self._known |= {item.url: item for item in named}
        numbering = Numbering(self._known, self.session.last_list)
        for event in self._loop.stream(question, context):
            if isinstance(event, ModelRequested):  # a first download runs while the model thinks
                self.session.catalog.start_download_if_needed()
            elif isinstance(event, ToolReturned):
                numbering.add_result(event.value)
            if isinstance(event, AnswerLine):
                yield from numbering.add_line(event)
            elif isinstance(event, Answered):
                yield from numbering.finish()
                numbering.apply_to(
                    self.session.last_list, for_later=shows_numbers or numbering.has_plan
                )
                lines = (numbering.shown_as.get(line, line) for line in event.answer.split("\n"))
                yield replace(event, answer="\n".join(lines))
            else:
                yield event

    def _with_no_model(self, question: str, stand_in: StandIn) -> Iterator[TurnEvent]:
        """The answer is written from the result, so its numbers are the result's own."""
        result: object = None
        for event in self._loop.stream(question):
            if isinstance(event, ToolReturned):
                stand_in.returned, result = event, shown_by(event.value)
            elif isinstance(event, AnswerLine) and isinstance(result, Listing):
                titles = {i.title: i.url for i in result.linked() if i.title in event.text}
                event = replace(event, titles=titles)
            elif isinstance(event, Answered) and isinstance(result, Listing):
                self.session.last_list.show(result.numbered())
            yield event

    def _notice(self, notice: Notice) -> None:
        if isinstance(notice, Sent):  # loading the encoder earlier would slow the SDK's import
            self.session.encoders.load_in_background()
        self._notify(notice)
