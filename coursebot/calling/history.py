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
    """A question, and the items that follow it. A failed turn never enters the history."""

    question: str
    context: Json  # facts that the application knows, and that may change between turns
    earlier_turns: list["Turn"]
    links: set[str]  # the links that an answer may contain
    items: list[Json] = field(default_factory=list)
    results: list[ToolReturned] = field(default_factory=list)
    told: Json = field(default_factory=dict)  # the part of the context that this turn sends
    input_tokens: int = 0
    output_tokens: int = 0

    def start_after(self, earlier_turns: list["Turn"]) -> None:
        """Write the first message: what is new in the context, and then the question.

        In the instructions, the context would spoil the server's prompt cache. In a message of
        its own, it would be refused by servers that want the roles to alternate.
        """
        self.earlier_turns = earlier_turns
        known = {name: value for turn in earlier_turns for name, value in turn.told.items()}
        self.told = {name: v for name, v in self.context.items() if v != known.get(name)}
        lines = [f"{name}: {json.dumps(v, ensure_ascii=False)}" for name, v in self.told.items()]
        context = "\n".join(["<context>", *lines, "</context>", "", ""]) if lines else ""
        self.items[:1] = [message("user", context + self.question)]

    @property
    def all_items(self) -> list[Json]:
        return [item for turn in (*self.earlier_turns, self) for item in turn.items]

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
    turns: list[Turn] = field(default_factory=list)
    links: set[str] = field(default_factory=set)

    def begin(self, question: str, context: Json) -> Turn:
        turn = Turn(question, context, [], self.links | links.links_in_result(context))
        turn.start_after(list(self.turns))
        return turn

    def keep(self, turn: Turn, answer: Reply) -> None:
        """The API refuses a call that has no result. So turns are kept and dropped whole."""
        # Calls in the last reply were not run, so only its text is kept.
        turn.items += [message("assistant", answer.text)] if answer.calls else answer.items
        self.turns, self.links = [*turn.earlier_turns, turn], turn.links
        turn.earlier_turns = []  # or a dropped turn would stay in memory
        while len(self.turns) > 1 and self._characters() > MAX_HISTORY_CHARS:
            del self.turns[0]

    def _characters(self) -> int:
        return len(json.dumps([turn.items for turn in self.turns], ensure_ascii=False))


def _output(call_id: str, output: str) -> Json:
    return {"type": "function_call_output", "call_id": call_id, "output": output}
