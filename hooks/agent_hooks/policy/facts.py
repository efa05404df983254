"""All that a rule may know beyond the effect itself. Each fact is looked up when it is first needed."""

from __future__ import annotations

import os
import time

from ..model.effects import UNKNOWN, Write
from ..support import limits
from ..support.errors import FactError
from ..support.folders import BUILD_OUTPUT, REGENERABLE
from ..support.paths import home, join, real, relative_to, slashed, within

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..events.event import Event
    from ..history.named_files import NamedFiles, NotKept
    from ..model.effects import Effect, PathEffect
    from ..model.scripts import Script
    from ..project.places import Places
    from .destination_facts import DestinationFacts
    from .file_facts import FileFacts
    from .repo_facts import RepoFacts

_PATHS_BETWEEN_LOOKS_AT_THE_CLOCK = 1000


class Facts:
    """A fact that cannot be had raises FactError."""

    def __init__(self, event: Event) -> None:
        self._event = event
        self._deadline = time.monotonic() + limits.LOSS_SECONDS
        self.config = event.project.config
        self.effects = event.effects  # of the whole call
        self._places: Places | None = None
        self._repo: RepoFacts | None = None
        self._files: FileFacts | None = None
        self._real_folders: dict[str, str] = {}
        self._paths_by_kind: dict[type[PathEffect], set[str]] = {}
        self._paths_resolved = 0

    @property
    def places(self) -> Places:
        if self._places is None:
            from ..project.places import Places

            self._places = Places(self._event.project, self._event.host, self._event.transcript_path)
        return self._places

    @property
    def repo(self) -> RepoFacts:
        if self._repo is None:
            from .repo_facts import RepoFacts

            self._repo = RepoFacts(self.places, self._event.session, self._deadline)
        return self._repo

    @property
    def files(self) -> FileFacts:
        if self._files is None:
            from .file_facts import FileFacts

            self._files = FileFacts(self, self._working_folders())
        return self._files

    def _working_folders(self) -> list[str]:
        return [real(self._event.cwd), *self.places.started_in()]

    def spare_worktrees_in(self, folder: str) -> list[str]:
        """The linked worktrees at or under it. None if it also holds home, the main checkout or the session's own."""
        linked = [tree for tree in self._event.project.checkouts[1:] if within(tree, folder)]
        if not linked:
            return []
        in_use = [self.places.home, self.places.main_checkout, self._event.project.root, *self._working_folders()]
        return [] if any(within(place, folder) for place in in_use) else linked

    @property
    def destinations(self) -> DestinationFacts:
        from .destination_facts import DestinationFacts

        return DestinationFacts(self._event.project.root)

    def keep(self, paths: list[str]) -> list[NotKept]:
        """The work at these paths that history lacks. Only trying tells what fits in the time, so this keeps it."""
        return self._named_files().keep(paths) if paths else []

    def undo_line(self, paths: list[str]) -> str:
        """The command that would bring them all back; empty if none would."""
        return self._named_files().undo_line(paths, real(self._event.cwd))

    def _named_files(self) -> NamedFiles:
        from ..history.named_files import NamedFiles

        return NamedFiles(self._event.project, self._event.session_id)

    def is_established(self, script: Script) -> bool:
        """It stands as it was committed; outside a repo, as it was before the session."""
        from ..analysis.scripts.committed import is_as_committed
        from ..support.git_files import top_level

        if top_level(script.path):
            return is_as_committed(script)
        began = self._event.session.first_seen_at() if self._event.session_id else 0
        paths = {excerpt.file.path for excerpt in script.definition}
        return all(
            self.exists(path) and os.stat(path).st_mtime < began and not self.call_also(Write, path) for path in paths
        )

    def portable(self, path: str) -> str:
        """The same in every worktree, and for every home folder."""
        if checkout := self._event.project.checkout_of(path):
            return relative_to(path, checkout) or "."
        return f"~/{relative_to(path, real(home()))}" if within(path, real(home())) else path

    def display(self, path: str) -> str:
        return self._event.project.display(path)

    def real(self, path: str) -> str:
        return real(path) if os.path.isabs(path) else path  # else it is under an unknown folder

    def forms(self, effect: PathEffect) -> list[str]:
        """Its path as written, and so on to the last: the file that it would really reach."""
        written = effect.target
        if not os.path.isabs(written):
            return [written]  # under an unknown folder, or a Windows path seen from elsewhere
        self._keep_in_time()
        parent, name = os.path.split(written)
        if parent not in self._real_folders:
            self._real_folders[parent] = real(parent)
        entry = join(self._real_folders[parent], name)
        reached = real(entry) if effect.follows_link and os.path.islink(entry) else entry
        return [form for form in dict.fromkeys([written, entry]) if form != reached] + [reached]

    def _keep_in_time(self) -> None:
        """One `git clean` or `find` can reach more files than a guard has time for."""
        is_due = self._paths_resolved and self._paths_resolved % _PATHS_BETWEEN_LOOKS_AT_THE_CLOCK == 0
        if is_due and time.monotonic() > self._deadline:
            raise FactError(f"it reaches more files than can be looked at in {limits.LOSS_SECONDS} s")
        self._paths_resolved += 1

    def exists(self, path: str) -> bool:
        return os.path.lexists(path)

    def is_folder(self, path: str) -> bool:
        return os.path.isdir(path)

    def call_also(self, kind: type[PathEffect], path: str) -> bool:
        """Whether the same call has such an effect on the path."""
        if kind not in self._paths_by_kind:
            self._paths_by_kind[kind] = {self.real(other.target) for other in self.effects if isinstance(other, kind)}
        return path in self._paths_by_kind[kind]

    def effects_before(self, effect: Effect) -> list[Effect]:
        return self.effects[: self.effects.index(effect)]

    def contents(self, top: str) -> Iterator[str]:
        """What a folder holds. In dependencies and build output, a `generated/` or a test key is not the project's."""
        if UNKNOWN in top or os.path.islink(top) or not os.path.isdir(top):
            return
        named_in_config = "/".join(self.config.protected_paths + self.config.secret_paths).split("/")
        skipped = (REGENERABLE | BUILD_OUTPUT | {".git"}).difference(named_in_config)
        folders_above = relative_to(top, self.places.workspace_of(top) or "").split("/")[:-1]
        if not skipped.isdisjoint(folders_above):
            return
        seen = 0
        for folder, subfolders, files in os.walk(top):
            if os.path.basename(folder) in skipped:
                subfolders.clear()
                files = [file for file in files if file.startswith(".env")]
            yield from (f"{slashed(folder)}/{name}" for name in subfolders + files if name != ".git")
            seen += len(subfolders) + len(files)
            if seen > limits.FILES_IN_A_DELETED_FOLDER:
                return
