"""Gemini CLI's settings."""

from __future__ import annotations

from ..gemini import Gemini
from .setup import Hook, Json, Registration, Setup, Trap

_FILE_TOOLS = "write_file|replace|read_file|read_many_files|grep_search|glob|list_directory"
_READS = "read_file|read_many_files|grep_search|web_fetch|read_background_output|read_mcp_resource"


class GeminiSetup(Setup):
    host: Gemini = Gemini()
    program = "gemini"
    signs_of_use = (".gemini", "GEMINI.md")
    next_steps = ("Trust the folder, and start it in the repo's root. `--skip-trust` runs without the hooks.",)
    registrations = (
        Registration("SessionStart", "session_context"),
        Registration("BeforeAgent", "prompt_router"),
        Registration("BeforeTool", "path_guard", f"^({_FILE_TOOLS})$"),
        Registration("BeforeTool", "command_policy", "^(run_shell_command|mcp_.*)$"),
        Registration("AfterTool", "quality_gate", f"^(run_shell_command|write_file|replace|{_READS}|mcp_.*)$"),
        Registration("AfterAgent", "stop_gate"),
        Registration("SessionEnd", "session_audit"),
    )
    timeout_units_per_second = 1000
    fills_in_variables = True

    def traps(self, root: str, settings: Json, ours: list[Hook]) -> list[Trap]:
        found = []
        for path in self.host.settings_paths(root):
            if self.host.setting(path, "hooksConfig", "enabled") is False:
                found.append(Trap(f"hooksConfig.enabled is false in {path}", "Remove that key."))
            disabled = self.host.setting(path, "hooksConfig", "disabled")
            if isinstance(disabled, list) and any(hook.command in disabled for hook in ours):
                found.append(Trap(f"hooksConfig.disabled in {path} lists our hooks", "Take them off that list."))
        return found
