"""The course finder: the general loop, with our tools, our prompt and the learner's state."""

from collections.abc import Generator, Iterable, Iterator
from dataclasses import replace
from typing import Any

from coursebot.advisor import prompt
from coursebot.advisor.floor import WithFloor
from coursebot.advisor.numbering import Numbering
from coursebot.advisor.rules.model import RULE_TOOLS, RuleModel
from coursebot.advisor.session import Memory, Session
from coursebot.advisor.tools import TOOLS, LearnTool
from coursebot.calling.events import (
    Answered,
    AnswerLine,
    Event,
    ModelRequested,
    ToolCalled,
    ToolReturned,
)
from coursebot.calling.history import History
from coursebot.calling.loop import Loop
from coursebot.calling.model import Model
from coursebot.calling.tool import Tool, Toolbox
from coursebot.common.errors import NeedsModel
from coursebot.common.notices import CatalogRequested, Notice, Warned
from coursebot.learner.plan import Item
from coursebot.models.client import ServiceModel


class Advisor:
    def __init__(self, session: Session, max_rounds: int = 1, *, rules_only: bool = False) -> None:
        self.session = session
        self.model: Model
        if rules_only or session.settings.provider == "none":
            self.model, toolbox = RuleModel(session), Toolbox(RULE_TOOLS, session)
        else:
            self.model = WithFloor(ServiceModel(session.settings), session)
            toolbox = Toolbox(TOOLS, session)
        self._loop = Loop(self.model, toolbox, prompt.instructions(), max_rounds)
        self._known: dict[str, Item] = {}  # what an answer may link to, by URL
        self._warning = session.settings.misnamed

    def add_tools(
        self, tools: Iterable[type[Tool]], context: Any = None, instructions: str = ""
    ) -> None:
        if not self.model.name:
            raise NeedsModel
        self._loop.toolbox.add(tools, context)
        self._loop.instructions += f"\n{instructions}".rstrip()

    def stream(self, question: str) -> Generator[Event, None, None]:
        session, history = self.session, self._loop.history
        if self._warning:
            yield Warned(self._warning)
            self._warning = None
        if self.model.name:  # the rules read the session itself
            state, named = prompt.learner_state(session)
            history.before_question = prompt.changes(state, history.turns)
            history.links.update(item.url for item in named)
            self._known |= {item.url: item for item in named}

        numbering, before = Numbering(self._known, session.last_list.items), session.memory
        lines: dict[str, str] = {}  # as the model wrote them, and as they were shown
        try:
            for event in self._with_notices(session.settings.secrets.hide(question)):
                if isinstance(event, ToolReturned):
                    numbering.add_result(event.value)
                elif isinstance(event, AnswerLine):
                    written, event = event.text, numbering.add_line(event)
                    lines[written] = event.text
                elif isinstance(event, Answered):
                    answered = event
                    continue
                yield event
        except BaseException:  # Ctrl-C too
            session.go_back_to(before)
            raise
        session.number(numbering.items)
        shown = (lines.get(line, line) for line in answered.answer.split("\n"))
        yield replace(answered, answer="\n".join(shown), suggestion=numbering.suggestion)

    def reset(self) -> None:
        self._loop.history, self._known = History(), {}
        self.session.go_back_to(Memory())
        self.session.last_list.replace([])

    def _with_notices(self, question: str) -> Iterator[Event]:
        """The loop's events, and what the catalog reports. Its requests belong to a tool's call."""
        catalog = self.session.catalog
        requests: dict[Notice, None] = {}
        with catalog.collecting_notices() as notices:
            for event in self._with_download(question):
                requests |= {n: None for n in (*notices, event) if isinstance(n, CatalogRequested)}
                yield from (notice for notice in notices if isinstance(notice, Warned))
                notices.clear()
                if isinstance(event, ToolReturned):
                    yield from requests
                    requests.clear()
                if not isinstance(event, CatalogRequested):
                    yield event

    def _with_download(self, question: str) -> Iterator[Event]:
        """A first download starts while the model thinks. A tool that needs it waits for it."""
        for event in self._loop.stream(question):
            yield event
            if isinstance(event, ModelRequested):
                self.session.catalog.start_download_if_needed()
            elif isinstance(event, ToolCalled):
                tool = self._loop.toolbox.tools.get(event.name, Tool)
                if issubclass(tool, LearnTool) and not tool.bookkeeping:
                    yield from self.session.catalog.wait_for_download()
