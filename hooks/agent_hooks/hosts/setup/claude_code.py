"""Claude Code's settings."""

from __future__ import annotations

import os

from ...support.paths import real
from ..claude_code import ClaudeCode
from .setup import GUARDS, PLUGIN_NAME, Hook, Json, Plugin, Registration, Setup, Trap, objects_in

_EDITS = "Write|Edit|MultiEdit|NotebookEdit"
_READS = "Read|Grep|WebFetch|WebSearch|TaskOutput|ReadMcpResourceTool"


class ClaudeCodeSetup(Setup):
    host: ClaudeCode = ClaudeCode()
    program = "claude"
    signs_of_use = (".claude", "CLAUDE.md")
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

    def plugins(self, root: str) -> list[Plugin]:
        records = f"{os.path.dirname(self.host.user_settings_path())}/plugins"
        installed = self.host.setting(f"{records}/installed_plugins.json", "plugins")
        found = []
        for plugin_id, scopes in installed.items() if isinstance(installed, dict) else ():
            name, _, marketplace = plugin_id.partition("@")
            here = [scope for scope in objects_in(scopes) if real(scope.get("projectPath") or root) == real(root)]
            if name == PLUGIN_NAME and here:
                source = self.host.setting(f"{records}/known_marketplaces.json", marketplace, "source")
                runs_in_place = isinstance(source, dict) and source.get("source") == "directory"
                folder = source.get("path") if runs_in_place else here[0].get("installPath")
                found.append(Plugin(plugin_id, str(folder), self._is_on(plugin_id, root)))
        return found

    def _is_on(self, plugin_id: str, root: str) -> bool:
        strongest_first = [f"{root}/.claude/settings.local.json", f"{root}/{self.host.settings_file}"]
        paths = [*strongest_first, self.host.user_settings_path()]
        choices = (self.host.setting(path, "enabledPlugins", plugin_id) for path in paths)
        return next((bool(choice) for choice in choices if choice is not None), False)
