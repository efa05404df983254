"""Codex's settings, and its record of which hooks the user trusts."""

from __future__ import annotations

import hashlib
import json
import re
from pathlib import Path

from ...support import git_files, toml
from ..codex import Codex
from .setup import PLUGIN_NAME, Hook, Json, Plugin, Registration, Setup, Trap

_TRUST_FOLDER = "Trust the folder: start `codex` in the repo and accept its prompt."
_TRUST_HOOKS = "Trust each hook: accept the review screen at start-up, or use /hooks. Until then Codex skips them."
_OPTIONAL_KEYS = ("statusMessage", "onFailure", "additionalContextLimit")
_WITHOUT_MATCHER = ("UserPromptSubmit", "Stop")


class CodexSetup(Setup):
    host: Codex = Codex()
    program = "codex"
    signs_of_use = (".codex",)
    next_steps = (_TRUST_FOLDER, _TRUST_HOOKS)
    user_next_steps = (_TRUST_HOOKS,)
    after_change = "Codex skips each new or changed hook until you trust it: accept its review screen, or use /hooks."
    # Codex ties its trust to the whole entry, so a change here switches that hook off for every user.
    # It reads files through the shell, so redaction needs no more tools than the quality gate does.
    registrations = (
        Registration("SessionStart", "session_context"),
        Registration("SubagentStart", "session_context"),
        Registration("UserPromptSubmit", "prompt_router"),
        Registration("PreToolUse", "path_guard", "apply_patch|view_image"),
        Registration("PreToolUse", "command_policy", "^(Bash|mcp__.*)$"),
        Registration("PostToolUse", "quality_gate", "^(Bash|apply_patch|mcp__.*)$"),
        Registration("Stop", "stop_gate"),
        Registration("SubagentStop", "stop_gate"),
        Registration("SessionEnd", "session_audit"),
    )
    exact_name_matchers = True
    runs_hooks_in_subfolders = True
    powershell_key = "commandWindows"
    plugin_manifest = ".codex-plugin/plugin.json"
    plugin_variable = "PLUGIN_ROOT"
    plugin_doubt = Trap(
        "it is not known whether Codex trusts this version of the plugin; after an update it skips every hook",
        "See that /hooks shows them as trusted. After a session in a repo, `doctor` there can tell.",
    )

    def traps(self, root: str, settings: Json, ours: list[Hook]) -> list[Trap]:
        name = self.host.user_settings_file if self.is_user_wide else self.host.settings_file
        found = [
            Trap(f"the top-level key `{key}` makes Codex discard {name}", "Remove that key.")
            for key in settings
            if key not in ("hooks", "description")
        ]
        user = toml.values_in(self.host.user_config())
        for config in (user, toml.values_in(f"{_main_checkout(root)}/.codex/config.toml")):
            if False in (config.get(("features", "hooks")), config.get(("features", "codex_hooks"))):
                found.append(Trap("hooks are switched off under [features] in config.toml", "Remove that line."))
        return found

    def plugins(self, root: str) -> list[Plugin]:
        found = []
        for key, value in toml.values_in(self.host.user_config()).items():
            if len(key) != 3:
                continue
            table, plugin_id, setting = key
            if table == "plugins" and setting == "enabled" and plugin_id.startswith(f"{PLUGIN_NAME}@"):
                cache = Path(self.host.user_config()).with_name("plugins") / "cache"
                versions = cache / plugin_id.partition("@")[2] / PLUGIN_NAME
                latest = max(versions.glob("*/"), key=lambda folder: folder.stat().st_mtime, default=versions)
                found.append(Plugin(plugin_id, latest.as_posix(), value is True))
        return found

    def trust_traps(self, root: str, ours: list[Hook], plugin: Plugin | None) -> list[Trap]:
        user = toml.values_in(self.host.user_config())
        if plugin:
            return self._untrusted_hooks(f"{plugin.id}:{self.plugin_hooks_file}", user, ours)
        if self.is_user_wide:
            return self._untrusted_hooks(self.host.user_settings_path(), user, ours)
        root = _main_checkout(root)
        is_trusted = user.get(("projects", root, "trust_level")) == "trusted"
        found = [] if is_trusted else [Trap("Codex does not trust this folder", _TRUST_FOLDER)]
        return found + self._untrusted_hooks(f"{root}/{self.host.settings_file}", user, ours)

    def _untrusted_hooks(self, source: str, user: dict[tuple[str, ...], toml.Value], ours: list[Hook]) -> list[Trap]:
        untrusted, stale, disabled = [], [], []
        for hook in ours:
            key = f"{source}:{_snake_case(hook.event)}:{hook.entry_index}:{hook.handler_index}"
            trusted = user.get(("hooks", "state", key, "trusted_hash"))
            if user.get(("hooks", "state", key, "enabled")) is False:
                disabled.append(hook.event)
            elif trusted is None:
                untrusted.append(hook.event)
            elif trusted != trust_hash(hook):
                stale.append(hook.event)
        problems = {
            "some hooks are untrusted, and Codex skips those without a word": untrusted,
            "the trust in some hooks is stale, since they have changed, and Codex skips those without a word": stale,
            "some hooks are switched off under /hooks": disabled,
        }
        return [
            Trap(problem, f"{_TRUST_HOOKS} It concerns {', '.join(dict.fromkeys(events))}.")
            for problem, events in problems.items()
            if events
        ]


def _main_checkout(root: str) -> str:
    """In a linked worktree, Codex takes its trust and its config from the main checkout."""
    return git_files.worktrees(root)[0] if git_files.is_linked_worktree(root) else root


def trust_hash(hook: Hook) -> str:
    """As Codex works it out: the entry with this one handler, its defaults filled in, as canonical JSON."""
    handler = {"type": "command", "command": hook.command, "async": hook.handler.get("async", False)}
    if hook.event == "SessionEnd":
        handler["timeout"] = min(hook.handler.get("timeout", 1), 3)
    else:
        handler["timeout"] = hook.handler.get("timeout", 600)
    handler.update({key: hook.handler[key] for key in _OPTIONAL_KEYS if key in hook.handler})
    identity: Json = {"event_name": _snake_case(hook.event), "hooks": [handler]}
    if hook.matcher is not None and hook.event not in _WITHOUT_MATCHER:
        identity["matcher"] = hook.matcher
    canonical = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return "sha256:" + hashlib.sha256(canonical.encode(errors="replace")).hexdigest()


def _snake_case(event: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", event).lower()
