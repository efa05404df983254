"""Gemini CLI. Headless, it quits on an `ask`."""

from __future__ import annotations

import os

from ..folders import REGENERABLE, join, slashed
from . import fields
from .base import Host
from .tools import Tool

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..verdict import Verdict
    from .base import Json

_TRUST = "Trust the folder, and start it in the repo's root. `--skip-trust` runs without the hooks."
_CONTEXT_END = "</hook_context>"


class Gemini(Host):
    name = program = "gemini"
    signs = (".gemini", "GEMINI.md")
    project_variable = "GEMINI_PROJECT_DIR"
    settings_file = ".gemini/settings.json"
    other_settings = ("~/.gemini/settings.json", "~/.gemini/trustedFolders.json", "/etc/gemini-cli/settings.json")
    own_folders = ("~/.gemini/tmp", "~/.gemini/GEMINI.md")
    next_steps = (_TRUST,)
    registrations = (
        ("SessionStart", "", "session_context"),
        ("BeforeAgent", "", "prompt_router"),
        (
            "BeforeTool",
            "^(write_file|replace|read_file|read_many_files|grep_search|glob|list_directory)$",
            "path_guard",
        ),
        ("BeforeTool", "^(run_shell_command|mcp_.*)$", "command_policy"),
        ("AfterTool", "^(run_shell_command|write_file|replace|mcp_.*)$", "quality_gate"),
        ("AfterAgent", "", "stop_gate"),
        ("SessionEnd", "", "session_audit"),
    )
    events = {
        "BeforeAgent": "UserPromptSubmit",
        "BeforeTool": "PreToolUse",
        "AfterTool": "PostToolUse",
        "AfterAgent": "Stop",
    }
    other_events = "PreCompress Notification BeforeModel AfterModel BeforeToolSelection"
    context_events = ("SessionStart", "UserPromptSubmit", "PostToolUse", "Error")
    resends_blocks = True
    rewrite_key = "tool_input"

    def recognises(self, payload: Json) -> bool:
        event = str(payload.get("hook_event_name"))
        about_session = event.startswith("Session") and "timestamp" in payload and "transcript_path" in payload
        return event in self.events or about_session

    def read(self, payload: Json, event: str) -> Json:
        found = super().read(payload, event)
        while found["prompt"].startswith("<hook_context>") and _CONTEXT_END in found["prompt"]:
            found["prompt"] = found["prompt"].partition(_CONTEXT_END)[2].lstrip()
        return {**found, "reply": fields.text(payload, "prompt_response")}

    def tool(self, payload: Json) -> Tool:
        name, context = fields.text(payload, "tool_name"), payload.get("mcp_context")
        if name.startswith("mcp_"):
            parts = [context.get("server_name"), context.get("tool_name")] if isinstance(context, dict) else []
            return Tool("__".join(map(str, ["mcp", *(parts or name[4:].split("_", 1))])), payload.get("tool_input"))
        return super().tool(payload)

    def reinterpreted(self, tool: Tool, cwd: str) -> Tool:
        readings = [_percent_decoded(path.removeprefix("@")) for path in tool.paths]
        if tool.name == "replace" and tool.paths and tool.input.get("old_string"):
            readings += [found for path in readings for found in _found_by_ending(cwd, path)]
        tool.paths = list(dict.fromkeys(tool.paths + readings))
        return tool

    def result(self, payload: Json) -> tuple[object, str, str]:
        output = payload.get("tool_response")
        if not isinstance(output, dict):
            return output, "", ""
        return output, str(output.get("llmContent") or ""), str(output.get("error") or "")

    def refuse(self, event: str, verdict: Verdict, reply: Json, specific: Json) -> None:
        reply.update(decision="deny", reason=verdict.message)

    def handler(self, command: str, seconds: int) -> Json:
        return super().handler(command, seconds * 1000)

    def traps(self, root: str, settings: Json) -> list[tuple[str, str]]:
        paths = (f"{root}/{self.settings_file}", self.other_settings[0])
        found = []
        for path in paths:
            if fields.setting(path, "hooksConfig", "enabled") is False:
                found.append((f"hooksConfig.enabled is false in {path}", "Remove that key."))
            if f"--host {self.name}" in str(fields.setting(path, "hooksConfig", "disabled")):
                found.append((f"hooksConfig.disabled in {path} lists our hooks", "Take them off that list."))
        return found


def _percent_decoded(path: str) -> str:
    if "%" not in path:
        return path
    from urllib.parse import unquote

    return unquote(path)


def _found_by_ending(cwd: str, path: str) -> list[str]:
    """`replace` on a missing relative path edits the file elsewhere in the project that ends with it."""
    if not cwd or os.path.isabs(path) or os.path.exists(join(cwd, path)):
        return []
    found = []
    for folder, subfolders, names in os.walk(cwd):
        subfolders[:] = [name for name in subfolders if name not in REGENERABLE and name != ".git"]
        found += [f"{slashed(folder)}/{name}" for name in names if f"{slashed(folder)}/{name}".endswith(f"/{path}")]
    return found
