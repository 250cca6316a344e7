"""The course finder: the general loop, with our tools, our prompt and the learner's state."""

from collections.abc import Generator, Iterable
from dataclasses import replace
from typing import Any

from coursebot.advisor import prompt
from coursebot.advisor.numbering import Numbering
from coursebot.advisor.rules.model import RULE_TOOLS, RuleModel
from coursebot.advisor.search_fallback import SearchFallback
from coursebot.advisor.session import Memory, Session
from coursebot.advisor.tools import TOOLS
from coursebot.calling.events import (
    Answered,
    AnswerLine,
    Event,
    ModelRequested,
    ToolReturned,
)
from coursebot.calling.history import History
from coursebot.calling.loop import Loop
from coursebot.calling.model import Model
from coursebot.calling.tool import Tool, Toolbox
from coursebot.common.errors import NeedsModel
from coursebot.common.notices import Notify, Warned
from coursebot.learner.plan import Item
from coursebot.models.client import ServiceModel

TurnEvent = Event


class Advisor:
    def __init__(
        self, session: Session, notify: Notify, max_rounds: int = 1, *, rules_only: bool = False
    ) -> None:
        self.session = session
        self.model: Model
        if rules_only or session.settings.provider == "none":
            self.model, tools, fallback = RuleModel(session), RULE_TOOLS, None
        else:
            self.model = service = ServiceModel(session.settings, notify)
            tools, fallback = TOOLS, SearchFallback(session, trusts=service.is_openai_or_azure)
        toolbox = Toolbox(tools, session)
        self._loop = Loop(self.model, toolbox, prompt.instructions(), max_rounds, notify, fallback)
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

    def stream(self, question: str) -> Generator[Event, None, None]:
        session, context = self.session, dict[str, Any]()
        if self.model.name:  # the rules read the session itself
            context, named = prompt.learner_context(session)
            self._known |= {item.url: item for item in named}

        numbering, before = Numbering(self._known, session.last_list.items), session.memory
        lines: dict[str, str] = {}  # as the model wrote them, and as they were shown
        try:
            for event in self._loop.stream(session.settings.secrets.hide(question), context):
                if isinstance(event, ModelRequested):  # download while the model thinks
                    session.catalog.start_download_if_needed()
                elif isinstance(event, ToolReturned):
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
