"""A model service: OpenAI under /v1, Azure under /openai/v1, on both APIs."""

import itertools
import json
from dataclasses import dataclass, field

from tests.standins import contract
from tests.standins.http import Response, Server, json_response

KEY = "sk-standin-0123456789abcdef"
DEPLOYMENT = "my-deployment"
LESSON_CALL = {"role": "student", "product": "Azure", "level": "beginner"}
STALL = "<stall>"  # in an answer: the stream waits here until the server is released
_ids = itertools.count(1)


@dataclass
class Say:
    text: str = ""
    calls: list = field(default_factory=list)  # (name, arguments as a string)

    def __add__(self, other):
        return Say(self.text + other.text, self.calls + other.calls)


def answer(text):
    return Say(text)


def call(name, raw=None, **arguments):
    return Say(calls=[(name, json.dumps(arguments) if raw is None else raw)])


def failure(status, code=None, message="Something failed.", type=None, headers=None):
    error = {"message": message, "type": type, "param": None, "code": code}
    return json_response({"error": error}, status, headers)


def events(*frames):
    return Response(b"".join(map(_frame, frames)), content_type="text/event-stream")


def _frame(data):
    if isinstance(data, str):
        return f"data: {data}\n\n".encode()
    name = f"event: {data['type']}\n" if "type" in data else ""
    return f"{name}data: {json.dumps(data)}\n\n".encode()


class ModelServer(Server):
    """Plays its script. With none left, it makes the lesson's call and cites the first result."""

    def __init__(self):
        super().__init__()
        self.script = []
        self.refusals = []
        self.keys = {KEY}
        self.deployed = "gpt-6-luna"
        self.encrypts = True
        self.ignores_stream = False

    def replies(self, *script):
        self.script += script

    @property
    def bodies(self):
        return [request.body for request in self.requests]

    def handle(self, request):
        body = request.body
        azure = request.path.startswith("/openai/")
        path = request.path.removeprefix("/openai")
        api = {"/v1/responses": "responses", "/v1/chat/completions": "chat"}.get(path)
        try:
            model = self._admit(request, api, azure)
            contract.check(api, body, model, azure=azure)
        except contract.Refusal as refusal:
            self.refusals.append(refusal.error["message"])
            return json_response({"error": refusal.error}, refusal.status)

        reply = self.script.pop(0) if self.script else _by_default(body)
        reply = reply(body) if callable(reply) else reply
        if isinstance(reply, Response):
            return reply
        if api == "chat" and self.ignores_stream:
            return json_response(_whole_completion(reply))
        if api == "chat":
            frames = self.chat_chunks(reply, body, azure)
        else:
            items = self._items(reply, reasons=bool(contract.EFFORTS.get(model)))
            if not body.get("stream") or self.ignores_stream:
                return json_response(_whole_response(items))
            frames = _response_events(items)
        return Response(self._stream(frames), content_type="text/event-stream")

    def chat_chunks(self, reply, body, azure):
        return _chat_chunks(reply, body, azure)

    def _admit(self, request, api, azure):
        if api is None or request.query:
            raise contract.Refusal("Resource not found", 404, code="404")
        key = request.headers.get("authorization", "").removeprefix("Bearer ")
        name = request.body["model"]
        if key not in self.keys and name != "smol":
            if azure:
                raise contract.Refusal(
                    "Access denied due to invalid subscription key", 401, code="401"
                )
            message = f"Incorrect API key provided: {key[:10]}***{key[-4:]}"
            raise contract.Refusal(message, 401, code="invalid_api_key")
        if azure and name != DEPLOYMENT:
            message = "The API deployment for this resource does not exist."
            raise contract.Refusal(message, 404, code="DeploymentNotFound")
        if not azure and name not in (*contract.EFFORTS, "smol"):
            if name.startswith("gpt"):
                message = f"The model `{name}` does not exist or you do not have access to it."
                raise contract.Refusal(message, 404, code="model_not_found")
            raise contract.Refusal(f"model '{name}' not found", 404)  # as Ollama puts it
        return self.deployed if azure else name

    def _items(self, reply, reasons):
        items = []
        if reasons:
            secret = "gAAAA-opaque" if self.encrypts else None
            reasoning = {"type": "reasoning", "id": f"rs_{next(_ids)}", "summary": []}
            items.append(reasoning | {"encrypted_content": secret, "status": None})
        if reply.text or not reply.calls:
            content = [{"type": "output_text", "text": reply.text, "annotations": []}]
            message = {"type": "message", "id": f"msg_{next(_ids)}", "role": "assistant"}
            phase = "commentary" if reply.calls else "final_answer"
            items.append(message | {"content": content, "phase": phase, "status": "completed"})
        for name, arguments in reply.calls:
            ids = {"id": f"fc_{next(_ids)}", "call_id": f"call_{next(_ids)}"}
            items.append({"type": "function_call", **ids, "name": name, "arguments": arguments})
        return items

    def _stream(self, frames):
        for frame in frames:
            if frame == STALL:
                self.stall()
            else:
                yield _frame(frame).replace(STALL.encode(), b"")


def results_in(body):
    items = body.get("input") or body["messages"]
    outputs = (i.get("output") or (i.get("role") == "tool" and i["content"]) for i in items)
    return [json.loads(output) for output in outputs if output]


def cite_first(body):
    course = results_in(body)[-1]["courses"][0]
    return answer(f"Start with **{course['title']}**.\n{course['url']}")


def _like_a_small_local_model(body):
    """As seen on Ollama: "none" is ignored, a call in sight is copied, and 0 means no limit."""
    arguments = {"query": "Azure beginner", "max_minutes": 0}
    if body.get("tools"):
        return call("search_courses", **arguments)
    if results_in(body):
        return answer(f"<tool_call>{json.dumps([{'name': 'search_courses'}])}</tool_call>")
    return answer("Take the first one.")


def _by_default(body):
    if body["model"] == "smol":
        return _like_a_small_local_model(body)
    last = (body.get("input") or body["messages"])[-1]
    return call("search_courses", **LESSON_CALL) if last.get("role") == "user" else cite_first(body)


def _pieces(text):
    """Small deltas, so that links and arguments arrive in parts."""
    for number, part in enumerate(text.split(STALL)):
        yield from [STALL] * bool(number)
        yield from (part[at : at + 7] for at in range(0, len(part), 7))


def _whole_response(items):
    usage = {"input_tokens": 100, "output_tokens": 20}
    return {"id": "resp_1", "status": "completed", "output": items, "usage": usage}


def _whole_completion(reply):
    calls = [
        {"id": f"call_{next(_ids)}", "type": "function", "function": {"name": n, "arguments": a}}
        for n, a in reply.calls
    ]
    message = {"role": "assistant", "content": reply.text or None, "tool_calls": calls or None}
    usage = {"prompt_tokens": 100, "completion_tokens": 20}
    return {"choices": [{"message": message, "finish_reason": "stop"}], "usage": usage}


def _response_events(items):
    yield {"type": "response.created", "response": {"status": "in_progress", "output": []}}
    for item in items:
        empty = {"message": {"content": []}, "function_call": {"arguments": ""}}.get(
            item["type"], {}
        )
        yield {"type": "response.output_item.added", "item": item | empty}
        is_text = item["type"] == "message"
        kind = "output_text" if is_text else "function_call_arguments"
        for piece in _pieces(item["content"][0]["text"] if is_text else item.get("arguments", "")):
            yield piece if piece == STALL else {"type": f"response.{kind}.delta", "delta": piece}
        yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": _whole_response(items)}


def chunk(finish_reason=None, **delta):
    return {"choices": [{"index": 0, "delta": delta, "finish_reason": finish_reason}]}


def _chat_chunks(reply, body, azure):
    if azure:
        yield {"choices": [], "prompt_filter_results": []}
        yield {"choices": [{"index": 0, "content_filter_results": {}}]}
    for piece in _pieces(reply.text):
        yield piece if piece == STALL else chunk(content=piece)
    for index, (name, arguments) in enumerate(reply.calls):
        opening = {"index": index, "id": f"call_{next(_ids)}", "function": {"name": name}}
        yield chunk(tool_calls=[opening])
        for piece in _pieces(arguments):
            yield chunk(tool_calls=[{"index": index, "function": {"arguments": piece}}])
    yield chunk("tool_calls" if reply.calls else "stop")
    if body.get("stream_options", {}).get("include_usage"):
        yield {"choices": [], "usage": {"prompt_tokens": 100, "completion_tokens": 20}}
    yield "[DONE]"
