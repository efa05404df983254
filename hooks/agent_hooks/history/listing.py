"""The files that history watches: those in the gates' snapshot, and the ignored ones that are worth keeping."""

from __future__ import annotations

import os

from ..project.state.location import STATE_FOLDER, user_folder
from ..support import limits
from ..support.folders import is_regenerable
from ..support.paths import is_under, real, relative_to, within
from ..worktree import scanning
from ..worktree.snapshot import ABSENT, Version
from . import worth

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

    from ..worktree.checkout import Checkout
    from ..worktree.snapshot import Snapshot

GITLINK = "160000"
_MOST_NESTED_REPOS = 20


class Listed:
    def __init__(self, committed: Version = ABSENT, present_id: str = "", is_ignored: bool = False) -> None:
        self.committed = committed
        self.present_id = present_id  # where the snapshot has it
        self.is_ignored = is_ignored


_IGNORED = Listed(is_ignored=True)


class Listing:
    """Paths are relative to the checkout."""

    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout
        self._root = checkout.root
        own_folder = real(user_folder())
        self._own_folder = relative_to(own_folder, self._root) if within(own_folder, self._root) else ""
        self.files: dict[str, Listed] = {}
        self.ignored_tops: list[str] = []  # the outermost paths that git ignores
        self.skipped: list[str] = []  # those of them that can be made again
        self.crowded: list[str] = []  # those past the bound on ignored files
        self.servers: list[str] = []  # database servers' folders
        self._room = limits.IGNORED_FILES_KEPT
        self._nested_repos = 0

    def add_snapshot(self, now: Snapshot, folder: str = "", is_ignored: bool = False) -> None:
        prefix, guarded = f"{folder}/" if folder else "", set(now.ignored)
        servers = {os.path.dirname(path) for path in now.untracked if os.path.basename(path) in worth.SERVER_MARKS}
        self.servers += [prefix + server for server in servers if server]
        in_servers = tuple(f"{server}/" for server in servers)
        for name, state in now.files.items():
            path = prefix + name
            if state.nested:
                self.add_snapshot(state.nested, path, is_ignored)
            if name in guarded or state.committed.mode == GITLINK or self._is_ours(path):
                continue
            may_be_work = not (state.nested or name.startswith(in_servers))
            if state.committed.id or (may_be_work and not self._is_no_work(path, is_ignored=False)):
                self.files[path] = Listed(state.committed, state.present.id, is_ignored)
        self.ignored_tops += [prefix + top for top in now.all_ignored if not is_regenerable(top)]
        self.ignored_tops += [prefix + name for name in self._ignored_in_place_of_files(now, prefix)]

    def _ignored_in_place_of_files(self, now: Snapshot, prefix: str) -> list[str]:
        """Git does not list an ignored folder that has taken the name of a committed file."""
        deleted = [name for name, state in now.files.items() if not state.present.id]
        folders = [name for name in deleted if os.path.isdir(f"{self._root}/{prefix}{name}")]
        return [name for name in folders if not any(other.startswith(f"{name}/") for other in now.files)]

    def add_ignored(self, known_crowded: Collection[str] = ()) -> None:
        """Shallow files first, so that one crowded folder does not push out the database beside it."""
        folders = []
        # Under a line such as `env/*`, git lists what is in the folder, and never the folder.
        marked = {os.path.dirname(top) for top in self.ignored_tops if worth.holds_no_work([os.path.basename(top)])}
        for top in self.ignored_tops:
            full = f"{self._root}/{top}"
            if self._checkout.is_foreign(top) or self._is_ours(top):
                continue
            if is_under(top, marked) or (worth.lies_in_remade_folder(top) and not self._is_database_or_secret(top)):
                self._leave_out(top, is_a_servers=os.path.basename(top) in worth.SERVER_MARKS)
            elif self._room <= 0:
                self.crowded.append(top)
            elif os.path.islink(full) or not os.path.isdir(full):
                self._add_file(top)
            elif worth.is_work_folder(os.path.basename(top), is_ignored_by_name=True):
                folders.append(top)
            else:
                self.skipped.append(top)
        for folder in folders:  # the list grows as it is walked
            if folder in known_crowded:
                self.crowded.append(folder)
            else:
                folders += self._add_folder(folder)

    def _add_folder(self, folder: str) -> list[str]:
        """Returns the folders in it."""
        try:
            with os.scandir(f"{self._root}/{folder}") as found:
                is_folder = {entry.name: entry.is_dir(follow_symlinks=False) for entry in found}
        except (FileNotFoundError, NotADirectoryError, PermissionError):
            return []
        if worth.holds_no_work(is_folder):
            self._leave_out(folder, is_a_servers=not worth.SERVER_MARKS.isdisjoint(is_folder))
            return []
        if ".git" in is_folder and self._nested_repos < _MOST_NESTED_REPOS:
            self._nested_repos += 1
            self.add_snapshot(scanning.of_nested_repo(f"{self._root}/{folder}"), folder, is_ignored=True)
            return []
        if len(is_folder) > self._room or ".git" in is_folder:
            self.crowded.append(folder)
            return []
        inner = []
        for name in sorted(is_folder):
            path = f"{folder}/{name}"
            if not is_folder[name]:
                self._add_file(path)
            elif not worth.is_work_folder(name, False):
                if not is_regenerable(name):
                    self.skipped.append(path)
            elif not (self._checkout.is_foreign(path) or self._is_ours(path)):
                inner.append(path)
        self._room -= len(inner)
        return inner

    def _leave_out(self, path: str, is_a_servers: bool) -> None:
        if is_a_servers:
            self.servers.append(path)
        else:
            self.skipped.append(path)

    def _add_file(self, path: str) -> None:
        if not self._is_no_work(path, is_ignored=True):
            self.files[path] = _IGNORED
            self._room -= 1
        elif not worth.database_of(path):
            self.skipped.append(path)

    def _is_database_or_secret(self, path: str) -> bool:
        return path.endswith(worth.DATABASE_ENDINGS) or self._checkout.is_secret(path)

    def _is_no_work(self, path: str, is_ignored: bool) -> bool:
        if worth.is_sidecar(f"{self._root}/{path}") or not worth.is_work_file(path, is_ignored):
            return True
        if not is_ignored or "." in os.path.basename(path):
            return False
        full = f"{self._root}/{path}"
        return os.access(full, os.X_OK) and os.path.isfile(full) and worth.is_compiled_program(full)

    def _is_ours(self, path: str) -> bool:
        return STATE_FOLDER in path.split("/") or (bool(self._own_folder) and within(path, self._own_folder))
