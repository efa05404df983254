"""Cursor, editor and CLI. It needs a spoken pass, which grants nothing there."""

from __future__ import annotations

from ..folders import from_host
from . import fields
from .base import Host
from .tools import Tool

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..verdict import Verdict
    from .base import Json

_EDITS = "Write|StrReplace|ApplyPatch|Delete"
_TOOL_OF_EVENT = {
    "beforeShellExecution": "Shell",
    "afterShellExecution": "Shell",
    "beforeReadFile": "Read",
    "afterFileEdit": "Write",
}


class Cursor(Host):
    name = "cursor"
    program = "cursor-agent"
    signs = (".cursor", ".cursorrules")
    project_variable = "CURSOR_PROJECT_DIR"
    settings_file = ".cursor/hooks.json"
    other_settings = ("~/.cursor/hooks.json",)
    own_folders = ("~/.cursor/plans", "~/.cursor/projects")
    next_steps = ("Trust the workspace (`--trust` in the CLI). With `-p` the prompt and stop hooks do not fire.",)
    # One entry for each event: some releases run only the first.
    registrations = (
        ("sessionStart", "", "session_context"),
        ("beforeSubmitPrompt", "", "prompt_router"),
        ("preToolUse", f"^({_EDITS}|Read|Grep)$", "path_guard"),
        ("beforeShellExecution", "", "command_policy"),
        ("beforeMCPExecution", "", "command_policy"),
        ("postToolUse", f"^(Shell|{_EDITS}|MCP:.*)$", "quality_gate"),
        ("postToolUseFailure", "^Shell$", "quality_gate"),
        ("stop", "", "stop_gate"),
        ("sessionEnd", "", "session_audit"),
    )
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
    blocks_on_exit_2 = shows_notices = nests_handlers = False
    resends_blocks = True
    launch_failure = '{"permission":"allow","continue":true,"user_message":"%s"}'

    def recognises(self, payload: Json) -> bool:
        return "cursor_version" in payload

    def workspace_roots(self, payload: Json) -> list[str]:
        return [from_host(root) for root in fields.texts(payload, "workspace_roots")] or super().workspace_roots(
            payload
        )

    def read(self, payload: Json, event: str) -> Json:
        found = super().read(payload, event)
        found["session_id"] = fields.text(payload, "conversation_id", "session_id")
        found["aborted"] = event == "Stop" and payload.get("status", "completed") != "completed"
        found["host_blocks"] = payload["loop_count"] if isinstance(payload.get("loop_count"), int) else 0
        return found

    def tool(self, payload: Json) -> Tool:
        event, name = self.event_name(payload), fields.text(payload, "tool_name")
        if event in _TOOL_OF_EVENT:
            return Tool(_TOOL_OF_EVENT[event], payload)
        if event == "beforeMCPExecution" or name.startswith("MCP:"):
            server = fields.text(payload, "mcp_server_name")
            return Tool(f"mcp__{server}__{name.removeprefix('MCP:')}", payload.get("tool_input") or None)
        return super().tool(payload)

    def result(self, payload: Json) -> tuple[object, str, str]:
        output = fields.first(payload, "tool_output", "output")
        return output, str(output or ""), str(payload.get("error_message") or "")

    def can_rewrite(self, payload: Json) -> bool:
        return self.event_name(payload) == "preToolUse"

    def reply(self, event: str, its_name: str, verdict: Verdict) -> list[Json]:
        passes, told = verdict.decision == "pass", verdict.message or verdict.notice
        reply: Json = {"additional_context": verdict.context}
        if event == "PreToolUse":
            reply = {
                "permission": "allow" if passes else "deny",
                "user_message": told,
                "agent_message": verdict.message,
            }
            reply["updated_input"] = verdict.new_input
        elif event == "UserPromptSubmit":
            reply = {"continue": passes, "user_message": told}
        elif event == "Stop":
            reply = {"followup_message": verdict.message}
        return [{key: value for key, value in reply.items() if value not in ("", None)}]

    def empty_settings(self) -> Json:
        return {"version": 1, "hooks": {}}

    def handler(self, command: str, seconds: int) -> Json:
        # The stop gate counts its own blocks; at Cursor's limit it would not be called for its last word.
        return {"command": command, "timeout": seconds, **({"loop_limit": None} if "stop_gate" in command else {})}
