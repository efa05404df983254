"""A fingerprint of a working tree: its commit, and the content of each file that differs from it."""

from __future__ import annotations

import hashlib
import os
import stat
import time

from .. import git, jsonio
from ..folders import BUILD_OUTPUT, REGENERABLE, STATE, is_regenerable, relative_to, slashed
from ..store import digest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

LARGEST_FILE = 1_000_000
_MOST_HASHED = 2000
_MOST_WITHOUT_GIT = 50_000
_EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"
_CLOCK_TICK_SECONDS = 2  # the coarsest that file systems have


class Snapshot:
    def __init__(self, head: str, files: dict[str, list[str]], taken: float, **_: Any) -> None:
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
    wholly_ignored = status and any(not change.path for change in status.changes)
    listed = (
        status.changes if status and not wholly_ignored else [git.Change(p, "??") for p in _files_under(root, root)]
    )
    for change in listed:
        if (change.code in ("??", "!!") and is_regenerable(change.path)) or change.path.startswith(STATE):
            continue
        if counts(change.path, change.code == "!!"):
            inside = _files_under(f"{root}/{change.path}", root) if change.code == "!!" else ()
            now.changes += [git.Change(path, "!!") for path in inside] or [change]
    for number, change in enumerate(now.changes):
        known = earlier.files.get(change.path) if earlier else None
        content_id, signature = _identify(f"{root}/{change.path}", known, may_hash=number < _MOST_HASHED)
        committed_id = change.committed_id or now.files.get(change.path, ["", ""])[1]
        now.files[change.path] = [content_id, committed_id, signature]
    return now


def _files_under(folder: str, root: str) -> Iterator[str]:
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
            return take(path, None, lambda _, ignored: not ignored).id if os.path.exists(f"{path}/.git") else "", ""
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


def differences(root: str, old: Snapshot, new: Snapshot) -> dict[str, tuple[str, str]] | None:
    """Each changed path's old and new content id; None when the old commit is gone."""
    committed: dict[str, tuple[str, str]] = {}
    if old.head != new.head:
        heads = [old.head or _EMPTY_TREE, new.head or _EMPTY_TREE]
        raw = git.ask(root, "diff", "--raw", "-z", "--no-renames", "--no-abbrev", "--relative", *heads, "--")
        if raw is None:
            return None
        fields = raw.split("\0")
        for header, path in zip(fields[::2], fields[1::2]):
            before, after = (blob if blob.strip("0") else "" for blob in header.split()[2:4])
            committed[path] = before, after
    changed = {}
    for path in {*old.files, *new.files, *committed}:
        unmoved = (new.files.get(path) or old.files.get(path) or ["", ""])[1]
        before, after = committed.get(path, (unmoved, unmoved))
        before, after = old.files.get(path, [before])[0], new.files.get(path, [after])[0]
        if before != after:
            changed[path] = before, after
    return changed
