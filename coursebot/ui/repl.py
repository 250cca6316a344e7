"""Asking: one question, or many in a REPL."""

import contextlib
import os
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from coursebot.advisor.conversation import Advisor
from coursebot.common.errors import CoursebotError, UsageError
from coursebot.common.files import open_private
from coursebot.common.limits import MAX_QUESTION_CHARS
from coursebot.common.notices import Warned
from coursebot.common.text import clean, count
from coursebot.learner.export import write_calendar
from coursebot.ui.results import show_fields
from coursebot.ui.screen import Screen
from coursebot.ui.trace import Trace
from coursebot.ui.turn import TurnView

COMMANDS = {
    "/new": "Start a new conversation",
    "/trace": "Show or hide each step of the round trip",
    "/done REF": "Mark a module or path finished (/undo REF takes that back)",
    "/export FILE": "Write the last study plan as a calendar (.ics)",
    "/help": "Show this list",
    "/quit": "Leave (or Ctrl-D). Ctrl-C cancels a turn",
}


class Chat:
    def __init__(self, advisor: Advisor, screen: Screen, trace: Trace) -> None:
        self._advisor, self._screen, self._trace = advisor, screen, trace
        self._view = TurnView(screen, trace, markdown=advisor.model.name is not None)
        self._interactive = sys.stdin.isatty() and screen.out.is_terminal
        # Under --json, stdout holds JSON alone.
        self._aside = screen.err if screen.as_json else screen.out

    def ask(self, question: str) -> None:
        with self._advisor.session as session:
            known = session.memory.noted.items() | session.saved_profile.facts.items()
            with contextlib.closing(self._advisor.stream(question)) as events:
                self._view.play(events)
            new_facts = session.memory.noted.items() - known
            if new_facts and self._interactive and not self._screen.as_json:
                self._offer_to_save(dict(sorted(new_facts)))

    def repl(self) -> None:
        lines = self._typed_lines() if self._interactive else _piped_lines()
        for line in lines:
            try:
                if line.strip().lower() in ("/quit", "/exit"):
                    break
                if line.lstrip().startswith("/"):
                    self._command(*line.strip().partition(" ")[::2])
                elif line.strip() or len(line) > MAX_QUESTION_CHARS:
                    self.ask(line)
            except CoursebotError as error:
                self._screen.fail(error)
            except KeyboardInterrupt:
                if not self._interactive:
                    raise
                self._screen.err.say("\nCancelled.", "yellow")
            if self._interactive:
                self._aside.say()

    def _command(self, name: str, argument: str) -> None:
        advisor, say, argument = self._advisor, self._aside.say, argument.strip().strip("\"'")
        match name.lower():
            case "/help":
                show_fields(self._aside, COMMANDS)
            case "/new":
                advisor.reset()
                say("Started a new conversation.")
            case "/trace":
                self._trace.shown = not self._trace.shown
                say(f"Trace is {'on' if self._trace.shown else 'off'}.")
            case "/done" | "/undo" as verb if argument:
                say(advisor.session.mark_done(argument, undo=verb == "/undo"))
            case "/export" if argument:
                plan = advisor.session.memory.plan
                if not (plan and (events := write_calendar(plan, Path(argument)))):
                    raise UsageError(
                        "There is no plan to export.", hint="Ask for a study plan first."
                    )
                say(f"Wrote {count(events, 'event')} to {argument}.")
            case _:
                raise UsageError(
                    f"{name} is not a whole command.", hint=f"Use {', '.join(COMMANDS)}."
                )

    def _offer_to_save(self, facts: dict[str, str]) -> None:
        self._aside.say()
        show_fields(self._aside, facts)
        if self._screen.confirm("Save this to your profile?"):
            self._advisor.session.change_profile(lambda profile: profile.changed(facts))
            self._aside.say("Saved.")

    def _typed_lines(self) -> Iterator[str]:
        model = self._advisor.model.name or "no model"
        self._aside.say(
            f"coursebot ({model}). What would you like to learn? /help lists commands.", "bold"
        )
        prompt = self._prompt()
        while True:
            try:
                yield prompt()
            except KeyboardInterrupt:
                continue
            except EOFError:
                return

    def _prompt(self) -> Callable[[], str]:
        from prompt_toolkit import PromptSession
        from prompt_toolkit.history import FileHistory

        class PrivateHistory(FileHistory):
            def store_string(self, string: str) -> None:
                with contextlib.suppress(OSError):  # a full disk must not lose the question
                    super().store_string(clean(string))

        path = self._advisor.session.settings.data_folder / "history"
        history = None
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            os.close(open_private(path, os.O_APPEND))
            history = PrivateHistory(path)
        except OSError as error:
            self._screen.notice(Warned(f"History will not be kept in {path}: {error.strerror}."))
        return PromptSession[str]([("bold ansicyan", "> ")], history=history).prompt


def _piped_lines() -> Iterator[str]:
    """Of a line that is too long, only enough is kept for the length check to refuse it."""
    while line := sys.stdin.readline(MAX_QUESTION_CHARS + 2):
        yield line.rstrip("\n")
        while line and not line.endswith("\n"):
            line = sys.stdin.readline(1 << 16)
