"""Takes a snapshot: git or a walk lists the files that count, and each is read unless it is as it was."""

from __future__ import annotations

import os
import stat
import time

from ..project.state import STATE_FOLDER
from ..support import git, git_files, limits
from ..support.folders import BUILD_OUTPUT, REGENERABLE, is_regenerable
from ..support.paths import relative_to, slashed, within
from .head_start import about_all_files
from .snapshot import ABSENT, EXECUTABLE, REGULAR, SYMLINK, FileState, Snapshot, Version, algorithm_of, object_id

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

    Counts = Callable[[git.StatusEntry], bool]

_CLOCK_TICK_SECONDS = 2  # the coarsest that file systems have


def by_git(
    question: git.StatusQuestion, earlier: Snapshot | None, counts: Counts, unwatched: Sequence[git.StatusEntry] = ()
) -> Snapshot:
    """`counts` picks among the changes."""
    root, now, status = question.folder, Snapshot("", {}, question.asked_at), question.status()
    top = git_files.top_level(root) or root
    for change in status.changes:
        change.path = relative_to(f"{top}/{change.path}", root).rstrip("/")
    if not all(change.path for change in status.changes):  # a repo above ignores the whole project
        return by_walking(root, earlier, counts)
    now.head, now.branch = status.head, status.branch
    now.algorithm = algorithm_of(now.head) if now.head else git.ask(root, "rev-parse", "--show-object-format").strip()
    now.all_ignored = [change.path for change in status.changes if change.is_ignored]
    _fill(now, _Reader(root, earlier, now.algorithm), [*status.changes, *unwatched], counts)
    return now


def by_walking(root: str, earlier: Snapshot | None, counts: Counts) -> Snapshot:
    now = Snapshot("", {}, time.time())
    paths = list(files_under(root, root))
    if len(paths) > limits.FILES_WITHOUT_GIT:
        now.shortfall = f"without git, only the first {limits.FILES_WITHOUT_GIT:,} files are watched"
    _fill(now, _Reader(root, earlier, now.algorithm), [git.StatusEntry(path, git.UNTRACKED) for path in paths], counts)
    return now


def of_nothing(why: str) -> Snapshot:
    now = Snapshot("", {}, time.time())
    now.shortfall = why
    return now


def files_under(folder: str, root: str) -> Iterator[str]:
    count = 0
    for parent, subfolders, names in os.walk(folder):
        subfolders[:] = sorted(set(subfolders) - REGENERABLE - BUILD_OUTPUT - {STATE_FOLDER, ".git"})
        names += [name for name in subfolders if os.path.islink(f"{parent}/{name}")]
        yield from (relative_to(f"{slashed(parent)}/{name}", root) for name in sorted(names))
        count += len(names)
        if count > limits.FILES_WITHOUT_GIT:
            return


def _fill(now: Snapshot, reader: _Reader, changes: list[git.StatusEntry], counts: Counts) -> None:
    for change in changes:
        is_new = change.is_untracked or change.is_ignored
        if (is_new and is_regenerable(change.path)) or within(change.path, STATE_FOLDER) or not counts(change):
            continue
        paths = [change.path]
        if change.is_ignored:
            paths = list(files_under(f"{reader.root}/{change.path}", reader.root)) or paths
            now.ignored += paths
        elif change.is_untracked:
            now.untracked += paths
        if change.code not in (git.IGNORED, git.SKIP_WORKTREE, git.ASSUME_UNCHANGED):
            now.uncommitted += paths
        for path in paths:
            # A file that was taken out of the index is listed twice: as deleted, then as untracked.
            committed = now.files[path].committed if path in now.files else None
            now.files[path] = reader.read(path, committed or Version(change.committed_id, change.committed_mode))


class _Reader:
    def __init__(self, root: str, earlier: Snapshot | None, algorithm: str) -> None:
        self.root = root
        self._earlier = earlier.files if earlier else {}
        self._algorithm = algorithm
        self._bytes_left = limits.HASHED_BYTES

    def read(self, path: str, committed: Version) -> FileState:
        full = f"{self.root}/{path}"
        try:
            info = os.lstat(full)
            if stat.S_ISDIR(info.st_mode):
                return _folder(full, committed)
            if stat.S_ISLNK(info.st_mode):
                target = os.fsencode(os.readlink(full))
                return FileState(Version(object_id(target, self._algorithm), SYMLINK), committed)
            return self._file(path, info, committed)
        except (FileNotFoundError, NotADirectoryError):
            return FileState(ABSENT, committed)

    def _file(self, path: str, info: os.stat_result, committed: Version) -> FileState:
        signature = f"{info.st_size}:{info.st_mtime_ns}:{info.st_ctime_ns}"
        mode = EXECUTABLE if info.st_mode & stat.S_IXUSR else REGULAR
        known = self._earlier.get(path)
        if known and known.signature == signature:
            return FileState(Version(known.present.id, mode), committed, signature)
        content = self._content(path, info)
        if content is None:
            return FileState(Version(signature, mode), committed, signature)
        is_fresh = time.time() - info.st_mtime <= _CLOCK_TICK_SECONDS  # it could change again with the same times
        return FileState(Version(object_id(content, self._algorithm), mode), committed, "" if is_fresh else signature)

    def _content(self, path: str, info: os.stat_result) -> bytes | None:
        if not stat.S_ISREG(info.st_mode) or info.st_size > min(limits.HASHED_FILE_BYTES, self._bytes_left):
            return None
        self._bytes_left -= info.st_size
        try:
            with open(f"{self.root}/{path}", "rb") as file:
                return file.read()
        except PermissionError:
            return None


def _folder(folder: str, committed: Version) -> FileState:
    nested = of_nested_repo(folder) if os.path.exists(f"{folder}/.git") else None
    state = FileState(Version(nested.id) if nested else ABSENT, committed)
    state.nested = nested
    return state


def of_nested_repo(folder: str) -> Snapshot:
    """A submodule, or a repo that lies untracked in this one."""
    try:
        return by_git(about_all_files(folder), None, _unless_ignored)
    except git.GitError:  # its files can still be watched
        return by_walking(folder, None, _unless_ignored)


def _unless_ignored(change: git.StatusEntry) -> bool:
    return not change.is_ignored
