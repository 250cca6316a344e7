"""The tools as an MCP server on stdio. This is the only module that imports the mcp extra."""

import gc
import json
import os
import signal
import threading
from difflib import get_close_matches
from importlib.metadata import version
from typing import Any

import anyio
from mcp import MCPError, types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from coursebot.actions.action import Action
from coursebot.actions.finding import GetCourse, ListCareers, SearchCourses
from coursebot.actions.planning import GetProgress, MakeStudyPlan
from coursebot.actions.session import Session
from coursebot.actions.short_forms import LONGEST
from coursebot.calling.events import ToolCalled
from coursebot.calling.tool import Toolbox
from coursebot.catalog.store import CatalogStore
from coursebot.common.errors import CoursebotError, unexpected
from coursebot.common.generators import value_of
from coursebot.common.json_values import Json, map_strings
from coursebot.common.notices import log_warnings
from coursebot.common.text import clean, shorten
from coursebot.config.settings import Settings
from coursebot.search.encoder.loader import EncoderLoader

_TOOLS: dict[str, type[Action]] = {
    tool.tool_name(): tool
    for tool in (SearchCourses, GetCourse, MakeStudyPlan, GetProgress, ListCareers)
}
_FULL = {"type": "boolean", "description": "Give a long result whole. Rarely needed."}
_SHORTENED = {"properties": {"shortened": {"const": True}}, "required": ["shortened"]}
_INSTRUCTIONS = (
    "Microsoft Learn training and the learner's study plan. A search gives fifteen results, in "
    "`courses` and `more`: choose the best from all of them, copy links exactly, and pass on the "
    "notes. For what is on an exam, or whether the learner is ready, call get_course with its "
    "code; get_progress has the saved plan's. Never predict a pass: "
    "point to the practice assessment. list_careers helps to choose a job."
)


class Tools:
    """Runs an assistant's tool calls, one at a time, on a catalog that they share."""

    def __init__(self, settings: Settings, *, offline: bool) -> None:
        self._settings = settings
        self._catalog = CatalogStore(settings, log_warnings, offline=offline)
        self._encoders = EncoderLoader(settings, log_warnings, offline=offline)
        self._one_at_a_time = threading.Lock()  # the index has one connection
        self._was_used = threading.Event()
        threading.Thread(target=self._keep_the_catalog_fresh, daemon=True).start()

    def call(self, name: str, arguments: Json) -> types.CallToolResult:
        """Run one tool, and return its result both as text and as structured content."""
        if name not in _TOOLS:
            raise MCPError(types.INVALID_PARAMS, f"No tool is named {shorten(clean(name), 64)!r}.")
        wants_whole = arguments.get("full") in (True, "true")
        result, short_form = self._run(name, _own_arguments(_TOOLS[name], arguments))
        hide = self._settings.secrets.hide
        result, short_form = map_strings([result, short_form], lambda text: hide(clean(text)))
        # An assistant's model reads the text, so it gets the short form that our own model gets.
        text = json.dumps(short_form, ensure_ascii=False, separators=(",", ":"))
        content: list[types.ContentBlock] = [types.TextContent(type="text", text=text)]
        if "error" in result:
            return types.CallToolResult(content=content, is_error=True)
        # Some assistants give their model only the structured content.
        is_long = len(json.dumps(result)) > max(LONGEST, 1.1 * len(text))
        if is_long and not wants_whole:
            result = short_form | {"shortened": True}
        return types.CallToolResult(content=content, structured_content=result)

    def _run(self, name: str, arguments: Json) -> tuple[Json, Json]:
        """Return a tool's whole result and its short form. After a failure, both are the error."""
        call = ToolCalled(name, "", arguments, json.dumps(arguments))
        try:
            with self._one_at_a_time:
                # A new session reads the profile again, and keeps nothing between calls.
                session = Session(self._settings, self._catalog, encoders=self._encoders)
                returned = value_of(Toolbox(_TOOLS.values(), session).run(call))
            self._was_used.set()
            return returned.result, json.loads(returned.output)
        except Exception as failure:
            error = failure if isinstance(failure, CoursebotError) else unexpected(failure)
            result = {"error": f"{error.message} {error.hint}"}
            return result, result

    def _keep_the_catalog_fresh(self) -> None:
        while self._was_used.wait():
            self._was_used.clear()
            self._catalog.refresh_if_stale()


def _own_arguments(tool: type[Action], arguments: Json) -> Json:
    """Drop the arguments that some assistants add. A misspelling of ours stays, to be an error."""
    own = {}
    for name, value in arguments.items():
        if get_close_matches(name[:100], tool.model_fields, cutoff=0.8):
            own[name] = value
    return own


def serve(settings: Settings, *, offline: bool) -> None:
    """Answer an assistant on stdin and stdout, until it closes them."""
    tools = Tools(settings, offline=offline)
    described = [_described(tool) for tool in _TOOLS.values()]

    async def list_tools(*_: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=described)

    async def call_tool(_: Any, request: types.CallToolRequestParams) -> types.CallToolResult:
        return await anyio.to_thread.run_sync(
            tools.call, request.name, request.arguments or {}, abandon_on_cancel=True
        )

    async def run() -> None:
        async with stdio_server() as (reader, writer):
            await server.run(reader, writer, server.create_initialization_options())

    server = Server(
        "coursebot",
        version=version("coursebot"),
        instructions=_INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
    gc.enable()
    # The SDK reads stdin in a thread that cannot be stopped, so Ctrl-C would wait for a line.
    signal.signal(signal.SIGINT, lambda *_: os._exit(130))
    anyio.run(run)


def _described(tool: type[Action]) -> types.Tool:
    """Describe a tool. Its schema is plain, because the assistant's model may take no other."""
    definition = tool.definition(strict=False)
    arguments = definition["parameters"]["properties"] | {"full": _FULL}
    whole = tool.result_type.model_json_schema(mode="serialization")
    either = {"type": "object", "$defs": whole.pop("$defs", {}), "anyOf": [whole, _SHORTENED]}
    return types.Tool(
        name=definition["name"],
        description=definition["description"],
        input_schema=definition["parameters"] | {"properties": arguments},
        output_schema=either,
        annotations=types.ToolAnnotations(
            read_only_hint=True, destructive_hint=False, idempotent_hint=True
        ),
    )
