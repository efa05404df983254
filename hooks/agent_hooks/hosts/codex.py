"""OpenAI Codex CLI. It drops a whole reply over one unknown field, and runs the tool after an `ask`."""

from __future__ import annotations

import os

from ..support import jsonio
from . import fields
from .host import Host, same_names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .fields import Json

_TRANSCRIPT_TAIL = 4_000_000


class Codex(Host):
    name = "codex"
    settings_file = ".codex/hooks.json"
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
    other_events = "PermissionRequest PreCompact PostCompact Interrupt PreModelRequest PostModelRequest"

    def user_config(self) -> str:
        return os.path.expanduser(self.relocated(["~/.codex/config.toml"])[-1])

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

    def shows_success(self, payload: Json) -> bool:
        """Only its transcript has the exit code, in a format of its own that may change."""
        call_id = fields.text(payload, "tool_use_id")
        try:
            with open(self.transcript_path(payload), "rb") as file:
                file.seek(max(file.seek(0, os.SEEK_END) - _TRANSCRIPT_TAIL, 0))
                lines = [line for line in file if b"item_completed" in line and call_id.encode() in line]
            item = jsonio.loads(lines[-1].decode())["payload"]["item"]
            return bool(item["id"] == call_id and item["exit_code"] == 0)
        except (OSError, ValueError, LookupError, TypeError):
            return False

    def can_rewrite(self, payload: Json) -> bool:
        return False  # only together with "allow"
