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
    sent_context: Json = field(default_factory=dict)  # the part of the context that is new
    input_tokens: int = 0
    output_tokens: int = 0

    def start_after(self, earlier_turns: list["Turn"]) -> None:
        """Write the first message: what is new in the context, and then the question.

        In the instructions, the context would spoil the server's prompt cache. In a message of
        its own, it would be refused by servers that want the roles to alternate.
        """
        self.earlier_turns = earlier_turns
        known: Json = {}
        for turn in earlier_turns:
            known.update(turn.sent_context)
        self.sent_context = {
            name: value for name, value in self.context.items() if value != known.get(name)
        }
        first_message = message("user", _context_block(self.sent_context) + self.question)
        # A turn that starts again already has a first message, which this one replaces.
        self.items = [first_message, *self.items[1:]]

    @property
    def all_items(self) -> list[Json]:
        """Return the items of the earlier turns, followed by those of this turn."""
        items: list[Json] = []
        for turn in self.earlier_turns:
            items += turn.items
        return items + self.items

    def add_reply(self, reply: Reply) -> None:
        """Add what the model wrote: its calls, and any text or reasoning."""
        self.items += reply.items

    def add_result(self, call_id: str, result: ToolReturned) -> None:
        """Add the result of a call, and allow the answer to use the links in it."""
        self.items.append(_output(call_id, result.output))
        self.results.append(result)
        self.links |= links.links_in_result(result.result)

    def answer_repeated_calls(self, reply: Reply) -> None:
        """Give a short result to each repeated call. It was not run, but its id needs a result."""
        calls_that_ran = reply.distinct_calls
        for call in reply.calls:
            if call not in calls_that_ran:
                self.items.append(_output(call.call_id, _REPEATED))


@dataclass
class History:
    """The finished turns of a conversation, and the links that an answer may contain."""

    turns: list[Turn] = field(default_factory=list)
    links: set[str] = field(default_factory=set)

    def begin(self, question: str, context: Json) -> Turn:
        """Return a new turn. The history does not change until `keep` is called."""
        allowed_links = self.links | links.links_in_result(context)
        turn = Turn(question, context, earlier_turns=[], links=allowed_links)
        turn.start_after(list(self.turns))
        return turn

    def keep(self, turn: Turn, answer: Reply) -> None:
        """Add a finished turn, and drop the oldest turns if the history is too long.

        Turns are kept and dropped whole, because the API refuses a call that has no result.
        """
        if answer.calls:
            # Calls in the last reply were not run, so only its text is kept.
            turn.items.append(message("assistant", answer.text))
        else:
            turn.items += answer.items
        self.turns = [*turn.earlier_turns, turn]
        self.links = turn.links
        turn.earlier_turns = []  # Otherwise a dropped turn would stay in memory.
        while len(self.turns) > 1 and self._characters() > MAX_HISTORY_CHARS:
            del self.turns[0]

    def _characters(self) -> int:
        return len(json.dumps([turn.items for turn in self.turns], ensure_ascii=False))


def _context_block(facts: Json) -> str:
    """Return the facts as text to put before the question, or "" if there are none."""
    if not facts:
        return ""
    lines = [f"{name}: {json.dumps(value, ensure_ascii=False)}" for name, value in facts.items()]
    return "<context>\n" + "\n".join(lines) + "\n</context>\n\n"


def _output(call_id: str, output: str) -> Json:
    return {"type": "function_call_output", "call_id": call_id, "output": output}
