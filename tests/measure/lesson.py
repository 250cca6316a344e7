"""The lesson's round trip as a plain script: what the benchmark compares coursebot with."""

import json
import os
import sys

import httpx
from dotenv import load_dotenv
from openai import OpenAI


def search_courses(role, product, level):
    filters = {"role": role, "product": product, "level": level}
    modules = httpx.get(os.environ["COURSEBOT_CATALOG_URL"], params=filters).json()["modules"]
    return json.dumps({"courses": [{"title": m["title"], "url": m["url"]} for m in modules[:5]]})


def main():
    load_dotenv(".env")
    client = OpenAI()
    fields = {name: {"type": "string"} for name in ("role", "product", "level")}
    tool = {
        "type": "function",
        "name": "search_courses",
        "description": "Find courses on Microsoft Learn.",
        "parameters": {"type": "object", "properties": fields, "required": ["role"]},
    }
    items = [{"type": "message", "role": "user", "content": sys.argv[1]}]
    request = {"model": "gpt-4o", "tools": [tool], "tool_choice": "auto", "store": False}
    output = client.responses.create(input=items, **request).output
    call = next(item for item in output if item.type == "function_call")
    result = {"search_courses": search_courses}[call.name](**json.loads(call.arguments))
    items += [
        {
            "type": call.type,
            "call_id": call.call_id,
            "name": call.name,
            "arguments": call.arguments,
        },
        {"type": "function_call_output", "call_id": call.call_id, "output": result},
    ]
    print(client.responses.create(input=items, **request).output_text)


if __name__ == "__main__":
    main()
