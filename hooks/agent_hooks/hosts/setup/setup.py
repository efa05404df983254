"""The shape of settings that most hosts share. Each host's module overrides where it differs."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..host import Host

Json = dict[str, Any]

PLUGIN_NAME = "agent-hooks"
GUARDS = ("path_guard", "command_policy")


@dataclass(frozen=True)
class Registration:
    event: str  # by the host's name for it
    script: str
    matcher: str = ""


@dataclass(frozen=True)
class Trap:
    """A reason why registered hooks would still not fire."""

    message: str
    fix: str


@dataclass(frozen=True)
class Plugin:
    """agent-hooks, installed as a host's plugin."""

    id: str  # NAME@MARKETPLACE
    folder: str
    is_enabled: bool


@dataclass(eq=False)
class Hook:
    """One handler in a settings file. Where handlers are not nested, it is its own `entry`."""

    event: str
    entry: Json
    handler: Json
    entry_index: int
    handler_index: int

    @property
    def command(self) -> str:
        return next((str(self.handler[key]) for key in ("command", "bash", "powershell") if self.handler.get(key)), "")

    @property
    def matcher(self) -> object:
        return self.entry.get("matcher")

    @property
    def shares_entry(self) -> bool:
        return self.entry is not self.handler and len(self.entry["hooks"]) > 1


class Setup:
    host: Host
    program = ""
    signs_of_use: Sequence[str] = ()  # files in a repo or a home folder that show it is in use
    next_steps: Sequence[str] = ()  # what the user must do before the hooks fire
    user_next_steps: Sequence[str] = ()  # the same, for the user's own settings
    # What the user must do once an upgrade has changed its settings. Where that is anything, old lines that work stay.
    after_change = ""
    registrations: Sequence[Registration] = ()
    nests_handlers = True  # an entry in its settings holds a list of handlers, rather than being one
    timeout_key = "timeout"
    timeout_units_per_second = 1
    exact_name_matchers = False  # a matcher of plain names selects just those, rather than being a regex
    fills_in_variables = False  # it replaces `$name` in a command line before any shell sees it
    runs_hooks_in_subfolders = False  # it starts a hook below the folder of its settings, and does not name that one
    powershell_key = ""  # of the command that a handler runs on Windows
    plugin_manifest = ""  # in the agent-hooks repo, if that installs as this host's plugin
    plugin_doubt: Trap | None = None  # `doctor` warns of it until the plugin's present version has fired
    plugin_variable = ""  # names a plugin's folder

    def __init__(self, is_user_wide: bool = False) -> None:
        self.is_user_wide = is_user_wide  # it is about the user's settings, and not a repo's

    @property
    def plugin_hooks_file(self) -> str:
        return f"adapters/{self.host.name}-plugin.json"

    def notice(self, script: str, message: str) -> Json:
        """The reply of a command line that cannot start the launcher. It must block nothing."""
        return {"systemMessage": message}

    def empty_settings(self) -> Json:
        return {"hooks": {}}

    def hook_table(self, settings: Json) -> Any:
        """The part of its settings that maps event names to entries."""
        return settings.get("hooks", {})

    def handler(self, command: str, script: str) -> Json:
        return {"type": "command", "command": command}

    def entry(self, matcher: str, handler: Json) -> Json:
        entry: Json = {"matcher": matcher} if matcher else {}
        entry.update({"hooks": [handler]} if self.nests_handlers else handler)
        return entry

    def hooks(self, settings: Json) -> list[Hook]:
        """Those that are well formed."""
        found = []
        for event, entries in self.hook_table(settings).items():
            for entry_index, entry in enumerate(objects_in(entries)):
                handlers = objects_in(entry.get("hooks")) if self.nests_handlers else [entry]
                found += [Hook(event, entry, handler, entry_index, index) for index, handler in enumerate(handlers)]
        return found

    def remove(self, settings: Json, hook: Hook) -> None:
        table = self.hook_table(settings)
        if hook.shares_entry:
            hook.entry["hooks"].remove(hook.handler)
        else:
            table[hook.event].remove(hook.entry)
        if not table[hook.event]:
            del table[hook.event]

    def mistakes(self, settings: Json) -> list[str]:
        """Anywhere in the file, since one malformed entry can make a host drop every hook in it."""
        found = []
        for event, entries in self.hook_table(settings).items():
            if not _is_object_list(entries):
                found.append(f"{event} must be a list of objects")
            elif self.nests_handlers and not all(_is_object_list(entry.get("hooks")) for entry in entries):
                found.append(f'each entry under {event} needs a "hooks" list of objects')
        for hook in self.hooks(settings):
            timeouts = [value for key, value in hook.handler.items() if key.startswith("timeout")]
            if any(type(value) not in (int, float) or value <= 0 for value in timeouts):
                found.append(f"a timeout under {hook.event} must be a positive number")
            if self.lacks_command(hook):
                found.append(f"a hook under {hook.event} has no command")
            if not isinstance(hook.matcher or "", str):
                found.append(f"a matcher under {hook.event} must be a string")
        return found

    def lacks_command(self, hook: Hook) -> bool:
        return hook.handler.get("type", "command") == "command" and not hook.command

    def seconds_waited(self, hook: Hook) -> float | None:
        timeout = hook.handler.get(self.timeout_key)
        return timeout / self.timeout_units_per_second if isinstance(timeout, (int, float)) else None

    def missed_tools(self, hook: Hook, intended: str) -> list[str]:
        """The parts of our matcher that a hook's matcher does not select."""
        matcher = str(hook.matcher or "*")
        if matcher == "*":
            return []
        examples = {part: re.sub(r"\.[*+]", "x", part) for part in intended.strip("^()$").split("|")}
        if self.exact_name_matchers and re.fullmatch(r"[\w|,]+", matcher):
            return [part for part, tool in examples.items() if tool not in re.split("[|,]", matcher)]
        try:
            return [part for part, tool in examples.items() if not re.search(matcher, tool)]
        except re.error:
            return list(examples)

    def traps(self, root: str, settings: Json, ours: list[Hook]) -> list[Trap]:
        return []

    def trust_traps(self, root: str, ours: list[Hook], plugin: Plugin | None) -> list[Trap]:
        """Where the host records what the user has let it run."""
        return []

    def plugins(self, root: str) -> list[Plugin]:
        """Those that serve this folder."""
        return []

    def cautions(self, root: str) -> list[Trap]:
        """What the user should know, though our own hooks do fire."""
        return []


def objects_in(value: object) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _is_object_list(value: object) -> bool:
    return objects_in(value) == value
