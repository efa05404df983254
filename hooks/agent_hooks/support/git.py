"""Asks git about a working tree. A failure is always raised, so that it never reads as "nothing there"."""

from __future__ import annotations

import os
import time

from . import spawn
from .errors import FactError
from .limits import GIT_SECONDS

# These would turn git from the folder that it is given to another repo or index, or change how it reads a path.
REDIRECTING_VARIABLES = (
    *("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX"),
    *("GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_NAMESPACE", "GIT_SHALLOW_FILE", "GIT_GRAFT_FILE", "GIT_CONFIG"),
    *("GIT_QUARANTINE_PATH", "GIT_CEILING_DIRECTORIES", "GIT_LITERAL_PATHSPECS"),
)
# A clone can bring a folder that looks like a bare repo, whose config names programs for git to run.
_NO_BARE_REPO = ("-c", "safe.bareRepository=explicit")
# Codes of a change, beside git's two letters for the index and the working tree.
UNTRACKED, IGNORED, SKIP_WORKTREE, ASSUME_UNCHANGED = "??", "!!", "skip-worktree", "assume-unchanged"


class GitError(FactError):
    pass


class Question:
    """Git starts on it at once, and works while the caller does."""

    def __init__(self, folder: str, *args: str, may_fetch: bool = True) -> None:
        self._subcommand = args[0]
        # Without the option, `git status` rewrites the index and can collide with the user's own git.
        command = ["git", "--no-optional-locks", *_NO_BARE_REPO, "-C", folder, *args]
        environment = {name: value for name, value in os.environ.items() if name not in REDIRECTING_VARIABLES}
        if not may_fetch:  # a partial clone would download, and store, the objects that it lacks
            environment.update(GIT_NO_LAZY_FETCH="1", GIT_ALLOW_PROTOCOL="")
        try:
            self._wait = spawn.start(command, environment)
        except OSError as error:
            raise _not_started(error) from None

    def answer(self, seconds: float = GIT_SECONDS, may_find_nothing: bool = False) -> bytes:
        """`may_find_nothing` is for a subcommand that says so by exiting with 1."""
        try:
            done = self._wait(seconds)
        except TimeoutError:
            raise GitError(f"`git {self._subcommand}` took more than {seconds:.0f} s") from None
        except OSError as error:
            raise _not_started(error) from None
        if done.exit_code and not (may_find_nothing and done.exit_code == 1):
            lines = done.stderr.decode(errors="replace").splitlines() or [f"exit code {done.exit_code}"]
            cause = next((line for line in lines if line.startswith("fatal:")), lines[0])
            raise GitError(f"`git {self._subcommand}` failed ({cause})")
        return done.stdout


def _not_started(error: OSError) -> GitError:
    return GitError(f"git could not be started ({error.strerror})")


def output(
    folder: str, *args: str, seconds: float = GIT_SECONDS, may_fetch: bool = True, may_find_nothing: bool = False
) -> bytes:
    return Question(folder, *args, may_fetch=may_fetch).answer(seconds, may_find_nothing)


def ask(folder: str, *args: str, seconds: float = GIT_SECONDS, may_fetch: bool = True) -> str:
    return os.fsdecode(output(folder, *args, seconds=seconds, may_fetch=may_fetch))


def entries(folder: str, subcommand: str, *args: str, seconds: float = GIT_SECONDS) -> list[str]:
    """The answer of a subcommand that takes `-z`."""
    return [entry for entry in ask(folder, subcommand, "-z", *args, seconds=seconds).split("\0") if entry]


class StatusEntry:
    """A path that differs from HEAD, or may."""

    def __init__(self, path: str, code: str, committed_id: str = "", committed_mode: str = "") -> None:
        self.path = path
        self.code = code
        self.committed_id = committed_id if committed_id.strip("0") else ""
        self.committed_mode = committed_mode

    @property
    def is_untracked(self) -> bool:
        return self.code == UNTRACKED

    @property
    def is_ignored(self) -> bool:
        return self.code == IGNORED

    @property
    def is_assumed_unchanged(self) -> bool:
        return self.code == ASSUME_UNCHANGED

    @property
    def is_staged(self) -> bool:
        return self.code.startswith(("A", "D", "M", "T"))

    @property
    def is_wholly_staged(self) -> bool:
        return self.code.endswith(".")

    @property
    def has_unstaged_edits(self) -> bool:
        return self.code.endswith(("M", "T"))

    @property
    def is_deletion(self) -> bool:
        return not self.code.strip(".D")


class Status:
    """Its paths are relative to the top of the repo."""

    def __init__(self, rows: list[str]) -> None:
        self.head = ""  # empty before the first commit
        self.branch = ""
        self.changes: list[StatusEntry] = []
        for row in rows:
            self._read(row)

    def _read(self, row: str) -> None:
        if row.startswith("# branch.oid ") and "(initial)" not in row:
            self.head = row.removeprefix("# branch.oid ")
        elif row.startswith("# branch.head "):
            self.branch = row.removeprefix("# branch.head ")
        elif row.startswith("? "):
            self.changes.append(StatusEntry(row[2:], UNTRACKED))
        elif row.startswith("! "):
            self.changes.append(StatusEntry(row[2:], IGNORED))
        elif row.startswith("1 "):
            _, code, _, committed_mode, _, _, committed_id, _, path = row.split(" ", 8)
            self.changes.append(StatusEntry(path, code, committed_id, committed_mode))
        elif row.startswith("u "):
            _, _, _, _, our_mode, _, _, _, our_id, _, path = row.split(" ", 10)
            self.changes.append(StatusEntry(path, "UU", our_id, our_mode))


class StatusQuestion(Question):
    def __init__(self, folder: str, *args: str) -> None:
        self.folder = folder
        self.asked_at = time.time()
        options = [
            "-z",
            "--porcelain=v2",
            "-b",
            "--no-ahead-behind",
            "--no-renames",
            "-uall",
            "--ignore-submodules=none",
        ]
        super().__init__(folder, "status", *options, *args)

    def status(self, seconds: float = GIT_SECONDS) -> Status:
        return Status(os.fsdecode(self.answer(seconds)).split("\0"))


def status(folder: str, *args: str, seconds: float = GIT_SECONDS) -> Status:
    return StatusQuestion(folder, *args).status(seconds)


def unwatched_files(folder: str, seconds: float = GIT_SECONDS) -> list[StatusEntry]:
    """The files under a folder that `status` never lists, changed or not. Their paths are relative to that folder."""
    found = []
    for row in entries(folder, "ls-files", "-v", "--stage", seconds=seconds):
        if row.startswith(("S", "s", "h")):
            about, _, path = row.partition("\t")
            tag, mode, blob_id, _ = about.split()
            if mode.startswith("100"):  # a regular file
                found.append(StatusEntry(path, ASSUME_UNCHANGED if tag == "h" else SKIP_WORKTREE, blob_id, mode))
    return found
