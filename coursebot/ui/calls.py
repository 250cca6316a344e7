"""Showing a tool call and its raw result."""

import json

from coursebot.calling.events import ToolCalled, ToolReturned
from coursebot.calling.schema import parse_arguments
from coursebot.common.text import one_line, shorten
from coursebot.learner.planning.plan import Plan
from coursebot.ui.json_lines import cut_text, two_rows
from coursebot.ui.screen import Screen, coloured_json

_ROWS_OF_A_CALL = 3
_ROWS_OF_THE_FIRST_RESULT = 7
_ROWS_OF_LATER_RESULTS = 3


class CallView:
    """Draws calls and results: three rows each in a chat on a terminal, and whole on a pipe."""

    def __init__(self, screen: Screen) -> None:
        self._out = screen.out
        self._is_full = screen.full
        self._is_compact = screen.out.is_terminal and screen.out.is_in_chat and not screen.full
        self._most_rows = _ROWS_OF_THE_FIRST_RESULT

    def call(self, call: ToolCalled) -> None:
        """Show the tool's name and its arguments."""
        out = self._out
        name = shorten(one_line(call.name), 64)
        is_json = parse_arguments(call.raw_arguments) is not None
        arguments = call.arguments if is_json else shorten(call.raw_arguments, 2000)
        if not self._is_compact:
            out.heading("Tool call", name)
            out.json(arguments, None if self._is_full else _ROWS_OF_A_CALL)
            return
        if is_json:
            arguments = {key: value for key, value in call.arguments.items() if value is not None}
        row = f"{name} {json.dumps(arguments, ensure_ascii=False)}"
        self._row("→ ", row)

    def result(self, done: ToolReturned) -> None:
        """Show the JSON that goes back to the model."""
        out = self._out
        output = json.loads(done.output)
        if done.declined and out.is_terminal and not self._is_full:
            return  # the reply to the question has said so
        if self._is_compact:
            for number, row in enumerate(two_rows(output, out.width - 2)):
                self._row("  " if number else "← ", row)
            return
        if not out.is_terminal:
            out.say()
            out.heading("Result")
            out.json(output)
            out.say()
            return
        is_folded = len(done.output) > 2 * out.width and not self._is_full
        out.heading("Result", "(folded; --full shows all)" if is_folded else "")
        rows = _ROWS_OF_LATER_RESULTS if isinstance(done.value, Plan) else self._most_rows
        out.json(output, None if self._is_full else rows)
        if is_folded:
            self._most_rows = _ROWS_OF_LATER_RESULTS

    def _row(self, lead: str, text: str) -> None:
        hidden = self._out.secrets.hide(text)  # before the cut, which could leave a part of a key
        self._out.say(coloured_json(cut_text(hidden, self._out.width - len(lead))), lead=lead)
