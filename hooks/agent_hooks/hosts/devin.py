"""Devin for Terminal."""

from __future__ import annotations

import os

from . import fields
from .host import Host, ToolResult, same_names
from .tools import Tool

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..model.verdict import Verdict
    from .fields import Json


class Devin(Host):
    name = "devin"
    project_variable = "DEVIN_PROJECT_DIR"
    settings_file = ".devin/hooks.v1.json"
    user_settings_file = "~/.config/devin/config.json"
    other_settings = (".devin/config.json", ".devin/config.local.json", "~/.config/devin/config.json")
    own_folders = ("~/.devin/plans",)
    relocations = {"XDG_CONFIG_HOME": "~/.config"}
    events = {
        **same_names("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop", "SessionEnd"),
        "PostCompaction": "SessionStart",
    }
    other_events = "PermissionRequest"
    context_events = ("SessionStart", "UserPromptSubmit", "PostToolUse", "Error")
    shows_notices = False

    def recognises(self, payload: Json) -> bool:
        # Its payloads lack these fields, but so does one typed by hand, so one more sign is needed.
        sparse = "cwd" not in payload and "transcript_path" not in payload and "hook_event_name" in payload
        return sparse and ("prompt_id" in payload or self.project_variable in os.environ)

    def start_source(self, payload: Json) -> str:
        return "compact" if self.its_event(payload) == "PostCompaction" else super().start_source(payload)

    def tool(self, payload: Json) -> Tool:
        call = payload.get("tool_input")
        if payload.get("tool_name") == "mcp_call_tool" and isinstance(call, dict):  # its fields are not documented
            server, name = fields.text(call, "server_name", "server"), fields.text(call, "tool_name", "tool", "name")
            return Tool(f"mcp__{server}__{name}", fields.first(call, "arguments", "args", "input"))
        return super().tool(payload)

    def result(self, payload: Json) -> ToolResult:
        output = payload.get("tool_response")
        if not isinstance(output, dict):
            return ToolResult(output)
        error = "" if output.get("success", True) else str(output.get("error") or "failed")
        return ToolResult(output, str(output.get("output") or ""), error)

    def shows_success(self, payload: Json) -> bool:
        return self.result(payload).receipt.rstrip().endswith("\nExit code: 0")

    def refusal(self, its_name: str, verdict: Verdict) -> Json:
        return {"decision": "block", "reason": verdict.message}
