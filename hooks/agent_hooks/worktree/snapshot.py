"""A fingerprint of a working tree: its commit, and the content of each file that differs from it."""

from __future__ import annotations

from ..support import jsonio
from ..support.records import as_number, as_record, as_text, as_texts, digest, new_hasher

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..support.records import Record

REGULAR, EXECUTABLE, SYMLINK = "100644", "100755", "120000"  # as git writes them


def object_id(content: bytes, algorithm: str, kind: bytes = b"blob") -> str:
    """The id that git would give it, so that committing a file does not change its id."""
    hasher = object_hasher(len(content), algorithm, kind)
    hasher.update(content)
    return str(hasher.hexdigest())


def object_hasher(size: int, algorithm: str, kind: bytes = b"blob") -> Any:
    hasher = new_hasher(algorithm, size)
    hasher.update(b"%b %d\0" % (kind, size))
    return hasher


def is_object_id(text: str) -> bool:
    return len(text) in (40, 64) and not text.strip("0123456789abcdef")


def algorithm_of(some_id: str) -> str:
    return "sha256" if len(some_id) == 64 else "sha1"


class Version:
    """One state of a file. Its `id` is git's for the content, or its size and times where it was too large to read."""

    def __init__(self, id: str = "", mode: str = "") -> None:
        self.id = id  # empty where there is no file
        self.mode = mode if id else ""  # empty where it is not known

    def same_as(self, other: Version) -> bool:
        return self.id == other.id and (self.mode == other.mode or not self.mode or not other.mode)


ABSENT = Version()


class FileState:
    def __init__(self, present: Version, committed: Version, signature: str = "") -> None:
        self.present = present
        self.committed = committed
        self.signature = signature  # its size and times, by which an unchanged file is not read again
        self.nested: Snapshot | None = None  # of a repo that lies here, in a snapshot that has just been taken

    @classmethod
    def from_record(cls, saved: object) -> FileState:
        present_id, committed_id, signature, *modes = as_texts(saved)
        present_mode, committed_mode = modes or ("", "")  # release 0.1 kept none
        return cls(Version(present_id, present_mode), Version(committed_id, committed_mode), signature)

    def record(self) -> list[str]:
        return [self.present.id, self.committed.id, self.signature, self.present.mode, self.committed.mode]


class Snapshot:
    def __init__(self, head: str, files: dict[str, FileState], taken: float) -> None:
        self.head = head  # empty without git, and before the first commit
        self.files = files
        self.taken = taken
        # Only a snapshot that has just been taken knows these.
        self.branch = ""
        self.uncommitted: list[str] = []
        self.untracked: list[str] = []
        self.ignored: list[str] = []  # those among its files
        self.all_ignored: list[str] = []  # as git lists them: a folder stands for all in it
        self.algorithm = "sha1"
        self.shortfall = ""  # why it was taken without git, or does not hold every file

    @classmethod
    def from_record(cls, saved: object) -> Snapshot:
        record = as_record(saved)
        head = as_text(record["head"])
        if head and not is_object_id(head):  # it is handed to git
            raise ValueError("not a commit")
        files = {path: FileState.from_record(state) for path, state in as_record(record["files"]).items()}
        return cls(head, files, as_number(record["taken"]))

    def record(self) -> Record:
        files = {path: state.record() for path, state in self.files.items()}
        return {"head": self.head, "files": files, "taken": self.taken}

    @property
    def id(self) -> str:
        versions = sorted((path, state.present.id, state.present.mode) for path, state in self.files.items())
        return digest(jsonio.dumps([self.head, versions]))

    def only(self, paths: list[str]) -> Snapshot:
        """What a later comparison needs of these paths."""
        files = {path: FileState(self.files[path].present, self.files[path].committed) for path in paths}
        return Snapshot(self.head, files, self.taken)
