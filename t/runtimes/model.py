"""A model that follows a script, in the three protocols that the runtimes speak."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]
DONE = "That is all."


@dataclass
class Call:
    tool: str
    arguments: Json | str  # a string makes a free-form call


def anthropic(call: Call | None, key: str) -> Iterator[Json]:
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": key, "type": "message", "role": "assistant", "model": "scripted"}
    block: Json = {"type": "text", "text": ""}
    delta = {"type": "text_delta", "text": DONE}
    if call:
        block = {"type": "tool_use", "id": key, "name": call.tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}
    stop = {"stop_reason": "tool_use" if call else "end_turn"}
    yield {
        "type": "message_start",
        "message": {**message, "content": [], "usage": usage},
    }
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": stop, "usage": usage}
    yield {"type": "message_stop"}


def responses(call: Call | None, key: str) -> Iterator[Json]:
    item: Json = {"id": f"item_{key}", "status": "completed"}
    if not call:
        text = {"type": "output_text", "text": DONE, "annotations": []}
        item.update(type="message", role="assistant", content=[text])
    elif isinstance(call.arguments, str):
        item.update(
            type="custom_tool_call", call_id=key, name=call.tool, input=call.arguments
        )
    else:
        namespace, name = call.tool.split(".")
        item.update(type="function_call", call_id=key, namespace=namespace, name=name)
        item.update(arguments=json.dumps(call.arguments))
    yield {"type": "response.created", "response": {"id": key}}
    yield {"type": "response.output_item.done", "output_index": 0, "item": item}
    yield {"type": "response.completed", "response": {"id": key, "output": [item]}}


def chat(call: Call | None, key: str) -> Iterator[Json]:
    delta: Json = {"role": "assistant", "content": None if call else DONE}
    if call:
        function = {"name": call.tool, "arguments": json.dumps(call.arguments)}
        delta["tool_calls"] = [
            {"index": 0, "id": key, "type": "function", "function": function}
        ]
    chunk = {
        "id": key,
        "object": "chat.completion.chunk",
        "model": "scripted",
        "created": 1,
    }
    last = {"index": 0, "delta": {}, "finish_reason": "tool_calls" if call else "stop"}
    yield {**chunk, "choices": [{"index": 0, "delta": delta}]}
    yield {**chunk, "choices": [last]}


class Model(ThreadingHTTPServer):
    """A request plays the first part of `script` whose "[name]" it holds."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script: dict[str, list[Call]] = {}
        self.heard: dict[str, str] = {}  # the last request of each part
        self.count = 0

    def answer(self, request: str) -> tuple[Call | None, str]:
        self.count += 1
        part = next((name for name in self.script if f"[{name}]" in request), None)
        # A request without tools asks for a title or the like.
        if part and (json.loads(request).get("tools") or "additional_tools" in request):
            self.heard[part] = request
            made = len(set(re.findall(rf"call_{part}_\d+", request)))
            if made < len(self.script[part]):
                return self.script[part][made], f"call_{part}_{made}"
        return None, f"text_{self.count}"


class Handler(BaseHTTPRequestHandler):
    server: Model

    def do_POST(self) -> None:
        request = self.rfile.read(int(self.headers.get("content-length", 0))).decode()
        protocols = {"messages": anthropic, "responses": responses, "completions": chat}
        protocol = protocols.get(self.path.split("?")[0].split("/")[-1])
        if not protocol:
            return self.send_error(404)
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.end_headers()
        for event in protocol(*self.server.answer(request)):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())
        if protocol is chat:
            self.wfile.write(b"data: [DONE]\n\n")

    def log_message(self, format: str, *args: Any) -> None:
        pass
