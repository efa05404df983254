"""OpenAI Codex CLI. It drops a whole reply over one unknown field, and runs the tool after an `ask`."""

from __future__ import annotations

import os

from ..support import jsonio
from . import fields
from .host import NOT_A_REFUSAL, Host, same_names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..model.verdict import Verdict
    from .fields import Json

_TRANSCRIPT_TAIL = 4_000_000


class Codex(Host):
    name = "codex"
    settings_file = ".codex/hooks.json"
    user_settings_file = "~/.codex/hooks.json"
    plugin_settings = ("~/.codex/config.toml",)
    other_settings = (".codex/config.toml", "~/.codex/hooks.json", "~/.codex/config.toml")
    own_folders = ("~/.codex/memories", "~/.codex/plans")
    credentials = ("~/.codex/auth.json", "~/.codex/.credentials.json")
    relocations = {"CODEX_HOME": "~/.codex"}
    events = {
        **same_names("SessionStart", "SubagentStart", "UserPromptSubmit", "PreToolUse", "PostToolUse"),
        **same_names("Stop", "SubagentStop", "SessionEnd"),
        "PostToolUseFailure": "Error",
    }
    leaves_commands_running = True
    replaces_output = True
    other_events = "PermissionRequest PreCompact PostCompact Interrupt PreModelRequest PostModelRequest"

    def user_config(self) -> str:
        return os.path.expanduser(self.path_in_use("~/.codex/config.toml"))

    def added_folders(self, root: str, transcript_path: str) -> list[str]:
        from ..support import toml
        from .arguments import folders_after

        found = folders_after("--add-dir")
        for path in (self.user_config(), f"{root}/.codex/config.toml"):
            roots = toml.values_in(path).get(("sandbox_workspace_write", "writable_roots"))
            found += roots if isinstance(roots, list) else []
        return found

    def recognises(self, payload: Json) -> bool:
        return "turn_id" in payload or os.path.basename(str(payload.get("transcript_path"))).startswith("rollout-")

    def is_unattended(self, payload: Json) -> bool:
        """Only its transcript's first line tells, in a format of its own that may change."""
        try:
            with open(self.transcript_path(payload), "rb") as file:
                return bool(jsonio.loads(file.readline().decode())["payload"]["source"] == "exec")
        except (OSError, ValueError, LookupError, TypeError):
            return False

    def replacement(self, payload: Json, shown: object) -> object:
        """The model gets this text alone, so it must hold the exit code too."""
        exit_code = self._exit_code(payload)
        heading = NOT_A_REFUSAL if exit_code is None else f"{NOT_A_REFUSAL} Exit code: {exit_code}"
        if isinstance(shown, dict):  # from an MCP tool
            structured = shown.get("structuredContent")
            shown = jsonio.dumps(structured) if structured else shown.get("content") or jsonio.dumps(shown)
        return f"{heading}\n{fields.content_text(shown)}"

    def reply_with_new_output(self, verdict: Verdict) -> Json:
        """After `continue: false`, a script in code mode would still get the original."""
        return {"decision": "block", "reason": verdict.new_output}

    def shows_success(self, payload: Json) -> bool:
        return self._exit_code(payload) == 0

    def _exit_code(self, payload: Json) -> object:
        """Only its transcript has it, in a format of its own that may change."""
        call_id = fields.text(payload, "tool_use_id")
        try:
            with open(self.transcript_path(payload), "rb") as file:
                file.seek(max(file.seek(0, os.SEEK_END) - _TRANSCRIPT_TAIL, 0))
                lines = [line for line in file if b"item_completed" in line and call_id.encode() in line]
            item = jsonio.loads(lines[-1].decode())["payload"]["item"]
            return item["exit_code"] if item["id"] == call_id else None
        except (OSError, ValueError, LookupError, TypeError):
            return None

    def can_rewrite(self, payload: Json) -> bool:
        return False  # only together with "allow"
