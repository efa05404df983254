"""What earlier parts of a command line will have done to the disk, which does not show it yet."""

from __future__ import annotations

import os

from ..model.effects import UNKNOWN
from . import traces

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .budget import Budget


class PendingDisk:
    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._contents: dict[str, list[str]] = {}  # in pieces until it is read, so that appending copies nothing
        self._written: dict[str, list[str]] = {}
        self._folders: set[str] = set()
        self._links: dict[str, str] = {}
        self._before_branches: list[dict[str, str]] = []  # for each open branch, what the files that it wrote held
        self._last_number = 0
        self.tables: set[tuple[str, str]] = set()  # each database and table that it has surely made
        self._tables_before_branches: list[set[tuple[str, str]]] = []

    def content(self, path: str) -> str:
        pieces = self._contents.get(os.path.normpath(path), [UNKNOWN])
        if len(pieces) > 1:
            pieces[:] = [traces.concat(pieces)]
        return pieces[0]

    def written_to(self, path: str) -> list[str]:
        """Every text that the command line puts into the file. Later writes are added to this same list."""
        return self._written.setdefault(os.path.normpath(path), [])

    def write(self, path: str, content: str, append: bool = False) -> None:
        path = os.path.normpath(path)
        if path == "/dev/null":
            return
        self._budget.characters.spend(len(content))
        self.written_to(path).append(content)
        if self._before_branches and path not in self._before_branches[-1]:
            self._before_branches[-1][path] = self.content(path)
        if append:
            self._contents.setdefault(path, [f"{UNKNOWN}\n"]).append(content)
        else:
            self._contents[path] = [content]

    def open_branch(self) -> None:
        self._before_branches.append({})
        self._tables_before_branches.append(set(self.tables))

    def close_branch(self) -> None:
        """It may not have run, so a file that it wrote holds either its new lines or its old ones."""
        self.tables &= self._tables_before_branches.pop()
        for path, before in self._before_branches.pop().items():
            if self._before_branches:
                self._before_branches[-1].setdefault(path, before)
            if not self.content(path).startswith(before):
                self._budget.characters.spend(len(before))
                self._contents[path] = [traces.concat([self.content(path), before], "\n")]

    def is_folder(self, path: str) -> bool:
        return os.path.isdir(path) or os.path.normpath(path) in self._folders

    def make_folder(self, path: str) -> None:
        self._folders.add(os.path.normpath(path))

    def link(self, path: str, target: str) -> None:
        self._links[os.path.normpath(path)] = os.path.normpath(target)

    def through_links(self, path: str) -> str:
        if not self._links:
            return path
        link = normal = os.path.normpath(path)
        while link:
            if link in self._links:
                return self._links[link] + normal[len(link) :]
            link = link.rpartition("/")[0]
        return path

    def new_number(self) -> int:
        """For the name of a temporary file or a pipe."""
        self._last_number += 1
        return self._last_number
