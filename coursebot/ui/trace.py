"""The steps of a round trip: explained on stderr for --trace, as JSON Lines for --trace-file."""

import json
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from coursebot.chat.events import TurnEvent
from coursebot.chat.steps import Steps
from coursebot.common.files import OwnOutput, cannot_write, open_private
from coursebot.common.json_values import Json, map_strings
from coursebot.common.notices import Notice
from coursebot.common.text import count, shorten
from coursebot.config.settings import Settings
from coursebot.export.files import MakeRoom, refuse_our_own_files
from coursebot.ui.screen import Screen, coloured_json

if TYPE_CHECKING:
    from rich.text import Text

_TITLES = {
    "model_request": "Request to the model",
    "model_response": "Response from the model",
    "tool_call": "We run the call",
    "catalog_request": "Catalog",
    "tool_result": "The result, as a string",
    "answer": "Answer",
    "checks": "Checks",
    "error": "Error",
}
_EXPLANATIONS = {
    "model_request": "We send the question, and a JSON schema for each tool.",
    "later_request": "The service keeps nothing, so we send it all again.",
    "response_with_calls": "The model runs nothing: it asks us to call a tool.",
    "response_with_text": "The model writes text, and asks for no call.",
    "retry": "This request failed, so we send it again.",
    "tool_call": "We validate the arguments, then run our own code.",
    "our_call": "The model made no call, so we make one for it.",
    "catalog_request": "The tool reads the catalog. The model never sees it.",
    "tool_result": "The call_id tells the model which call this answers.",
    "answer": "The answer keeps only links that a tool returned.",
    "checks": "These are judged from the requests and responses above.",
    "error": "The turn failed, so it is left out of the history.",
}
_VERDICT_STYLES = {"pass": "green", "fail": "bold red", "not applicable": "dim"}
_FOLDED_AWAY = ("id", "status", "phase")
_LONGEST_VALUE = 40
_RESULTS_EXPLAINED = 3
_SIGNALS_EXPLAINED = 3


class Trace:
    def __init__(self, screen: Screen, settings: Settings, *, shown: bool) -> None:
        self.shown = shown
        self._screen, self._err, self._settings = screen, screen.err, settings
        self._steps = Steps(self._step, settings.secrets)
        self._own = OwnOutput(settings.cache_folder, "trace")
        self._path: Path | None = None
        self._begin()

    def write_to(self, path: Path) -> None:
        refuse_our_own_files(path, self._settings)
        if MakeRoom(self._screen.notice, self._settings.confirm)(path, self._own):
            self._err.say(f"Replacing the earlier trace in {path}.", "dim")
        self._path = path
        self._append("", os.O_TRUNC)  # a bad path must fail before any request is sent

    def notice(self, notice: Notice) -> None:
        self._steps.notice(notice)
        self._screen.notice(notice)

    def follow(self, events: Iterable[TurnEvent]) -> Iterator[TurnEvent]:
        """Trace one turn, if the trace is on."""
        self._begin()
        try:
            yield from self._steps.follow(events) if self.shown or self._path else events
        finally:
            if self._path and self._path.is_file():
                self._own.remember(self._path.read_bytes())

    def _begin(self) -> None:
        self._number = 0
        self._sent: Json | None = None  # the turn's previous request
        self._call_ids: set[str] = set()

    def _step(self, step: Json) -> None:
        self._append(json.dumps(step, ensure_ascii=False) + "\n", os.O_APPEND)
        if not self.shown:
            return
        self._number += 1
        self._err.heading(f"Step {self._number}: {_TITLES[step['step']]}", f"at {step['ms']:,} ms")
        self._err.say(_EXPLANATIONS[self._kind(step)], "italic")
        self._show(step)
        if usage := step.get("usage"):
            total = " for the whole turn" if step["step"] == "answer" else ""
            tokens = f"{usage['input_tokens']:,} in, {usage['output_tokens']:,} out"
            if any(usage.values()):
                self._err.say(f"Tokens{total}: {tokens}", "dim")
        if not self._folds:
            self._err.say()

    @property
    def _folds(self) -> bool:
        return self._err.is_terminal and not self._screen.full

    def _kind(self, step: Json) -> str:
        match step:
            case {"step": "model_request"} if self._sent:
                return "later_request"
            case {"step": "model_response", "output": output}:
                calls = [call for item in output for call in item.get("tool_calls", [item])]
                ids = {
                    c.get("call_id") or c["id"] for c in calls if "call_id" in c or "function" in c
                }
                self._call_ids |= ids
                return "response_with_calls" if ids else "response_with_text"
            case {"step": "tool_call", "call_id": call_id} if call_id not in self._call_ids:
                self._call_ids.add(call_id)
                return "our_call"
            case {"step": "model_response"}:
                return "retry"
        return str(step["step"])

    def _show(self, step: Json) -> None:
        from rich.text import Text

        err = self._err
        match step:
            case {"step": "model_request", "url": url, "body": body}:
                err.say(
                    f"POST {url}"
                    if url
                    else "Nothing is sent: there is no model, so coursebot takes its place."
                )
                self._request(body)
                self._sent = body
            case {"step": "model_response", "output": output}:
                self._items(output)
                if "note" in step:
                    err.say(step["note"], "yellow")
            case {"step": "model_response", "error": reason} | {"step": "error", "message": reason}:
                err.say(reason)
            case {"step": "tool_call"}:
                arguments = shorten(step["arguments"], _LONGEST_VALUE if self._folds else 2000)
                err.say(self._marked(Text(f"{step['call_id']}: {step['name']}({arguments})")))
            case {"step": "catalog_request"}:
                err.say(f"{step['outcome']}: {step['target']}")
            case {"step": "tool_result"}:
                size = count(len(step["output"]), "character")
                err.say(self._marked(Text(f"{size} go back under call_id {step['call_id']}.")))
                if "ranking" in step:
                    self._ranking(step)
            case {"step": "checks"}:
                for check in step["checks"]:
                    verdict = (check["result"], _VERDICT_STYLES[check["result"]])
                    err.say(Text.assemble(f"{check['name']}: ", verdict), lead="- ")

    def _request(self, body: Json) -> None:
        if not self._folds:
            self._err.json(body)
            return
        key = "input" if "input" in body else "messages"
        before = self._sent or {}
        changed = {k: v for k, v in body.items() if k not in (key, "tools") and before.get(k) != v}
        if changed:
            self._line(changed, "Changed: " if before else "")
        if not before:
            for tool in body.get("tools", []):
                self._err.say(_signature(tool.get("function", tool)), lead="Tool: ", hang=2)
        if before and body[key][: len(before[key])][-1:] == before[key][-1:]:
            new = body[key][len(before[key]) :]
            self._err.say(f'Added to "{key}":' if new else f'"{key}" is the same.')
        else:
            new = [item for item in body[key][:-1] if item.get("role") == "system"] + body[key][-1:]
            earlier = len(body[key]) - len(new)
            after = f", after {count(earlier, 'earlier item')}" if earlier else ""
            self._err.say(f'In "{key}"{after}:')
        self._items(new)

    def _items(self, items: list[Json]) -> None:
        if not self._folds:
            self._err.json(items)
            return
        for item in items:
            self._line({k: v for k, v in item.items() if k not in _FOLDED_AWAY and v != []})

    def _line(self, value: Json, label: str = "") -> None:
        """Long values are cut, encrypted reasoning most of all."""

        def cut(text: str, width: int = _LONGEST_VALUE) -> str:
            return text if len(text) <= width or text in self._call_ids else text[:width] + "…"

        value = map_strings(value, lambda t: cut(t, 12), "encrypted_content", "thought_signature")
        line = json.dumps(map_strings(value, cut), ensure_ascii=False)
        self._err.say(self._marked(coloured_json(line)), lead=label or "  ", hang=4)

    def _marked(self, text: "Text") -> "Text":
        text.highlight_words(self._call_ids, "bold reverse")
        return text

    def _ranking(self, step: Json) -> None:
        from rich.text import Text

        understood = json.dumps(step["understood"], ensure_ascii=False)
        self._err.say(coloured_json(f"The call was understood as {understood}"), hang=2)
        for pick in step["ranking"][: _RESULTS_EXPLAINED if self._folds else None]:
            signals = sorted(pick["signals"].items(), key=lambda signal: -signal[1])
            reasons = [f"{name} {value:+.2f}" for name, value in signals]
            if self._folds:
                best = ", ".join(reasons[: _SIGNALS_EXPLAINED - (self._err.width < 80)])
                title = shorten(pick["title"], max(self._err.width - len(best) - 5, 10))
                self._err.say(Text.assemble(title, (f" ({best})", "dim")), lead="- ")
                continue
            self._err.say(pick["title"], "bold", lead="- ")
            totals = f"score {pick['score']:.2f}, chance {pick['chance']:.0%}"
            self._err.say(f"{totals}: {', '.join(reasons)}", "dim", lead="  ")

    def _append(self, text: str, mode: int) -> None:
        if self._path is None:
            return
        try:
            with os.fdopen(open_private(self._path, mode), "wb") as file:
                file.write(text.encode())
        except OSError as error:
            path, self._path = self._path, None
            raise cannot_write(path, error) from None


def _signature(tool: Json) -> "Text":
    """A tool's schema in short form. "?" marks an optional argument."""
    from rich.text import Text

    required = tool["parameters"].get("required", [])

    def type_of(name: str, schema: Json) -> str:
        kinds: Any = schema.get("enum") or schema.get("type", "any")
        kinds = [kinds] if isinstance(kinds, str) else kinds
        names = "|".join(str(kind) for kind in kinds if kind not in (None, "null"))
        is_optional = None in kinds or "null" in kinds or name not in required
        return f"{names}?" if is_optional else names

    fields = tool["parameters"]["properties"].items()
    return Text.assemble(
        (tool["name"], "bold"), f"({', '.join(f'{n}:{type_of(n, s)}' for n, s in fields)})"
    )
