"""The course finder: the general loop, with our tools, our prompt and the learner's state."""

from collections.abc import Generator, Iterable
from typing import Any

from coursebot.advisor import prompt
from coursebot.advisor.numbering import Numbering, list_of
from coursebot.advisor.rules.model import RuleModel
from coursebot.advisor.rules.tools import RULE_TOOLS
from coursebot.advisor.session import Memory, Session
from coursebot.advisor.tools import TOOLS
from coursebot.calling.events import Answered, AnswerLine, Event, ModelRequested, ToolReturned
from coursebot.calling.history import History
from coursebot.calling.loop import Loop
from coursebot.calling.model import Model
from coursebot.calling.tool import Tool, Toolbox
from coursebot.common.notices import Warned
from coursebot.models.client import ServiceModel


class Advisor:
    def __init__(self, session: Session, max_rounds: int = 1) -> None:
        self.session, settings = session, session.settings
        if warning := settings.misnamed:
            session.notify(Warned(warning))
        self.uses_rules = settings.provider == "none"
        self.model: Model = RuleModel(session) if self.uses_rules else ServiceModel(settings)
        self.numbering = Numbering()
        self._extra_instructions = ""
        toolbox = Toolbox(RULE_TOOLS if self.uses_rules else TOOLS, session)
        self._loop = Loop(self.model, toolbox, self._instructions, max_rounds)

    def add_tools(self, tools: Iterable[type[Tool]], context: Any, instructions: str) -> None:
        self._loop.toolbox.add(tools, context)
        self._extra_instructions = instructions

    def stream(self, question: str) -> Generator[Event, None, None]:
        before = self.session.memory
        _, named = prompt.instructions(self.session)
        self._loop.history.links.update(item.url for item in named)
        self.numbering.learn(named)
        self.numbering.begin_turn(before.numbered or ())
        try:
            for event in self._loop.stream(question):
                self._follow(event)
                yield event
        except BaseException:  # Ctrl-C too
            self.session.memory = before
            raise

    def reset(self) -> None:
        self._loop.history, self.numbering = History(), Numbering()
        self.session.memory = Memory(numbered=())

    def _follow(self, event: Event) -> None:
        match event:
            case ModelRequested(url) if url:
                self.session.library.start_download_if_needed()  # while the model thinks
            case ToolReturned():
                self.numbering.add_result(event.value)
            case AnswerLine(text) if not self.uses_rules:
                self.numbering.add_line(text)
            case Answered(calls=calls) if self.uses_rules:  # the rules print a result's own list
                self.session.number(list_of(calls[-1].value) if calls else [])
            case Answered():
                self.session.number(self.numbering.items)

    def _instructions(self) -> str:
        return f"{prompt.instructions(self.session)[0]}\n{self._extra_instructions}".rstrip()
