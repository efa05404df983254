"""What a path is to the project: secret, protected, part of the hooks, scratch, or outside.

A path is judged in all its `forms`: as written, and with its symlinks resolved.
"""

from __future__ import annotations

import os

from ..hosts import HOSTS
from ..model.effects import UNKNOWN
from ..support import paths
from ..support.globs import Patterns, escape
from ..support.paths import real, relative_to, within
from . import secrets
from .state.location import STATE_FOLDER, history_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .project import Project

_TEMP_FOLDERS = ("/tmp", "/var/tmp", "/dev/shm", "/var/folders", "/private/tmp", "/private/var/folders")
_CACHES = (
    *("~/.cache", "~/Library/Caches", "~/.npm", "~/.pnpm-store", "~/.yarn/cache", "~/.bun/install/cache"),
    *("~/.cargo/registry", "~/go/pkg", "~/.m2/repository", "~/.gradle/caches", "~/Library/Developer/Xcode/DerivedData"),
)


class Places:
    def __init__(self, project: Project, host: str = "", transcript_path: str = "") -> None:
        self.project = project
        self._host = HOSTS.get(host)
        self._transcript_path = transcript_path
        self.home = real(paths.home())
        self.homes = {self.home, paths.home()}
        self.ignore_case = _ignores_case(project.root)
        self._trees = [*project.checkouts, *project.other_roots]
        self._new_checkouts: list[str] = []
        self.main_checkout = project.checkouts[0]
        self._credentials = _credentials()
        self._protected = _PathList(self, project.config.protected_paths)
        self._secret = _PathList(self, project.config.secret_paths)
        self._allowed = _PathList(self, project.config.allowed_paths)
        # Most calls need none of these.
        self._hook_files: _PathList | None = None
        self._agents_own: _PathList | None = None
        self._added_folders: list[str] | None = None
        self._temp_folders: set[str] = set()
        self._settings_folders: tuple[str, ...] = ()
        self._history = ""

    def _within(self, path: str, folder: str) -> bool:
        return within(path.lower(), folder.lower()) if self.ignore_case else within(path, folder)

    def add_tree(self, root: str) -> None:
        self._trees.append(root)
        self._new_checkouts.append(root)

    def checkout_of(self, path: str) -> str | None:
        """The worktree of this repo that holds it, which the call itself may be about to make."""
        tree = self.tree_of(path)
        return tree if tree in self.project.checkouts or tree in self._new_checkouts else None

    def started_in(self) -> list[str]:
        """The folder whose settings the host has loaded, if it tells."""
        named = os.environ.get(self._host.project_variable) if self._host else None
        return [real(paths.from_host(named))] if named else []

    def tree_of(self, path: str) -> str | None:
        """The checkout or the workspace root that holds it."""
        return max((tree for tree in self._trees if self._within(path, tree)), key=len, default=None)

    def workspace_of(self, path: str) -> str | None:
        """The tree that holds it, else the folder that the user has added to the host's workspace."""
        return self.tree_of(path) or (None if self.is_scratch(path) else self._added_folder_of(path))

    def _added_folder_of(self, path: str) -> str | None:
        if self._added_folders is None:
            named = self._host.added_folders(self._settings_root(), self._transcript_path) if self._host else []
            self._added_folders = [self._resolved(folder) for folder in named]
        return next((folder for folder in self._added_folders if self._within(path, folder)), None)

    def _settings_root(self) -> str:
        """Where the host's settings count. Those of an untrusted repo open no folder, and leave only the user's."""
        return self.project.root if self.project.config.may_run_the_repo else self.home

    def _resolved(self, folder: str) -> str:
        return real(paths.full_path(os.path.expanduser(folder), self.project.root))

    def is_protected(self, forms: list[str]) -> bool:
        return self._protected.covers(forms)

    def is_made_by_scripts(self, path: str) -> bool:
        """What is protected counts as generated, and so as no loss. An untrusted repo cannot say that of a file."""
        config = self.project.config
        return (_PathList(self, config.trusted_protected) if config.floor_protected else self._protected).covers([path])

    def is_allowed(self, forms: list[str]) -> bool:
        return self._allowed.covers(forms)

    def is_secret(self, forms: list[str]) -> bool:
        return self._is_secret_anywhere(forms) or self._secret.covers(forms)

    def is_fit_for_secrets(self, path: str) -> bool:
        """As `is_secret`, but not on the word of an untrusted repo."""
        return self._is_secret_anywhere([path]) or _PathList(self, self.project.config.trusted_secret).covers([path])

    def _is_secret_anywhere(self, forms: list[str]) -> bool:
        is_built_in = any(secrets.is_secret(path, home) for path in forms for home in self.homes)
        return is_built_in or self._is_a_hosts_credential(forms)

    def is_secret_by_config(self, forms: list[str]) -> bool:
        return self._secret.covers(forms)

    def _is_a_hosts_credential(self, forms: list[str]) -> bool:
        for path in forms:
            for credential in self._credentials.get(os.path.basename(path), ()):
                if path in (credential, real(credential)):
                    return True
        return False

    def is_hook_file(self, forms: list[str]) -> bool:
        return self.hook_files().covers(forms)

    def hook_files(self) -> _PathList:
        if self._hook_files is None:
            from .hook_files import hook_file_patterns

            self._hook_files = _PathList(self, hook_file_patterns(self.project), full_paths_everywhere=True)
        return self._hook_files

    def is_history(self, forms: list[str]) -> bool:
        """Whether reading it would show what is kept for undo, secret files included."""
        suspects = [path for path in forms if "agent-hooks" in path or "/history" in path]
        if not suspects:
            return False
        usual = real(history_folder())
        stores = [history_folder(), usual, f"{self.project.root}/{STATE_FOLDER}/history"]
        return os.path.dirname(usual) in suspects or any(within(path, store) for path in suspects for store in stores)

    def is_above_history(self, path: str) -> bool:
        self._history = self._history or real(history_folder())
        return within(self._history, path)

    def is_settings_folder(self, forms: list[str]) -> bool:
        """Whether a host keeps its hook settings right in it."""
        if not self._settings_folders:
            from .hook_files import host_settings

            self._settings_folders = tuple("/" + os.path.dirname(path).lstrip("~/") for path in host_settings())
        return any(path.endswith(self._settings_folders) and not self.is_scratch(path) for path in forms)

    def is_git_data(self, forms: list[str]) -> bool:
        for path in forms:
            if ".git" in path.lower() and (tree := self.workspace_of(path)):
                relative = relative_to(path, tree)
                if ".git" in (relative.lower() if self.ignore_case else relative).split("/"):
                    return True
        return False

    def is_guarded(self, forms: list[str]) -> bool:
        """Whether a change to it is the user's business."""
        limited = self.is_secret(forms) or self.is_protected(forms)
        return (limited and not self.is_allowed(forms)) or self.is_hook_file(forms)

    def is_vital(self, path: str) -> bool:
        """The root, home, the project, or a folder above one of them."""
        is_above = any(self._within(vital, path) for vital in (self.home, *self.project.checkouts))
        return is_above or paths.is_drive_or_profile(path)

    def is_scratch(self, path: str) -> bool:
        if self.tree_of(path):
            return False
        return self._is_temporary(path) or self._is_the_agents_own(path)

    def _is_temporary(self, path: str) -> bool:
        if not self._temp_folders:
            self._temp_folders = {real(temp) for temp in (*_TEMP_FOLDERS, paths.temp())} - {"/"}
        temp = max((temp for temp in self._temp_folders if within(path, temp) and path != temp), key=len, default="")
        temp = temp or paths.windows_temp(path)
        # The child that holds the project or the home folder is somebody's work, not scratch.
        return bool(temp) and not self.is_vital(f"{temp}/{relative_to(path, temp).partition('/')[0]}")

    def _is_the_agents_own(self, path: str) -> bool:
        """Caches, and the hosts' plans and memory."""
        if self._agents_own is None:
            usual = [folder for host in HOSTS.values() for folder in host.relocated(host.own_folders)]
            named = self._host.chosen_own_folders(self._settings_root()) if self._host else []
            chosen = [escape(folder) for folder in map(self._resolved, named) if not self.is_vital(folder)]
            self._agents_own = _PathList(self, [*_CACHES, os.environ.get("XDG_CACHE_HOME", ""), *usual, *chosen])
        return self._agents_own.covers([path])

    def is_outside(self, path: str) -> bool:
        if not (os.path.isabs(path) or paths.has_drive(path)):
            return False  # under a folder that is not known
        return not (self.tree_of(path) or self.is_scratch(path) or self._added_folder_of(path))


class _PathList:
    """In the project, patterns go by the relative path. Elsewhere only those that name a full path apply."""

    def __init__(self, places: Places, entries: list[str], full_paths_everywhere: bool = False) -> None:
        self._places = places
        self._full_paths_everywhere = full_paths_everywhere
        self._relative = Patterns(entries, places.ignore_case)
        self._full = Patterns([full for entry in entries for full in self._as_full_paths(entry)], places.ignore_case)

    def _as_full_paths(self, entry: str) -> list[str]:
        sign, body = ("!", entry[1:]) if entry.startswith("!") else ("", entry)
        if body.startswith("~"):
            return [sign + escape(home) + body[1:] for home in self._places.homes]
        if body.startswith(("/", "../")):
            return [sign + os.path.normpath(paths.join(escape(self._places.project.root), body))]
        return []

    def covers(self, forms: list[str]) -> bool:
        for path in forms:
            relative = self._relative_form(path)
            # The first match, which takes it for a folder, spares most paths a look at the disk.
            if relative and self._relative.match(relative) and self._relative.match(relative, os.path.isfile(path)):
                return True
            if (self._full_paths_everywhere or not relative) and self._full.match(path):
                return True
        return False

    def _relative_form(self, path: str) -> str:
        if tree := self._places.tree_of(path):
            return relative_to(path, tree)
        return path if path.startswith(UNKNOWN) else ""  # under an unknown folder, it may well be in the project


def _ignores_case(folder: str) -> bool:
    swapped = folder.swapcase()
    return swapped != folder and os.path.isdir(swapped) and os.path.samefile(swapped, folder)


def _credentials() -> dict[str, list[str]]:
    """The hosts' own, by file name."""
    by_name: dict[str, list[str]] = {}
    for host in HOSTS.values():
        for path in host.relocated(host.credentials):
            by_name.setdefault(os.path.basename(path), []).append(os.path.expanduser(path))
    return by_name
