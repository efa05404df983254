"""Asks git what a delete or a discard would lose. Loaded only when a call needs it."""

from __future__ import annotations

import os

from .. import git
from ..effects import UNKNOWN, Effect
from ..folders import BUILD_OUTPUT, is_regenerable, real, relative_to
from .paths import SameCall, judge_change
from .places import forms_of
from .rules import Finding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..session import Session
    from .places import Places


class _Saved:
    """The paths in one repo that the command line has put somewhere safe so far."""

    def __init__(self, staged: set[str]) -> None:
        self.staged = staged
        self.committed: set[str] = set()
        self.stashed: set[str] = set()


class Losses:
    def __init__(self, places: Places, session: Session, saves: list[Effect]) -> None:
        self.places, self.session = places, session
        self._saves = saves  # the judge adds each stash and commit; git is asked only if a loss follows
        self._saved: dict[str, _Saved] = {}
        self._changes: dict[tuple[str, ...], list[git.Change]] = {}
        self._by_place: dict[str, dict[str, list[git.Change]]] = {}
        self._older: dict[str, set[str] | None] = {}

    def judge_delete(self, effect: Effect) -> Finding | None:
        path = forms_of(effect.target, follow=False)[-1]
        if UNKNOWN in path:
            return self._judge_unresolved(effect, path)
        lost = self._lost_by_deleting(path)
        return Finding("delete.uncommitted", effect, self._would_lose(lost)) if lost else None

    def _judge_unresolved(self, effect: Effect, path: str) -> Finding | None:
        """`build/$X` is harmless if even all of `build` would be."""
        folder = os.path.dirname(path.partition(UNKNOWN)[0])
        could_be_vital = os.path.basename(path) == UNKNOWN and self.places.is_vital(folder)
        if folder and self.places.is_scratch(path) and not could_be_vital:
            return None
        whole = Effect("delete", folder, recursive=True)
        if folder and not judge_change(whole, self.places, SameCall([])) and not self._lost_by_deleting(folder):
            return None
        return Finding("delete.unresolved", effect, "what it deletes depends on a value that is not known beforehand")

    def _lost_by_deleting(self, path: str) -> list[str]:
        tree = self.places.tree_of(path)
        if tree is None or not os.path.lexists(path) or is_regenerable(relative_to(path, tree)):
            return []
        top = git.top_level(os.path.dirname(path))
        touched = self._unsaved_under(top, path) if top else _files_without_git(tree, path)
        base = top or tree
        return [f"{base}/{c.path}" for c in touched if c.code != "??" or self._is_older(f"{base}/{c.path}")]

    def _status(self, folder: str, *pathspecs: str) -> list[git.Change]:
        """Deleted files are left out: bringing one back loses nothing."""
        key = (folder, *pathspecs)
        if key not in self._changes:
            status = git.status(folder, "--", *pathspecs)
            self._changes[key] = [change for change in status.changes if change.code.strip(".D")] if status else []
        return self._changes[key]

    def _unsaved(self, folder: str, *pathspecs: str) -> list[git.Change]:
        """The changes that exist nowhere else, after any stash or commit earlier on the same command line."""
        self._replay_saves()
        changes, saved = self._status(folder, *pathspecs), self._saved.get(git.top_level(folder) or "")
        return [c for c in changes if not saved or (c.path not in saved.committed and c.path not in saved.stashed)]

    def _unsaved_under(self, top: str, path: str) -> list[git.Change]:
        """From an index by file and folder, since one `git clean` or `find` can ask about thousands of paths."""
        self._replay_saves()
        if top not in self._by_place:
            index = self._by_place[top] = {}
            for change in self._unsaved(top):
                place = change.path.rstrip("/")
                while place:
                    index.setdefault(place, []).append(change)
                    place = place.rpartition("/")[0]
        return self._by_place[top].get(relative_to(path, top), [])

    def _replay_saves(self) -> None:
        for save in self._saves:
            self._by_place.clear()
            folder = real(save.target)
            if not (top := git.top_level(folder)):
                continue
            if top not in self._saved:
                self._saved[top] = _Saved({change.path for change in self._status(top) if change.code[1] == "."})
            saved = self._saved[top]
            action, _, which = save.detail.partition(" ")
            if action == "commit":
                saved.committed |= saved.staged
            elif action == "unstash":
                saved.stashed.clear()
            else:
                reached = self._status(folder, *save.args)
                paths = {c.path for c in reached if which == "all" or c.code != "??" or c.path in saved.staged}
                (saved.staged if action == "stage" else saved.stashed).update(paths)
        self._saves.clear()

    def _is_older(self, path: str) -> bool:
        """Whether an untracked file is from before this session. With no record of its start, all are."""
        tree = self.places.tree_of(path) or os.path.dirname(path)
        if tree not in self._older:
            self._older[tree] = self.session.untracked_at_start(tree)
        older, relative = self._older[tree], relative_to(path, tree).rstrip("/")
        return not is_regenerable(relative) and (older is None or relative in older)

    def _would_lose(self, paths: list[str]) -> str:
        from ..masking import listing

        return f"it would lose uncommitted work in {listing([self.places.project.display(path) for path in paths])}"

    def judge_discard(self, effect: Effect) -> Finding | None:
        if UNKNOWN in effect.target:
            scratch = self.places.is_scratch(effect.target)
            return None if scratch else Finding("git.discard", effect, "it discards work in a repo that is not known")
        folder = real(effect.target)
        top = git.top_level(folder) if os.path.isdir(folder) and not self.places.is_scratch(folder) else None
        if top is None:
            return None
        if effect.detail == "stashes":
            self._replay_saves()
            made_here = top in self._saved and self._saved[top].stashed
            stashed = made_here or git.ask(folder, "stash", "list")
            return Finding("git.drop-stash", effect, "it throws away stashed work") if stashed else None
        if effect.detail == "branches":
            return self._judge_branches(effect, folder)
        if effect.detail.startswith("untracked"):
            return self._judge_clean(effect, folder)
        pathspecs = [] if any(UNKNOWN in arg for arg in effect.args) else effect.args
        lost = [f"{top}/{c.path}" for c in self._unsaved(folder, *pathspecs) if _is_discarded(c, effect.detail)]
        return Finding("git.discard", effect, self._would_lose(lost)) if lost else None

    def _judge_branches(self, effect: Effect, folder: str) -> Finding | None:
        excluded = [f"--exclude={name}" for name in effect.args]
        for name in effect.args:
            elsewhere = ["--not", *excluded, "--branches", "--remotes", "--tags"]
            if git.ask(folder, "rev-list", "-1", f"refs/heads/{name}", *elsewhere, "--"):
                return Finding("git.discard", effect, f"{name} has commits that are on no other branch")
        return None

    def _judge_clean(self, effect: Effect, folder: str) -> Finding | None:
        args = [arg for arg in effect.args if UNKNOWN not in arg]
        # Where ignored files are spared, an untracked folder may hold some, so its files are listed singly.
        spares_ignored = "--exclude-standard" in args and "--ignored" not in args
        by_folder = [] if spares_ignored and effect.detail == "untracked" else ["--directory"]
        entries = (git.ask(folder, "ls-files", "-z", "--others", *by_folder, *args) or "").split("\0")
        lost, findings = [], []
        for entry in filter(None, entries):
            path = f"{folder}/{entry}".rstrip("/").removesuffix("/.")
            is_subfolder = entry.endswith("/") and entry != "./"
            if is_subfolder and (effect.detail == "untracked files" or os.path.exists(f"{path}/.git")):
                continue
            removal = Effect("delete", path, recursive=True)
            removal.argv, removal.source = effect.argv, effect.source
            findings.append(judge_change(removal, self.places, SameCall([])))
            lost += self._lost_by_deleting(path)
        # A secret comes first: it is the loss that the user most needs to hear of.
        guarded = max(filter(None, findings), key=lambda finding: finding.rule == "paths.protected", default=None)
        return guarded or (Finding("git.discard", effect, self._would_lose(lost)) if lost else None)


def _is_discarded(change: git.Change, which: str) -> bool:
    if which == "unstaged":
        return change.code[1] in "MT"
    return which == "worktree" or change.code != "??"


def _files_without_git(tree: str, path: str) -> list[git.Change]:
    names = (relative_to(f"{folder}/{name}", tree) for folder, _, files in os.walk(path) for name in files)
    found = [name for name in names if BUILD_OUTPUT.isdisjoint(name.split("/"))]
    return [git.Change(name, "??") for name in (found if os.path.isdir(path) else [relative_to(path, tree)])]
