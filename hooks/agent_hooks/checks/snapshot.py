"""A fingerprint of a working tree: its commit, and the content of each file that differs from it."""

from __future__ import annotations

import hashlib
import os
import stat
import time

from .. import git, jsonio
from ..folders import BUILD_OUTPUT, REGENERABLE, STATE, is_regenerable, relative_to, slashed, within
from ..store import digest
from .shapes import NUMBER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    Differences = dict[str, tuple[str, str]]  # path: its old and its new content id

SNAPSHOT = {"head": str, "files": {str: (str, str, str)}, "taken": NUMBER}
LARGEST_FILE = 1_000_000
_MOST_HASHED = 2000
_MOST_WITHOUT_GIT = 50_000
_EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"
_OWN_MOVES = ("commit", "revert", "cherry-pick", "am")  # as the reflog words them
_CLOCK_TICK_SECONDS = 2  # the coarsest that file systems have


class Snapshot:
    def __init__(self, /, head: str, files: dict[str, list[str]], taken: float, **_: Any) -> None:
        self.head = head
        # For each path: its content id ("" if absent), its committed id, and its size and times.
        # An id is git's for the blob, so that committing a file does not change it.
        self.files = files
        self.taken = taken
        self.branch = ""
        self.changes: list[git.Change] = []

    @property
    def id(self) -> str:
        return digest(jsonio.dumps([self.head, sorted((path, entry[0]) for path, entry in self.files.items())]))

    @property
    def untracked(self) -> list[str]:
        return [change.path for change in self.changes if change.code == "??"]

    def record(self) -> dict[str, Any]:
        return {"head": self.head, "files": self.files, "taken": self.taken}


def take(root: str, earlier: Snapshot | None, counts: Callable[[str, bool], bool]) -> Snapshot:
    """`counts` picks among the paths, and is told whether git ignores each. `earlier` saves hashing again."""
    now = Snapshot("", {}, time.time())
    top = git.top_level(root)
    status = git.status(root, "--ignored=matching", "--", ".") if top else None
    if top and status:
        now.head, now.branch = status.head, status.branch
        for change in status.changes:
            change.path = relative_to(f"{top}/{change.path}", root).rstrip("/")
    if status and all(change.path for change in status.changes):
        listed = status.changes
    else:  # no git, or a repo above that ignores the whole project
        listed = [git.Change(path, "??") for path in files_under(root, root)]
    for change in listed:
        if (change.code in ("??", "!!") and is_regenerable(change.path)) or within(change.path, STATE):
            continue
        if counts(change.path, change.code == "!!"):
            inside = files_under(f"{root}/{change.path}", root) if change.code == "!!" else ()
            now.changes += [git.Change(path, "!!") for path in inside] or [change]
    for number, change in enumerate(now.changes):
        known = earlier.files.get(change.path) if earlier else None
        content_id, signature = _identify(f"{root}/{change.path}", known, may_hash=number < _MOST_HASHED)
        committed_id = change.committed_id or now.files.get(change.path, ["", ""])[1]
        now.files[change.path] = [content_id, committed_id, signature]
    return now


def files_under(folder: str, root: str) -> Iterator[str]:
    count = 0
    for parent, subfolders, names in os.walk(folder):
        subfolders[:] = sorted(set(subfolders) - REGENERABLE - BUILD_OUTPUT - {STATE, ".git"})
        yield from (relative_to(f"{slashed(parent)}/{name}", root) for name in sorted(names))
        if (count := count + len(names)) > _MOST_WITHOUT_GIT:
            return


def _identify(path: str, known: list[str] | None, may_hash: bool) -> tuple[str, str]:
    try:
        info = os.lstat(path)
        signature = f"{info.st_size}:{info.st_mtime_ns}:{info.st_ctime_ns}"
        if stat.S_ISDIR(info.st_mode):  # a submodule or a nested repo
            is_repo = os.path.exists(f"{path}/.git")
            return (take(path, None, lambda _, ignored: not ignored).id if is_repo else ""), ""
        if stat.S_ISLNK(info.st_mode):
            return blob_id(os.fsencode(os.readlink(path))), ""
        if known and known[2] == signature:
            return known[0], signature
        if not (may_hash and stat.S_ISREG(info.st_mode) and info.st_size <= LARGEST_FILE):
            return signature, signature
        with open(path, "rb") as file:
            content = file.read()
    except OSError:
        return "", ""
    # A file this fresh could change again without its times changing.
    return blob_id(content), signature if time.time() - info.st_mtime > _CLOCK_TICK_SECONDS else ""


def blob_id(content: bytes) -> str:
    return hashlib.sha1(b"blob %d\0%b" % (len(content), content), usedforsecurity=False).hexdigest()


def _between_commits(root: str, old: str, new: str) -> Differences | None:
    if old == new:
        return {}
    heads = [old or _EMPTY_TREE, new or _EMPTY_TREE]
    raw = git.ask(root, "diff", "--raw", "-z", "--no-renames", "--no-abbrev", "--relative", *heads, "--")
    if raw is None:
        return None
    fields = raw.split("\0")
    committed = {}
    for header, path in zip(fields[::2], fields[1::2]):
        before, after = (blob if blob.strip("0") else "" for blob in header.split()[2:4])
        committed[path] = before, after
    return committed


def arrived_with_commits(root: str, old: Snapshot, new: Snapshot) -> set[str]:
    """The paths that a checkout, a pull or the like changed between two looks. Others wrote those, whoever ran it."""
    if old.head == new.head:
        return set()
    moves = [line.partition(" ") for line in (git.ask(root, "reflog", "-50", "--format=%H %gs") or "").splitlines()]
    arrived: set[str] = set()
    for (after, _, action), (before, _, _) in zip(moves, [*moves[1:], (old.head, "", "")]):
        if not action.startswith(_OWN_MOVES):
            arrived.update(_between_commits(root, before, after) or ())
        if before == old.head:
            break
    return arrived - old.files.keys() - new.files.keys()


def differences(root: str, old: Snapshot, new: Snapshot) -> Differences | None:
    """None when the old commit is gone."""
    committed = _between_commits(root, old.head, new.head)
    if committed is None:
        return None
    changed = {}
    for path in {*old.files, *new.files, *committed}:
        unmoved = (new.files.get(path) or old.files.get(path) or ["", ""])[1]
        before, after = committed.get(path, (unmoved, unmoved))
        before, after = old.files.get(path, [before])[0], new.files.get(path, [after])[0]
        if before != after:
            changed[path] = before, after
    return changed
