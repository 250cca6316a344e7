"""Asking: one question, or many in a REPL."""

import contextlib
import json
import sys

from coursebot.advisor.conversation import Advisor
from coursebot.advisor.last_list import is_number, item_at
from coursebot.advisor.numbering import list_of
from coursebot.advisor.rules import template
from coursebot.advisor.rules.follow_ups import is_goodbye
from coursebot.advisor.steps import Steps
from coursebot.calling.events import Answered, ToolCalled, ToolReturned
from coursebot.calling.model import new_call_id
from coursebot.common.errors import CoursebotError
from coursebot.common.limits import MAX_QUESTION_CHARS
from coursebot.ui.prompt import piped_lines, typed_lines
from coursebot.ui.reports import show_fields
from coursebot.ui.screen import Screen
from coursebot.ui.slash import NAMES, SlashCommands
from coursebot.ui.trace import Trace
from coursebot.ui.turn import TurnView

_NEXT_IN_A_CONVERSATION = "Next: a number for details, /open N, /more, /list"
_NEXT_IN_A_SHELL = "Next: coursebot info 1 --open, or coursebot plan 1"


class Chat:
    def __init__(self, advisor: Advisor, screen: Screen, trace: Trace, steps: Steps) -> None:
        self._advisor, self._screen, self._trace, self._steps = advisor, screen, trace, steps
        self._interactive = sys.stdin.isatty() and screen.out.is_terminal
        self._aside = screen.aside
        self._commands = SlashCommands(advisor, screen, trace)
        self._tip = _NEXT_IN_A_SHELL  # shown once

    def ask(self, question: str) -> None:
        screen = self._screen
        with self._advisor.session as session:
            before = session.memory
            known = before.noted.items() | session.saved_profile.facts.items()
            self._trace.begin()
            with contextlib.closing(self._advisor.stream(question)) as events:
                TurnView(screen, self._advisor).play(self._steps.follow(events))
            has_new_list = session.memory.numbered is not before.numbered
            if (
                has_new_list
                and self._tip
                and screen.out.is_terminal
                and not (screen.quiet or screen.as_json)
            ):
                screen.out.say(self._tip, "dim")
                self._tip = ""
            new_facts = session.memory.noted.items() - known
            if new_facts and self._interactive and not screen.as_json:
                self._offer_to_save(dict(sorted(new_facts)))

    def repl(self) -> None:
        self._tip, lines = _NEXT_IN_A_CONVERSATION, piped_lines()
        if self._interactive:
            model = self._advisor.model.name or "no model"
            self._aside.say(
                f"coursebot ({model}). What would you like to learn? /help lists commands.", "bold"
            )
            history = self._advisor.session.settings.data_folder / "history"
            lines = typed_lines(history, NAMES, self._screen.notice)
        for line in lines:
            try:
                if self._asks_to_leave(line):
                    break
                self._take(line)
            except CoursebotError as error:
                self._screen.fail(error)
            except KeyboardInterrupt:
                if not self._interactive:
                    raise
                self._screen.err.say("\nCancelled.", "yellow")
            if self._interactive:
                self._aside.say()

    def _asks_to_leave(self, line: str) -> bool:
        if line.lstrip().startswith("/"):
            return line.strip().lower() in ("/quit", "/exit")
        # On a pipe, a model gets every line.
        return (self._interactive or self._advisor.uses_rules) and is_goodbye(line)

    def _take(self, line: str) -> None:
        if line.lstrip().startswith("/"):
            self._commands.run(line)
        elif is_number(line) and item_at(line, self._advisor.session.numbered):
            self._look_at(line.strip())
        elif line.strip() or len(line) > MAX_QUESTION_CHARS:
            self.ask(line)

    def _look_at(self, number: str) -> None:
        """Under --json, the line has the shape of a turn, as every line that is no command has."""
        if not self._screen.as_json:
            self._commands.run(f"/info {number}")
            return
        session, model = self._advisor.session, self._advisor.model
        details = session.details(number)
        session.number(list_of(details))
        arguments = {"ref": details.uid}
        call = ToolCalled("get_course", new_call_id(), arguments, json.dumps(arguments))
        calls = (ToolReturned(call, details.to_json(), "", False, details),)
        turn = Answered(number, model.provider, model.name, calls, template.answer(details), 0, 0)
        self._screen.emit(turn.to_json())

    def _offer_to_save(self, facts: dict[str, str]) -> None:
        self._aside.say()
        show_fields(self._aside, facts)
        if self._screen.confirm("Save this to your profile?"):
            self._advisor.session.change_profile(lambda profile: profile.changed(facts))
            self._aside.say("Saved.")
