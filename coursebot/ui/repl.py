"""Asking: one question, or many in a REPL."""

import contextlib
import gc
import sys
from typing import Protocol

from coursebot.advisor.advisor import Advisor
from coursebot.catalog.examples import is_an_example_of
from coursebot.common.errors import MAX_QUESTION_CHARS, CoursebotError, unexpected
from coursebot.search.results import SearchResult
from coursebot.ui import actions
from coursebot.ui.approval import Approval
from coursebot.ui.prompt import piped_lines, typed_lines
from coursebot.ui.screen import Screen
from coursebot.ui.trace import Trace
from coursebot.ui.turn import TurnView


class SlashCommands(Protocol):
    def run_typed(self, line: str) -> None: ...

    def completions(self, line: str) -> list[str]: ...


class Chat:
    def __init__(
        self,
        advisor: Advisor,
        screen: Screen,
        trace: Trace,
        approval: Approval,
        slash: SlashCommands,
    ) -> None:
        self.advisor, self.trace, self.has_ended = advisor, trace, False
        self._session, self._screen = advisor.session, screen
        self._approval, self._slash = approval, slash
        self._interactive = sys.stdin.isatty() and screen.out.is_terminal
        self._has_given_tip = False
        screen.out.may_page = screen.err.may_page = False

    def ask_once(self, question: str) -> None:
        self._ask(question)
        self._take_lines_typed_ahead()

    def repl(self) -> None:
        screen, lines = self._screen, piped_lines()
        screen.out.is_in_chat = screen.err.is_in_chat = True
        if self._interactive:
            model = self.advisor.model.name or "no model"
            greeting = f"coursebot ({model}). What would you like to learn? /help lists commands."
            screen.aside.say(greeting, "bold")
            history = self._session.settings.data_folder / "history"
            lines = typed_lines(history, self._slash.completions, screen)
            self.fold(not screen.full)
        for line in lines:
            try:
                self._take(line)
                self._take_lines_typed_ahead()
            except CoursebotError as error:
                screen.fail(error)
            except OSError:  # the output is closed or full, so no later turn could be shown
                raise
            except Exception as error:
                screen.fail(unexpected(error))
            except KeyboardInterrupt:
                if not self._interactive:
                    raise
                screen.err.say("\nCancelled.", "yellow")
            self._approval.next_line = ""
            if self.has_ended:
                break
            if self._interactive:
                screen.aside.say()
            gc.collect(1)  # automatic collection is off. Between turns, the pause is not noticed.

    def fold(self, folds: bool) -> None:
        self._screen.full = not folds
        self._screen.out.notes_said = set() if folds and self._interactive else None

    def _take_lines_typed_ahead(self) -> None:
        while (line := self._approval.next_line) and not self.has_ended:
            self._approval.next_line = ""
            self._take(line)

    def _take(self, line: str) -> None:
        model_gets_every_line = self.advisor.model.name and not self._interactive
        if line.lstrip().startswith("/"):
            self._slash.run_typed(line.strip())
        elif self._session.last_list.item_at(line):
            self._slash.run_typed(f"/info {line}")
        elif not model_gets_every_line and is_an_example_of(line, "goodbye"):
            self.has_ended = True
        elif line.strip() or len(line) > MAX_QUESTION_CHARS:
            self._ask(line)

    def _ask(self, question: str) -> None:
        screen, out = self._screen, self._screen.out
        with self._session as session:
            old_list = session.last_list.items
            turn = self.advisor.stream(question, shows_numbers=screen.shows_numbers)
            with contextlib.closing(turn) as events:
                TurnView(screen, session, is_traced=self.trace.shown).play(
                    self.trace.follow(events)
                )
            is_for_a_person = out.is_terminal and not (screen.quiet or screen.as_json)
            is_a_search = session.memory.results[:1] == (session.memory.latest(SearchResult),)
            has_new_list = is_a_search and session.last_list.items != old_list
            if is_for_a_person and has_new_list and not self._has_given_tip:
                in_a_shell = f"{out.command('info 1 --open')}, or {out.command('plan 1')}"
                tip = (
                    "a number for details, /open N, /more, /list" if out.is_in_chat else in_a_shell
                )
                out.say(f"Next: {tip}", "dim")
                self._has_given_tip = True
            actions.offer_edition(screen, session)
