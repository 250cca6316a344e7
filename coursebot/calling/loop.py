"""The function-calling round trip. It yields events and never prints."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, field, replace

from coursebot.calling.events import Answered, Event, ModelResponded, ToolReturned
from coursebot.calling.fallback import Fallback, FirstReply
from coursebot.calling.history import History, Turn
from coursebot.calling.links import LineGuard, guard_messages
from coursebot.calling.model import Model, Reply, Request, ToolChoice
from coursebot.calling.tool import Approve, Toolbox, never
from coursebot.common.errors import ContextFull, ServiceError, UsageError, checked_text
from coursebot.common.generators import Returning
from coursebot.common.json_values import Json
from coursebot.common.notices import Notify, Retrying, log_warnings
from coursebot.common.results import Result

MAX_CALLS_PER_ROUND = 32


@dataclass
class Loop:
    """A conversation between one model and some tools."""

    model: Model
    toolbox: Toolbox
    instructions: str
    max_rounds: int = 1
    notify: Notify = log_warnings
    fallback: Fallback | None = None
    approve: Approve = never
    history: History = field(default_factory=History)

    def __post_init__(self) -> None:
        if self.max_rounds < 1:
            raise UsageError("max_rounds is below 1.", hint="Allow at least one round of calls.")

    def stream(self, question: str, context: Json | None = None) -> Iterator[Event]:
        """Ask the model, run the tools that it calls, send back the results, get its answer."""
        turn = self.history.begin(checked_text(question, "question"), context or {})
        rounds = RoundBudget(self.max_rounds, self.toolbox)

        first = FirstReply(turn, self.fallback, self.notify)
        reply = yield from first.watch(self._ask(turn, tool_choice="auto"))
        if our_call := first.replacement_for(reply):  # the model answered from memory
            reply = our_call
        yield from first.release()

        while reply.calls and rounds.left:
            turn.add_reply(reply)  # the calls must come before their results
            self.toolbox.start_reply(reply.distinct_calls)
            results = []
            for call in reply.distinct_calls:
                yield call
                result = yield from self.toolbox.run(call, self.approve)  # it may ask the user
                turn.add_result(call.call_id, result)  # every call id needs a result
                results.append(result)
                yield result
            turn.answer_repeated_calls(reply)
            rounds.spend(results)
            reply = yield from self._ask(turn, tool_choice="auto" if rounds.left else "none")

        yield self._finish(turn, reply)

    def _ask(self, turn: Turn, tool_choice: ToolChoice) -> Generator[Event, None, Reply]:
        """Send one request. Its text is passed on line by line, with the links checked."""
        tools, lines = list(self.toolbox.tools.values()), LineGuard(turn.links)
        request = Request(self.instructions, turn.all_items, tools, tool_choice)
        try:
            for part in (response := Returning(self.model.respond(request))):
                if isinstance(part, str):
                    yield from lines.add(part)
                elif isinstance(part, ModelResponded):
                    turn.input_tokens += part.input_tokens
                    turn.output_tokens += part.output_tokens
                    yield replace(part, output=guard_messages(part.output, turn.links))
                else:
                    yield part
        except ContextFull:
            if not turn.earlier_turns:
                raise
            self.notify(Retrying("The model's context is full, so earlier turns are left out."))
            turn.start_after([])
            return (yield from self._ask(turn, tool_choice))
        reply = response.value
        if len(reply.calls) > MAX_CALLS_PER_ROUND:
            made = f"The model made {len(reply.calls)} calls at once"
            hint = "Ask about fewer things at a time."
            raise ServiceError(f"{made}; the limit is {MAX_CALLS_PER_ROUND}.", hint=hint)
        # Text that comes with tool calls is no answer, unless no more calls are allowed.
        if tool_choice == "none" or not reply.calls:
            yield from lines.finish(reply.text)
        return Reply(guard_messages(reply.items, turn.links))

    def _finish(self, turn: Turn, reply: Reply) -> Answered:
        if not (answer := reply.text.strip()):
            did = "kept calling tools and gave no answer" if reply.calls else "gave an empty answer"
            raise ServiceError(f"The model {did}.", hint="Try again, or try another model.")
        self.history.keep(turn, reply)
        provider, name, calls = self.model.provider, self.model.name, tuple(turn.results)
        usage = turn.input_tokens, turn.output_tokens
        return Answered(turn.question, provider, name, calls, answer, *usage)


class RoundBudget:
    """Counts the rounds of calls in one turn, so that every turn ends.

    A round is free if its calls were invalid or found nothing, or if they only took notes. Each of
    these two applies once in a turn.
    """

    def __init__(self, rounds: int, toolbox: Toolbox) -> None:
        self.left = rounds
        self._tools = toolbox.tools
        self._has_free_retry = self._has_free_notes = True

    def spend(self, results: list[ToolReturned]) -> None:
        work = [r for r in results if r.rejected or not self._tools[r.call.name].bookkeeping]
        if self._has_free_retry and work and all(r.rejected or _is_empty(r.value) for r in work):
            self._has_free_retry = False
        elif self._has_free_notes and not work:
            self._has_free_notes = False
        else:
            self.left -= 1


def _is_empty(value: object) -> bool:
    return isinstance(value, Result) and value.is_empty
