"""Showing one turn: the call, its raw result, then the answer as it streams."""

import json
import re
from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING

from rich.text import Text

from coursebot.calling import links
from coursebot.calling.events import (
    Answered,
    AnswerLine,
    Event,
    ModelRequested,
    ToolCalled,
    ToolReturned,
)
from coursebot.calling.schema import parse_arguments
from coursebot.common.errors import CoursebotError
from coursebot.common.notices import Retrying
from coursebot.common.text import clean, shorten
from coursebot.learner.plan import Plan
from coursebot.ui.results import show
from coursebot.ui.screen import Screen
from coursebot.ui.trace import Trace

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_LINE_START = re.compile(
    r"(?P<indent>\s*)(?:(?P<heading>#{1,6} )|(?P<bullet>[-*+] )|(?P<number>\d+[.)] ))?"
)
_STYLES = {"strong": "bold", "em": "italic"}


class TurnView:
    def __init__(self, screen: Screen, trace: Trace, *, markdown: bool) -> None:
        self._screen, self._trace, self._markdown = screen, trace, markdown
        self._answering = False

    def play(self, events: Iterable[Event]) -> Answered:
        self._answering = False
        self._trace.begin()
        try:
            for event in events:
                self._trace.record(event)
                self._show(event)
        except CoursebotError as error:
            self._trace.failed(error)
            raise
        finally:
            self._screen.status.stop()
        assert isinstance(event, Answered)
        return event

    def _show(self, event: Event) -> None:
        screen, out = self._screen, self._screen.out
        verbose = not (screen.quiet or screen.as_json)
        match event:
            case ModelRequested(url):
                screen.wait("Asking the model" if url else "Reading the question")
            case Retrying():
                screen.notice(event)
            case ToolCalled(name, _, arguments, raw):
                self._answering = False
                if verbose:
                    out.heading("Tool call", shorten(name, 64))
                    out.json(shorten(raw, 2000) if parse_arguments(raw) is None else arguments)
                screen.wait("Running the tool")
            case ToolReturned(output=output, value=value):
                if verbose:
                    out.say()
                    out.heading("Result")
                    out.json(json.loads(output))
                    out.say()
                # The model may get a plan in short form. The learner always gets all of it.
                if isinstance(value, Plan) and value.weeks and not screen.as_json:
                    show(out, value)
                    out.say()
            case AnswerLine(text) if not screen.as_json and (self._answering or text.strip()):
                if verbose and not self._answering:
                    out.heading("Answer")
                self._answering = True
                self._answer_line(text)
                screen.wait("Writing")
            case Answered() if screen.as_json:
                screen.emit(event.to_json())

    def _answer_line(self, line: str) -> None:
        out = self._screen.out
        if not out.is_terminal:
            out.plain(line)
            return
        prose, urls = links.split_links(line)
        start = _LINE_START.match(prose)
        assert start  # every part of the pattern is optional
        lead = start["indent"] + ("• " if start["bullet"] else start["number"] or "")
        body = prose[start.end() :]
        text = _inline(body) if self._markdown else Text(body)
        if start["heading"] or (start["number"] and not self._markdown):
            text.stylize("bold")
        if body or not urls:
            out.say(text, lead=lead)
        for url in urls:
            out.link(url, indent=len(lead) if prose else len(line) - len(line.lstrip()))


def _inline(markdown: str) -> Text:
    """Rich's own Markdown would fold long links, and drop anything that looks like <HTML>."""
    text = Text()
    styles: list[str] = []
    for token in _parser().parseInline(markdown)[0].children or []:
        if token.nesting == 1:
            styles.append(_STYLES[token.tag])
        elif token.nesting == -1:
            styles.pop()
        else:
            text.append(clean(token.content), "cyan" if token.tag == "code" else " ".join(styles))
    return text


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("zero").enable(["emphasis", "backticks", "escape"])
