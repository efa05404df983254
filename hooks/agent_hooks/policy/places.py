"""What a path is to the policy: secret, protected, part of the hooks, scratch, or outside the project."""

from __future__ import annotations

import os

from .. import audit, folders
from ..config import FILE_NAME
from ..effects import UNKNOWN
from ..folders import relative_to, within
from ..globs import Patterns, escape
from ..hosts import HOSTS
from ..layout import DEFAULT_FOLDER, FILES_BESIDE_ENGINE, HOOKS_FOLDER, MANIFEST
from .secrets import is_secret

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from ..project import Project

_TEMP_FOLDERS = ("/tmp", "/var/tmp", "/dev/shm", "/var/folders", "/private/tmp", "/private/var/folders")
_CACHES = "~/.cache ~/Library/Caches ~/.npm ~/.pnpm-store ~/.yarn/cache ~/.bun/install/cache ~/.cargo/registry"
_CACHES += " ~/go/pkg ~/.m2/repository ~/.gradle/caches ~/Library/Developer/Xcode/DerivedData"
_SINKS = ("/dev/null", "/dev/zero", "/dev/std", "/dev/tty", "/dev/fd/", "/dev/pts/", "/proc/self/fd/", "/dev/tcp/")
_DISKS = tuple(f"/dev/{name}" for name in "sd hd vd xvd nvme mmcblk disk rdisk mapper/ md dm- loop".split())


def is_sink(path: str) -> bool:
    return os.path.normpath(path).startswith(_SINKS)


def is_disk(path: str) -> bool:
    return path.startswith(_DISKS)


def forms_of(path: str, follow: bool = True) -> list[str]:
    """The path as written, then as resolved. Without `follow`, a symlink at its end stands for itself."""
    written = folders.slashed(os.path.normpath(path))
    if not os.path.isabs(written):
        return [written]  # under an unknown folder, or a Windows path seen from elsewhere
    parent, name = os.path.split(path)
    entry = folders.real(path) if name in ("", ".", "..") else folders.join(folders.real(parent), name)
    resolved = folders.real(entry) if follow and os.path.islink(entry) else entry
    return [form for form in dict.fromkeys([written, entry]) if form != resolved] + [resolved]


def _ignores_case(folder: str) -> bool:
    swapped = folder.swapcase()
    return swapped != folder and os.path.isdir(swapped) and os.path.samefile(swapped, folder)


def _host_settings() -> list[str]:
    return [path for host in HOSTS.values() for path in (host.settings_file, *host.other_settings)]


class Places:
    def __init__(self, project: Project, host: str = "") -> None:
        self.project, self.host = project, host
        self.home = folders.real(folders.home())
        self._homes = {self.home, folders.home()}  # resolved, and as written
        self._temps: set[str] = set()
        self.new_trees: list[str] = []  # worktrees that the command itself adds
        self.ignore_case = _ignores_case(project.root)
        self._patterns: dict[str, tuple[Patterns, Patterns]] = {}

    def _fold(self, path: str) -> str:
        return path.lower() if self.ignore_case else path

    def tree_of(self, path: str) -> str | None:
        trees = [*self.project.trees, *self.project.other_roots, *self.new_trees]
        return max((tree for tree in trees if within(self._fold(path), self._fold(tree))), key=len, default=None)

    def listed(self, kind: str, forms: Iterable[str]) -> bool:
        """Whether a path is in one of the lists: protected, secret, allow, hooks or open."""
        if kind not in self._patterns:
            self._patterns[kind] = self._compile(self._entries(kind))
        in_project, anywhere = self._patterns[kind]
        for path in forms:
            tree = self.tree_of(path)
            # Under an unknown folder, the rest of the path may well be in the project.
            relative = relative_to(path, tree) if tree else path if path.startswith(UNKNOWN) else ""
            if relative and in_project.match(relative) and in_project.match(relative, os.path.isfile(path)):
                return True
            if not relative and anywhere.match(path):
                return True
        return False

    def _entries(self, kind: str) -> list[str]:
        if kind == "hooks":
            return self._hook_files()
        if kind == "open":
            root = self.project.root
            named = HOSTS[self.host].added_folders(root) if self.host in HOSTS else []
            added = [folders.join(root, os.path.expanduser(folder)) for folder in named]
            own = [folder for host in HOSTS.values() for folder in host.own_folders]
            return [*_CACHES.split(), *own, *map(folders.real, added), os.environ.get("XDG_CACHE_HOME", "")]
        return list(self.project.config.get(f"paths.{kind}", ()))

    def _hook_files(self) -> list[str]:
        project = self.project
        files = [f"{HOOKS_FOLDER}/{name}" for name in (*FILES_BESIDE_ENGINE, MANIFEST, "agent_hooks")]
        files += [folders.real(folders.join(project.root, plugin)) for plugin in project.config.get("plugins", ())]
        files += audit.log_paths(project)
        own = [escape(path[len(project.tree_of(path) or "") :]) for path in files]  # the same in every worktree
        own += [f"{pattern}.[0-9]" for pattern in own if pattern.endswith(".log")]
        return [f"/{FILE_NAME}", folders.STATE, DEFAULT_FOLDER, *own, *_host_settings()]

    def _compile(self, entries: list[str]) -> tuple[Patterns, Patterns]:
        """Patterns for paths in the project, and for the rest, where only those that name a full place apply."""
        full = []
        for entry in entries:
            sign, body = ("!", entry[1:]) if entry.startswith("!") else ("", entry)
            if body.startswith("~"):
                full += [sign + escape(home) + body[1:] for home in self._homes]
            elif body.startswith(("/", "../")):
                full.append(sign + os.path.normpath(folders.join(escape(self.project.root), body)))
        return Patterns(entries, self.ignore_case), Patterns(full, self.ignore_case)

    def is_secret(self, forms: list[str]) -> bool:
        return any(is_secret(path, home) for path in forms for home in self._homes) or self.listed("secret", forms)

    def is_settings_folder(self, forms: list[str]) -> bool:
        """Whether a host keeps its hook settings right in it, as in `.claude`."""
        endings = tuple("/" + os.path.dirname(path).lstrip("~/") for path in _host_settings() if "/" in path)
        return any(path.endswith(endings) and not self.is_scratch(path) for path in forms)

    def is_git_data(self, forms: list[str]) -> bool:
        return any(
            "/.git/" in f"/{self._fold(relative_to(path, tree))}/" for path in forms if (tree := self.tree_of(path))
        )

    def is_guarded(self, forms: list[str]) -> bool:
        """Whether a change to it is the user's business."""
        limited = self.is_secret(forms) or self.listed("protected", forms)
        return self.listed("hooks", forms) or (limited and not self.listed("allow", forms))

    def is_vital(self, path: str) -> bool:
        """The root, home, the project, or a folder above one of them."""
        return any(within(self._fold(vital), self._fold(path)) for vital in (self.home, *self.project.trees))

    def is_scratch(self, path: str) -> bool:
        if self.tree_of(path):
            return False
        self._temps = self._temps or {folders.real(temp) for temp in (*_TEMP_FOLDERS, folders.temp())} - {"/"}
        temp = max((temp for temp in self._temps if within(path, temp) and path != temp), key=len, default="")
        if temp:
            # The child that holds the project or the home folder is somebody's work, not scratch.
            child = f"{temp}/{relative_to(path, temp).partition('/')[0]}"
            if not self.is_vital(child):
                return True
        return self.listed("open", [path])

    def is_outside(self, path: str) -> bool:
        known = os.path.isabs(path) or folders.has_drive(path)
        return known and self.tree_of(path) is None and not self.is_scratch(path)
