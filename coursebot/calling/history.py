"""The conversation so far. The API keeps nothing, so all of it is sent with every request."""

import json
from dataclasses import dataclass, field

from coursebot.calling import links
from coursebot.calling.events import ToolReturned
from coursebot.calling.model import Reply, message
from coursebot.common.json_values import Json

MAX_HISTORY_CHARS = 80_000
_REPEATED = json.dumps({"note": "This repeats an earlier call. Use that call's result."})


@dataclass
class Turn:
    """A turn in progress. It holds copies, so a failed turn does not change the history."""

    question: str
    earlier_turns: list[list[Json]]
    links: set[str]  # the links that an answer may contain
    items: list[Json]
    results: list[ToolReturned] = field(default_factory=list)
    input_tokens: int = 0
    output_tokens: int = 0

    @property
    def all_items(self) -> list[Json]:
        return [item for turn in self.earlier_turns for item in turn] + self.items

    def add_reply(self, reply: Reply) -> None:
        self.items += reply.items

    def add_result(self, call_id: str, result: ToolReturned) -> None:
        self.items.append(_output(call_id, result.output))
        self.results.append(result)
        self.links |= links.links_in_result(result.result)

    def answer_repeated_calls(self, reply: Reply) -> None:
        run = reply.distinct_calls
        self.items += [_output(call.call_id, _REPEATED) for call in reply.calls if call not in run]


@dataclass
class History:
    turns: list[list[Json]] = field(default_factory=list)
    links: set[str] = field(default_factory=set)
    # Facts for the next turn. In the instructions they would spoil the server's prompt cache.
    before_question: str = ""

    def begin(self, question: str) -> Turn:
        items = [message("user", text) for text in (self.before_question, question) if text]
        return Turn(question, list(self.turns), set(self.links), items)

    def keep(self, turn: Turn, answer: Reply) -> None:
        """The API refuses a call that has no result. So turns are kept and dropped whole."""
        # Calls in the last reply were not run, so only its text is kept.
        last_items = [message("assistant", answer.text)] if answer.calls else answer.items
        turns = [*turn.earlier_turns, turn.items + last_items]
        while len(turns) > 1 and len(json.dumps(turns, ensure_ascii=False)) > MAX_HISTORY_CHARS:
            del turns[0]
        self.turns, self.links = turns, turn.links


def _output(call_id: str, output: str) -> Json:
    return {"type": "function_call_output", "call_id": call_id, "output": output}
