"""Devin for Terminal."""

from __future__ import annotations

import os

from .base import Host

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..verdict import Verdict
    from .base import Json

_EDITS = "write|edit|notebook_edit|apply_patch"
_COMMANDS = "exec|write_to_process|mcp__.*"


class Devin(Host):
    name = program = "devin"
    signs = (".devin", ".config/devin")
    project_variable = "DEVIN_PROJECT_DIR"
    settings_file = ".devin/hooks.v1.json"
    other_settings = (".devin/config.json", ".devin/config.local.json", "~/.config/devin/config.json")
    own_folders = ("~/.devin/plans",)
    next_steps = ("Trust the workspace, then see that /hooks lists the hooks.",)
    registrations = (
        ("SessionStart", "", "session_context"),
        ("PostCompaction", "", "session_context"),
        ("UserPromptSubmit", "", "prompt_router"),
        ("PreToolUse", f"^({_EDITS}|read|notebook_read|grep|glob)$", "path_guard"),
        ("PreToolUse", f"^({_COMMANDS})$", "command_policy"),
        ("PostToolUse", f"^({_EDITS}|{_COMMANDS})$", "quality_gate"),
        ("Stop", "", "stop_gate"),
        ("SessionEnd", "", "session_audit"),
    )
    events = {"PostCompaction": "SessionStart"}
    other_events = "PermissionRequest"
    context_events = ("SessionStart", "UserPromptSubmit", "PostToolUse", "Error")
    shows_notices = False

    def recognises(self, payload: Json) -> bool:
        # It is known by what it leaves out, and so is a payload typed by hand.
        sparse = "cwd" not in payload and "transcript_path" not in payload and "hook_event_name" in payload
        return sparse and ("prompt_id" in payload or self.project_variable in os.environ)

    def read(self, payload: Json, event: str) -> Json:
        found = super().read(payload, event)
        return {**found, "source": "compact"} if self.event_name(payload) == "PostCompaction" else found

    def result(self, payload: Json) -> tuple[object, str, str]:
        output = payload.get("tool_response")
        if not isinstance(output, dict):
            return output, "", ""
        error = "" if output.get("success", True) else str(output.get("error") or "failed")
        return output, str(output.get("output") or ""), error

    def refuse(self, event: str, verdict: Verdict, reply: Json, specific: Json) -> None:
        reply.update(decision="block", reason=verdict.message)

    def empty_settings(self) -> Json:
        return {}

    def hook_table(self, settings: Json) -> Any:
        return settings

    def traps(self, root: str, settings: Json) -> list[tuple[str, str]]:
        unknown = [name for name in settings if name not in self.known_events()]
        return [(f"the unknown event `{name}` makes Devin discard the whole file", "Remove it.") for name in unknown]
