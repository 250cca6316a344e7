"""Showing one turn: the call, its raw result, then the answer as it streams."""

import re
from collections.abc import Iterable

from coursebot.actions.recording import Marked
from coursebot.actions.session import Session
from coursebot.calling.events import (
    Answered,
    AnswerLine,
    ModelRequested,
    ModelResponded,
    ToolCalled,
    ToolReturned,
)
from coursebot.chat.events import LinksAdded, Offered, ResultShown, TurnEvent
from coursebot.common.results import Result
from coursebot.learner.planning.plan import Plan
from coursebot.ui import results
from coursebot.ui.calls import CallView
from coursebot.ui.markdown import AnswerView
from coursebot.ui.menu import show_offers
from coursebot.ui.screen import Screen


class TurnView:
    """Draws the events of one turn on the screen."""

    def __init__(
        self, screen: Screen, session: Session, *, is_traced: bool, shows_calls: bool = True
    ) -> None:
        self._screen = screen
        self._session = session
        self._is_traced = is_traced
        is_verbose = shows_calls and not (screen.quiet or screen.as_json)
        self._calls = CallView(screen) if is_verbose else None
        self._is_answering = False
        self._answer = AnswerView(screen.out, full=screen.full) if screen.out.is_terminal else None

    def play(self, events: Iterable[TurnEvent]) -> Answered:
        """Show each event, and return the last one, which holds the answer."""
        # In a trace, text is held back until the response that it came in has been shown.
        held: list[TurnEvent] = []
        holds_text = False
        try:
            for event in events:
                if isinstance(event, ModelRequested | ModelResponded):
                    holds_text = self._is_traced and isinstance(event, ModelRequested)
                held.append(event)
                if not (holds_text and isinstance(event, AnswerLine)):
                    for waiting in held:
                        self._show(waiting)
                    held.clear()
        finally:
            self._screen.status.stop()
        assert isinstance(event, Answered)
        return event

    def _show(self, event: TurnEvent) -> None:
        screen = self._screen
        if self._answer and not isinstance(event, AnswerLine | ModelResponded):
            self._answer.finish()
        match event:
            case ModelRequested(url):
                screen.wait("Asking the model" if url else "Reading the question")
            case ToolCalled():
                self._is_answering = False
                if self._calls:
                    self._calls.call(event)
                screen.wait("Running the tool")
            case ToolReturned() if self._calls:
                self._calls.result(event)
            case Answered() if screen.as_json:
                screen.emit(event.to_json())
            case _ if screen.as_json:
                pass
            case AnswerLine(text) if self._is_answering or text.strip():
                self._answer_line(event)
                screen.wait("Writing")
            case ResultShown(result):
                self._result(result)
            case LinksAdded():
                self._added_links(event)
            case Offered():
                show_offers(screen, event, after_text=self._is_answering)

    def _start_answer(self) -> None:
        if self._calls and not self._is_answering:
            self._screen.out.heading("Answer")
        self._is_answering = True

    def _result(self, result: Result) -> None:
        screen = self._screen
        has_a_model = self._session.settings.provider != "none"
        if screen.out.is_terminal or not has_a_model:
            self._start_answer()
        results.show(screen.out, self._session, result, is_short=not screen.full)
        if isinstance(result, Marked):
            for remark in result.remarks:
                screen.err.say(remark)
        if has_a_model:
            screen.out.say()
        elif isinstance(result, Plan) and result.weeks:
            if screen.out.is_in_chat:
                how = 'say "save it"'
            else:
                how = f"add --save to {screen.out.command('plan GOAL')}"
            screen.out.say(f"To keep this plan, {how}.", "dim")

    def _answer_line(self, line: AnswerLine) -> None:
        self._start_answer()
        if self._answer:
            self._answer.add(line)
        else:  # --quiet on a pipe gives a program the answer alone
            self._screen.out.plain(line.text if self._screen.quiet else _with_numbers(line))

    def _added_links(self, added: LinksAdded) -> None:
        screen = self._screen
        out = screen.out
        if added.are_named and not screen.shows_numbers:
            return
        out.say()
        heading = "Their links:" if added.are_named else "Best matches from coursebot's search:"
        out.say(heading, "dim")
        for number, item in added.items.items():
            out.say(item.title, lead="- ")
            out.link(item.url, indent=2, after=f" [{number}]" if screen.shows_numbers else "")


def _with_numbers(line: AnswerLine) -> str:
    """Return the line's text with each link's number after that link."""
    text = line.text
    for url, number in line.numbers.items():
        link = rf"{re.escape(url)}(?![\w/=&%\]-])(?:[)>`]|\*\*)?"
        text = re.sub(link, rf"\g<0> [{number}]", text)
    return text
