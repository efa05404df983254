"""Claude Code."""

from __future__ import annotations

import os

from ..support import jsonio
from .host import Host, same_names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..model.verdict import Verdict
    from .fields import Json

_SKILL_COMMAND = "PreSkillShellCommand"  # a skill's inline command; it can be blocked, and nothing else


class ClaudeCode(Host):
    name = "claude-code"
    project_variable = "CLAUDE_PROJECT_DIR"
    settings_file = ".claude/settings.json"
    user_settings_file = "~/.claude/settings.json"
    other_settings = (
        ".claude/settings.local.json",
        "~/.claude/settings.json",
        "~/.claude/settings.local.json",
        "~/.claude.json",
        "~/.claude/.claude.json",
        "/etc/claude-code/managed-settings.json",
    )
    own_folders = ("~/.claude/plans", "~/.claude/projects/*/memory", "~/.claude/agent-memory", "~/.claude/todos")
    credentials = ("~/.claude/.credentials.json",)
    relocations = {"CLAUDE_CONFIG_DIR": "~/.claude"}
    events = {
        **same_names("SessionStart", "SubagentStart", "UserPromptSubmit", "PreToolUse", "PostToolUse"),
        **same_names("Stop", "SubagentStop", "SessionEnd"),
        _SKILL_COMMAND: "PreToolUse",
        "PostToolUseFailure": "Error",
    }
    other_events = (
        "PostToolBatch PermissionRequest PreCompact PostCompact CwdChanged ConfigChange Notification "
        "UserPromptExpansion StopFailure Interrupt PreModelSwitch PostModelSwitch PermissionDenied Setup "
        "TeammateIdle TaskCreated TaskCompleted Elicitation ElicitationResult WorktreeCreate WorktreeRemove "
        "InstructionsLoaded FileChanged DirectoryAdded MessageDisplay"
    )
    replaces_output = True
    hides_denials = True  # it folds several denied calls into one "permission denied"

    def settings_with(self, root: str, *keys: str) -> dict[str, object]:
        """The files that set a value, and that value."""
        in_project = [f"{root}/{self.settings_file}", f"{root}/.claude/settings.local.json"]
        paths = [*in_project, self.path_in_use("~/.claude/settings.json")]
        return {path: value for path in paths if (value := self.setting(path, *keys))}

    def added_folders(self, root: str, transcript_path: str) -> list[str]:
        from .arguments import folders_after

        found = folders_after("--add-dir", takes_several=True) + _added_in_session(transcript_path)
        for folders in self.settings_with(root, "permissions", "additionalDirectories").values():
            found += map(str, folders) if isinstance(folders, list) else []
        return found

    def chosen_own_folders(self, root: str) -> list[str]:
        keys = ("plansDirectory", "autoMemoryDirectory")
        return [str(folder) for key in keys for folder in self.settings_with(root, key).values()]

    def is_unattended(self, payload: Json) -> bool:
        return os.environ.get("CLAUDE_CODE_SESSION_ATTENDED") == "0"

    def shown(self, payload: Json) -> object:
        """The response to an edit holds the whole file, of which the model gets nothing."""
        return "" if self.tool(payload).kind == "write" else super().shown(payload)

    def reply_with_new_output(self, verdict: Verdict) -> Json:
        return {"hookSpecificOutput": {"updatedToolOutput": verdict.new_output}}

    def shows_success(self, payload: Json) -> bool:
        """A failure comes as another event, except from a program such as grep, whose exit code it interprets."""
        response = payload.get("tool_response")
        doubts = ("interrupted", "backgroundTaskId", "returnCodeInterpretation")
        return isinstance(response, dict) and "stdout" in response and not any(map(response.get, doubts))

    def enforces_ask(self, payload: Json, changed_paths: Sequence[str]) -> bool:
        if self.its_event(payload) == _SKILL_COMMAND:
            return False
        bypassing = payload.get("permission_mode") == "bypassPermissions"
        return not (bypassing and any(map(_has_its_own_prompt, changed_paths)))

    def can_rewrite(self, payload: Json) -> bool:
        return self.its_event(payload) != _SKILL_COMMAND

    def takes_context(self, payload: Json, event: str) -> bool:
        return self.its_event(payload) != _SKILL_COMMAND and super().takes_context(payload, event)


def _has_its_own_prompt(path: str) -> bool:
    """Claude Code's prompt for these paths replaces ours, and bypass mode then skips it."""
    names = path.split("/")
    return ".claude" in names or ".git" in names or path.endswith(".")


def _added_in_session(transcript_path: str) -> list[str]:
    """From the transcript's latest note of the environment. That is an internal format, so a miss is no error."""
    folders = []
    try:
        with open(transcript_path, "rb") as transcript:
            for line in transcript:
                if b'"additionalWorkingDirectories"' in line and b'"type":"environment"' in line:
                    folders = jsonio.loads(line.decode())["attachment"]["snapshot"]["additionalWorkingDirectories"]
    except (OSError, ValueError, LookupError, TypeError):
        pass
    return [str(folder) for folder in folders]
