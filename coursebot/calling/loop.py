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
        """Ask the model for its next reply. If the history does not fit, ask again without it."""
        try:
            return (yield from self._send(turn, tool_choice))
        except ContextFull:
            if not turn.earlier_turns:
                raise
            self.notify(Retrying("The model's context is full, so earlier turns are left out."))
            turn.start_after([])
            return (yield from self._send(turn, tool_choice))

    def _send(self, turn: Turn, tool_choice: ToolChoice) -> Generator[Event, None, Reply]:
        """Send one request. Its text is passed on line by line, with the links checked."""
        tools = list(self.toolbox.tools.values())
        request = Request(self.instructions, turn.all_items, tools, tool_choice)
        line_guard = LineGuard(turn.links)

        response = Returning(self.model.respond(request))
        for part in response:
            if isinstance(part, str):
                yield from line_guard.add(part)
            elif isinstance(part, ModelResponded):
                turn.input_tokens += part.input_tokens
                turn.output_tokens += part.output_tokens
                yield replace(part, output=guard_messages(part.output, turn.links))
            else:
                yield part
        reply = response.value

        _refuse_too_many_calls(reply)
        # Text that comes with tool calls is not the answer, unless no more calls are allowed.
        if tool_choice == "none" or not reply.calls:
            yield from line_guard.finish(reply.text)
        return Reply(guard_messages(reply.items, turn.links))

    def _finish(self, turn: Turn, reply: Reply) -> Answered:
        """Keep the turn in the history and return its last event. An empty answer is an error."""
        answer = reply.text.strip()
        if not answer:
            if reply.calls:
                message = "The model kept calling tools and gave no answer."
            else:
                message = "The model gave an empty answer."
            raise ServiceError(message, hint="Try again, or try another model.")
        self.history.keep(turn, reply)
        return Answered(
            question=turn.question,
            provider=self.model.provider,
            model=self.model.name,
            calls=tuple(turn.results),
            answer=answer,
            input_tokens=turn.input_tokens,
            output_tokens=turn.output_tokens,
        )


class RoundBudget:
    """Counts the rounds of calls in one turn, so that every turn ends.

    Two rounds in a turn are free: the first whose calls were invalid or found nothing, and the
    first whose calls only took notes.
    """

    def __init__(self, rounds: int, toolbox: Toolbox) -> None:
        self.left = rounds
        self._tools = toolbox.tools
        self._has_free_retry = True
        self._has_free_notes = True

    def spend(self, results: list[ToolReturned]) -> None:
        """Count the round that gave these results, unless it is free."""
        work = [result for result in results if not self._is_note(result)]
        only_took_notes = not work
        if only_took_notes and self._has_free_notes:
            self._has_free_notes = False
        elif work and self._has_free_retry and all(_gave_nothing(result) for result in work):
            self._has_free_retry = False
        else:
            self.left -= 1

    def _is_note(self, result: ToolReturned) -> bool:
        return not result.rejected and self._tools[result.call.name].bookkeeping


def _gave_nothing(result: ToolReturned) -> bool:
    """Tell whether the call was invalid or found nothing."""
    if result.rejected:
        return True
    return isinstance(result.value, Result) and result.value.is_empty


def _refuse_too_many_calls(reply: Reply) -> None:
    count = len(reply.calls)
    if count > MAX_CALLS_PER_ROUND:
        message = f"The model made {count} calls at once; the limit is {MAX_CALLS_PER_ROUND}."
        raise ServiceError(message, hint="Ask about fewer things at a time.")
