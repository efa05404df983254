"""The contract that most hosts share. Each host's module overrides where it differs."""

from __future__ import annotations

import os

from ..support import jsonio
from ..support.errors import HookError
from ..support.paths import from_host
from . import fields
from .tools import Tool

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from ..model.verdict import Verdict
    from .fields import Json

# How prompts start that a host has made, not a person.
MACHINE_PROMPTS = (
    *("<task-notification", "<hook_prompt", "<system-reminder", "<system_reminder", "<system-notification"),
    *("<system_notification", "<subagent_notification", "<teammate-message", "<agent-message", "<local-command-"),
    "Stop hook feedback:",
)
# For hosts that replace an output only by refusing it, which the model would take for a failure.
NOT_A_REFUSAL = "The call was not blocked: it ran, and this is its output, with credentials redacted."


def same_names(*names: str) -> dict[str, str]:
    return {name: name for name in names}


class ToolResult:
    def __init__(self, output: object = None, receipt: str = "", error: str = "") -> None:
        self.output = output  # as the host sent it
        self.receipt = receipt  # the text for the model
        self.error = error


class Host:
    name = ""

    # Its files and folders.
    project_variable = ""
    settings_file = ""  # where `init` registers the hooks
    user_settings_file = ""  # where `init --user` does
    plugin_settings: Sequence[str] = ()  # where the user's plugins are turned on, if not in that file
    other_settings: Sequence[str] = ()  # every other file that registers hooks or can switch them off
    own_folders: Sequence[str] = ()  # plans and memory, which the agent writes as part of its work
    credentials: Sequence[str] = ()
    relocations: dict[str, str] = {}  # a variable, and the start of the paths above that it stands in for
    allows_comments = False  # in its settings

    # Its events.
    events: dict[str, str] = {}  # our name for each of its events
    other_events = ""  # the names that it also accepts in settings
    context_events: Sequence[str] = (
        *("SessionStart", "SubagentStart", "UserPromptSubmit"),
        *("PreToolUse", "PostToolUse", "Error"),
    )
    resends_blocks = False  # a blocked stop comes back through the prompt event
    leaves_commands_running = False  # the agent may go on while a slow command still runs
    hides_parents = False  # a subagent's calls come under a session id of its own, and name no parent

    # Its replies.
    blocks_on_exit_2 = True
    shows_notices = True
    hides_denials = False  # the reason for a denied call may reach only the model
    repeats_replies = False  # the last message holds all that the agent has said in the turn
    rewrite_key = "updatedInput"
    replaces_output = False  # of a call that it reports through its usual event, not as a failure

    def relocated(self, paths: Sequence[str]) -> list[str]:
        """The paths, and the places that this user's environment moves them to."""
        found = list(paths)
        for variable, usual in self.relocations.items():
            if moved := os.environ.get(variable):
                folder = os.path.abspath(os.path.expanduser(moved))
                found += [folder + path[len(usual) :] for path in paths if f"{path}/".startswith(f"{usual}/")]
        return found

    def path_in_use(self, usual: str) -> str:
        """Where the host looks for that file, in this user's environment."""
        return self.relocated([usual])[-1]

    def user_settings_path(self) -> str:
        return os.path.expanduser(self.path_in_use(self.user_settings_file))

    def user_settings_mention(self, *marks: str) -> bool:
        """Whether they hold any of the marks. Every hook asks this, so the files are searched, not parsed."""
        for path in self.relocated([self.user_settings_file, *self.plugin_settings]):
            try:
                with open(os.path.expanduser(path), "rb") as file:
                    content = file.read()
            except OSError:
                continue  # then the host cannot read it either
            if any(mark.encode() in content for mark in marks):
                return True
        return False

    def setting(self, path: str, *keys: str) -> Any:
        """A value in one of its JSON settings files; None where the host would find none either."""
        try:
            with open(os.path.expanduser(path), encoding="utf-8-sig") as file:
                text = file.read()
            value = jsonio.loads(jsonio.without_comments(text) if self.allows_comments else text)
            for key in keys:
                value = value[key]
        except (OSError, ValueError, LookupError, TypeError):
            return None
        return value

    def added_folders(self, root: str, transcript_path: str) -> list[str]:
        """Folders outside the project that the user has opened to the agent."""
        return []

    def chosen_own_folders(self, root: str) -> list[str]:
        """Where the user's settings put its plans and memory."""
        return []

    def recognises(self, payload: Json) -> bool:
        """Whether the payload shows that this host sent it."""
        return False

    def known_events(self) -> set[str]:
        return {*self.events, *self.other_events.split()}

    def its_event(self, payload: Json) -> str:
        """Its own name for the event; "" where the payload does not show it."""
        return fields.text(payload, "hook_event_name")

    def our_event(self, payload: Json) -> str:
        its_name = self.its_event(payload)
        return self.events.get(its_name, its_name)

    def usual_name(self, event: str) -> str:
        return next((its_name for its_name, ours in self.events.items() if ours == event), event)

    def workspace_roots(self, payload: Json) -> list[str]:
        named = os.environ.get(self.project_variable)
        return [from_host(named)] if named else []

    def cwd(self, payload: Json) -> str:
        return from_host(fields.text(payload, "cwd"))

    def session_id(self, payload: Json) -> str:
        return fields.text(payload, "session_id")

    def agent_id(self, payload: Json) -> str:
        """Set inside a subagent."""
        return fields.text(payload, "agent_id")

    def parent_id(self, payload: Json) -> str:
        """Where a subagent has a session id of its own: the session or the subagent that started it."""
        return ""

    def transcript_path(self, payload: Json) -> str:
        return fields.text(payload, "transcript_path")

    def start_source(self, payload: Json) -> str:
        return fields.text(payload, "source")

    def end_reason(self, payload: Json) -> str:
        return fields.text(payload, "reason")

    def prompt(self, payload: Json) -> str:
        return fields.text(payload, "prompt")

    def is_unattended(self, payload: Json) -> bool:
        """Whether it shows that nobody is there to send a prompt again."""
        return False

    def last_message(self, payload: Json) -> str:
        return fields.text(payload, "last_assistant_message")

    def was_aborted(self, payload: Json) -> bool:
        return False

    def is_waiting(self, payload: Json) -> bool:
        """Whether the agent stops only to wait for its background tasks."""
        return bool(payload.get("background_tasks"))

    def blocks_so_far(self, payload: Json) -> int:
        return 0

    def tool(self, payload: Json) -> Tool:
        if not payload:
            raise HookError("the payload holds no tool call")
        return Tool(fields.text(payload, "tool_name"), payload.get("tool_input", payload))

    def reinterpreted(self, tool: Tool, cwd: str) -> Tool:
        """The call with every path that the host may make of its input."""
        return tool

    def result(self, payload: Json) -> ToolResult:
        output = payload.get("tool_response")
        receipt = output.get("stdout", "") if isinstance(output, dict) else output
        return ToolResult(output, receipt if isinstance(receipt, str) else "", str(payload.get("error") or ""))

    def shown(self, payload: Json) -> object:
        """The part of a result that the model gets."""
        result = self.result(payload)
        return result.error if result.output is None else result.output

    def replacement(self, payload: Json, shown: object) -> object:
        """A changed copy of what `shown` gave, in the form that `reply` needs."""
        return shown

    def shows_success(self, payload: Json) -> bool:
        """Whether a shell call is known to have run to its end, and exited with 0."""
        return False

    def enforces_ask(self, payload: Json, changed_paths: Sequence[str]) -> bool:
        """Whether an `ask` gets the user a dialog. Elsewhere, the call is denied with an approval code."""
        return False

    def can_rewrite(self, payload: Json) -> bool:
        """Whether it takes new tool input without also taking that as permission."""
        return True

    def takes_context(self, payload: Json, event: str) -> bool:
        return event in self.context_events

    def reply(self, event: str, its_name: str, verdict: Verdict) -> list[Json]:
        """The JSON lines to print. The verdict holds only what this host can act on."""
        reply = {} if verdict.decision == "pass" else self.refusal(its_name, verdict)
        if verdict.new_output is not None:
            reply = self.reply_with_new_output(verdict)
        specific = reply.pop("hookSpecificOutput", {})
        if verdict.context:
            specific["additionalContext"] = verdict.context
        if verdict.new_input is not None:
            specific[self.rewrite_key] = verdict.new_input
        if specific:
            reply["hookSpecificOutput"] = {"hookEventName": its_name, **specific}
        if verdict.notice and self.shows_notices and event != "SessionEnd":
            reply["systemMessage"] = verdict.notice
        return [reply] if reply else []

    def reply_with_new_output(self, verdict: Verdict) -> Json:
        """The reply that replaces a tool's output. Given any other shape, a host lets the original through."""
        return {}

    def refusal(self, its_name: str, verdict: Verdict) -> Json:
        if its_name == "PreToolUse":
            decision = {"permissionDecision": verdict.decision, "permissionDecisionReason": verdict.message}
            return {"hookSpecificOutput": decision}
        return {"decision": "block", "reason": verdict.message}
