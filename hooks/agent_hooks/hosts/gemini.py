"""Gemini CLI. Headless, it quits on an `ask`."""

from __future__ import annotations

import os

from ..support.folders import REGENERABLE
from ..support.paths import join, slashed
from . import fields
from .host import NOT_A_REFUSAL, Host, ToolResult, same_names
from .tools import Tool

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..model.verdict import Verdict
    from .fields import Json

_CONTEXT_END = "</hook_context>"
_OWN_NAMES = {
    "BeforeAgent": "UserPromptSubmit",
    "BeforeTool": "PreToolUse",
    "AfterTool": "PostToolUse",
    "AfterAgent": "Stop",
}


class Gemini(Host):
    name = "gemini"
    project_variable = "GEMINI_PROJECT_DIR"
    settings_file = ".gemini/settings.json"
    user_settings_file = "~/.gemini/settings.json"
    other_settings = ("~/.gemini/settings.json", "~/.gemini/trustedFolders.json", "/etc/gemini-cli/settings.json")
    own_folders = ("~/.gemini/tmp", "~/.gemini/GEMINI.md")
    credentials = ("~/.gemini/oauth_creds.json", "~/.gemini/mcp-oauth-tokens.json")
    relocations = {
        "GEMINI_CLI_HOME": "~",
        "GEMINI_CLI_SYSTEM_SETTINGS_PATH": "/etc/gemini-cli/settings.json",
        "GEMINI_CLI_TRUSTED_FOLDERS_PATH": "~/.gemini/trustedFolders.json",
    }
    allows_comments = True
    events = {**same_names("SessionStart", "SessionEnd"), **_OWN_NAMES}
    other_events = "PreCompress Notification BeforeModel AfterModel BeforeToolSelection"
    context_events = ("SessionStart", "UserPromptSubmit", "PostToolUse", "Error")
    resends_blocks = True
    repeats_replies = True
    rewrite_key = "tool_input"
    replaces_output = True

    def settings_paths(self, root: str) -> list[str]:
        return [f"{root}/{self.settings_file}", self.path_in_use("~/.gemini/settings.json")]

    def added_folders(self, root: str, transcript_path: str) -> list[str]:
        from .arguments import folders_after

        given = folders_after("--include-directories", takes_several=True)
        found = [folder for value in given for folder in value.split(",")]
        for path in self.settings_paths(root):
            folders = self.setting(path, "context", "includeDirectories")
            found += map(str, folders) if isinstance(folders, list) else []
        return found

    def chosen_own_folders(self, root: str) -> list[str]:
        plans = os.environ.get("GEMINI_PLANS_DIR")
        return [plans] if plans else []

    def recognises(self, payload: Json) -> bool:
        event = str(payload.get("hook_event_name"))
        about_session = event.startswith("Session") and "timestamp" in payload and "transcript_path" in payload
        return event in _OWN_NAMES or about_session

    def prompt(self, payload: Json) -> str:
        text = super().prompt(payload)
        while text.startswith("<hook_context>") and _CONTEXT_END in text:
            text = text.partition(_CONTEXT_END)[2].lstrip()
        return text

    def last_message(self, payload: Json) -> str:
        return fields.text(payload, "prompt_response")

    def tool(self, payload: Json) -> Tool:
        name, context = fields.text(payload, "tool_name"), payload.get("mcp_context")
        if not name.startswith("mcp_"):
            return super().tool(payload)
        if isinstance(context, dict):
            parts = [str(context.get("server_name")), str(context.get("tool_name"))]
        else:
            parts = name.removeprefix("mcp_").split("_", 1)
        return Tool("__".join(["mcp", *parts]), payload.get("tool_input"))

    def reinterpreted(self, tool: Tool, cwd: str) -> Tool:
        readings = [_percent_decoded(path.removeprefix("@")) for path in tool.paths]
        if tool.name == "replace" and tool.paths and tool.input.get("old_string"):
            readings += [found for path in readings for found in _found_by_ending(cwd, path)]
        tool.paths = list(dict.fromkeys(tool.paths + readings))
        return tool

    def result(self, payload: Json) -> ToolResult:
        output = payload.get("tool_response")
        if not isinstance(output, dict):
            return ToolResult(output)
        return ToolResult(output, str(output.get("llmContent") or ""), str(output.get("error") or ""))

    def shown(self, payload: Json) -> object:
        output = payload.get("tool_response")
        if not isinstance(output, dict):
            return output
        return [output[key] for key in ("llmContent", "error") if output.get(key)]

    def replacement(self, payload: Json, shown: object) -> object:
        return f"{NOT_A_REFUSAL}\n{fields.content_text(shown)}"

    def reply_with_new_output(self, verdict: Verdict) -> Json:
        """It drops any context that comes with a refusal."""
        return {"decision": "deny", "reason": f"{verdict.new_output}\n\n{verdict.context}".removesuffix("\n\n")}

    def shows_success(self, payload: Json) -> bool:
        """Success has no line of its own, so the text must have the shape of a finished command's, and nothing more."""
        lines = self.result(payload).receipt.splitlines()
        is_finished = any(line.startswith("Process Group PGID:") for line in lines)
        return is_finished and not any(
            line.startswith(("Exit Code:", "Signal:", "Error:", "Background PIDs:")) for line in lines
        )

    def refusal(self, its_name: str, verdict: Verdict) -> Json:
        return {"decision": "deny", "reason": verdict.message}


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
        candidates = [f"{slashed(folder)}/{name}" for name in names]
        found += [candidate for candidate in candidates if candidate.endswith(f"/{path}")]
    return found
