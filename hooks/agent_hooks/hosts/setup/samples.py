"""Bare payloads, which every host's reader takes, for `doctor` to try the hooks on."""

from __future__ import annotations

from ..tools import Tool
from .setup import Json


def sample_payload(cwd: str, session_id: str, tool: Tool | None) -> Json:
    call = {"tool_name": tool.name, "tool_input": tool.input} if tool else {}
    return {"cwd": cwd, "session_id": session_id, **call}
