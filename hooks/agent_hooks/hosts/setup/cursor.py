"""Cursor's settings."""

from __future__ import annotations

from ..cursor import Cursor
from .setup import Json, Registration, Setup

_EDITS = "Write|StrReplace|ApplyPatch|Delete"


class CursorSetup(Setup):
    host = Cursor()
    program = "cursor-agent"
    signs_of_use = (".cursor", ".cursorrules")
    next_steps = ("Trust the workspace (`--trust` in the CLI). With `-p` the prompt and stop hooks do not fire.",)
    # One entry for each event: some releases run only the first.
    registrations = (
        Registration("sessionStart", "session_context"),
        Registration("beforeSubmitPrompt", "prompt_router"),
        Registration("preToolUse", "path_guard", f"^({_EDITS}|Read|Grep)$"),
        Registration("beforeShellExecution", "command_policy"),
        Registration("beforeMCPExecution", "command_policy"),
        Registration("postToolUse", "quality_gate", f"^(Shell|{_EDITS}|Read|Grep|MCP:.*)$"),
        Registration("postToolUseFailure", "quality_gate", "^Shell$"),
        Registration("stop", "stop_gate"),
        Registration("sessionEnd", "session_audit"),
    )
    nests_handlers = False

    def notice(self, script: str, message: str) -> Json:
        passing: dict[str, Json] = {"session_context": {}, "prompt_router": {"continue": True}}
        return {**passing.get(script, {"permission": "allow"}), "user_message": message}

    def empty_settings(self) -> Json:
        return {"version": 1, "hooks": {}}

    def handler(self, command: str, script: str) -> Json:
        if script == "stop_gate":  # it counts its own blocks, and past Cursor's limit could not tell the user
            return {"command": command, "loop_limit": None}
        return {"command": command}
