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
    start = real(workspace or _installed_in() or cwd or ".")
    return git.find_up(start, FILE_NAME, ".git") or start


def _installed_in() -> str:
    copied_by_init = os.path.exists(f"{HOOKS_FOLDER}/{MANIFEST}")
    return os.environ.get("AGENT_HOOKS_LAUNCHED_IN") or (os.path.dirname(HOOKS_FOLDER) if copied_by_init else "")


class Project:
    def __init__(self, root: str | os.PathLike[str], other_roots: Sequence[str] = ()) -> None:
        self.root = real(os.fspath(root))
        self.other_roots = [real(folder) for folder in other_roots]
        self.store = Store(self.root)
        self._config: Config | None = None
        self._trees: list[str] = []

    @classmethod
    def among(cls, workspace_roots: Sequence[str], cwd: str) -> Project:
        """Of several workspace roots, the project is the one that these hooks live in, else one with a config."""
        roots = list(workspace_roots)
        if len(roots) > 1:
            home = real(_installed_in() or HOOKS_FOLDER)
            roots.sort(key=lambda root: (not within(home, real(root)), not os.path.exists(join(root, FILE_NAME))))
        return cls(find_root(roots[0] if roots else "", cwd), roots[1:])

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
