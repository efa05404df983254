"""The contract that most hosts share. Each host's module overrides where it differs."""

from __future__ import annotations

import os

from ..errors import HookError
from ..folders import from_host
from . import fields
from .tools import Tool

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from ..verdict import Verdict

    Json = dict[str, Any]

# How prompts start that a host has made, not a person.
MACHINE_PROMPTS = (
    *("<task-notification", "<hook_prompt", "<system-reminder", "<system_reminder", "<system-notification"),
    *("<system_notification", "<subagent_notification", "<teammate-message", "<agent-message", "<local-command-"),
    "Stop hook feedback:",
)


class Host:
    name = ""
    program = ""
    signs: Sequence[str] = ()  # files in a repo or a home folder that show it is in use
    project_variable = ""
    settings_file = ""  # where `init` registers the hooks
    other_settings: Sequence[str] = ()  # every other file that registers hooks or can switch them off
    own_folders: Sequence[str] = ()  # plans and memory, which the agent writes as part of its work
    next_steps: Sequence[str] = ()  # what the user must do before the hooks fire
    # Its event name, the matcher and our script.
    registrations: Sequence[tuple[str, str, str]] = ()
    # Its event names where they differ from ours, and every other name that it accepts in settings.
    events: dict[str, str] = {"PostToolUseFailure": "Error"}
    other_events = ""
    context_events: Sequence[str] = ("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Error")
    blocks_on_exit_2 = True
    shows_notices = True
    resends_blocks = False  # a blocked stop comes back through the prompt event
    nests_handlers = True  # an entry in its settings holds a list of handlers, rather than being one
    rewrite_key = "updatedInput"
    timeout_key = "timeout"
    exact_name_matchers = False  # a matcher of plain names selects just those, rather than being a regex
    # What the launcher prints when it cannot start us; %s is the message.
    launch_failure = '{"systemMessage":"%s"}'

    def recognises(self, payload: Json) -> bool:
        return False

    def event_name(self, payload: Json) -> str:
        return fields.text(payload, "hook_event_name")

    def workspace_roots(self, payload: Json) -> list[str]:
        return [from_host(os.environ[self.project_variable])] if os.environ.get(self.project_variable) else []

    def folder(self, payload: Json) -> str:
        """Where the call runs."""
        return from_host(fields.text(payload, "cwd"))

    def added_folders(self, root: str) -> list[str]:
        """Folders outside the project that the user has opened to the agent in the host's settings."""
        return []

    def read(self, payload: Json, event: str) -> Json:
        """The fields of an Event."""
        found: Json = {
            "name": event,
            "session_id": fields.text(payload, "session_id"),
            "cwd": self.folder(payload),
            "transcript_path": fields.text(payload, "transcript_path"),
            "source": fields.text(payload, "source"),
            "reason": fields.text(payload, "reason"),
            "prompt": fields.text(payload, "prompt"),
            "reply": fields.text(payload, "last_assistant_message"),
            "waiting": bool(payload.get("background_tasks")),
        }
        if event in ("PreToolUse", "PostToolUse", "Error"):
            found["tool"] = self.reinterpreted(self.tool(payload), found["cwd"])
            found["output"], found["receipt"], found["error"] = self.result(payload)
            if found["error"] and event == "PostToolUse":
                found["name"] = "Error"
        return found

    def tool(self, payload: Json) -> Tool:
        name = fields.text(payload, "tool_name")
        if not name and not payload:
            raise HookError("the payload holds no tool call")
        return Tool(name, payload.get("tool_input", payload))

    def reinterpreted(self, tool: Tool, cwd: str) -> Tool:
        """The call with every path that the host may make of its input."""
        return tool

    def result(self, payload: Json) -> tuple[object, str, str]:
        """The tool's raw output, its text for the model, and its error."""
        output = payload.get("tool_response")
        receipt = output.get("stdout", "") if isinstance(output, dict) else output
        return output, receipt if isinstance(receipt, str) else "", str(payload.get("error") or "")

    def enforces_ask(self, payload: Json, changed_paths: Sequence[str]) -> bool:
        return False

    def can_rewrite(self, payload: Json) -> bool:
        """Whether it takes new tool input without also taking that as permission."""
        return True

    def reply(self, event: str, its_name: str, verdict: Verdict) -> list[Json]:
        """The JSON lines to print. The verdict holds only what this host can act on."""
        reply: Json = {}
        specific: Json = {}
        if verdict.decision != "pass":
            self.refuse(event, verdict, reply, specific)
        if verdict.context:
            specific["additionalContext"] = verdict.context
        if verdict.new_input is not None:
            specific[self.rewrite_key] = verdict.new_input
        if specific:
            reply["hookSpecificOutput"] = {"hookEventName": its_name, **specific}
        if verdict.notice and self.shows_notices and event != "SessionEnd":
            reply["systemMessage"] = verdict.notice
        return [reply] if reply else []

    def refuse(self, event: str, verdict: Verdict, reply: Json, specific: Json) -> None:
        if event == "PreToolUse":
            specific.update(permissionDecision=verdict.decision, permissionDecisionReason=verdict.message)
        else:
            reply.update(decision="block", reason=verdict.message)

    def empty_settings(self) -> Json:
        return {"hooks": {}}

    def hook_table(self, settings: Json) -> Any:
        """The part of its settings that maps event names to entries."""
        return settings.get("hooks", {})

    def handler(self, command: str, seconds: int) -> Json:
        return {"type": "command", "command": command, self.timeout_key: seconds}

    def entry(self, matcher: str, handler: Json) -> Json:
        return {
            **({"matcher": matcher} if matcher else {}),
            **({"hooks": [handler]} if self.nests_handlers else handler),
        }

    def known_events(self) -> set[str]:
        """Every event name that it accepts in settings."""
        return {*(name for name, _, _ in self.registrations), *self.events, *self.other_events.split()}

    def command_of(self, handler: Json) -> str:
        return str(fields.first(handler, "command", "bash", "powershell") or "")

    def traps(self, root: str, settings: Json) -> list[tuple[str, str]]:
        """Reasons, each with its fix, why registered hooks would still not fire."""
        return []
