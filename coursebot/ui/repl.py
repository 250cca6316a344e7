"""Asking: one question, or many in a REPL."""

import contextlib
import gc
import sys
from collections.abc import Generator, Sequence
from typing import Protocol

from coursebot.catalog.examples import is_an_example_of
from coursebot.chat.advisor import Advisor
from coursebot.chat.events import AnsweredWithOffers, TurnEvent
from coursebot.chat.no_model.menus import whole_menu
from coursebot.chat.no_model.offer import Offer
from coursebot.common.errors import MAX_QUESTION_CHARS, CoursebotError, unexpected
from coursebot.search.results import SearchResult
from coursebot.ui import menu
from coursebot.ui.approval import Approval
from coursebot.ui.forms import fill_in
from coursebot.ui.prompt import piped_lines, typed_lines
from coursebot.ui.questions import FormEnded
from coursebot.ui.screen import Screen
from coursebot.ui.trace import Trace
from coursebot.ui.turn import TurnView


class SlashCommands(Protocol):
    """What a chat needs to run and complete the commands that start with a slash."""

    def run_typed(self, line: str, chat: "Chat") -> None: ...

    def completions(self, line: str) -> list[str]: ...


class Chat:
    """Reads the learner's lines, and sends each to a menu, a command or the advisor."""

    def __init__(
        self,
        advisor: Advisor,
        screen: Screen,
        trace: Trace,
        approval: Approval,
        slash: SlashCommands,
    ) -> None:
        self.advisor = advisor
        self.trace = trace
        self.has_ended = False
        self._session = advisor.session
        self._screen = screen
        self._approval = approval
        self._slash = slash
        self._interactive = sys.stdin.isatty() and screen.out.is_terminal
        self._menu: Sequence[Offer] = ()  # the one that is on the screen
        self._has_given_tip = False
        screen.out.may_page = False
        screen.err.may_page = False

    def ask_once(self, question: str) -> None:
        """Answer one question, and let the learner choose from a menu if it ends in one."""
        with contextlib.suppress(FormEnded):
            self._ask(question)
            if self._menu:
                typed = self._screen.ask("A letter, or Enter to leave:") or ""
                if offer := menu.chosen(typed, self._menu):
                    self._choose(offer)
            self._handle_lines_typed_ahead()

    def repl(self) -> None:
        """Take one line after another, until the input ends or the learner leaves."""
        screen = self._screen
        screen.out.is_in_chat = True
        screen.err.is_in_chat = True
        lines = piped_lines()
        if self._interactive:
            model = self.advisor.model_name or "no model"
            greeting = f"coursebot ({model}). What would you like to learn? Enter opens a menu."
            screen.aside.say(greeting, "bold")
            history = self._session.settings.data_folder / "history"
            lines = typed_lines(history, self._slash.completions, screen)
            self.fold(folds=not screen.full)
        for line in lines:
            try:
                self._handle_line(line)
                self._handle_lines_typed_ahead()
            except FormEnded:
                pass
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

    def fold(self, *, folds: bool) -> None:
        """Turn folding on or off. With folding, a terminal shows each note only once."""
        self._screen.full = not folds
        self._screen.out.notes_said = set() if folds and self._interactive else None

    def _handle_lines_typed_ahead(self) -> None:
        while self._approval.next_line and not self.has_ended:
            line = self._approval.next_line
            self._approval.next_line = ""
            self._handle_line(line)

    def _handle_line(self, line: str) -> None:
        offer = menu.chosen(line, self._menu)
        self._menu = ()
        model_gets_every_line = self.advisor.model_name and not self._interactive
        if offer:
            self._choose(offer)
        elif line.lstrip().startswith("/"):
            self._slash.run_typed(line.strip(), self)
        elif self._session.last_list.item_at(line):
            self._slash.run_typed(f"/info {line}", self)
        elif not model_gets_every_line and is_an_example_of(line, "goodbye"):
            self.has_ended = True
        elif line.strip() or len(line) > MAX_QUESTION_CHARS:
            self._ask(line)
        elif self._screen.is_interactive:
            with self._session as session:
                self._menu = whole_menu(session)
            menu.show_menu(self._screen, "Type a letter. /help lists the commands.", self._menu)

    def _ask(self, question: str) -> None:
        with self._session:
            turn = self.advisor.stream(question, shows_numbers=self._screen.shows_numbers)
            self._play(turn, shows_calls=True)

    def _choose(self, offer: Offer) -> None:
        with self._session as session:
            if action := fill_in(self._screen, session, offer):
                self._play(self.advisor.stream_action(action, offer.title), shows_calls=False)

    def _play(self, turn: Generator[TurnEvent, None, None], *, shows_calls: bool) -> None:
        screen = self._screen
        old_list = self._session.last_list.items
        view = TurnView(screen, self._session, is_traced=self.trace.shown, shows_calls=shows_calls)
        with contextlib.closing(turn) as events:
            answered = view.play(self.trace.follow(events))
        was_declined = any(done.declined for done in answered.calls)
        if isinstance(answered, AnsweredWithOffers) and screen.is_interactive and not was_declined:
            self._menu = answered.offers
        if self._session.last_list.items != old_list:
            self._give_tip_once()

    def _give_tip_once(self) -> None:
        screen = self._screen
        out = screen.out
        results = self._session.memory.results
        is_for_a_person = out.is_terminal and not (screen.quiet or screen.as_json)
        is_after_a_search = results and isinstance(results[0], SearchResult)
        if is_for_a_person and is_after_a_search and not self._has_given_tip:
            in_a_shell = f"{out.command('info 1 --open')}, or {out.command('plan 1')}"
            in_chat = 'a number for details, "more", "make me a plan", or Enter for a menu'
            out.say(f"Next: {in_chat if out.is_in_chat else in_a_shell}", "dim")
            self._has_given_tip = True
