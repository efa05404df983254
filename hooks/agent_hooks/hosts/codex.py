"""OpenAI Codex CLI. It drops a whole reply over one unknown field, and runs the tool after an `ask`."""

from __future__ import annotations

import os

from .host import Host, same_names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .fields import Json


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

    def can_rewrite(self, payload: Json) -> bool:
        return False  # only together with "allow"
