"""Showing one turn: the call, its raw result, then the answer as it streams."""

import json
import re
from collections.abc import Iterable

from coursebot.advisor.advisor import TurnEvent
from coursebot.advisor.numbering import LinksAdded
from coursebot.calling.events import (
    Answered,
    AnswerLine,
    ModelRequested,
    ModelResponded,
    ToolCalled,
    ToolReturned,
)
from coursebot.calling.schema import parse_arguments
from coursebot.common.text import shorten
from coursebot.learner.planning.plan import Plan
from coursebot.ui.markdown import AnswerView
from coursebot.ui.screen import Screen
from coursebot.ui.views import show

_ITEMS_OF_FIRST_RESULT, _ITEMS_OF_LATER_RESULTS = 5, 1


class TurnView:
    def __init__(self, screen: Screen, *, is_traced: bool) -> None:
        self._screen = screen
        self._is_traced = is_traced
        self._is_verbose = not (screen.quiet or screen.as_json)
        self._is_answering = False
        self._most_items = _ITEMS_OF_FIRST_RESULT
        self._answer = AnswerView(screen.out, full=screen.full) if screen.out.is_terminal else None

    def play(self, events: Iterable[TurnEvent]) -> Answered:
        held: list[TurnEvent] = []  # in a trace, text is shown after the response that it came in
        is_held = False
        try:
            for event in events:
                if isinstance(event, ModelRequested | ModelResponded):
                    is_held = self._is_traced and isinstance(event, ModelRequested)
                held.append(event)
                if not (is_held and isinstance(event, AnswerLine)):
                    for waiting in held:
                        self._show(waiting)
                    held.clear()
        finally:
            self._screen.status.stop()
        assert isinstance(event, Answered)
        return event

    def _show(self, event: TurnEvent) -> None:
        screen, out = self._screen, self._screen.out
        if self._answer and isinstance(event, ToolCalled | LinksAdded | Answered):
            self._answer.finish()
        match event:
            case ModelRequested(url):
                screen.wait("Asking the model" if url else "Reading the question")
            case ToolCalled(name, _, arguments, raw):
                self._is_answering = False
                if self._is_verbose:
                    out.heading("Tool call", shorten(name, 64))
                    is_json = parse_arguments(raw) is not None
                    out.json(arguments if is_json else shorten(raw, 2000), self._fold())
                screen.wait("Running the tool")
            case ToolReturned():
                self._result(event)
            case AnswerLine(text) if not screen.as_json and (self._is_answering or text.strip()):
                self._answer_line(event)
                screen.wait("Writing")
            case Answered() if screen.as_json:
                screen.emit(event.to_json())
            case LinksAdded() if not screen.as_json:
                self._added_links(event)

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
        # The model's answer may leave a plan out, so the learner is shown it here.
        if isinstance(event.value, Plan) and event.value.weeks and not screen.as_json:
            show(out, event.value, is_short=not screen.full)
            out.say()

    def _answer_line(self, line: AnswerLine) -> None:
        if self._is_verbose and not self._is_answering:
            self._screen.out.heading("Answer")
        self._is_answering = True
        if self._answer:
            self._answer.add(line)
        else:  # --quiet on a pipe gives a program the answer alone
            self._screen.out.plain(line.text if self._screen.quiet else _with_numbers(line))

    def _added_links(self, added: LinksAdded) -> None:
        screen, out = self._screen, self._screen.out
        if added.are_named and not screen.shows_numbers:
            return
        out.say()
        out.say(
            "Their links:" if added.are_named else "Best matches from coursebot's search:", "dim"
        )
        for number, item in added.items.items():
            out.say(item.title, lead="- ")
            out.link(item.url, indent=2, after=f" [{number}]" if screen.shows_numbers else "")


def _with_numbers(line: AnswerLine) -> str:
    text = line.text
    for url, number in line.numbers.items():
        link = rf"{re.escape(url)}(?![\w/=&%\]-])(?:[)>`]|\*\*)?"
        text = re.sub(link, rf"\g<0> [{number}]", text)
    return text
