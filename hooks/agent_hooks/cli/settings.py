"""Adds our entries to a host's settings file and takes them out again, leaving all else as it was."""

from __future__ import annotations

import copy
import json
import re
from pathlib import Path
from typing import Any

from ..errors import HookError
from ..hosts import Host
from ..layout import SCRIPTS
from .entries import covers, has_time_for
from .launcher import command_line, folder_of, script_of

Json = dict[str, Any]


def _without_duplicates(pairs: list[tuple[str, Any]]) -> Json:
    keys = [key for key, _ in pairs]
    if len(set(keys)) < len(keys):
        raise ValueError(f'the key "{max(keys, key=keys.count)}" appears twice')
    return dict(pairs)


class Settings:
    def __init__(self, host: Host, content: bytes | None, name: str = "") -> None:
        self.host, self.content, self.name = host, content, name or host.settings_file
        try:
            self.text = (content or b"").decode("utf-8-sig")
            blank = not self.text.strip()
            self.values = (
                host.empty_settings() if blank else json.loads(self.text, object_pairs_hook=_without_duplicates)
            )
        except ValueError as error:
            raise HookError(f"{self.name} is not valid JSON: {error}") from None
        if not isinstance(self.values, dict) or not isinstance(host.hook_table(self.values), dict):
            raise HookError(f"{self.name} must be a JSON object, and so must its table of hooks")
        self._as_read = copy.deepcopy(self.values)

    @classmethod
    def read(cls, host: Host, root: Path, name: str = "") -> Settings:
        path = root / Path(name or host.settings_file).expanduser()
        return cls(host, path.read_bytes() if path.exists() else None, name)

    @property
    def table(self) -> Json:
        table: Json = self.host.hook_table(self.values)
        return table

    def handlers(self) -> list[tuple[str, Json, Json]]:
        """The event, entry and handler of every well-formed hook."""
        found = []
        for event, entries in self.table.items():
            for entry in _objects_in(entries):
                handlers = _objects_in(entry.get("hooks")) if self.host.nests_handlers else [entry]
                found += [(event, entry, handler) for handler in handlers]
        return found

    def folders(self) -> list[str]:
        found = (folder_of(self.host.command_of(handler)) for _, _, handler in self.handlers())
        return list(dict.fromkeys(filter(None, found)))

    def mistakes(self) -> list[str]:
        """Anywhere in the file, since one malformed entry can make a host drop every hook in it."""
        found = []
        for event, entries in self.table.items():
            if not _is_object_list(entries):
                found.append(f"{event} must be a list of objects")
            elif self.host.nests_handlers and not all(_is_object_list(entry.get("hooks")) for entry in entries):
                found.append(f'each entry under {event} needs a "hooks" list of objects')
        for event, entry, handler in self.handlers():
            timeouts = [value for key, value in handler.items() if key.startswith("timeout")]
            if any(type(value) not in (int, float) or value <= 0 for value in timeouts):
                found.append(f"a timeout under {event} must be a positive number")
            if handler.get("type", "command") == "command" and not self.host.command_of(handler):
                found.append(f"a hook under {event} has no command")
            if not isinstance(entry.get("matcher") or "", str):
                found.append(f"a matcher under {event} must be a string")
        return [f"{self.name}: {mistake}" for mistake in found]

    def add_ours(self, folder: str) -> None:
        """Ours go last and are updated in place, since Codex ties its trust to an entry's position."""
        for key, value in self.host.empty_settings().items():
            self.values.setdefault(key, value)
        stale = self._ours()
        for event, matcher, script in self.host.registrations:
            wanted = self.host.handler(command_line(self.host, folder, script), SCRIPTS[script].host_timeout)
            present = [row for row in stale if (row[0], script_of(self.host.command_of(row[2]))) == (event, script)]
            if not isinstance(self.table.setdefault(event, []), list):
                raise HookError(f"{self.name}: {event} must be a list")
            if present:
                _, entry, handler = present[0]
                stale = [row for row in stale if row[2] is not handler]
                if has_time_for(self.host, handler, script):  # a wider matcher or another time-out is the user's
                    wanted.pop(self.host.timeout_key)
                handler.update(wanted)
                if not covers(self.host, entry.get("matcher"), matcher) and len(entry.get("hooks", ())) < 2:
                    entry["matcher"] = matcher
            else:
                self.table[event].append(self.host.entry(matcher, wanted))
        self._remove(stale)

    def remove_ours(self) -> None:
        self._remove(self._ours())

    def _ours(self) -> list[tuple[str, Json, Json]]:
        return [row for row in self.handlers() if folder_of(self.host.command_of(row[2]))]

    def _remove(self, rows: list[tuple[str, Json, Json]]) -> None:
        for event, entry, handler in rows:
            if entry is not handler:
                entry["hooks"].remove(handler)
            if entry is handler or not entry["hooks"]:
                self.table[event].remove(entry)
            if not self.table[event]:
                del self.table[event]

    def substance(self) -> tuple[Json, Json]:
        """Its hooks and its other keys, without the empty frame that `add_ours` may have put around them."""
        hooks = {event: entries for event, entries in self.table.items() if entries}
        if self.table is self.values:
            return hooks, {}
        frame = self.host.empty_settings().items()
        return hooks, {k: v for k, v in self.values.items() if v is not self.table and (k, v) not in frame}

    def rendered(self) -> bytes | None:
        """In the file's own indentation and line ends; the very same bytes if nothing changed."""
        if self.values == self._as_read:
            return self.content
        indent = re.search(r"\n([ \t]+)", self.text)
        text = json.dumps(self.values, indent=indent[1] if indent else 2, ensure_ascii=False) + "\n"
        return text.replace("\n", "\r\n" if "\r\n" in self.text else "\n").encode(errors="backslashreplace")


def _objects_in(value: object) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _is_object_list(value: object) -> bool:
    return _objects_in(value) == value
