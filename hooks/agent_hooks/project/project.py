"""Finds the project's root and checkouts, and holds its config and its state."""

from __future__ import annotations

import os

from ..support import git_files, known_secrets
from ..support.paths import find_up, from_host, join, real, relative_to, within
from .config import FILE_NAME, Config
from .layers import read_layers
from .layout import HOOKS_FOLDER, MANIFEST, USER_MARK
from .state import State

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..support.git import StatusQuestion
    from .trust import Trust

ROOT_VARIABLE = "AGENT_HOOKS_PROJECT_DIR"

_MOST_WORKING_PATHS = 500


def find_root(workspace: str = "", cwd: str = "") -> str:
    """`workspace` is the folder that the host names as the project's, which may be a subfolder."""
    if chosen := os.environ.get(ROOT_VARIABLE):
        return real(from_host(chosen))
    return root_above(workspace or _installed_in() or cwd or ".")


def root_above(folder: str) -> str:
    start = real(folder)
    return find_up(start, FILE_NAME, ".git") or start


def _installed_in() -> str:
    if launched_in := os.environ.get("AGENT_HOOKS_LAUNCHED_IN"):
        return launched_in
    copied_by_init = os.path.exists(f"{HOOKS_FOLDER}/{MANIFEST}")
    is_in_a_repo = copied_by_init and not os.path.exists(f"{HOOKS_FOLDER}/{USER_MARK}")
    return os.path.dirname(HOOKS_FOLDER) if is_in_a_repo else ""


class Project:
    def __init__(
        self,
        root: str | os.PathLike[str],
        other_roots: Sequence[str] = (),
        config: Config | None = None,
        *,
        asks_for_trust: bool = False,
    ) -> None:
        self.root = real(os.fspath(root))
        self.other_roots = [real(folder) for folder in other_roots]
        self.start_folder = self.root  # where the session was started, from which its root is found
        self.asks_for_trust = asks_for_trust  # true under a user-wide or plugin install
        self.own_copy_has_fired = False  # in this session, beside such an install
        self.early_question: StatusQuestion | None = None  # see worktree/head_start.py
        self._config = config
        self._trust: Trust | None = None
        self._state: State | None = None
        self._checkouts: list[str] = []
        self._secret_values: dict[str, str] | None = None
        self._working_paths: list[str] = []
        known_secrets.values = self._values_to_mask

    @classmethod
    def among(cls, workspace_roots: Sequence[str], cwd: str, *, asks_for_trust: bool) -> Project:
        """Of several workspace roots, the project is the one that these hooks live in, else one with a config."""
        roots = list(workspace_roots)
        if len(roots) > 1:
            home = real(_installed_in() or HOOKS_FOLDER)
            roots.sort(key=lambda root: (not within(home, real(root)), not os.path.exists(join(root, FILE_NAME))))
        project = cls(find_root(roots[0] if roots else "", cwd), roots[1:], asks_for_trust=asks_for_trust)
        project.start_folder = real(roots[0] if roots else cwd or ".")
        return project

    @property
    def config(self) -> Config:
        if self._config is None:
            self._config = self._load_config()
        return self._config

    def with_usable_config(self) -> Project:
        """For what must go on while the config is broken: then the defaults apply. The guards name what is wrong."""
        try:
            self._config = self.config
        except Exception:  # a name that is no path raises other errors than ours
            return Project(self.root, self.other_roots, Config({}), asks_for_trust=self.asks_for_trust)
        return self

    def _load_config(self) -> Config:
        is_fenced_in = self._was_never_trusted() and not self.own_copy_has_fired
        layers = read_layers([self.root, self.checkouts[0]], fence=self.trust.own_folders if is_fenced_in else ())
        if not self.asks_for_trust or self.trust.covers(layers):
            return Config.of(layers)
        from .untrusted import restrained

        return restrained(layers, may_run=self.own_copy_has_fired)

    @property
    def trust(self) -> Trust:
        if self._trust is None:
            from .trust import Trust

            self._trust = Trust(self.root)
        return self._trust

    def is_trusted(self) -> bool:
        """As its config and plugins are now, whichever install asks."""
        return self.trust.was_given and self.trust.covers(read_layers([self.root, self.checkouts[0]]))

    def _was_never_trusted(self) -> bool:
        return self.asks_for_trust and not self.trust.was_given

    @property
    def state(self) -> State:
        if self._state is None:
            self._state = State(self.root, keeps_out=self._was_never_trusted())
        return self._state

    @property
    def checkouts(self) -> list[str]:
        """The project's folder in every worktree of its repo, the main one first."""
        if not self._checkouts:
            if top := git_files.top_level(self.root):
                subfolder = self.root[len(top) :]
                self._checkouts = [worktree + subfolder for worktree in git_files.worktrees(top)]
            if self.root not in self._checkouts:
                self._checkouts.append(self.root)
        return self._checkouts

    def note_paths(self, paths: Sequence[str]) -> None:
        """Where work is done, so that the secret files there and above count too."""
        self._working_paths = list(dict.fromkeys([*paths, *self._working_paths]))[:_MOST_WORKING_PATHS]
        self._secret_values = None  # in the library, a Project outlives many changes to those files

    def secret_values(self) -> dict[str, str]:
        from .secret_values import secret_values

        if self._secret_values is None:
            self._secret_values = secret_values(self, *self._working_paths)
        return self._secret_values

    def _values_to_mask(self) -> dict[str, str]:
        try:
            return self.secret_values()
        except Exception:  # the message that names this failure is masked too, and must get out
            return {}

    def checkout_of(self, path: str) -> str | None:
        return max((checkout for checkout in self.checkouts if within(path, checkout)), key=len, default=None)

    def display(self, path: str) -> str:
        if not within(path, self.root):
            return path
        return relative_to(path, self.root) or "."
