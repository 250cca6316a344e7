"""Text from a model that is no answer: its reasoning, or a tool call that it wrote as text."""

import re
from collections.abc import Sequence

from coursebot.calling.model import Reply
from coursebot.calling.tool import Tool
from coursebot.common.json_values import Json, map_strings
from coursebot.models.failures import ToolUseFailed

_THINK_TAGS = ("think", "thinking", "thought", "reasoning")
_TAG_ROOM = 200  # characters: a tag and the white space beside it
_THINK_BLOCK = re.compile(rf"\s*<({'|'.join(_THINK_TAGS)})>.*?(</\1>\s*|\Z)", re.DOTALL)
# Some chat templates write the opening tag themselves, so the reply has only the closing one.
_END_OF_THINKING = re.compile(rf"(?<!`)</(?:{'|'.join(_THINK_TAGS)})>(?!`)\s*")
_JSON_OR_TAG = re.compile(r"\s*+(?:```\w*\s*+)?\[?\s*+(?:(?P<tag><tool)|(?P<json>\{)|\Z)")
_SHAPE_OF_A_CALL = re.compile(
    r'\{\s*(?:"name":\s*"\w+",\s*"(?:arguments|parameters)"|"type":\s*"function")'
)


class ShownText:
    """Decides which streamed text may be shown. It gives whole lines: a key may come in pieces."""

    def __init__(self) -> None:
        self.rest = ""  # what has not been given out yet
        self.has_started = self._has_ended_thinking = False
        self._given = ""

    def add(self, piece: str) -> str:
        self.rest += piece
        if not self.has_started:
            answer = _answer_so_far(self.rest, len(piece))
            if _JSON_OR_TAG.match(answer.rpartition("\n")[0]):  # it may turn out to be a call
                return ""
            self.rest, self.has_started = answer, True
        elif not self._has_ended_thinking and "</" in self.rest:
            # Reasoning with no opening tag. Its earlier lines have been given out already.
            answer = _after_thinking(self._given + self.rest)
            self._has_ended_thinking = len(answer) < len(self.rest)
            self.rest = answer if self._has_ended_thinking else self.rest
        lines, end, self.rest = self.rest.rpartition("\n")
        self._given += lines + end
        return lines + end


def without_thinking(items: list[Json]) -> list[Json]:
    """Many servers: a reasoning model's text starts with <think>...</think>."""
    return list(map_strings(items, _after_thinking, "content", "text"))


def call_written_as_text(reply: Reply, tools: Sequence[type[Tool]]) -> ToolUseFailed | None:
    """LM Studio, Ollama, llama.cpp: a call, or a tool's schema, arrives as the answer."""
    if reply.calls or not (start := _JSON_OR_TAG.match(reply.text)) or not start.lastgroup:
        return None
    quoted = set(re.findall(r'"(\w+)"', reply.text))
    is_about_a_tool = any(
        tool.tool_name() in quoted or ("properties" in quoted and quoted & tool.model_fields.keys())
        for tool in tools
    )
    if not (start["tag"] or is_about_a_tool or _SHAPE_OF_A_CALL.match(reply.text, start.end() - 1)):
        return None
    hint = "Use a model, and a server set-up, that support tool calling."
    return ToolUseFailed("The model wrote a tool call as text, and no answer.", hint=hint)


def only_the_json_object(text: str) -> str:
    """Compatible servers: a JSON answer may be in a code fence, or have a sentence around it."""
    return text[text.find("{") : text.rfind("}") + 1] if "{" in text else text


def _answer_so_far(text: str, new_characters: int) -> str:
    """Empty while the text is, or may still become, a think block."""
    start = text[:_TAG_ROOM].lstrip()
    if any(f"<{tag}>".startswith(start) for tag in _THINK_TAGS):
        return ""
    # Reasoning can be long, so all of it is searched only when a closing tag has just arrived.
    is_still_open = _THINK_BLOCK.match(start) and "</" not in text[-new_characters - _TAG_ROOM :]
    return "" if is_still_open else _after_thinking(text)


def _after_thinking(text: str) -> str:
    if block := _THINK_BLOCK.match(text):
        return text[block.end() :]
    end = _END_OF_THINKING.search(text)
    before = text[: end.start()] if end else ""
    is_an_example = "```" in before or any(f"<{tag}>" in before for tag in _THINK_TAGS)
    return text[end.end() :] if end and not is_an_example else text
