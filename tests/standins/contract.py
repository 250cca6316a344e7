"""What OpenAI, Azure and Ollama refuse in a request, in their own words."""

EFFORTS = {
    "gpt-6-luna": {"none", "low", "medium", "high", "xhigh", "max"},
    "gpt-6-astra": {"low", "medium", "high"},
    "gpt-5-nano": {"minimal", "low", "medium", "high"},
    "gpt-4o": set(),
}
_SHARED = {
    "model",
    "stream",
    "tools",
    "tool_choice",
    "parallel_tool_calls",
    "temperature",
    "store",
    "prompt_cache_key",
}
_FIELDS = {
    "responses": _SHARED | {"instructions", "input", "reasoning", "include", "text"},
    "chat": _SHARED | {"messages", "reasoning_effort", "stream_options", "response_format"},
}
_NOT_ON_AZURE = {"minLength", "maxLength", "pattern", "format", "minimum", "maximum", "minItems"}
_NOWHERE = {"allOf", "not", "if", "then", "else", "default"}


class Refusal(Exception):
    def __init__(self, message, status=400, param=None, code=None):
        self.status = status
        self.error = {
            "message": message,
            "type": "invalid_request_error",
            "param": param,
            "code": code,
        }


def check(api, body, model, *, azure):
    for name, value in body.items():
        if name not in _FIELDS[api] or value is None:
            raise Refusal(f"Unknown parameter: '{name}'.", param=name)
    _check_reasoning(api, body, model)
    for name in ("tool_choice", "parallel_tool_calls"):
        if name in body and not body.get("tools"):
            raise Refusal(f"'{name}' is only allowed when 'tools' are specified", param=name)
    for number, tool in enumerate(body.get("tools", [])):
        function = tool if api == "responses" else tool.get("function", {})
        if "name" not in function:
            raise Refusal(f"Missing required parameter: 'tools[{number}].name'.")
        if len(function.get("description", "")) > 1024:
            raise Refusal("string too long", param=f"tools[{number}].description")
        if function.get("strict"):
            _check_strict(function["parameters"], azure)
    json_answer = body.get("text", {}).get("format") or body.get("response_format", {})
    if schema := json_answer.get("json_schema", json_answer).get("schema"):
        _check_strict(schema, azure)
    if api == "responses":
        _check_input(body["input"])
    else:
        _check_messages(body["messages"])


def _check_reasoning(api, body, model):
    effort = body.get("reasoning_effort") or body.get("reasoning", {}).get("effort")
    param = "reasoning.effort" if api == "responses" else "reasoning_effort"
    if model == "smol":
        if effort not in (None, "none"):
            raise Refusal('"smol" does not support thinking')
        return
    efforts = EFFORTS[model]
    if effort and not efforts:
        if api == "chat":
            raise Refusal("Unrecognized request argument supplied: reasoning_effort")
        raise Refusal("Unsupported parameter: 'reasoning.effort'", param=param)
    if effort and effort not in efforts:
        raise Refusal(f"Unsupported value: '{effort}' is not supported with the model", param=param)
    if body.get("include") and not efforts:
        raise Refusal("Encrypted content is not supported with this model.", param="include")
    if "temperature" in body and efforts:
        message = "Unsupported parameter: 'temperature' is not supported with this model."
        raise Refusal(message, param="temperature")
    if api == "chat" and body.get("tools") and model.startswith("gpt-6") and effort != "none":
        message = f"Function tools with reasoning_effort are not supported for {model}"
        raise Refusal(message, param=param)


def _check_strict(schema, azure):
    if forbidden := schema.keys() & (_NOWHERE | (_NOT_ON_AZURE if azure else set())):
        raise Refusal(f"Invalid schema: {forbidden} is not permitted")
    if "properties" in schema:
        if schema.get("additionalProperties") is not False:
            raise Refusal("'additionalProperties' is required to be supplied and to be false")
        if set(schema.get("required", [])) != set(schema["properties"]):
            raise Refusal("'required' is required to be supplied and to include every key")
    children = [*schema.get("properties", {}).values(), *schema.get("anyOf", [])]
    for child in children + ([schema["items"]] if "items" in schema else []):
        _check_strict(child, azure)


def _check_input(items):
    unanswered = set()
    reasoned = False
    for number, item in enumerate(items):
        kind = item.get("type")
        if kind is None:
            raise Refusal("Invalid value: ''. Supported values are: 'message', ...")
        if null := next((name for name, value in item.items() if value is None), None):
            raise Refusal(f"Unknown parameter: 'input[{number}].{null}'.")
        if kind == "reasoning":
            if "encrypted_content" not in item:
                message = f"Item with id '{item['id']}' not found. Items are not persisted when"
                raise Refusal(message, 404, param="input")
            following = items[number + 1 : number + 2]
            if "summary" not in item or not following or following[0].get("role") == "user":
                raise Refusal("was provided without its required following item")
            reasoned = True
        elif kind == "function_call_output":
            if item["call_id"] not in unanswered:
                raise Refusal("No tool call found for function call output")
            if not isinstance(item["output"], str):
                raise Refusal("Invalid type for 'output': expected a string")
            unanswered.remove(item["call_id"])
            reasoned = False
        elif item.get("role") == "user":
            reasoned = False
        elif "id" in item and not reasoned:
            raise Refusal(f"Item '{item['id']}' was provided without its required 'reasoning' item")
        if kind == "function_call":
            unanswered.add(item["call_id"])
        if item.get("role") == "assistant" and "input_text" in str(item["content"]):
            raise Refusal("Invalid value: 'input_text'")
    if unanswered:
        raise Refusal(f"No tool output found for function call {unanswered.pop()}.")


def _check_messages(messages):
    unanswered = set()
    for message in [*messages, {"role": "user"}]:
        if message["role"] == "tool":
            if message["tool_call_id"] not in unanswered or not isinstance(message["content"], str):
                raise Refusal("messages with role 'tool' must be a response to a tool call")
            unanswered.remove(message["tool_call_id"])
            continue
        if unanswered:
            raise Refusal("'tool_calls' must be followed by tool messages")
        if message.get("tool_calls") == []:
            raise Refusal("Invalid 'tool_calls': empty array.")
        unanswered = {call["id"] for call in message.get("tool_calls", [])}
