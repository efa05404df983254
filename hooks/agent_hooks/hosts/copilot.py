"""GitHub Copilot CLI, in both of its dialects. Replies use top-level fields."""

from __future__ import annotations

from . import fields
from .base import Host
from .tools import Tool

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..verdict import Verdict
    from .base import Json

_CAMEL_CASE = {
    "sessionId": "session_id",
    "toolName": "tool_name",
    "toolArgs": "tool_input",
    "toolResult": "tool_result",
    "transcriptPath": "transcript_path",
}
_COMMANDS = "Bash|bash|write_bash|.+-.+"  # an MCP tool is named <server>-<tool>


class Copilot(Host):
    name = program = "copilot"
    signs = (".copilot", ".github/copilot", ".github/copilot-instructions.md", ".github/hooks")
    project_variable = "COPILOT_PROJECT_DIR"
    settings_file = ".github/hooks/agent-hooks.json"
    other_settings = (
        ".github/hooks/*.json",
        ".github/copilot/settings*.json",
        "~/.copilot/hooks/*.json",
        "~/.copilot/settings.json",
        "~/.copilot/config.json",
    )
    own_folders = ("~/.copilot/session-state",)
    next_steps = ("Trust the folder; with `-p`, pass `--trust-folder`. Untrusted hooks are skipped.",)
    registrations = (
        ("SessionStart", "", "session_context"),
        ("UserPromptSubmit", "", "prompt_router"),
        ("PreToolUse", "Write|Edit|Read|Grep|Glob", "path_guard"),
        ("PreToolUse", _COMMANDS, "command_policy"),
        ("PostToolUse", f"Write|Edit|{_COMMANDS}", "quality_gate"),
        ("Stop", "", "stop_gate"),
        ("SessionEnd", "", "session_audit"),
    )
    other_events = (
        "PostToolUseFailure PermissionRequest sessionStart userPromptSubmitted preToolUse permissionRequest "
        "postToolUse postToolUseFailure agentStop sessionEnd preCompact subagentStart subagentStop errorOccurred "
        "notification userPromptTransformed"
    )
    blocks_on_exit_2 = nests_handlers = False
    resends_blocks = exact_name_matchers = True
    timeout_key = "timeoutSec"
    launch_failure = '{"type":"progress","message":"%s"}'

    def recognises(self, payload: Json) -> bool:
        timed = "timestamp" in payload and ("transcript_path" not in payload or "stop_reason" in payload)
        return timed or "sessionId" in payload

    def event_name(self, payload: Json) -> str:
        return fields.text(payload, "hook_event_name", "hookName")

    def read(self, payload: Json, event: str) -> Json:
        return super().read({_CAMEL_CASE.get(key, key): value for key, value in payload.items()}, event)

    def tool(self, payload: Json) -> Tool:
        # Either part of <server>-<tool> may hold dashes. A snake_case end is the tool; else the verb must stay in it.
        full_name = fields.text(payload, "tool_name")
        split = full_name.rpartition if "_" in full_name.rpartition("-")[2] else full_name.partition
        server, dash, name = split("-")
        return Tool(f"mcp__{server}__{name}", payload.get("tool_input")) if dash else super().tool(payload)

    def result(self, payload: Json) -> tuple[object, str, str]:
        output = payload.get("tool_result")
        receipt = fields.first(output, "text_result_for_llm", "textResultForLlm") if isinstance(output, dict) else ""
        return output, str(receipt or ""), str(payload.get("error") or "")

    def enforces_ask(self, payload: Json, changed_paths: Sequence[str]) -> bool:
        return True

    def reply(self, event: str, its_name: str, verdict: Verdict) -> list[Json]:
        reply: Json = {}
        if verdict.decision != "pass":
            self.refuse(event, verdict, reply, reply)
        if verdict.context:
            reply["additionalContext"] = verdict.context
        if verdict.new_input is not None:
            reply["modifiedArgs"] = verdict.new_input
        return [line for line in (verdict.notice and {"type": "progress", "message": verdict.notice}, reply) if line]

    def empty_settings(self) -> Json:
        return {"version": 1, "hooks": {}}

    def handler(self, command: str, seconds: int) -> Json:
        return {"type": "command", "bash": command, self.timeout_key: seconds}

    def traps(self, root: str, settings: Json) -> list[tuple[str, str]]:
        paths = (f"{root}/{self.settings_file}", f"{root}/.github/copilot/settings.json", "~/.copilot/settings.json")
        switched_off = [path for path in paths if fields.setting(path, "disableAllHooks")]
        return [(f"disableAllHooks is set in {path}", "Remove that key.") for path in switched_off]
