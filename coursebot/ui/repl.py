"""Asking: one question, or many in a REPL."""

import contextlib
import gc
import re
import sys

from coursebot.advisor.advisor import Advisor
from coursebot.advisor.rules.phrases import action_alone
from coursebot.common.errors import MAX_QUESTION_CHARS, CoursebotError
from coursebot.ui.prompt import piped_lines, typed_lines
from coursebot.ui.reports import show_fields
from coursebot.ui.screen import Screen
from coursebot.ui.slash import NAMES, SlashCommands
from coursebot.ui.trace import Trace
from coursebot.ui.turn import TurnView

_NEXT_IN_A_CONVERSATION = "Next: a number for details, /open N, /more, /list"
_NEXT_IN_A_SHELL = "Next: coursebot info 1 --open, or coursebot plan 1"


class Chat:
    def __init__(self, advisor: Advisor, screen: Screen, trace: Trace) -> None:
        self._advisor, self._session = advisor, advisor.session
        self._screen, self._aside, self._trace = screen, screen.aside, trace
        self._interactive = sys.stdin.isatty() and screen.out.is_terminal
        self._commands = SlashCommands(advisor, screen, trace)
        self._tip = _NEXT_IN_A_SHELL  # shown once
        self._suggestion = ""
        self._typed_ahead = ""  # a question that was typed where we asked for a yes or no
        self._leaves = False
        screen.out.may_page = screen.err.may_page = False

    def ask(self, question: str, advisor: Advisor | None = None) -> None:
        screen = self._screen
        with self._session as session:
            known = session.memory.noted.items() | session.tracker.profile.facts.items()
            old_list = session.last_list.items
            turn = (advisor or self._advisor).stream(question, shows_numbers=screen.shows_numbers)
            with contextlib.closing(turn) as events:
                view = TurnView(screen, is_traced=self._trace.shown)
                answered = view.play(self._trace.follow(events))
            self._suggestion = answered.suggestion or ""
            is_for_a_person = screen.out.is_terminal and not (screen.quiet or screen.as_json)
            if is_for_a_person and self._tip and session.last_list.items != old_list:
                screen.out.say(self._tip, "dim")
                self._tip = ""
            new_facts = session.memory.noted.items() - known
            if new_facts and self._interactive and not screen.as_json:
                self._offer_to_save(dict(sorted(new_facts)))
        if line := self._typed_ahead:
            self._typed_ahead = ""
            self._leaves = self._asks_to_leave(line)
            if not self._leaves:
                self._take(line)

    def repl(self) -> None:
        self._tip, lines = _NEXT_IN_A_CONVERSATION, piped_lines()
        if self._interactive:
            model = self._advisor.model.name or "no model"
            self._aside.say(
                f"coursebot ({model}). What would you like to learn? /help lists commands.", "bold"
            )
            history = self._session.settings.data_folder / "history"
            lines = typed_lines(history, NAMES, self._screen, self._take_suggestion)
        for line in lines:
            try:
                if self._asks_to_leave(line):
                    break
                self._take(line)
                if self._leaves:
                    break
            except CoursebotError as error:
                self._screen.fail(error)
            except KeyboardInterrupt:
                if not self._interactive:
                    raise
                self._screen.err.say("\nCancelled.", "yellow")
            if self._interactive:
                self._aside.say()
            gc.collect(1)  # automatic collection is off. Between turns, the pause is not noticed.

    def _take_suggestion(self) -> str:
        """The command for the next prompt. Its items are named, so that Enter is never a guess."""
        command, self._suggestion = self._suggestion, ""
        try:
            items = [self._session.last_list.item_at(word) for word in re.split("[, ]+", command)]
        except CoursebotError:
            return ""
        if titles := "; ".join(item.title for item in items if item):
            self._aside.say(f"Enter runs {command}: {titles}", "dim")
        return command

    def _asks_to_leave(self, line: str) -> bool:
        if line.lstrip().startswith("/"):
            return line.strip().lower() in ("/quit", "/exit")
        model_gets_every_line = self._advisor.model.name and not self._interactive
        return not model_gets_every_line and action_alone(line) == "goodbye"

    def _take(self, line: str) -> None:
        if line.lstrip().startswith("/"):
            self._commands.run(line)
        elif not self._session.last_list.item_at(line):
            if line.strip() or len(line) > MAX_QUESTION_CHARS:
                self.ask(line)
        elif self._screen.as_json:
            # With --json, a bare number must print a turn object, so the rules answer it.
            self.ask(line, Advisor(self._session, self._trace.notice, rules_only=True))
        else:
            self._commands.run(f"/info {line}")

    def _offer_to_save(self, facts: dict[str, str]) -> None:
        self._aside.say()
        show_fields(self._aside, facts)
        typed = self._screen.ask("Save this to your profile? [y/N] ") or ""
        if re.fullmatch(r"(?i)(?:y|yes|yeah|yep|ok|okay|sure)\W*(?:please|thanks)?\W*", typed):
            self._session.tracker.change_profile(lambda profile: profile.changed(facts))
            self._aside.say("Saved.")
        elif not re.fullmatch(r"(?i)(?:n|no|nope)?\W*(?:thanks|thank you)?\W*", typed):
            self._aside.say("Not saved.", "dim")
            self._typed_ahead = typed
