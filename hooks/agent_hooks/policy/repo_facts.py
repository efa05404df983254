"""The facts that git and the session's records give: what exists nowhere else, and so could be lost."""

from __future__ import annotations

import os
import time

from ..model.effects import UNKNOWN
from ..model.git_effects import Commit, Stage, Stash
from ..support import git, git_files
from ..support.errors import FactError
from ..support.folders import is_build_output, is_regenerable
from ..support.paths import join, real, relative_to, within

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..model.git_effects import Clean, Save
    from ..project.places import Places
    from ..project.state import Session

_MOST_UNWATCHED = 1000
_BEYOND_BRANCHES = ("--not", "HEAD", "--remotes", "--tags")


class _Saved:
    """The paths in one repo that a command line has put somewhere safe."""

    def __init__(self, staged: set[str]) -> None:
        self.staged = staged
        self.committed: set[str] = set()
        self.stashed: set[str] = set()


class RepoFacts:
    """Paths are full ones. `saves` are the stagings, stashes and commits that the call has made by then."""

    def __init__(self, places: Places, session: Session, deadline: float) -> None:
        self._places = places
        self._session = session
        self._deadline = deadline
        self._tops: dict[str, str | None] = {}
        self._statuses: dict[tuple[str, ...], list[git.StatusEntry] | git.GitError] = {}
        self._unwatched: dict[str, list[git.StatusEntry]] = {}
        self._by_place: dict[tuple[object, ...], dict[str, list[git.StatusEntry]]] = {}
        self._tracked: dict[str, set[str]] = {}
        self._cleaned: dict[Clean, list[str]] = {}
        self._untracked_at_start: dict[str, set[str] | None] = {}

    def _seconds(self) -> float:
        return max(self._deadline - time.monotonic(), 1)

    def top_of(self, folder: str) -> str | None:
        """The top of the repo that holds the folder."""
        if folder not in self._tops:
            self._tops[folder] = git_files.top_level(folder)
            if self._tops[folder] is None and os.environ.get("GIT_DIR"):
                raise FactError("GIT_DIR names a repo somewhere else")
        return self._tops[folder]

    def lost_by_deleting(self, path: str, saves: Sequence[Save]) -> list[str]:
        """Changes, and untracked files from before the session."""
        tree = self._places.workspace_of(path)
        if tree is None or not os.path.lexists(path) or is_regenerable(relative_to(path, tree)):
            return []
        if top := self.top_of(os.path.dirname(path)):
            changes = self._changes_by_place(top, saves).get(relative_to(path, top), [])
            if not is_build_output(relative_to(path, tree)):  # so that the commonest delete starts git only once
                changes = changes + [edit for edit in self.edited_unwatched(top) if within(f"{top}/{edit.path}", path)]
        else:
            top, changes = tree, _files_without_git(tree, path)
        lost = {f"{top}/{change.path}": change for change in changes}
        return [file for file, change in lost.items() if not change.is_untracked or self._is_older(file, tree)]

    def unsaved(self, folder: str, pathspecs: Sequence[str], saves: Sequence[Save]) -> list[git.StatusEntry]:
        """The changes that exist nowhere else. Their paths are relative to the top of the repo."""
        changes = self._changes(folder, pathspecs)
        if not changes or not saves:
            return changes
        saved = self._saved(self.top_of(folder) or folder, saves)
        return [change for change in changes if change.path not in saved.committed and change.path not in saved.stashed]

    def is_only_on_disk(self, path: str, saves: Sequence[Save]) -> bool:
        """Whether git lacks what the file holds: it is changed, untracked or ignored."""
        top = self.top_of(os.path.dirname(path))
        if top is None:
            return True
        name = relative_to(path, top)
        if name in self._changes_by_place(top, ()):
            return name in self._changes_by_place(top, saves)
        return name not in self._tracked_in(top)

    def tracks(self, path: str) -> bool:
        """Whether git tracks the file, or one in the folder."""
        top = self.top_of(os.path.dirname(path))
        if top is None:
            return False
        name, tracked = relative_to(path, top), self._tracked_in(top)
        return name in tracked or (os.path.isdir(path) and any(file.startswith(f"{name}/") for file in tracked))

    def _tracked_in(self, top: str) -> set[str]:
        if top not in self._tracked:
            self._tracked[top] = set(git.entries(top, "ls-files", seconds=self._seconds()))
        return self._tracked[top]

    def edited_unwatched(self, top: str) -> list[git.StatusEntry]:
        """Edits that `git status` does not show, and that no stash or commit takes."""
        if top not in self._unwatched:
            listed = git.unwatched_files(top, self._seconds())
            files = [change for change in listed if os.path.isfile(f"{top}/{change.path}")]
            if len(files) > _MOST_UNWATCHED:
                raise FactError(f"git is told to overlook changes to {len(files):,} files")
            paths = [change.path for change in files]
            ids = git.ask(top, "hash-object", "--", *paths, seconds=self._seconds()).split() if paths else []
            self._unwatched[top] = [change for change, now in zip(files, ids) if now != change.committed_id]
        return self._unwatched[top]

    def has_stashes(self, top: str, saves: Sequence[Save]) -> bool:
        return bool(saves and self._saved(top, saves).stashed) or bool(self._ask(top, "stash", "list"))

    def own_branch(self, top: str) -> str:
        """The branch of a linked worktree."""
        return self._ask(top, "branch", "--show-current").strip() if git_files.is_linked_worktree(top) else ""

    def has_commits_of_its_own(self, top: str, branch: str, also_deleted: Sequence[str]) -> bool:
        elsewhere = ["--not", *(f"--exclude={name}" for name in also_deleted), "--branches", "--remotes", "--tags"]
        return bool(self._ask(top, "rev-list", "--ignore-missing", "-1", f"refs/heads/{branch}", *elsewhere, "--"))

    def is_merged(self, top: str, branch: str, also_deleted: Sequence[str]) -> bool:
        """Whether its changes are on a main branch, under other commits."""
        from ..support.git_merged import MergeCheck

        if time.monotonic() > self._deadline:
            raise git.GitError("there was no time left to ask git")
        return MergeCheck(top, self._seconds).is_merged(branch, also_deleted)

    def has_branches_to_lose(self, top: str) -> bool:
        return bool(self._ask(top, "rev-list", "--ignore-missing", "-1", "--branches", *_BEYOND_BRANCHES, "--"))

    def cleaned(self, clean: Clean, folder: str) -> list[str]:
        """The files and folders that it would remove."""
        if clean not in self._cleaned:
            self._cleaned[clean] = self._ask_what_is_cleaned(clean, folder)
        return self._cleaned[clean]

    def _ask_what_is_cleaned(self, clean: Clean, folder: str) -> list[str]:
        pathspecs = [pathspec for pathspec in clean.pathspecs if UNKNOWN not in pathspec]
        if self._is_refused(folder, pathspecs):
            return []
        args = [f"--exclude={pattern}" for pattern in clean.spared if UNKNOWN not in pattern]
        if clean.only_ignored:
            args += ["--ignored", "--exclude-standard"]
        elif not clean.takes_ignored:
            args.append("--exclude-standard")
        # Where ignored files are spared, an untracked folder may hold some, so its files are listed singly.
        if clean.takes_ignored or not clean.takes_folders:
            args.append("--directory")
        removed = []
        for entry in git.entries(folder, "ls-files", "--others", *args, "--", *pathspecs, seconds=self._seconds()):
            path = os.path.normpath(f"{folder}/{entry}")
            is_subfolder = entry.endswith("/") and path != folder
            if not is_subfolder or (clean.takes_folders and not os.path.exists(f"{path}/.git")):
                removed.append(path)
        return removed

    def _ask(self, folder: str, *args: str) -> str:
        return git.ask(folder, *args, seconds=self._seconds())

    def _is_refused(self, folder: str, pathspecs: Sequence[str]) -> bool:
        """Git does nothing at all when given an empty path, or one outside its repo."""
        top = self.top_of(folder) or folder
        leaving = [join(folder, pathspec) for pathspec in pathspecs if pathspec.startswith(("/", ".."))]
        return "" in pathspecs or not all(within(real(path), top) for path in leaving)

    def _changes(self, folder: str, pathspecs: Sequence[str] = ()) -> list[git.StatusEntry]:
        """Deleted files are left out: bringing one back loses nothing."""
        key = (folder, *pathspecs)
        if key not in self._statuses:
            try:
                self._statuses[key] = [] if self._is_refused(folder, pathspecs) else self._status(folder, pathspecs)
            except git.GitError as error:
                self._statuses[key] = error  # or each of a thousand paths would ask again
        answer = self._statuses[key]
        if isinstance(answer, git.GitError):
            raise git.GitError(str(answer))
        return answer

    def _status(self, folder: str, pathspecs: Sequence[str]) -> list[git.StatusEntry]:
        if time.monotonic() > self._deadline:
            raise git.GitError("there was no time left to ask git")
        status = git.status(folder, "--", *pathspecs, seconds=self._seconds())
        return [change for change in status.changes if not change.is_deletion]

    def _changes_by_place(self, top: str, saves: Sequence[Save]) -> dict[str, list[git.StatusEntry]]:
        """Under each file and each folder above it, since one call can ask about thousands of paths."""
        key = (top, *saves)
        if key not in self._by_place:
            by_place: dict[str, list[git.StatusEntry]] = {}
            for change in self.unsaved(top, (), saves):
                place = change.path.rstrip("/")
                while place:
                    by_place.setdefault(place, []).append(change)
                    place = place.rpartition("/")[0]
            self._by_place[key] = by_place
        return self._by_place[key]

    def _saved(self, top: str, saves: Sequence[Save]) -> _Saved:
        saved = _Saved({change.path for change in self._changes(top) if change.is_wholly_staged})
        for save in saves:
            folder = real(save.target) if save.resolved else ""
            if save.reverses and (not folder or self.top_of(folder) == top):
                saved.stashed.clear()
            elif not os.path.isdir(folder) or self.top_of(folder) != top:
                continue
            elif isinstance(save, Commit):
                saved.committed |= saved.staged
            elif isinstance(save, Stage):
                saved.staged |= self._reached(save, folder, saved.staged)
            elif isinstance(save, Stash):
                saved.stashed |= self._reached(save, folder, saved.staged)
        return saved

    def _reached(self, save: Save, folder: str, staged: set[str]) -> set[str]:
        return {
            change.path
            for change in self._changes(folder, save.pathspecs)
            if save.includes_untracked or not change.is_untracked or change.path in staged
        }

    def _is_older(self, path: str, tree: str) -> bool:
        """Whether an untracked file is from before this session. With no record of its start, all are."""
        checkout = self._places.tree_of(path)
        if is_regenerable(relative_to(path, checkout or tree)):
            return False
        if checkout is None:  # an added folder, of which the session keeps no list
            began = self._session.first_seen_at()
            return not began or os.lstat(path).st_mtime < began
        if checkout not in self._untracked_at_start:
            self._untracked_at_start[checkout] = self._session.untracked_at_start(checkout)
        at_start = self._untracked_at_start[checkout]
        return at_start is None or relative_to(path, checkout).rstrip("/") in at_start


def _files_without_git(tree: str, path: str) -> list[git.StatusEntry]:
    if not os.path.isdir(path):
        return [git.StatusEntry(relative_to(path, tree), git.UNTRACKED)]
    names = (relative_to(f"{folder}/{name}", tree) for folder, _, files in os.walk(path) for name in files)
    return [git.StatusEntry(name, git.UNTRACKED) for name in names if not is_build_output(name)]
