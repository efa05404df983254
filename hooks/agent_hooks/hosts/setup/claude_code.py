"""Claude Code's settings."""

from __future__ import annotations

from ..claude_code import ClaudeCode
from .setup import GUARDS, Hook, Json, Registration, Setup, Trap

_EDITS = "Write|Edit|MultiEdit|NotebookEdit"
_READS = "Read|Grep|WebFetch|WebSearch|TaskOutput|ReadMcpResourceTool"


class ClaudeCodeSetup(Setup):
    host: ClaudeCode = ClaudeCode()
    program = "claude"
    signs = (".claude", "CLAUDE.md")
    next_steps = ("Start it in the repo's root: from a subfolder it does not load the root's settings.",)
    registrations = (
        Registration("SessionStart", "session_context"),
        Registration("SubagentStart", "session_context"),
        Registration("UserPromptSubmit", "prompt_router"),
        Registration("PreToolUse", "path_guard", f"{_EDITS}|Read|Grep|Glob|ExitWorktree"),
        Registration("PreToolUse", "command_policy", "Bash|PowerShell|Monitor|mcp__.*"),
        Registration("PreSkillShellCommand", "command_policy"),
        Registration("PostToolUse", "quality_gate", f"Bash|PowerShell|{_EDITS}|{_READS}|mcp__.*"),
        Registration("PostToolUseFailure", "quality_gate", "Bash|PowerShell|mcp__.*"),
        Registration("Stop", "stop_gate"),
        Registration("SubagentStop", "stop_gate"),
        Registration("SessionEnd", "session_audit"),
    )
    exact_name_matchers = True
    plugin_manifest = ".claude-plugin/plugin.json"
    plugin_variable = "CLAUDE_PLUGIN_ROOT"

    def notice(self, script: str, message: str) -> Json:
        """Claude Code ignores `permission`; Cursor, which also loads this file, blocks the call without it."""
        return {"systemMessage": message, **({"permission": "allow"} if script in GUARDS else {})}

    def traps(self, root: str, settings: Json, ours: list[Hook]) -> list[Trap]:
        switched_off = self.host.settings_with(root, "disableAllHooks")
        return [Trap(f"disableAllHooks is set in {path}", "Remove that key.") for path in switched_off]
