"""Adds our entries to a host's settings file and takes them out again, leaving all else as it was."""

from __future__ import annotations

import copy
import json
import re
from pathlib import Path
from typing import Any

from ..hosts.setup import SETUPS, Hook, Registration, Setup
from ..project.layout import OWN_COPY, SCRIPTS
from ..support.errors import HookError
from ..support.jsonio import without_comments
from . import json_text, launcher
from .formatters import json_style_for
from .recognition import OurCommand, is_mentioned_in, recognise

Json = dict[str, Any]


class Settings:
    def __init__(
        self, setup: Setup, root: Path, content: bytes | None, name: str = "", install: str = OWN_COPY
    ) -> None:
        self.setup = setup
        self.install = install  # entries of another kind of install count as the user's
        self.root = root
        self.content = content
        self.name = name or setup.host.settings_file
        try:
            self._text = (content or b"").decode("utf-8-sig")
            bare = without_comments(self._text) if setup.host.allows_comments else self._text
            self.values = parse_json(bare) if bare.strip() else setup.empty_settings()
        except ValueError as error:
            raise HookError(f"{self.name} is not valid JSON: {error}") from None
        if not isinstance(self.values, dict) or not isinstance(self.table, dict):
            raise HookError(f"{self.name} must be a JSON object, and so must its table of hooks")
        self._as_read = copy.deepcopy(self.values)

    @classmethod
    def read(cls, setup: Setup, root: Path, name: str = "", install: str = OWN_COPY) -> Settings:
        path = root / (name or setup.host.settings_file)
        return cls(setup, root, path.read_bytes() if path.exists() else None, name, install)

    @property
    def table(self) -> Json:
        table: Json = self.setup.hook_table(self.values)
        return table

    def ours(self) -> dict[Hook, OurCommand]:
        found = {hook: recognise(hook.command, self.root) for hook in self.setup.hooks(self.values)}
        return {hook: command for hook, command in found.items() if command and command.install == self.install}

    def folders(self) -> list[str]:
        """Where the entries that `init` wrote look for the hooks."""
        return list(dict.fromkeys(command.folder for command in self.ours().values() if command.folder))

    def mistakes(self) -> list[str]:
        return [f"{self.name}: {mistake}" for mistake in self.setup.mistakes(self.values)]

    def has_time_for(self, hook: Hook, script: str) -> bool:
        """Whether the host waits until the script's own deadline."""
        return (self.setup.seconds_waited(hook) or 0) > SCRIPTS[script].longest

    def add_ours(self, folder: str, keeps_earlier_lines: bool = False) -> None:
        """Ours go last and are updated in place, since a host may tie its trust to an entry's position."""
        for key, value in self.setup.empty_settings().items():
            self.values.setdefault(key, value)
        unmatched = {hook: command for hook, command in self.ours().items() if command.folder}
        for registration in self.setup.registrations:
            entries = self.table.setdefault(registration.event, [])
            if not isinstance(entries, list):
                raise HookError(f"{self.name}: {registration.event} must be a list")
            present = [
                hook for hook, command in unmatched.items() if self._can_serve(hook, command.script, registration)
            ]
            if present:
                command = unmatched.pop(present[0])
                still_works = command.is_earlier_form and command.is_safe_to_run and command.folder == folder
                self._update(present[0], registration, folder, keeps_line=keeps_earlier_lines and still_works)
            else:
                entries.append(self.setup.entry(registration.matcher, self._handler(registration.script, folder)))
        for hook in unmatched:
            self.setup.remove(self.values, hook)

    def _can_serve(self, hook: Hook, script: str, registration: Registration) -> bool:
        """A matcher that the user's own handlers share is not ours to widen."""
        if (hook.event, script) != (registration.event, registration.script):
            return False
        return not (hook.shares_entry and self.setup.missed_tools(hook, registration.matcher))

    def _handler(self, script: str, folder: str) -> Json:
        setup = self.setup
        handler = setup.handler(launcher.command_line(setup, folder, script, self.install), script)
        if setup.powershell_key:
            handler[setup.powershell_key] = launcher.powershell_line(setup, folder, script, self.install)
        return {**handler, setup.timeout_key: SCRIPTS[script].host_timeout * setup.timeout_units_per_second}

    def _update(self, hook: Hook, registration: Registration, folder: str, keeps_line: bool) -> None:
        """A wider matcher or another time-out is the user's, and stays."""
        wanted = self._handler(registration.script, folder)
        if keeps_line:
            wanted = {self.setup.timeout_key: wanted[self.setup.timeout_key]}
        if self.has_time_for(hook, registration.script):
            del wanted[self.setup.timeout_key]
        hook.handler.update(wanted)
        if self.setup.missed_tools(hook, registration.matcher):
            hook.entry["matcher"] = _with_users_tools(registration.matcher, str(hook.matcher))

    def remove_ours(self) -> None:
        for hook, command in self.ours().items():
            if command.folder:
                self.setup.remove(self.values, hook)

    def users_part(self) -> Json:
        """Without the empty frame that `add_ours` may have put around its entries."""
        hooks = {event: entries for event, entries in self.table.items() if entries}
        others = {} if self.table is self.values else self.values
        frame = self.setup.empty_settings()
        keys = {
            key: value for key, value in others.items() if value is not self.table and (key, value) not in frame.items()
        }
        return {"hooks": hooks, "keys": keys, "comments": json_text.comments_in(self._text)}

    def drop_empty_table(self) -> None:
        self.values = {key: value for key, value in self.values.items() if value or value is not self.table}

    def rendered(self) -> bytes | None:
        """The very same bytes if nothing changed."""
        if self.values == self._as_read:
            return self.content
        style = json_style_for(self.root, self.name)
        return json_text.rewritten(self._text, self.values, style).encode(errors="backslashreplace")


def setups_with_our_entries(root: Path) -> list[Setup]:
    return [setup for setup in SETUPS.values() if has_our_entries(setup, root, setup.host.settings_file, OWN_COPY)]


def has_our_entries(setup: Setup, root: Path, name: str, install: str) -> bool:
    try:
        return bool(Settings.read(setup, root, name, install).ours())
    except HookError:
        return is_mentioned_in((root / name).read_text("utf-8", "replace"))


def _with_users_tools(ours: str, actual: str) -> str:
    """Our matcher, with the tools that the user had added to it."""
    if not ours:
        return ""
    own_parts = ours.strip("^()$").split("|")
    added = [
        part for part in actual.strip("^()$").split("|") if part not in own_parts and re.fullmatch(r"\w[\w.*:-]*", part)
    ]
    return ours.replace("|".join(own_parts), "|".join(own_parts + added))


def parse_json(text: str) -> Any:
    """A repeated key is a ValueError, since rewriting the text would lose one of its values."""
    return json.loads(text, object_pairs_hook=_unique)


def _unique(pairs: list[tuple[str, Any]]) -> Json:
    keys = [key for key, _ in pairs]
    if len(set(keys)) < len(keys):
        raise ValueError(f'the key "{max(keys, key=keys.count)}" appears twice')
    return dict(pairs)
