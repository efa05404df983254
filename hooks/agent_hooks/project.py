"""The project that a hook works for: its root, its checkouts, its config and its state."""

from __future__ import annotations

import os

from . import git
from .config import FILE_NAME, Config
from .folders import from_host, join, real, relative_to, within
from .layout import HOOKS_FOLDER, MANIFEST
from .store import Store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


def find_root(workspace: str = "", cwd: str = "") -> str:
    """`workspace` is the folder that the host names as the project's, which may be a subfolder."""
    if chosen := os.environ.get("AGENT_HOOKS_PROJECT_DIR"):
        return real(from_host(chosen))
    installed_in = os.environ.get("AGENT_HOOKS_LAUNCHED_IN")
    if not installed_in and os.path.exists(f"{HOOKS_FOLDER}/{MANIFEST}"):
        installed_in = os.path.dirname(HOOKS_FOLDER)
    start = real(workspace or installed_in or cwd or ".")
    return git.find_up(start, FILE_NAME, ".git") or start


class Project:
    def __init__(self, root: str | os.PathLike[str], other_roots: Sequence[str] = ()) -> None:
        self.root = real(os.fspath(root))
        self.other_roots = [real(folder) for folder in other_roots]
        self.store = Store(self.root)
        self._config: Config | None = None
        self._trees: list[str] = []

    @property
    def config(self) -> Config:
        if self._config is None:
            path = join(self.root, FILE_NAME)
            # A new worktree lacks a config that was never committed; the main checkout's applies there.
            self._config = Config.load(path if os.path.lexists(path) else join(self.trees[0], FILE_NAME))
        return self._config

    @property
    def trees(self) -> list[str]:
        """The project's folder in every checkout of its repo, the main one first."""
        if not self._trees:
            if top := git.top_level(self.root):
                subfolder = self.root[len(top) :]
                self._trees = [checkout + subfolder for checkout in git.worktrees(top)]
            if self.root not in self._trees:
                self._trees.append(self.root)
        return self._trees

    def tree_of(self, path: str) -> str | None:
        return max((tree for tree in self.trees if within(path, tree)), key=len, default=None)

    def display(self, path: str) -> str:
        return relative_to(path, self.root) or "." if within(path, self.root) else path
