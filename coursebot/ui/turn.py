"""Showing one turn: the call, its raw result, then the answer as it streams."""

import json
import re
from collections.abc import Iterable

from coursebot.advisor.advisor import TurnEvent
from coursebot.advisor.commands import Ran, shown_by
from coursebot.advisor.numbering import LinksAdded
from coursebot.advisor.session import Session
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
from coursebot.search.results import SearchResult
from coursebot.ui.markdown import AnswerView
from coursebot.ui.screen import Screen
from coursebot.ui.views import Viewed, show

_ROWS_OF_A_CALL, _ROWS_OF_FIRST_RESULT, _ROWS_OF_LATER_RESULTS = 3, 7, 2


class TurnView:
    def __init__(self, screen: Screen, session: Session, *, is_traced: bool) -> None:
        self._screen, self._session = screen, session
        self._has_a_model = session.settings.provider != "none"
        self._drawn: set[str] = set()
        self._is_traced = is_traced
        self._is_verbose = not (screen.quiet or screen.as_json)
        self._is_answering = False
        self._most_rows = _ROWS_OF_FIRST_RESULT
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
                    out.json(
                        arguments if is_json else shorten(raw, 2000), self._fold(_ROWS_OF_A_CALL)
                    )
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

    def _fold(self, rows: int) -> int | None:
        return None if self._screen.full else rows

    def _result(self, event: ToolReturned) -> None:
        screen, out, value = self._screen, self._screen.out, event.value
        shown = shown_by(value)
        # The model's answer may leave a plan or a change out, so the learner is shown it here.
        is_a_command = isinstance(value, Ran) and not isinstance(shown, SearchResult)
        is_drawn = is_a_command or (isinstance(value, Plan) and bool(value.weeks))
        if self._is_verbose:
            is_long = (
                len(event.output) > _ROWS_OF_LATER_RESULTS * out.width if out.is_terminal else False
            )
            if not out.is_terminal:
                out.say()
            out.heading(
                "Result", "(folded; --full or /full shows all)" * (is_long and not screen.full)
            )
            rows = _ROWS_OF_LATER_RESULTS if is_drawn else self._most_rows
            out.json(json.loads(event.output), self._fold(rows))
            if not out.is_terminal:
                out.say()
            self._most_rows = _ROWS_OF_LATER_RESULTS if is_long else self._most_rows
        if not is_drawn or screen.as_json:
            return
        if out.is_terminal:
            self._start_answer()
        if isinstance(shown, Viewed) and (out.is_terminal or not isinstance(value, Ran)):
            show(out, shown, self._session.tracker.profile.finished, is_short=not screen.full)
        elif out.is_terminal or self._has_a_model:
            out.say(value.text)
        if out.is_terminal and isinstance(value, Ran) and not self._has_a_model:
            self._drawn = set(
                value.text.split("\n")
            )  # with no model, these lines are the answer too
        elif not out.is_terminal and (self._has_a_model or not isinstance(value, Ran)):
            out.say()

    def _start_answer(self) -> None:
        if self._is_verbose and not self._is_answering:
            self._screen.out.heading("Answer")
        self._is_answering = True

    def _answer_line(self, line: AnswerLine) -> None:
        if line.text in self._drawn:
            return
        self._start_answer()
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
