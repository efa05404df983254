"""What the user has approved of a repo: each version of its config files and plugins, for all its worktrees.

The approved texts are kept whole, and compared. `quick_digest` only names their files, since a repo could match one.
"""

from __future__ import annotations

import os

from ..support import git_files
from ..support.errors import HookError
from ..support.records import as_text, quick_digest
from .layers import FILE_NAME, name_of
from .state.files import Slot, StateFiles
from .state.location import user_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from .layers import Layer

_ABSENT = b"\0absent"


class FileVersion:
    def __init__(self, name: str, content: bytes) -> None:
        self.name = name
        self.exists = content != _ABSENT
        self.stored = os.fsencode(name) + b"\n" + content.replace(b"\r\n", b"\n")
        self.key = quick_digest(self.stored.decode("latin-1"))


class Trust:
    def __init__(self, root: str) -> None:
        top = git_files.top_level(root) or root
        subfolder, worktrees = root[len(top) :], git_files.worktrees(top)
        main_top = worktrees[0] if top in worktrees else top
        self.main_checkout = main_top + subfolder
        self.own_folders = [top, main_top]
        self._checkouts = [root, self.main_checkout]
        self._git_folder = git_files.shared_folder(top)  # it need not exist
        self._place = self._git_folder + subfolder
        self._files = StateFiles(f"{user_folder()}/trust", root)
        self._folder = quick_digest(self._place)
        self._record = Slot(self._files, f"{self._folder}/repo")
        stored = self._record.load(lambda record: {key: as_text(record[key]) for key in ("place", "made")})
        self.was_given = stored == self._identity()  # to some version of its config, perhaps not today's

    def _identity(self) -> dict[str, str]:
        """A later clone in the same place is another repo. Git writes `description` once, when it makes one."""
        mark = f"{self._git_folder}/description"
        return {"place": self._place, "made": str(os.stat(mark).st_mtime_ns) if os.path.exists(mark) else ""}

    def versions(self, layers: Sequence[Layer]) -> Iterator[FileVersion]:
        """The config files come first, so that a caller can stop before a plugin that no approved file names."""
        of_the_repo = [layer for layer in layers if layer.is_the_repos]
        if all(layer.name != FILE_NAME for layer in of_the_repo):
            yield FileVersion(FILE_NAME, _ABSENT)  # without it, checks are detected
        yield from (FileVersion(layer.name, layer.text.encode()) for layer in of_the_repo)
        for path in (path for layer in of_the_repo for path in layer.files_under("plugins")):
            name = name_of(path, self._checkouts)
            yield FileVersion(name, _plugin_source(path, name))

    def first_unapproved(self, layers: Sequence[Layer]) -> FileVersion | None:
        return next((version for version in self.versions(layers) if not self._has(version)), None)

    def covers(self, layers: Sequence[Layer]) -> bool:
        return self.was_given and self.first_unapproved(layers) is None

    def _has(self, version: FileVersion) -> bool:
        return self._files.read(f"{self._folder}/{version.key}") == version.stored

    def give(self, layers: Sequence[Layer]) -> None:
        versions = list(self.versions(layers))
        if not self.was_given:
            self.revoke()  # what an earlier clone in the same place had
        for version in versions:
            self._files.write(f"{self._folder}/{version.key}", version.stored)
        if os.path.isdir(self._git_folder) and not self._identity()["made"]:  # the user's git template has none
            open(f"{self._git_folder}/description", "x").close()
        self._record.save(self._identity())
        self.was_given = True

    def revoke(self) -> None:
        self._record.remove()
        for name in self._files.names(self._folder):
            self._files.remove(f"{self._folder}/{name}")
        self.was_given = False


def _plugin_source(path: str, name: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read()
    except FileNotFoundError:
        return _ABSENT  # loading it names the failure
    except OSError as error:
        raise HookError(f"the plugin {name} cannot be read: {error.strerror}") from None
