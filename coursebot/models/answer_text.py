"""Separating a model's answer from its reasoning, and from a tool call that it wrote as text."""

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
# This also matches text that is still too short to tell. Neither group is set then.
_JSON_OR_TAG = re.compile(r"\s*+(?:```\w*\s*+)?\[?\s*+(?:(?P<tag><tool)|(?P<json>\{)|\Z)")
_SHAPE_OF_A_CALL = re.compile(
    r'\{\s*(?:"name":\s*"\w+",\s*"(?:arguments|parameters)"|"type":\s*"function")'
)


class ShownText:
    """Decides which streamed text may be shown.

    It gives out whole lines, because a key that must be hidden may arrive in pieces.
    """

    def __init__(self) -> None:
        self.rest = ""  # the text that has not been given out yet
        self.has_started = False  # whether the answer itself has begun
        self._has_ended_thinking = False
        self._given = ""

    def add(self, piece: str) -> str:
        """Take the next piece of text, and return the whole lines that may now be shown."""
        self.rest += piece
        if not self.has_started:
            answer = _answer_so_far(self.rest, len(piece))
            whole_lines = answer.rpartition("\n")[0]
            if _JSON_OR_TAG.match(whole_lines):  # The text may still turn out to be a call.
                return ""
            self.rest = answer
            self.has_started = True
        elif not self._has_ended_thinking and "</" in self.rest:
            self._drop_thinking_without_opening_tag()
        return self._take_whole_lines()

    def _drop_thinking_without_opening_tag(self) -> None:
        """Drop what is left of such reasoning. Its earlier lines have been given out already."""
        answer = _after_thinking(self._given + self.rest)
        if len(answer) < len(self.rest):
            self._has_ended_thinking = True
            self.rest = answer

    def _take_whole_lines(self) -> str:
        lines, newline, unfinished = self.rest.rpartition("\n")
        self.rest = unfinished
        self._given += lines + newline
        return lines + newline


def without_thinking(items: list[Json]) -> list[Json]:
    """Remove the <think>...</think> block that many servers put before a model's answer."""
    return list(map_strings(items, _after_thinking, "content", "text"))


def call_written_as_text(reply: Reply, tools: Sequence[type[Tool]]) -> ToolUseFailed | None:
    """Return an error if the answer is really a tool call or a tool's schema, or else None.

    This happens with LM Studio, Ollama and llama.cpp.
    """
    if reply.calls or not _looks_like_a_call(reply.text, tools):
        return None
    hint = "Use a model, and a server set-up, that support tool calling."
    return ToolUseFailed("The model wrote a tool call as text, and no answer.", hint=hint)


def _looks_like_a_call(text: str, tools: Sequence[type[Tool]]) -> bool:
    start = _JSON_OR_TAG.match(text)
    if not start:
        return False
    if start["tag"]:
        return True
    if not start["json"]:
        return False
    if _SHAPE_OF_A_CALL.match(text, start.start("json")):
        return True
    quoted_words = set(re.findall(r'"(\w+)"', text))
    return any(_refers_to_tool(quoted_words, tool) for tool in tools)


def _refers_to_tool(quoted_words: set[str], tool: type[Tool]) -> bool:
    """Tell whether the words of some JSON name the tool, or repeat its schema."""
    if tool.tool_name() in quoted_words:
        return True
    names_a_field = any(name in quoted_words for name in tool.model_fields)
    return "properties" in quoted_words and names_a_field


def only_the_json_object(text: str) -> str:
    """Return the JSON object without the code fence or sentence that some servers add."""
    if "{" not in text:
        return text
    return text[text.find("{") : text.rfind("}") + 1]


def _answer_so_far(text: str, new_characters: int) -> str:
    """Return the text after the reasoning, or "" while it is, or may become, a think block."""
    start = text[:_TAG_ROOM].lstrip()
    if any(f"<{tag}>".startswith(start) for tag in _THINK_TAGS):
        return ""
    # Reasoning can be long, so all of it is searched only when a closing tag has just arrived.
    newest_text = text[-(new_characters + _TAG_ROOM) :]
    if _THINK_BLOCK.match(start) and "</" not in newest_text:
        return ""
    return _after_thinking(text)


def _after_thinking(text: str) -> str:
    """Return the text without the reasoning at its start."""
    if block := _THINK_BLOCK.match(text):
        return text[block.end() :]
    closing_tag = _END_OF_THINKING.search(text)
    if not closing_tag:
        return text
    before = text[: closing_tag.start()]
    is_an_example = "```" in before or any(f"<{tag}>" in before for tag in _THINK_TAGS)
    return text if is_an_example else text[closing_tag.end() :]
