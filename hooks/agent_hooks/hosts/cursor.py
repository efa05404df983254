"""Cursor, editor and CLI. It needs an explicit "allow" for a pass; there, that grants no permission."""

from __future__ import annotations

from ..support import jsonio
from ..support.paths import from_host
from . import fields
from .host import Host, ToolResult
from .tools import Tool

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..model.verdict import Verdict
    from .fields import Json

_TOOL_OF_EVENT = {
    "beforeShellExecution": "Shell",
    "afterShellExecution": "Shell",
    "beforeReadFile": "Read",
    "afterFileEdit": "Write",
}


class Cursor(Host):
    name = "cursor"
    project_variable = "CURSOR_PROJECT_DIR"
    settings_file = ".cursor/hooks.json"
    user_settings_file = "~/.cursor/hooks.json"
    other_settings = ("~/.cursor/hooks.json",)
    own_folders = ("~/.cursor/plans", "~/.cursor/projects")
    events = {
        "sessionStart": "SessionStart",
        "beforeSubmitPrompt": "UserPromptSubmit",
        **dict.fromkeys(["preToolUse", "beforeShellExecution", "beforeMCPExecution", "beforeReadFile"], "PreToolUse"),
        **dict.fromkeys(["postToolUse", "afterShellExecution", "afterFileEdit"], "PostToolUse"),
        "postToolUseFailure": "Error",
        "stop": "Stop",
        "sessionEnd": "SessionEnd",
    }
    other_events = (
        "subagentStart subagentStop afterMCPExecution preCompact afterAgentResponse afterAgentThought workspaceOpen "
        "beforeTabFileRead afterTabFileEdit"
    )
    context_events = ("SessionStart", "PostToolUse", "Error")
    resends_blocks = True
    hides_parents = True
    blocks_on_exit_2 = False
    shows_notices = False

    def recognises(self, payload: Json) -> bool:
        return "cursor_version" in payload

    def workspace_roots(self, payload: Json) -> list[str]:
        roots = [from_host(root) for root in fields.texts(payload, "workspace_roots")]
        return roots or super().workspace_roots(payload)

    def session_id(self, payload: Json) -> str:
        return fields.text(payload, "conversation_id", "session_id")

    def was_aborted(self, payload: Json) -> bool:
        return bool(payload.get("status", "completed") != "completed")

    def blocks_so_far(self, payload: Json) -> int:
        count = payload.get("loop_count")
        return count if isinstance(count, int) else 0

    def tool(self, payload: Json) -> Tool:
        event, name = self.its_event(payload), fields.text(payload, "tool_name")
        if event in _TOOL_OF_EVENT:
            return Tool(_TOOL_OF_EVENT[event], payload)
        if event == "beforeMCPExecution" or name.startswith("MCP:"):
            server = fields.text(payload, "mcp_server_name")
            return Tool(f"mcp__{server}__{name.removeprefix('MCP:')}", payload.get("tool_input") or None)
        return super().tool(payload)

    def result(self, payload: Json) -> ToolResult:
        output = fields.first(payload, "tool_output", "output")
        return ToolResult(output, str(output or ""), str(payload.get("error_message") or ""))

    def shows_success(self, payload: Json) -> bool:
        try:
            output = jsonio.loads(str(payload.get("tool_output")))
        except ValueError:
            return False  # some releases send plain text
        return isinstance(output, dict) and output.get("exitCode") == 0

    def can_rewrite(self, payload: Json) -> bool:
        return self.its_event(payload) == "preToolUse"

    def reply(self, event: str, its_name: str, verdict: Verdict) -> list[Json]:
        passes = verdict.decision == "pass"
        for_user = verdict.message or verdict.notice
        reply: Json
        if event == "PreToolUse":
            reply = {
                "permission": "allow" if passes else "deny",
                "user_message": for_user,
                "agent_message": verdict.message,
                "updated_input": verdict.new_input,
            }
        elif event == "UserPromptSubmit":
            reply = {"continue": passes, "user_message": for_user}
        elif event == "Stop":
            reply = {"followup_message": verdict.message}
        else:
            reply = {"additional_context": verdict.context}
        return [{key: value for key, value in reply.items() if value not in ("", None)}]
