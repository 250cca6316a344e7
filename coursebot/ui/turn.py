"""Showing one turn: the call, its raw result, then the answer as it streams."""

import json
import re
from collections.abc import Iterable

from coursebot.advisor.conversation import Advisor
from coursebot.calling.events import (
    Answered,
    AnswerLine,
    Event,
    ModelRequested,
    ToolCalled,
    ToolReturned,
)
from coursebot.calling.schema import parse_arguments
from coursebot.common.notices import Retrying
from coursebot.common.text import shorten
from coursebot.learner.plan import Plan
from coursebot.ui.markdown import AnswerView
from coursebot.ui.results import show
from coursebot.ui.screen import Screen

_ITEMS_OF_FIRST_RESULT, _ITEMS_OF_LATER_RESULTS = 5, 1


class TurnView:
    def __init__(self, screen: Screen, advisor: Advisor) -> None:
        self._screen, self._advisor = screen, advisor
        self._is_verbose = not (screen.quiet or screen.as_json)
        self._is_answering = False
        self._most_items = _ITEMS_OF_FIRST_RESULT
        self._answer: AnswerView | None = None  # only on a terminal

    def play(self, events: Iterable[Event]) -> Answered:
        try:
            for event in events:
                if self._answer and not isinstance(event, AnswerLine):
                    self._answer.finish()
                self._show(event)
        finally:
            self._screen.status.stop()
        assert isinstance(event, Answered)
        return event

    def _show(self, event: Event) -> None:
        screen, out = self._screen, self._screen.out
        match event:
            case ModelRequested(url):
                screen.wait("Asking the model" if url else "Reading the question")
            case Retrying():
                screen.notice(event)
            case ToolCalled(name, _, arguments, raw):
                self._is_answering = False
                if self._is_verbose:
                    out.heading("Tool call", shorten(name, 64))
                    out.json(
                        shorten(raw, 2000) if parse_arguments(raw) is None else arguments,
                        self._fold(),
                    )
                screen.wait("Running the tool")
            case ToolReturned():
                self._result(event)
            case AnswerLine(text) if not screen.as_json and (self._is_answering or text.strip()):
                self._answer_line(text)
                screen.wait("Writing")
            case Answered() if screen.as_json:
                screen.emit(event.to_json())

    def _fold(self) -> int | None:
        return None if self._screen.full else self._most_items

    def _result(self, event: ToolReturned) -> None:
        screen, out = self._screen, self._screen.out
        if self._is_verbose:
            result = json.loads(event.output)
            is_folded = out.is_terminal and not screen.full and "[{" in event.output
            if not out.is_terminal:
                out.say()
            out.heading("Result", "(folded; --full or /full shows all)" if is_folded else "")
            out.json(result, self._fold())
            out.say()
            self._most_items = _ITEMS_OF_LATER_RESULTS if is_folded else self._most_items
        # The model may get a plan in short form. The learner always gets all of it.
        if isinstance(event.value, Plan) and event.value.weeks and not screen.as_json:
            show(out, event.value)
            out.say()

    def _answer_line(self, line: str) -> None:
        screen, out, advisor = self._screen, self._screen.out, self._advisor
        if not self._is_answering:
            if self._is_verbose:
                out.heading("Answer")
            if out.is_terminal:
                self._answer = AnswerView(
                    out, advisor.numbering, from_rules=advisor.uses_rules, full=screen.full
                )
            self._is_answering = True
        if self._answer:
            self._answer.add(line)
        else:  # --quiet on a pipe gives a program the answer alone
            out.plain(line if screen.quiet or advisor.uses_rules else self._with_numbers(line))

    def _with_numbers(self, line: str) -> str:
        numbering = self._advisor.numbering
        for url in numbering.urls_in(line):
            link = rf"{re.escape(url)}(?![\w/=&%\]-])(?:[)>`]|\*\*)?"
            line = re.sub(link, rf"\g<0> [{numbering.number_of(url)}]", line)
        return line
