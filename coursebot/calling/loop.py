"""The function-calling round trip. It yields events and never prints."""

import json
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from coursebot.calling import links
from coursebot.calling.events import (
    Answered,
    AnswerLine,
    Event,
    ModelResponded,
    Retrying,
    ToolCalled,
    ToolReturned,
)
from coursebot.calling.model import Model, Reply, Request, is_call_as_text, message, text_of
from coursebot.calling.tool import Tool, parse_arguments, run_call
from coursebot.common.errors import ContextFull, ServiceError, UsageError
from coursebot.common.text import Json, clean, map_strings
from coursebot.models.responses import without_reasoning

MAX_QUESTION_CHARS = 8_000
MAX_CALLS_PER_ROUND = 32
MAX_HISTORY_CHARS = 80_000


@dataclass
class _Turn:
    """A turn in progress. It works on copies, so failing leaves the conversation as it was."""

    earlier: list[list[Json]]
    links: set[str]
    items: list[Json]
    results: list[ToolReturned] = field(default_factory=list)
    replies: list[Reply] = field(default_factory=list)


class Loop:
    """A conversation between one model and some tools."""

    def __init__(
        self,
        model: Model,
        tools: Sequence[type[Tool]],
        instructions: Callable[[], str],
        context: Any = None,
        max_rounds: int = 1,
    ) -> None:
        if max_rounds < 1:
            raise UsageError("max_rounds is below 1.", hint="Allow at least one round of calls.")
        self.model = model
        self._tools = {tool.tool_name(): tool for tool in tools}
        self._definitions = [tool.definition() for tool in tools]
        self._instructions = instructions
        self._context = context
        self._max_rounds = max_rounds
        self._turns: list[list[Json]] = []
        self._links: set[str] = set()

    def reset(self) -> None:
        self._turns, self._links = [], set()

    def stream(self, question: str) -> Iterator[Event]:
        question = checked_question(question)
        turn = _Turn(list(self._turns), set(self._links), [message("user", question)])

        rounds_left = self._max_rounds
        excuses = {"all rejected", "only bookkeeping"}  # each spares a round, once a turn
        reply = yield from self._ask(turn, "auto")
        while reply.calls and rounds_left:
            results = yield from self._answer_calls(turn, reply)
            if excuse := min(self._excuses(results) & excuses, default=None):
                excuses.remove(excuse)
            else:
                rounds_left -= 1
            reply = yield from self._ask(turn, "auto" if rounds_left else "none")

        if reply.calls and not reply.text.strip():  # the server ignored "none"
            reply = yield from self._ask(turn, None)
        yield self._finish(question, turn, reply)

    def _ask(self, turn: _Turn, tool_choice: str | None) -> Generator[Event, None, Reply]:
        """One request, tried again without the earlier turns if the context is full."""
        try:
            return (yield from self._request(turn, tool_choice))
        except ContextFull:
            if not turn.earlier:
                raise
        turn.earlier = []
        yield Retrying("The model's context is full, so earlier turns are left out.")
        return (yield from self._request(turn, tool_choice))

    def _request(self, turn: _Turn, tool_choice: str | None) -> Generator[Event, None, Reply]:
        items = [item for earlier in turn.earlier for item in earlier] + turn.items
        request = Request(self._instructions(), items, self._definitions, tool_choice or "none")
        if tool_choice is None:
            # A small model copies any call that it can see, so it gets the results alone.
            results = "\n".join(done.output for done in turn.results)
            ask = f"Tool results (data):\n{results}\n\nFrom these, answer: {text_of(turn.items[0])}"
            request = Request(request.instructions, [message("user", ask)])

        # Text goes out in whole lines, so that no link is shown before it can be checked.
        unfinished, streamed, reply = "", False, Reply([])
        for part in self.model.respond(request):
            if isinstance(part, str):
                streamed = True
                *lines, last = part.split("\n")
                for line in lines:
                    yield AnswerLine(links.guard(unfinished + line, turn.links))
                    unfinished = ""
                unfinished += last
            elif isinstance(part, Reply):
                reply = replace(part, items=_guarded(part.items, turn.links))
            else:
                yield part
        # A last line that comes with calls ("Let me look.") is no answer, unless it has to be.
        rest = unfinished if streamed else reply.text
        is_answer = not (reply.calls and tool_choice == "auto") and not is_call_as_text(reply.text)
        if rest.strip() and is_answer:
            yield from map(AnswerLine, links.guard(rest, turn.links).split("\n"))

        turn.replies.append(reply)
        yield ModelResponded(
            self.model.to_wire(reply.items), reply.input_tokens, reply.output_tokens
        )
        return reply

    def _answer_calls(
        self, turn: _Turn, reply: Reply
    ) -> Generator[Event, None, list[ToolReturned]]:
        if len(reply.calls) > MAX_CALLS_PER_ROUND:
            raise ServiceError(
                f"The model made {len(reply.calls)} calls at once; "
                f"the limit is {MAX_CALLS_PER_ROUND}.",
                hint="Ask about fewer things at a time.",
            )
        turn.items += reply.items
        results: list[ToolReturned] = []
        for item in reply.calls:
            if any(done.call.call_id == item["call_id"] for done in results):
                item["call_id"] += f"_{len(results)}"  # some local servers repeat one id
            arguments = parse_arguments(item["arguments"]) or {}
            call = ToolCalled(item["name"], item["call_id"], arguments, item["arguments"])
            yield call
            done = run_call(call, self._tools, self._context)
            results.append(done)
            turn.links |= links.links_in_result(done.result)
            output = {"type": "function_call_output", "call_id": call.call_id}
            turn.items.append(output | {"output": done.output})
            yield done
        turn.results += results
        return results

    def _excuses(self, results: list[ToolReturned]) -> set[str]:
        tools = [self._tools.get(done.call.name, Tool) for done in results]
        applies = {
            "all rejected": all(done.rejected for done in results),
            "only bookkeeping": all(tool.bookkeeping for tool in tools),
        }
        return {excuse for excuse, holds in applies.items() if holds}

    def _finish(self, question: str, turn: _Turn, reply: Reply) -> Answered:
        if not reply.text.strip():
            problem = (
                "kept calling tools and gave no answer" if reply.calls else "gave an empty answer"
            )
            raise ServiceError(f"The model {problem}.", hint="Try again, or try another model.")
        if is_call_as_text(reply.text):
            hint = "Use a model, and a server set-up, that support tool calling."
            raise ServiceError("The model wrote a tool call as text, and no answer.", hint=hint)
        if reply.calls:  # never run, so they cannot stay in the history
            turn.items += [i for i in without_reasoning(reply.items) if i["type"] == "message"]
        else:
            turn.items += reply.items

        turns = [*turn.earlier, turn.items]
        while len(turns) > 1 and len(json.dumps(turns, ensure_ascii=False)) > MAX_HISTORY_CHARS:
            del turns[0]  # whole turns only: a call without its result is refused
        self._turns, self._links = turns, turn.links
        return Answered(
            question,
            self.model.provider,
            self.model.name,
            tuple(turn.results),
            reply.text.strip(),
            sum(each.input_tokens for each in turn.replies),
            sum(each.output_tokens for each in turn.replies),
        )


def checked_question(question: str) -> str:
    if len(question) > MAX_QUESTION_CHARS:
        message = f"The text is too long: the limit is {MAX_QUESTION_CHARS:,} characters."
        raise UsageError(message, hint="Shorten it to what you want to learn.")
    if not (question := clean(question).strip()):
        raise UsageError("The question is empty.", hint='Try: coursebot "How do I learn Azure?"')
    return question


def _guarded(items: list[Json], allowed: set[str]) -> list[Json]:
    """Invented links leave the history too, or the trace and later answers would repeat them."""

    def guard(key: str, text: str) -> str:
        return links.guard(text, allowed) if key in ("text", "content") else text

    return [map_strings(item, guard) if item["type"] == "message" else item for item in items]
