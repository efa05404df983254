"""Reads and writes the files under the state folder, and follows no link there."""

from __future__ import annotations

import os
import stat

from ...support import jsonio
from ...support.errors import FactError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    from ...support.records import Record

    Parsed = TypeVar("Parsed")

FORMAT = 1
NO_LINK = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_BINARY", 0)


class StateError(FactError):
    pass


def append_line(path: str, line: str) -> int:
    """One write to a private file, so that lines from parallel hooks never mix. Returns the file's size."""
    with open(os.open(path, os.O_RDWR | os.O_APPEND | os.O_CREAT | NO_LINK, 0o600), "rb+") as file:
        file.seek(max(file.seek(0, os.SEEK_END) - 1, 0))
        cut_short = file.read(1) not in (b"", b"\n")  # by a full disk, say
        file.write(f"\n{line}\n".encode() if cut_short else f"{line}\n".encode())
        return file.tell()


class StateFiles:
    """A name is a path inside the folder. A failed write raises StateError; a link counts as missing."""

    def __init__(self, folder: str, project_root: str) -> None:
        self.folder = folder
        self._project_root = project_root
        self._real_folders = {""}  # those that have been seen to be no link

    def path(self, name: str) -> str:
        return f"{self.folder}/{name}"

    def info(self, name: str) -> os.stat_result | None:
        try:
            if not self._is_real_folder(os.path.dirname(name)):
                return None
            info = os.lstat(self.path(name))
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise self._failure("read", error) from None
        return None if stat.S_ISLNK(info.st_mode) else info

    def _is_real_folder(self, name: str) -> bool:
        if name not in self._real_folders and (info := self.info(name)) and stat.S_ISDIR(info.st_mode):
            self._real_folders.add(name)
        return name in self._real_folders

    def has(self, name: str) -> bool:
        return self.info(name) is not None

    def modified_at(self, name: str) -> float:
        """By the file system's clock; 0 if it is missing."""
        info = self.info(name)
        return info.st_mtime if info else 0

    def names(self, folder: str) -> list[str]:
        try:
            return sorted(os.listdir(self.path(folder))) if self._is_real_folder(folder) else []
        except OSError as error:
            raise self._failure("read", error) from None

    def read(self, name: str) -> bytes | None:
        info = self.info(name)
        if info is None or not stat.S_ISREG(info.st_mode):
            return None
        try:
            with open(os.open(self.path(name), os.O_RDONLY | NO_LINK), "rb") as file:
                return file.read()
        except FileNotFoundError:
            return None
        except OSError as error:
            raise self._failure("read", error) from None

    def lines(self, name: str) -> list[str]:
        return (self.read(name) or b"").decode(errors="replace").splitlines()

    def prepare(self, name: str) -> str:
        """The path of `name`, with its folders made."""
        try:
            if not os.path.lexists(self.path(".gitignore")):
                if os.path.isdir(self._project_root):  # a deleted project is not made again
                    os.makedirs(self.folder, 0o700, exist_ok=True)
                append_line(self.path(".gitignore"), "*")
            self._make_folder(os.path.dirname(name))
        except OSError as error:
            raise self._failure("write to", error) from None
        return self.path(name)

    def _make_folder(self, name: str) -> None:
        if self._is_real_folder(name):
            return
        self._make_folder(os.path.dirname(name))
        try:
            os.mkdir(self.path(name), 0o700)
        except FileExistsError:
            if not self._is_real_folder(name):  # else a parallel hook was quicker
                raise StateError(f"{self._shown()}{name} is a link or a file, and should be a folder") from None

    def write(self, name: str, content: bytes) -> None:
        path = self.prepare(name)
        draft = f"{path}.{os.urandom(4).hex()}.tmp"
        try:
            with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL | NO_LINK, 0o600), "wb") as file:
                file.write(content)
            os.replace(draft, path)
        except OSError as error:
            if os.path.lexists(draft):
                os.unlink(draft)
            raise self._failure("write to", error) from None

    def append(self, name: str, line: str) -> int:
        try:
            return append_line(self.prepare(name), line)
        except OSError as error:
            raise self._failure("write to", error) from None

    def touch(self, name: str) -> None:
        try:
            if self.has(name):
                os.utime(self.path(name))
                return
        except OSError:
            pass  # it has just gone, or is another user's; writing says which
        self.write(name, b"")

    def remove(self, name: str) -> bool:
        """True for exactly one of several hooks that try at once."""
        try:
            if not self.has(name):
                return False
            os.unlink(self.path(name))
        except FileNotFoundError:
            return False
        except OSError as error:
            raise self._failure("write to", error) from None
        return True

    def remove_folder(self, name: str) -> None:
        """Raises OSError unless it is empty."""
        os.rmdir(self.path(name))
        self._real_folders.discard(name)

    def _shown(self) -> str:
        return self.folder.removeprefix(f"{self._project_root}/") + "/"

    def _failure(self, action: str, error: OSError) -> StateError:
        return StateError(f"agent-hooks cannot {action} {self._shown()} ({error.strerror})")


class Slot:
    """The place of one JSON record."""

    def __init__(self, files: StateFiles, name: str) -> None:
        self._files = files
        self._name = f"{name}.json"

    def load(self, parse: Callable[[Record], Parsed]) -> Parsed | None:
        """None when it is missing, damaged or from a later format."""
        content = self._files.read(self._name)
        try:
            record = jsonio.loads(content.decode()) if content else {}
            return parse(record) if isinstance(record, dict) and record.get("format") == FORMAT else None
        except (ValueError, TypeError, LookupError):
            return None

    def save(self, record: Record) -> None:
        self._files.write(self._name, (jsonio.dumps({**record, "format": FORMAT}) + "\n").encode())

    def saved_at(self) -> float:
        return self._files.modified_at(self._name)

    def remove(self) -> bool:
        return self._files.remove(self._name)
