"""Decides what goes into the copy, within its bounds, before anything is written.

Dependencies are copied, not linked, and so is whatever a link brings in from outside: the check could write through a
link to the real thing. Only an environment's interpreter stays a link.
"""

from __future__ import annotations

import os
import stat
import time
from dataclasses import dataclass, field

from ...project.state import STATE_FOLDER
from ...support import limits
from ...support.errors import FactError
from ...support.folders import CACHES, DEPENDENCIES
from ...support.paths import real, within
from .relocation import Relocation

_NEVER_COPIED = {".git", STATE_FOLDER}
_DEPENDENCY_NAMES = DEPENDENCIES | {"vendor", ".yarn"}
_INTERPRETERS = ("python", "pypy", "node", "ruby")
_PACKAGE_CACHES = (".cache", ".vite", ".vite-temp")


@dataclass(frozen=True)
class Entry:
    path: str  # relative, in the copy
    source: str
    is_dependency: bool = False
    is_folder: bool = False
    link_target: str = ""
    size: int = 0
    modified: float = 0


@dataclass
class Part:
    """Entries that are copied together or not at all, each folder before its contents."""

    entries: list[Entry] = field(default_factory=list)
    size: int = 0
    put_off: list[Entry] = field(default_factory=list)  # optional ones inside it, each to become a part of its own


@dataclass
class Room:
    files: int
    size: int

    def holds(self, part: Part) -> bool:
        return len(part.entries) <= self.files and part.size <= self.size

    def require(self, part: Part, what: str) -> None:
        if not self.holds(part):
            raise FactError(f"a copy of {what} does not fit in {self.files:,} files and {self.size // 10**6:,} MB")
        self.take(part)

    def take(self, part: Part) -> None:
        self.files -= len(part.entries)
        self.size -= part.size


@dataclass
class Listing:
    entries: list[Entry]
    data: list[Entry] = field(default_factory=list)  # those of them that are optional, and no dependencies
    left_out: list[str] = field(default_factory=list)  # for lack of room


class Lister:
    """The project's own files must fit. Dependencies, ignored files and what lies outside it are taken if they do."""

    def __init__(
        self, root: str, copy: str, skipped: set[str], ignored: set[str], relocation: Relocation, deadline: float
    ) -> None:
        self._root = root
        self._copy = copy
        self._skipped = skipped
        self._ignored = ignored
        self._relocation = relocation
        self._deadline = deadline
        self._links_python_packages = False

    def list_for(self, top: str, free_bytes: int) -> Listing:
        room = Room(limits.COPY_FILES, min(limits.COPY_BYTES, free_bytes))
        own = self._walk(Entry("", top, is_folder=True), room, puts_off_optional=True)
        room.require(own, "the project")
        room_for_data = Room(limits.COPY_IGNORED_FILES, limits.COPY_IGNORED_BYTES)
        parts = [self._walk(entry, room if entry.is_dependency else room_for_data) for entry in own.put_off]
        listing = Listing(own.entries)
        for part in sorted(parts, key=lambda part: (len(part.entries), part.size)):
            first = part.entries[0]
            if not room.holds(part) or not (first.is_dependency or room_for_data.holds(part)):
                listing.left_out.append(first.path)
                continue
            room.take(part)
            listing.entries += part.entries
            if not first.is_dependency:
                room_for_data.take(part)
                listing.data += [entry for entry in part.entries if not entry.is_dependency]
        return listing

    def list_borrowed(self, lender: str, folders: list[str], free_bytes: int) -> list[Entry]:
        """All of them must fit. Python's packages are only linked, which is safe since Python may not write to them."""
        room, entries = Room(limits.COPY_FILES, min(limits.COPY_BYTES, free_bytes)), []
        self._links_python_packages = True
        for folder in folders:
            source = real(f"{lender}/{folder}")
            if not within(source, lender):
                self._relocation.add(source, f"{self._copy}/{folder}")
            part = self._walk(Entry(folder, source, is_dependency=True, is_folder=True), room)
            room.require(part, folder)
            entries += part.entries
        return entries

    def _walk(self, top: Entry, room: Room, puts_off_optional: bool = False) -> Part:
        """It gives up once the part has outgrown the room."""
        part, pending = Part(), [top]
        while pending and room.holds(part):
            require_time(self._deadline)
            entry = pending.pop()
            part.entries.append(entry)
            part.size += entry.size
            if not (entry.is_folder and os.access(entry.source, os.R_OK)):
                continue
            for name in os.listdir(entry.source):
                inner = self._entry(entry, name)
                if inner and puts_off_optional and self._is_optional(inner):
                    part.put_off.append(inner)
                elif inner:
                    pending.append(inner)
        return part

    def _is_optional(self, entry: Entry) -> bool:
        is_the_projects = within(entry.source, self._root) or within(self._root, entry.source)
        return entry.is_dependency or entry.source in self._ignored or not is_the_projects

    def _entry(self, parent: Entry, name: str) -> Entry | None:
        path, source = f"{parent.path}/{name}".lstrip("/"), f"{parent.source}/{name}"
        if source in self._skipped or _is_never_needed(parent, name):
            return None
        try:
            info = os.lstat(source)
            if stat.S_ISLNK(info.st_mode):
                if target := link_in_copy(source, os.readlink(source), path, self._relocation):
                    return Entry(path, source, link_target=target)
                source = real(source)  # it leads outside, so what it leads to is copied in its place
                info = os.lstat(source)
                is_interpreter = parent.is_dependency and stat.S_ISREG(info.st_mode) and name.startswith(_INTERPRETERS)
                if is_interpreter:  # a copy of it would not find its standard library
                    return Entry(path, source, link_target=source)
                if within(self._root, source):
                    return None
                self._relocation.add(source, f"{self._copy}/{path}")
        except (FileNotFoundError, NotADirectoryError, PermissionError):
            return None  # the check could not read it either
        if stat.S_ISREG(info.st_mode):
            return Entry(path, source, parent.is_dependency, size=info.st_size, modified=info.st_mtime)
        if not stat.S_ISDIR(info.st_mode):
            return None
        if self._links_python_packages and parent.source.endswith("/site-packages"):
            return None if name == "__pycache__" else Entry(path, source, link_target=source)
        return Entry(path, source, parent.is_dependency or _holds_dependencies(name, source), is_folder=True)


def link_in_copy(link: str, target: str, path: str, relocation: Relocation) -> str:
    """What a link must lead to in the copy. Empty where the check could write through it to something real."""
    leads_to = os.path.normpath(os.path.join(os.path.dirname(path), target))
    if not os.path.isabs(leads_to) and not within(leads_to, ".."):
        return target
    full = os.path.join(os.path.dirname(link), target)
    if moved := relocation.path(os.path.normpath(full)):
        return moved
    return full if full == os.devnull else ""


def require_time(deadline: float) -> None:
    if time.monotonic() > deadline:
        raise FactError("copying the project takes too long")


def _is_never_needed(parent: Entry, name: str) -> bool:
    if name in _NEVER_COPIED:
        return True
    if parent.is_dependency:  # their bytecode is kept, or every import would be compiled again
        return name in _PACKAGE_CACHES and parent.source.endswith("/node_modules")
    return name in CACHES or (name == "target" and os.path.exists(f"{parent.source}/Cargo.toml"))


def _holds_dependencies(name: str, folder: str) -> bool:
    return name in _DEPENDENCY_NAMES or any(os.path.exists(f"{folder}/{mark}") for mark in ("pyvenv.cfg", "conda-meta"))
