"""The round trip step by step: on stderr for --trace, and as JSON Lines for --trace-file."""

import json
import os
import time
from pathlib import Path

from rich.text import Text

from coursebot.calling import checks
from coursebot.calling.events import (
    Answered,
    Event,
    ModelRequested,
    ModelResponded,
    ToolCalled,
    ToolReturned,
)
from coursebot.common.errors import CoursebotError, UsageError
from coursebot.common.files import open_private
from coursebot.common.notices import CatalogRequested, Notice, Ranked, Retrying
from coursebot.common.text import Json, clean, shorten
from coursebot.ui.screen import Stream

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
_VERDICT_STYLES = {"pass": "green", "fail": "bold red", "not applicable": "dim"}


class Trace:
    def __init__(self, err: Stream, *, shown: bool, path: Path | None) -> None:
        self.shown = shown
        self._err = err
        self._path = path and path.expanduser()
        self._append("", os.O_TRUNC)  # a bad path must fail before any request is sent
        self._events: list[Event] = []
        self._ranked: Json = {}
        self._began: float | None = None
        self._number = 0

    def begin(self) -> None:
        self._events, self._began, self._number = [], time.perf_counter(), 0

    def record(self, event: Event) -> None:
        if not (self.shown or self._path):
            return
        self._events.append(event)
        match event:
            case ModelRequested(url, body):
                self._step("model_request", url=url, body=body)
            case ModelResponded(output, input_tokens, output_tokens):
                usage = {"input_tokens": input_tokens, "output_tokens": output_tokens}
                self._step("model_response", output=output, usage=usage)
            case Retrying(reason, seconds):
                self._step("model_response", error=reason, retry_in_seconds=seconds)
            case ToolCalled(name, call_id, _, raw):
                self._step("tool_call", name=name, call_id=call_id, arguments=raw)
            case ToolReturned(call, _, output, rejected):
                ranked, self._ranked = self._ranked, {}
                self._step(
                    "tool_result", call_id=call.call_id, output=output, rejected=rejected, **ranked
                )
            case Answered():
                self._step("answer", text=event.answer, usage=event.to_json()["usage"])
                self._step("checks", checks=checks.evaluate(self._events))
                self._began = None

    def notice(self, notice: Notice) -> None:
        match notice:
            case CatalogRequested(target, outcome):
                self._step("catalog_request", target=target, outcome=outcome)
            case Ranked(understood, ranking):
                self._ranked = {"understood": understood, "ranking": ranking}

    def failed(self, error: CoursebotError) -> None:
        if any(isinstance(event, ModelResponded) for event in self._events):
            self._step("checks", checks=checks.evaluate(self._events))
        self._step("error", message=error.message, hint=error.hint)
        self._began = None

    def _step(self, step: str, **fields: object) -> None:
        if self._began is None:  # between turns
            return
        self._number += 1
        ms = round((time.perf_counter() - self._began) * 1000)
        line: Json = {"step": step, "ms": ms, **fields}
        self._append(clean(json.dumps(line, ensure_ascii=False)) + "\n", os.O_APPEND)
        if self.shown:
            self._err.heading(f"Step {self._number}: {_TITLES[step]}", f"at {line['ms']:,} ms")
            _show(self._err, line)
            self._err.say()

    def _append(self, text: str, mode: int) -> None:
        if self._path is None:
            return
        try:
            with os.fdopen(open_private(self._path, mode), "wb") as file:
                file.write(text.encode())
        except OSError as error:
            path, self._path = self._path, None
            hint = "Give --trace-file a file in a folder that exists and has room."
            raise UsageError(f"Cannot write {path}: {error.strerror}.", hint=hint) from None


def _show(err: Stream, step: Json) -> None:
    match step:
        case {"step": "model_request", "url": url, "body": body}:
            err.say(f"POST {url}" if url else "Nothing is sent. Rules get this, as a model would.")
            err.json(body)
        case {"step": "model_response", "output": output}:
            err.json(output)
        case {"step": "model_response", "error": reason}:
            err.say(reason)
        case {"step": "tool_call"}:
            err.say(f"{step['name']}({shorten(step['arguments'], 2000)})")
        case {"step": "catalog_request"}:
            err.say(f"{step['outcome']}: {step['target']}")
        case {"step": "tool_result"}:
            err.say(f"{len(step['output']):,} characters go back under call_id {step['call_id']}.")
            if "ranking" in step:
                _show_ranking(err, step)
        case {"step": "checks"}:
            for number, check in enumerate(step["checks"], 1):
                verdict = (check["result"], _VERDICT_STYLES[check["result"]])
                err.say(Text.assemble(f"{check['name']}: ", verdict), lead=f"{number}. ")
        case {"step": "error"}:
            err.say(step["message"])
    if usage := step.get("usage"):
        total = " for the whole turn" if step["step"] == "answer" else ""
        err.say(f"Tokens{total}: {usage['input_tokens']:,} in, {usage['output_tokens']:,} out")


def _show_ranking(err: Stream, step: Json) -> None:
    err.say("The call was understood as:")
    err.json(step["understood"])
    for number, pick in enumerate(step["ranking"], 1):
        signals = sorted(pick["signals"].items(), key=lambda signal: -signal[1])
        reasons = ", ".join(f"{name} {value:+.2f}" for name, value in signals)
        err.say(pick["title"], "bold", lead=f"{number}. ")
        err.say(f"score {pick['score']:.2f}: {reasons}", "dim", lead="   ")
