"""Whether a branch's changes are on a main branch, though its commits are not: after a squash or a rebase merge.

It compares patches. A trial merge would write objects into the repo, and fail once the same lines had changed again.
"""

from __future__ import annotations

from . import git

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    Patch = dict[str, "FileChange"]  # by the line that names the file

_MAIN_NAMES = ("main", "master", "trunk", "develop", "HEAD")
_MOST_COMMITS = 1000
_MOST_PATHSPECS = 500
# Whatever the user's settings say. Without context, a patch is the same wherever in the file it has landed.
_PATCH = (
    *("-p", "-U0", "--inter-hunk-context=0", "--full-index", "--no-renames", "--no-color", "--no-ext-diff"),
    *("--no-textconv", "--submodule=short", "--ignore-submodules=none"),
)


class FileChange:
    def __init__(self, text: str) -> None:
        header, _, hunks = text.partition("\n@@")
        self.blob = self.mode = ""  # what the file is afterwards
        for line in header.split("\n"):
            if line.startswith("index "):
                self.blob, _, mode = line.partition("..")[2].partition(" ")
                self.mode = mode or self.mode
            elif line.startswith(("new mode ", "new file mode ")):
                self.mode = line.rpartition(" ")[2]
        self.lines = [line for line in hunks.split("\n") if line.startswith(("+", "-", "\\"))]

    def does_the_same_as(self, other: FileChange) -> bool:
        return self.mode == other.mode and (self.blob == other.blob or (bool(self.lines) and self.lines == other.lines))


class MergeCheck:
    def __init__(self, top: str, seconds_left: Callable[[], float]) -> None:
        self._top = top
        self._seconds_left = seconds_left

    def is_merged(self, branch: str, also_deleted: Sequence[str]) -> bool:
        return any(self._has_landed(f"refs/heads/{branch}", main) for main in self._main_tips(also_deleted))

    def _main_tips(self, deleted: Sequence[str]) -> list[str]:
        """The branch that is checked out counts as one too."""
        rows = self._ask("for-each-ref", "--format=%(objectname) %(refname) %(HEAD)", "refs/heads", "refs/remotes")
        tips = []
        for row in rows.splitlines():
            tip, ref, *is_checked_out = row.split()
            _, place, name = ref.split("/", 2)
            if place == "heads" and name in deleted:
                continue
            if is_checked_out or (name if place == "heads" else name.partition("/")[2]) in _MAIN_NAMES:
                tips.append(tip)
        return list(dict.fromkeys(tips))

    def _has_landed(self, branch: str, main: str) -> bool:
        commits = self._ask("rev-list", "--parents", f"{main}..{branch}", "--").splitlines()
        if any(" " not in commit for commit in commits):
            return False  # it has a root of its own
        has_merges = any(commit.count(" ") > 1 for commit in commits)
        whole = _patch(self._ask("diff", *_PATCH, f"{main}...{branch}", "--"))
        if not whole and has_merges:
            return True  # the main branch was merged back into it
        names = set(self._log("--name-only", "--no-renames", "--format=", "-z", f"{main}..{branch}", "--").split("\0"))
        pathspecs = [f":(literal){name}" for name in names if name] if len(names) <= _MOST_PATHSPECS else []
        landed = self._patches(f"-{_MOST_COMMITS}", "--full-history", f"{branch}..{main}", "--", *pathspecs)
        own = self._patches(f"{main}..{branch}", "--")

        def is_on_main(file: str, change: FileChange) -> bool:
            return any(file in patch and change.does_the_same_as(patch[file]) for patch in landed)

        steps = [(file, is_on_main(file, change)) for patch in own for file, change in patch.items()]
        if steps and not has_merges and all(has_landed for _, has_landed in steps):
            return True
        takes_back_what_landed = any(has_landed and file not in whole for file, has_landed in steps)
        return bool(whole) and not takes_back_what_landed and all(is_on_main(*item) for item in whole.items())

    def _patches(self, *args: str) -> list[Patch]:
        return [_patch(text) for text in self._log(*_PATCH, "--format=%x00", *args).split("\n\0")]

    def _log(self, *args: str) -> str:
        return self._ask("log", "--no-show-signature", "--no-follow", "--no-merges", *args)

    def _ask(self, *args: str) -> str:
        return git.ask(self._top, *args, seconds=self._seconds_left(), may_fetch=False)


def _patch(text: str) -> Patch:
    files = f"\n{text}".split("\ndiff --git ")[1:]
    return {file.partition("\n")[0]: FileChange(file) for file in files}
