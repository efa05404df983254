"""What git would throw away or put somewhere safe. The target is the folder that git runs in."""

from __future__ import annotations

from .effects import Effect

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


class Discard(Effect):
    kind = "discard"

    def __init__(self, folder: str) -> None:
        self.target = folder


class DiscardChanges(Discard):
    """A reset, a checkout or a restore. With no `pathspecs` it reaches the whole repo."""

    def __init__(self, folder: str, pathspecs: Sequence[str] = (), includes_staged: bool = True) -> None:
        self.target = folder
        self.pathspecs = pathspecs
        self.includes_staged = includes_staged

    def describe(self) -> str:
        return "changes" if self.includes_staged else "unstaged"


class Clean(Discard):
    def __init__(
        self,
        folder: str,
        pathspecs: Sequence[str],
        *,
        spared: Sequence[str],  # patterns
        takes_folders: bool,
        takes_ignored: bool,
        only_ignored: bool,
    ) -> None:
        self.target = folder
        self.pathspecs = pathspecs
        self.spared = spared
        self.takes_folders = takes_folders
        self.takes_ignored = takes_ignored
        self.only_ignored = only_ignored

    def describe(self) -> str:
        return "untracked" if self.takes_folders else "untracked files"


class RemoveWorktree(Discard):
    def __init__(self, folder: str, with_branch: bool = False) -> None:
        self.target = folder
        self.with_branch = with_branch

    def describe(self) -> str:
        return "worktree"


class DeleteBranches(Discard):
    def __init__(self, folder: str, names: Sequence[str]) -> None:
        self.target = folder
        self.names = names

    def describe(self) -> str:
        return "branches"


class DropStashes(Discard):
    def describe(self) -> str:
        return "stashes"


class Save(Effect):
    kind = "save"
    reverses = False  # it takes back earlier saves, and so counts even where it may not run

    def __init__(self, folder: str, pathspecs: Sequence[str] = (), includes_untracked: bool = False) -> None:
        self.target = folder
        self.pathspecs = pathspecs
        self.includes_untracked = includes_untracked


class Stage(Save):
    def describe(self) -> str:
        return "stage all" if self.includes_untracked else "stage tracked"


class Stash(Save):
    def describe(self) -> str:
        return "stash all" if self.includes_untracked else "stash tracked"


class Commit(Save):
    def describe(self) -> str:
        return "commit"


class Unstash(Save):
    reverses = True

    def describe(self) -> str:
        return "unstash"


class Unstage(Effect):
    """With no `pathspecs`, all that was staged. A revision may be among them."""

    kind = "unstage"

    def __init__(self, folder: str, pathspecs: Sequence[str]) -> None:
        self.target = folder
        self.pathspecs = pathspecs


class Push(Effect):
    """Commits go out, or a pull request is opened for them."""

    kind = "push"

    def __init__(self, folder: str) -> None:
        self.target = folder


class AddWorktree(Effect):
    """The target is the new worktree."""

    kind = "worktree"

    def __init__(self, path: str) -> None:
        self.target = path
