"""The four model APIs, cut down to reading a request and streaming one reply.

`inputs(request)` is the text that the model was given, split at its own messages.
`events(move)` answers with a Say or a Call.
"""

import json
import uuid
from xml.sax.saxutils import unescape

from steps import Say

BOOKKEEPING = {"type", "role", "id", "name", "call_id", "tool_use_id", "tool_call_id", "cache_control"}


class AnthropicMessages:
    endpoint = "/v1/messages"

    def inputs(self, request):
        return _inputs(request.get("system"), request["messages"], lambda message: message["role"] == "assistant")

    def events(self, move):
        if isinstance(move, Say):
            block, delta, reason = {"type": "text", "text": ""}, {"type": "text_delta", "text": move.text}, "end_turn"
        else:
            block = {"type": "tool_use", "id": _fresh("toolu"), "name": move.tool, "input": {}}
            delta, reason = {"type": "input_json_delta", "partial_json": json.dumps(move.arguments)}, "tool_use"
        usage = {"input_tokens": 10, "output_tokens": 1}
        message = {"id": _fresh("msg"), "type": "message", "role": "assistant", "model": "scripted", "content": []}
        return [
            {"type": "message_start", "message": {**message, "usage": usage}},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage},
            {"type": "message_stop"},
        ]


class OpenAIResponses:
    endpoint = "/v1/responses"

    def inputs(self, request):
        def from_model(item):
            return item.get("role") == "assistant" or item.get("type") in ("function_call", "custom_tool_call")

        return _inputs(request.get("instructions"), request["input"], from_model)

    def events(self, move):
        if isinstance(move, Say):
            item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": move.text}]}
        else:
            item = {"call_id": _fresh("call"), "name": move.tool}
            if move.namespace:
                item["namespace"] = move.namespace
            if isinstance(move.arguments, str):
                item.update(type="custom_tool_call", input=move.arguments)
            else:
                item.update(type="function_call", arguments=json.dumps(move.arguments))
        response = {"id": _fresh("resp"), "usage": {"input_tokens": 10, "output_tokens": 1, "total_tokens": 11}}
        return [
            {"type": "response.created", "response": response},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": response},
        ]


class OpenAIChat:
    endpoint = "/v1/chat/completions"

    def inputs(self, request):
        return _inputs(None, request["messages"], lambda message: message["role"] == "assistant")

    def events(self, move):
        if isinstance(move, Say):
            delta, reason = {"content": move.text}, "stop"
        else:
            function = {"name": move.tool, "arguments": json.dumps(move.arguments)}
            call = {"index": 0, "id": _fresh("call"), "type": "function", "function": function}
            delta, reason = {"tool_calls": [call]}, "tool_calls"
        chunk = {"id": _fresh("chat"), "object": "chat.completion.chunk", "created": 0, "model": "scripted"}
        return [
            {**chunk, "choices": [{"index": 0, "delta": {"role": "assistant", **delta}, "finish_reason": None}]},
            {**chunk, "choices": [{"index": 0, "delta": {}, "finish_reason": reason}]},
            "[DONE]",
        ]


class GeminiContent:
    endpoint = ":streamGenerateContent"

    def inputs(self, request):
        return _inputs(request.get("systemInstruction"), request["contents"], lambda turn: turn["role"] == "model")

    def events(self, move):
        if isinstance(move, Say):
            part = {"text": move.text}
        else:
            part = {"functionCall": {"name": move.tool, "args": move.arguments}}
        candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
        return [{"candidates": [candidate], "usageMetadata": {"promptTokenCount": 10, "totalTokenCount": 11}}]


def _inputs(system, messages, from_model):
    parts = [[system]]
    for message in messages:
        if from_model(message):
            parts.append([])
        else:
            parts[-1].append(message)
    return [unescape("\n".join(_strings(part)), {"&quot;": '"', "&apos;": "'", "&#39;": "'"}) for part in parts]


def _strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _strings(item)
    elif isinstance(value, dict):
        yield from _strings([item for key, item in value.items() if key not in BOOKKEEPING])


def _fresh(prefix):
    return f"{prefix}_{uuid.uuid4().hex}"
