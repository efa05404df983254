"""Claude Code."""

from __future__ import annotations

from . import fields
from .base import Host

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .base import Json

_EDITS = "Write|Edit|MultiEdit|NotebookEdit"


class ClaudeCode(Host):
    name = "claude-code"
    program = "claude"
    signs = (".claude", "CLAUDE.md")
    project_variable = "CLAUDE_PROJECT_DIR"
    settings_file = ".claude/settings.json"
    other_settings = (
        ".claude/settings.local.json",
        "~/.claude/settings.json",
        "~/.claude/settings.local.json",
        "~/.claude.json",
        "/etc/claude-code/managed-settings.json",
    )
    own_folders = ("~/.claude/plans", "~/.claude/projects/*/memory", "~/.claude/agent-memory", "~/.claude/todos")
    next_steps = ("Start it in the repo's root: from a subfolder it does not load the root's settings.",)
    registrations = (
        ("SessionStart", "", "session_context"),
        ("UserPromptSubmit", "", "prompt_router"),
        ("PreToolUse", f"{_EDITS}|Read|Grep|Glob", "path_guard"),
        ("PreToolUse", "Bash|Monitor|mcp__.*", "command_policy"),
        ("PostToolUse", f"Bash|{_EDITS}|mcp__.*", "quality_gate"),
        ("PostToolUseFailure", "Bash", "quality_gate"),
        ("Stop", "", "stop_gate"),
        ("SessionEnd", "", "session_audit"),
    )
    other_events = (
        "PostToolBatch SubagentStart SubagentStop PermissionRequest PreCompact PostCompact CwdChanged ConfigChange "
        "Notification UserPromptExpansion StopFailure Interrupt PreModelSwitch PostModelSwitch PermissionDenied Setup "
        "TeammateIdle TaskCreated TaskCompleted Elicitation ElicitationResult WorktreeCreate WorktreeRemove "
        "InstructionsLoaded FileChanged DirectoryAdded MessageDisplay PreSkillShellCommand"
    )
    exact_name_matchers = True
    # Claude Code ignores `permission`; Cursor, which also loads this file, blocks the call without it.
    launch_failure = '{"systemMessage":"%s","permission":"allow"}'

    def _settings(self, root: str, *keys: str) -> dict[str, object]:
        paths = [f"{root}/{self.settings_file}", f"{root}/{self.other_settings[0]}", self.other_settings[1]]
        return {path: value for path in paths if (value := fields.setting(path, *keys))}

    def added_folders(self, root: str) -> list[str]:
        lists = self._settings(root, "permissions", "additionalDirectories").values()
        return [str(folder) for folders in lists if isinstance(folders, list) for folder in folders]

    def enforces_ask(self, payload: Json, changed_paths: Sequence[str]) -> bool:
        # For these paths its own prompt replaces ours, and bypass mode then skips that prompt.
        own_prompt = any("/.claude/" in f"{p}/" or "/.git/" in f"{p}/" or p.endswith(".") for p in changed_paths)
        return not (own_prompt and payload.get("permission_mode") == "bypassPermissions")

    def traps(self, root: str, settings: Json) -> list[tuple[str, str]]:
        switched_off = self._settings(root, "disableAllHooks")
        return [(f"disableAllHooks is set in {path}", "Remove that key.") for path in switched_off]
