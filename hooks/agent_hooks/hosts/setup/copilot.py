"""Copilot CLI's settings."""

from __future__ import annotations

from ..copilot import Copilot
from .setup import Hook, Json, Registration, Setup, Trap

_COMMANDS = "Bash|bash|write_bash|write_powershell|.+-.+"  # an MCP tool is named <server>-<tool>
_READS = "Read|Grep|read_bash|read_powershell|WebFetch|web_fetch"


class CopilotSetup(Setup):
    host = Copilot()
    program = "copilot"
    signs_of_use = (".copilot", ".github/copilot", ".github/copilot-instructions.md", ".github/hooks")
    next_steps = ("Trust the folder; with `-p`, pass `--trust-folder`. Untrusted hooks are skipped.",)
    registrations = (
        Registration("SessionStart", "session_context"),
        Registration("subagentStart", "session_context"),  # only this spelling delivers context
        Registration("UserPromptSubmit", "prompt_router"),
        Registration("PreToolUse", "path_guard", "Write|Edit|Read|Grep|Glob"),
        Registration("PreToolUse", "command_policy", _COMMANDS),
        Registration("PostToolUse", "quality_gate", f"Write|Edit|{_READS}|{_COMMANDS}"),
        Registration("Stop", "stop_gate"),
        Registration("SubagentStop", "stop_gate"),
        Registration("SessionEnd", "session_audit"),
    )
    nests_handlers = False
    exact_name_matchers = True
    timeout_key = "timeoutSec"
    powershell_key = "powershell"

    def notice(self, script: str, message: str) -> Json:
        return {"type": "progress", "message": message}

    def empty_settings(self) -> Json:
        return {"version": 1, "hooks": {}}

    def handler(self, command: str, script: str) -> Json:
        return {"type": "command", "bash": command}

    def lacks_command(self, hook: Hook) -> bool:
        return super().lacks_command(hook) and not hook.handler.get("exec")

    def traps(self, root: str, settings: Json, ours: list[Hook]) -> list[Trap]:
        in_project = [f"{root}/{self.host.settings_file}", f"{root}/.github/copilot/settings.json"]
        paths = [*in_project, self.host.path_in_use("~/.copilot/settings.json")]
        switched_off = [path for path in paths if self.host.setting(path, "disableAllHooks")]
        return [Trap(f"disableAllHooks is set in {path}", "Remove that key.") for path in switched_off]
