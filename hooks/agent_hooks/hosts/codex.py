"""OpenAI Codex CLI. It drops a whole reply over one unknown field, and runs the tool after an `ask`."""

from __future__ import annotations

import os

from ..git import worktrees
from .base import Host

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .base import Json

_TRUST_FOLDER = "Trust the folder: start `codex` in the repo and accept its prompt."
_TRUST_HOOKS = "Trust each hook: accept the review screen at start-up, or use /hooks. Until then Codex skips them."


class Codex(Host):
    name = program = "codex"
    signs = (".codex",)
    settings_file = ".codex/hooks.json"
    other_settings = (".codex/config.toml", "~/.codex/hooks.json", "~/.codex/config.toml")
    own_folders = ("~/.codex/memories", "~/.codex/plans")
    next_steps = (_TRUST_FOLDER, _TRUST_HOOKS)
    registrations = (
        ("SessionStart", "", "session_context"),
        ("UserPromptSubmit", "", "prompt_router"),
        ("PreToolUse", "apply_patch|view_image", "path_guard"),
        ("PreToolUse", "^(Bash|mcp__.*)$", "command_policy"),
        ("PostToolUse", "^(Bash|apply_patch|mcp__.*)$", "quality_gate"),
        ("Stop", "", "stop_gate"),
        ("SessionEnd", "", "session_audit"),
    )
    other_events = "PermissionRequest PreCompact PostCompact SubagentStart SubagentStop Interrupt"
    exact_name_matchers = True

    def recognises(self, payload: Json) -> bool:
        return "turn_id" in payload or os.path.basename(str(payload.get("transcript_path"))).startswith("rollout-")

    def can_rewrite(self, payload: Json) -> bool:
        return False  # only together with "allow"

    def traps(self, root: str, settings: Json) -> list[tuple[str, str]]:
        if os.path.isfile(f"{root}/.git"):  # in a worktree, Codex goes by the main checkout
            root = worktrees(root)[0]
        found = [
            (f"the top-level key `{key}` makes Codex discard {self.settings_file}", "Remove that key.")
            for key in settings
            if key not in ("hooks", "description")
        ]
        user = _tables(os.path.join(os.environ.get("CODEX_HOME") or os.path.expanduser("~/.codex"), "config.toml"))
        for tables in (user, _tables(f"{root}/.codex/config.toml")):
            if {"hooks=false", "codex_hooks=false"} & set(tables.get("features", ())):
                found.append(("hooks are switched off under [features] in config.toml", "Remove that line."))
        if "trust_level=trusted" not in user.get(f"projects.{root}", ()):
            found.append(("Codex does not trust this folder", _TRUST_FOLDER))
        if any(f"hooks.state.{root}/{self.settings_file}:{key}" not in user for key in self._trust_keys(settings)):
            found.append(("some hooks are untrusted, and Codex skips those without a word", _TRUST_HOOKS))
        return found

    def _trust_keys(self, settings: Json) -> list[str]:
        return [
            "".join(f"_{char.lower()}" if char.isupper() else char for char in event)[1:] + f":{group}:{index}"
            for event, entries in self.hook_table(settings).items()
            for group, entry in enumerate(entries)
            for index, handler in enumerate(entry["hooks"])
            if f"--host {self.name}" in handler.get("command", "")
        ]


def _tables(path: str) -> dict[str, list[str]]:
    """A TOML file's lines by table, without quotes. Python 3.9 has no TOML reader, and Codex writes these plainly."""
    tables: dict[str, list[str]] = {}
    lines: list[str] = []
    if os.path.isfile(path):
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            for line in map(str.strip, file):
                if line.startswith("["):
                    lines = tables.setdefault(line[1 : line.rfind("]")].replace('"', ""), [])
                else:
                    lines.append("".join(line.partition("#")[0].replace('"', "").replace("'", "").split()))
    return tables
