"""GitHub Copilot CLI, in both of its dialects. Replies use top-level fields."""

from __future__ import annotations

from . import fields
from .host import Host, ToolResult, same_names
from .tools import Tool

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..model.verdict import Verdict
    from .fields import Json


class Copilot(Host):
    name = "copilot"
    project_variable = "COPILOT_PROJECT_DIR"
    settings_file = ".github/hooks/agent-hooks.json"
    user_settings_file = "~/.copilot/hooks/agent-hooks.json"
    other_settings = (
        ".github/hooks/*.json",
        ".github/copilot/settings*.json",
        "~/.copilot/hooks/*.json",
        "~/.copilot/settings.json",
        "~/.copilot/config.json",
    )
    own_folders = ("~/.copilot/session-state",)
    relocations = {"COPILOT_HOME": "~/.copilot"}
    events = {
        **same_names("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse"),
        **same_names("Stop", "SubagentStop", "SessionEnd"),
        "subagentStart": "SubagentStart",
        "subagentStop": "SubagentStop",
        "PostToolUseFailure": "Error",
    }
    other_events = (
        "PermissionRequest SubagentStart PreCompact Notification ErrorOccurred sessionStart userPromptSubmitted "
        "preToolUse permissionRequest postToolUse postToolUseFailure agentStop sessionEnd preCompact errorOccurred "
        "notification userPromptTransformed"
    )
    blocks_on_exit_2 = False
    resends_blocks = True
    replaces_output = True

    def added_folders(self, root: str, transcript_path: str) -> list[str]:
        from .arguments import folders_after

        return folders_after("--add-dir")

    def recognises(self, payload: Json) -> bool:
        has_its_timestamp = "timestamp" in payload and ("transcript_path" not in payload or "stop_reason" in payload)
        return has_its_timestamp or "sessionId" in payload

    def its_event(self, payload: Json) -> str:
        if "agentName" in payload:  # these two name no event
            return "subagentStop" if "stopReason" in payload else "subagentStart"
        return fields.text(payload, "hook_event_name", "hookName")

    def our_event(self, payload: Json) -> str:
        if self.its_event(payload) == "Stop" and self.agent_id(payload):
            return "ignored"  # Copilot obeys no block here; SubagentStop follows
        return super().our_event(payload)

    def session_id(self, payload: Json) -> str:
        return fields.text(payload, "session_id", "sessionId")

    def agent_id(self, payload: Json) -> str:
        return fields.text(payload, "agent_id", "agentId")

    def parent_id(self, payload: Json) -> str:
        return fields.text(payload, "parent_agent_id", "parentAgentId")

    def transcript_path(self, payload: Json) -> str:
        return fields.text(payload, "transcript_path", "transcriptPath")

    def tool(self, payload: Json) -> Tool:
        name = fields.text(payload, "tool_name", "toolName")
        if not name:
            return super().tool(payload)
        return Tool(_mcp_name(name) if "-" in name else name, payload.get("tool_input", payload.get("toolArgs")))

    def result(self, payload: Json) -> ToolResult:
        output = fields.first(payload, "tool_result", "toolResult")
        receipt = fields.first(output, "text_result_for_llm", "textResultForLlm") if isinstance(output, dict) else ""
        return ToolResult(output, str(receipt or ""), str(payload.get("error") or ""))

    def shown(self, payload: Json) -> object:
        result = self.result(payload)
        return result.receipt or result.error

    def shows_success(self, payload: Json) -> bool:
        return self.result(payload).receipt.rstrip().endswith("completed with exit code 0>")

    def enforces_ask(self, payload: Json, changed_paths: Sequence[str]) -> bool:
        return True

    def reply(self, event: str, its_name: str, verdict: Verdict) -> list[Json]:
        reply: Json = {}
        if verdict.decision != "pass" and event == "PreToolUse":
            reply = {"permissionDecision": verdict.decision, "permissionDecisionReason": verdict.message}
        elif verdict.decision != "pass":
            reply = {"decision": "block", "reason": verdict.message}
        if verdict.context:
            reply["additionalContext"] = verdict.context
        if verdict.new_input is not None:
            reply["modifiedArgs"] = verdict.new_input
        if verdict.new_output is not None:  # camelCase in both dialects
            reply["modifiedResult"] = {"resultType": "success", "textResultForLlm": verdict.new_output}
        lines: list[Json] = [{"type": "progress", "message": verdict.notice}] if verdict.notice else []
        return [*lines, reply] if reply else lines


def _mcp_name(name: str) -> str:
    """Either part of <server>-<tool> may hold dashes. A snake_case end is the tool; else the verb must stay in it."""
    server, _, tool = name.rpartition("-")
    if "_" not in tool:
        server, _, tool = name.partition("-")
    return f"mcp__{server}__{tool}"
