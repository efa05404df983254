"""A project's folders as detection and the script reader see them. Each listing and file is read once."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cached_property

from ..analysis.budget import Budget
from ..analysis.pending_disk import PendingDisk
from ..analysis.scripts.reading import Reader, table
from ..analysis.scripts.steps import Request
from ..model.effects import UNKNOWN
from ..support import toml
from ..support.folders import BUILD_OUTPUT, REGENERABLE
from ..support.paths import relative_to, slashed, within
from ..support.records import Record

_NOT_SOURCE = REGENERABLE | BUILD_OUTPUT
_MOST_SUBFOLDERS = 500
_STRING_OR_COMMENT = re.compile(r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/|,(?=\s*[\]}])', re.DOTALL)


def text_of(path: str) -> str:
    """Empty where there is no such file. One that cannot be read is an error."""
    if not os.path.isfile(path):
        return ""
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        return file.read(200_000)


def _is_folder(entry: os.DirEntry[str]) -> bool:
    """Only a link costs a call to the system."""
    return os.path.isdir(entry) if entry.is_symlink() else entry.is_dir()


class Folder:
    def __init__(self, path: str, root: Folder | None = None) -> None:
        self.path = slashed(os.path.normpath(path))
        self.name = os.path.basename(self.path)
        self.root: Folder = root or self
        self._known: dict[str, Folder] = root._known if root else {self.path: self}
        self._texts: dict[str, str] = {}
        self._json: dict[str, Record] = {}

    def at(self, relative: str) -> Folder:
        path = slashed(os.path.normpath(os.path.join(self.path, relative)))
        if path not in self._known:
            self._known[path] = Folder(path, self.root)
        return self._known[path]

    @cached_property
    def relative(self) -> str:
        """To the root, for which it is empty."""
        return relative_to(self.path, self.root.path)

    @property
    def is_in_project(self) -> bool:
        return within(self.path, self.root.path)

    def way_to(self, other: Folder) -> str:
        return slashed(os.path.relpath(other.path, self.path))

    @cached_property
    def lineage(self) -> list[Folder]:
        """Itself, and the folders above it up to the root."""
        return [self, *self.at("..").lineage] if self is not self.root and self.is_in_project else [self]

    @cached_property
    def names(self) -> dict[str, bool]:
        """What it holds, each with whether that is a folder."""
        if not (os.path.isdir(self.path) and os.access(self.path, os.R_OK)):
            return {}
        with os.scandir(self.path) as entries:
            return dict(sorted((entry.name, _is_folder(entry)) for entry in entries))

    def has(self, *paths: str) -> bool:
        """Any of them."""
        return any(os.path.exists(f"{self.path}/{path}") if "/" in path else path in self.names for path in paths)

    def matching(self, *patterns: str) -> list[str]:
        return [name for pattern in patterns for name in self.names if fnmatchcase(name, pattern)]

    def text(self, *paths: str) -> str:
        """Of those that exist, one after the other."""
        for path in paths:
            if path not in self._texts:
                self._texts[path] = text_of(f"{self.path}/{path}")
        return "\n".join(filter(None, (self._texts[path] for path in paths)))

    def json(self, name: str) -> Record:
        """Comments and trailing commas are allowed. Empty if it is broken, as its own tool would find it."""
        if name not in self._json:
            try:
                self._json[name] = table(json.loads(_STRING_OR_COMMENT.sub(r"\1", self.text(name))))
            except ValueError:
                self._json[name] = {}
        return self._json[name]

    @cached_property
    def _reader(self) -> Reader:
        budget = Budget()
        return Reader(self.path, PendingDisk(budget), budget)

    def request(self, program: str, args: Sequence[str] = ()) -> Request:
        """A call of the program here, in the form that `analysis/scripts/` takes."""
        self.root._reader.budget.renew()
        return Request(program, args, self.path, self.root._reader, {}, lambda _: UNKNOWN)

    def toml(self, name: str) -> dict[tuple[str, ...], toml.Value]:
        return toml.values_in(f"{self.path}/{name}")

    @cached_property
    def children(self) -> list[Folder]:
        """Those that may hold the project's own code."""
        names = [name for name, is_folder in self.names.items() if is_folder and name[0] != "."]
        folders = [self.at(name) for name in names[:_MOST_SUBFOLDERS] if name not in _NOT_SOURCE]
        return [folder for folder in folders if not folder.has(".git", "pyvenv.cfg")]

    def below(self, depth: int) -> Iterator[Folder]:
        if not depth:
            return
        for child in self.children:
            yield child
            yield from child.below(depth - 1)

    @cached_property
    def node_packages(self) -> list[Folder]:
        return [folder for folder in (self, *self.below(4)) if folder.has("package.json", "project.json")]

    @cached_property
    def node_packages_by_name(self) -> dict[str, list[Folder]]:
        named: dict[str, list[Folder]] = {}
        for package in self.node_packages:
            named.setdefault(str(package.json("package.json").get("name")), []).append(package)
        return named
