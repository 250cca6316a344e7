"""Hosted compatible servers and gateways. Each enforces a habit that its users have reported."""

import itertools
import json
from dataclasses import replace

from tests.standins.http import json_response
from tests.standins.model import KEY, ModelServer, chunk, failure

SIGNATURE = {"google": {"thought_signature": "c2lnbmVk"}}


def _deltas(frames):
    for frame in frames:
        choices = frame["choices"] if isinstance(frame, dict) else []
        yield frame, choices[0]["delta"] if choices else {}


def _own_messages(request):
    return [message for message in request.body["messages"] if message.get("tool_calls")]


class Gemini(ModelServer):
    def handle(self, request):
        calls = [call for message in _own_messages(request) for call in message["tool_calls"]]
        if any(call.get("extra_content") != SIGNATURE for call in calls):
            error = {"code": 400, "message": "Function call is missing a thought_signature."}
            return json_response([{"error": error}], 400)
        return super().handle(request)

    def chat_chunks(self, *args):
        for frame, delta in _deltas(super().chat_chunks(*args)):
            for call in delta.get("tool_calls", []):
                call["extra_content"] = SIGNATURE
            yield frame


class Mistral(ModelServer):
    def chat_chunks(self, *args):
        yield chunk(
            content=[{"type": "thinking", "thinking": [{"type": "text", "text": "Secret."}]}]
        )
        for frame, delta in _deltas(super().chat_chunks(*args)):
            if "content" in delta:
                delta["content"] = [{"type": "text", "text": delta["content"]}]
            yield frame


class ThinksAloud(ModelServer):
    def chat_chunks(self, reply, *args):
        return super().chat_chunks(self._thinking(reply), *args)

    def _items(self, reply, reasons):
        return super()._items(self._thinking(reply), reasons)

    def _thinking(self, reply):
        return replace(reply, text=f"<think>\nSecret.\n</think>\n\n{reply.text}")


class OpenRouter(ModelServer):
    """Reasoning cannot be turned off, comes in pieces, and must be sent back."""

    def handle(self, request):
        if request.body.get("reasoning_effort") == "none":
            return failure(
                400, 400, "Reasoning is mandatory for this endpoint and cannot be disabled."
            )
        expected = [{"type": "reasoning.text", "index": 0, "text": "Secret.Secret."}]
        if any(message.get("reasoning_details") != expected for message in _own_messages(request)):
            return provider_error(400, "Reasoning details are missing.")
        request.body["reasoning_effort"] = "none"  # as the OpenAI model behind it needs
        return super().handle(request)

    def chat_chunks(self, *args):
        piece = {"type": "reasoning.text", "index": 0, "text": "Secret."}
        yield from [chunk(reasoning="Secret.", reasoning_details=[piece])] * 2
        yield from super().chat_chunks(*args)


class RefusesItsOwnField(ModelServer):
    def handle(self, request):
        if any("reasoning_content" in message for message in request.body["messages"]):
            return failure(400, None, "The reasoning_content is not allowed in input messages.")
        return super().handle(request)

    def chat_chunks(self, *args):
        yield chunk(reasoning_content="Secret.")
        yield from super().chat_chunks(*args)


class Groq(ModelServer):
    """Its model calls a tool whenever it sees one."""

    def handle(self, request):
        if request.body.get("tool_choice") == "none":
            return failure(400, "tool_use_failed", "Tool choice is none, but model called a tool")
        return super().handle(request)


class Gateway(ModelServer):
    def __init__(self):
        super().__init__()
        self.ignores_stream = True


class ApiManagement(ModelServer):
    PREFIX = "/openai/team-a"

    def handle(self, request):
        if not request.path.startswith(f"{self.PREFIX}/openai/v1/"):
            return json_response({"statusCode": 404, "message": "Resource not found"}, 404)
        if request.headers.get("api-key") != KEY:
            message = "Access denied due to missing subscription key."
            return json_response({"statusCode": 401, "message": message}, 401)
        return super().handle(replace(request, path=request.path.removeprefix(self.PREFIX)))


def provider_error(status, message):
    """How OpenRouter passes on the error of the provider behind it."""
    raw = json.dumps({"error": {"message": message}})
    error = {"code": status, "message": "Provider returned error", "metadata": {"raw": raw}}
    return json_response({"error": error}, status)


class Alternating(ModelServer):
    """A server with a Mistral template: no two user messages may follow each other."""

    def handle(self, request):
        roles = [item.get("role") for item in request.body.get("input") or request.body["messages"]]
        if ("user", "user") in itertools.pairwise(roles):
            self.refusals.append("roles")
            return failure(400, None, "conversation roles must alternate user/assistant/...")
        return super().handle(request)


class DeepSeek(ModelServer):
    """Every message with a call must have the reasoning that came with it."""

    def handle(self, request):
        if any("reasoning_content" not in message for message in _own_messages(request)):
            message = "The `reasoning_content` in the thinking mode must be passed back to the API."
            return failure(400, None, message)
        return super().handle(request)

    def chat_chunks(self, *args):
        yield chunk(reasoning_content="Secret.")
        yield from super().chat_chunks(*args)
