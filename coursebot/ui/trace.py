"""The steps of a round trip: explained on stderr for --trace, as JSON Lines for --trace-file."""

import json
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from coursebot.chat.checks import Verdict
from coursebot.chat.events import TurnEvent
from coursebot.chat.steps import (
    AnswerStep,
    CallStep,
    CatalogStep,
    ChecksStep,
    ErrorStep,
    RequestStep,
    ResponseStep,
    ResultStep,
    RetryStep,
    Step,
    StepReporter,
)
from coursebot.common.files import OwnOutput, cannot_write, open_private
from coursebot.common.json_values import Json, map_strings
from coursebot.common.notices import Notice
from coursebot.common.text import count, shorten
from coursebot.config.settings import Settings
from coursebot.export.files import MakeRoom, refuse_our_own_files
from coursebot.ui.screen import Screen, coloured_json

if TYPE_CHECKING:
    from rich.text import Text

_TITLES: dict[type[Step], str] = {
    RequestStep: "Request to the model",
    ResponseStep: "Response from the model",
    RetryStep: "Response from the model",
    CallStep: "We run the call",
    CatalogStep: "Catalog",
    ResultStep: "The result, as a string",
    AnswerStep: "Answer",
    ChecksStep: "Checks",
    ErrorStep: "Error",
}
_EXPLANATIONS: dict[type[Step], str] = {
    RequestStep: "We send the question, and a JSON schema for each tool.",
    ResponseStep: "The model writes text, and asks for no call.",
    RetryStep: "This request failed, so we send it again.",
    CallStep: "We validate the arguments, then run our own code.",
    CatalogStep: "The tool reads the catalog. The model never sees it.",
    ResultStep: "The call_id tells the model which call this answers.",
    AnswerStep: "The answer keeps only links that a tool returned.",
    ChecksStep: "These are judged from the requests and responses above.",
    ErrorStep: "The turn failed, so it is left out of the history.",
}
_VERDICT_STYLES: dict[Verdict, str] = {"pass": "green", "fail": "bold red", "not applicable": "dim"}
_FOLDED_AWAY = ("id", "status", "phase")
_LONGEST_VALUE = 40
_LONGEST_ENCRYPTED_VALUE = 12
_ROOM_FOR_ALL_SIGNALS = 80  # columns
_RESULTS_EXPLAINED = 3
_SIGNALS_EXPLAINED = 3


class Trace:
    """Shows the steps of each turn, writes them to a file, or does both."""

    def __init__(self, screen: Screen, settings: Settings, *, shown: bool) -> None:
        self.shown = shown
        self._screen = screen
        self._err = screen.err
        self._settings = settings
        self._steps = StepReporter(self._on_step, settings.secrets)
        self._own = OwnOutput(settings.cache_folder, "trace")
        self._path: Path | None = None
        self._begin()

    def write_to(self, path: Path) -> None:
        """Start an empty trace file at this path."""
        refuse_our_own_files(path, self._settings)
        make_room = MakeRoom(self._screen.notice, self._settings.confirm)
        if make_room(path, self._own):
            self._err.say(f"Replacing the earlier trace in {path}.", "dim")
        self._path = path
        self._append("", os.O_TRUNC)  # a bad path must fail before any request is sent

    def notice(self, notice: Notice) -> None:
        """Pass a notice to the trace and to the screen."""
        self._steps.notice(notice)
        self._screen.notice(notice)

    def follow(self, events: Iterable[TurnEvent]) -> Iterator[TurnEvent]:
        """Trace one turn, if the trace is on."""
        self._begin()
        try:
            if self.shown or self._path:
                yield from self._steps.follow(events)
            else:
                yield from events
        finally:
            if self._path and self._path.is_file():
                self._own.remember(self._path.read_bytes())

    def _begin(self) -> None:
        self._number = 0
        self._sent: Json | None = None  # the turn's previous request
        self._call_ids: set[str] = set()

    def _on_step(self, step: Step, milliseconds: int) -> None:
        line = json.dumps(step.to_json(milliseconds), ensure_ascii=False)
        self._append(line + "\n", os.O_APPEND)
        if not self.shown:
            return
        self._number += 1
        self._err.heading(f"Step {self._number}: {_TITLES[type(step)]}", f"at {milliseconds:,} ms")
        self._err.say(self._explanation(step), "italic")
        self._call_ids |= _call_ids_in(step)
        self._show(step)
        if isinstance(step, ResponseStep | AnswerStep):
            self._show_tokens(step)
        if not self._folds:
            self._err.say()

    @property
    def _folds(self) -> bool:
        return self._err.is_terminal and not self._screen.full

    def _explanation(self, step: Step) -> str:
        match step:
            case RequestStep() if self._sent:
                return "The service keeps nothing, so we send it all again."
            case ResponseStep() if _call_ids_in(step):
                return "The model runs nothing: it asks us to call a tool."
            case CallStep() if step.call_id not in self._call_ids:
                return "The model made no call, so we make one for it."
        return _EXPLANATIONS[type(step)]

    def _show(self, step: Step) -> None:
        from rich.text import Text

        err = self._err
        match step:
            case RequestStep():
                if step.url:
                    err.say(f"POST {step.url}")
                else:
                    err.say("Nothing is sent: there is no model, so coursebot takes its place.")
                self._show_request(step.body)
                self._sent = step.body
            case ResponseStep():
                self._show_items(step.output)
                if step.note is not None:
                    err.say(step.note, "yellow")
            case RetryStep():
                err.say(step.error)
            case ErrorStep():
                err.say(step.message)
            case CallStep():
                arguments = shorten(step.arguments, _LONGEST_VALUE if self._folds else 2000)
                call = Text(f"{step.call_id}: {step.name}({arguments})")
                err.say(self._highlight_call_ids(call))
            case CatalogStep():
                err.say(f"{step.outcome}: {step.target}")
            case ResultStep():
                size = count(len(step.output), "character")
                sentence = Text(f"{size} go back under call_id {step.call_id}.")
                err.say(self._highlight_call_ids(sentence))
                self._show_ranking(step)
            case ChecksStep():
                for check in step.checks:
                    verdict = (check["result"], _VERDICT_STYLES[check["result"]])
                    err.say(Text.assemble(f"{check['name']}: ", verdict), lead="- ")

    def _show_tokens(self, step: ResponseStep | AnswerStep) -> None:
        usage = step.usage
        if any(usage.values()):
            label = "Tokens for the whole turn" if isinstance(step, AnswerStep) else "Tokens"
            tokens = f"{usage['input_tokens']:,} in, {usage['output_tokens']:,} out"
            self._err.say(f"{label}: {tokens}", "dim")

    def _show_request(self, body: Json) -> None:
        """Show a request. The folded form has only what differs from the previous request."""
        if not self._folds:
            self._err.json(body)
            return
        items_key = "input" if "input" in body else "messages"
        previous = self._sent or {}
        changed = {}
        for name, value in body.items():
            if name not in (items_key, "tools") and previous.get(name) != value:
                changed[name] = value
        if changed:
            self._show_line(changed, "Changed: " if previous else "")
        if not previous:
            for tool in body.get("tools", []):
                self._err.say(_signature(tool.get("function", tool)), lead="Tool: ", hang=2)
        self._show_new_items(items_key, body, previous)

    def _show_new_items(self, key: str, body: Json, previous: Json) -> None:
        items = body[key]
        if previous and _continues(items, previous[key]):
            new = items[len(previous[key]) :]
            self._err.say(f'Added to "{key}":' if new else f'"{key}" is the same.')
        else:
            system_messages = [item for item in items[:-1] if item.get("role") == "system"]
            new = system_messages + items[-1:]
            earlier = len(items) - len(new)
            after = f", after {count(earlier, 'earlier item')}" if earlier else ""
            self._err.say(f'In "{key}"{after}:')
        self._show_items(new)

    def _show_items(self, items: list[Json]) -> None:
        if not self._folds:
            self._err.json(items)
            return
        for item in items:
            filled = {name: value for name, value in item.items() if value != []}
            self._show_line({name: filled[name] for name in filled if name not in _FOLDED_AWAY})

    def _show_line(self, value: Json, label: str = "") -> None:
        """Show a JSON object on one line. Long values are cut, encrypted reasoning most of all."""

        def cut(text: str, width: int = _LONGEST_VALUE) -> str:
            if len(text) <= width or text in self._call_ids:
                return text
            return text[:width] + "…"

        def cut_encrypted(text: str) -> str:
            return cut(text, _LONGEST_ENCRYPTED_VALUE)

        value = map_strings(value, cut_encrypted, "encrypted_content", "thought_signature")
        line = json.dumps(map_strings(value, cut), ensure_ascii=False)
        self._err.say(self._highlight_call_ids(coloured_json(line)), lead=label or "  ", hang=4)

    def _highlight_call_ids(self, text: "Text") -> "Text":
        text.highlight_words(self._call_ids, "bold reverse")
        return text

    def _show_ranking(self, step: ResultStep) -> None:
        if step.ranking is None:
            return
        understood = json.dumps(step.understood, ensure_ascii=False)
        self._err.say(coloured_json(f"The call was understood as {understood}"), hang=2)
        if self._folds:
            for pick in step.ranking[:_RESULTS_EXPLAINED]:
                self._show_pick_on_one_line(pick)
            return
        for pick in step.ranking:
            self._err.say(pick["title"], "bold", lead="- ")
            totals = f"score {pick['score']:.2f}, chance {pick['chance']:.0%}"
            self._err.say(f"{totals}: {', '.join(_signals_of(pick))}", "dim", lead="  ")

    def _show_pick_on_one_line(self, pick: Json) -> None:
        from rich.text import Text

        most_signals = _SIGNALS_EXPLAINED
        if self._err.width < _ROOM_FOR_ALL_SIGNALS:
            most_signals -= 1
        best = ", ".join(_signals_of(pick)[:most_signals])
        title = shorten(pick["title"], max(self._err.width - len(best) - 5, 10))
        self._err.say(Text.assemble(title, (f" ({best})", "dim")), lead="- ")

    def _append(self, text: str, mode: int) -> None:
        if self._path is None:
            return
        try:
            with os.fdopen(open_private(self._path, mode), "wb") as file:
                file.write(text.encode())
        except OSError as error:
            path = self._path
            self._path = None
            raise cannot_write(path, error) from None


def _call_ids_in(step: Step) -> set[str]:
    """Return the ids of the calls that a step makes, in the shape of either API."""
    if isinstance(step, CallStep):
        return {step.call_id}
    ids = set()
    if isinstance(step, ResponseStep):
        for item in step.output:
            for call in item.get("tool_calls", [item]):
                if "call_id" in call or "function" in call:
                    ids.add(call.get("call_id") or call["id"])
    return ids


def _continues(items: list[Json], previous: list[Json]) -> bool:
    """Return whether the last item of the previous request is still in its place."""
    start = items[: len(previous)]
    return start[-1:] == previous[-1:]


def _signals_of(pick: Json) -> list[str]:
    """Return the ranking signals of a search result as text, the strongest first."""
    signals = sorted(pick["signals"].items(), key=lambda signal: -signal[1])
    return [f"{name} {value:+.2f}" for name, value in signals]


def _signature(tool: Json) -> "Text":
    """Return a tool's schema in short form. "?" marks an optional argument."""
    from rich.text import Text

    required = tool["parameters"].get("required", [])
    arguments = []
    for name, schema in tool["parameters"]["properties"].items():
        kinds: Any = schema.get("enum") or schema.get("type", "any")
        if isinstance(kinds, str):
            kinds = [kinds]
        names = "|".join(str(kind) for kind in kinds if kind not in (None, "null"))
        is_optional = None in kinds or "null" in kinds or name not in required
        mark = "?" if is_optional else ""
        arguments.append(f"{name}:{names}{mark}")
    return Text.assemble((tool["name"], "bold"), f"({', '.join(arguments)})")
