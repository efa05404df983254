"""Devin's settings. One event that it does not know makes it discard a whole file."""

from __future__ import annotations

import os
from typing import Any

from ..claude_code import ClaudeCode
from ..devin import Devin
from .claude_code import ClaudeCodeSetup
from .setup import Hook, Json, Registration, Setup, Trap

_EDITS = "write|edit|notebook_edit|apply_patch"
_READS = "read|notebook_read|grep|get_output|webfetch"
_COMMANDS = "exec|write_to_process|mcp_call_tool|mcp__.*"


class DevinSetup(Setup):
    host = Devin()
    program = "devin"
    signs_of_use = (".devin", ".config/devin")
    next_steps = ("Trust the workspace, then see that /hooks lists the hooks.",)
    user_next_steps = ("See that /hooks lists the hooks.",)
    registrations = (
        Registration("SessionStart", "session_context"),
        Registration("PostCompaction", "session_context"),
        Registration("UserPromptSubmit", "prompt_router"),
        Registration("PreToolUse", "path_guard", f"^({_EDITS}|read|notebook_read|grep|glob)$"),
        Registration("PreToolUse", "command_policy", f"^({_COMMANDS})$"),
        Registration("PostToolUse", "quality_gate", f"^({_EDITS}|{_READS}|{_COMMANDS})$"),
        Registration("Stop", "stop_gate"),
        Registration("SessionEnd", "session_audit"),
    )

    def empty_settings(self) -> Json:
        return {"hooks": {}} if self.is_user_wide else {}

    def hook_table(self, settings: Json) -> Any:
        return super().hook_table(settings) if self.is_user_wide else settings

    def traps(self, root: str, settings: Json, ours: list[Hook]) -> list[Trap]:
        unknown = [name for name in self.hook_table(settings) if name not in self.host.known_events()]
        return [
            Trap(f"the unknown event `{name}` makes Devin discard the whole file", "Remove it.") for name in unknown
        ]

    def cautions(self, root: str) -> list[Trap]:
        if self.is_user_wide:
            imported, own = os.path.expanduser(ClaudeCode.user_settings_file), self.host.user_settings_path()
        else:
            imported, own = ClaudeCode.settings_file, self.host.settings_file
        events = self.host.setting(os.path.join(root, imported), "hooks")
        if not isinstance(events, dict) or self.host.known_events().issuperset(events):
            return []
        commands = [hook.command for hook in ClaudeCodeSetup().hooks({"hooks": events})]
        is_all_ours = all("launch.sh" in command or f"--host {ClaudeCode.name}" in command for command in commands)
        if is_all_ours and os.path.exists(os.path.join(root, own)):
            return []  # it holds only ours, which Devin has in its own file
        message = f"Devin loads no hook from {imported}, which has events that it does not know"
        init = "init --user" if self.is_user_wide else "init"
        fix = f"Register there what Devin should run: {own}. `{init} --host devin` does so for ours."
        return [Trap(message, fix)]
