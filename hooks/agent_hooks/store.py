"""The files under .hook-state/. A failed write is reported by its result, never raised."""

from __future__ import annotations

import os
import sys
import time

from . import jsonio
from .folders import STATE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FORMAT = 1
KEEP_SECONDS = 14 * 24 * 3600
_PRUNED_FOLDERS = ("sessions", "trees", "snapshots", "originals")
_BINARY = getattr(os, "O_BINARY", 0)


def digest(text: str) -> str:
    import hashlib

    return hashlib.sha256(text.encode("utf-8", "backslashreplace")).hexdigest()[:20]


def append_line(path: str, line: str) -> None:
    """One write to a private file, so that lines from parallel hooks never mix."""
    descriptor = os.open(path, os.O_RDWR | os.O_APPEND | os.O_CREAT | _BINARY, 0o600)
    with open(descriptor, "rb+", buffering=0) as file:
        file.seek(max(file.seek(0, os.SEEK_END) - 1, 0))
        cut_short = file.read(1) not in (b"", b"\n")  # by a full disk, say
        file.write(b"\n" * cut_short + line.encode(errors="replace") + b"\n")


class Store:
    def __init__(self, root: str) -> None:
        self.redirected = os.environ.get("AGENT_HOOKS_STATE_DIR", "")
        self.folder = self.redirected or f"{root}/{STATE}"

    def path(self, name: str) -> str:
        return f"{self.folder}/{name}"

    def has(self, name: str) -> bool:
        return os.path.exists(self.path(name))

    def prepare(self, name: str) -> str:
        """The path of `name`, with its folder made. A deleted project is not made again."""
        if not self.has(".gitignore"):
            if os.path.isdir(os.path.dirname(self.folder)):
                os.makedirs(self.folder, 0o700, exist_ok=True)
            append_line(self.path(".gitignore"), "*")
        os.makedirs(os.path.dirname(self.path(name)), 0o700, exist_ok=True)
        return self.path(name)

    def read(self, name: str, last_bytes: int = 0) -> bytes | None:
        try:
            with open(self.path(name), "rb") as file:
                if last_bytes:
                    file.seek(max(file.seek(0, os.SEEK_END) - last_bytes, 0))
                return file.read()
        except OSError:
            return None

    def write(self, name: str, content: bytes) -> bool:
        try:
            draft = f"{self.prepare(name)}.{os.urandom(4).hex()}.tmp"
            with open(os.open(draft, os.O_WRONLY | os.O_CREAT | _BINARY, 0o600), "wb") as file:
                file.write(content)
            os.replace(draft, self.path(name))
        except OSError:
            return False
        return True

    def load(self, name: str) -> dict[str, Any]:
        """A saved record; empty when it is missing, corrupt or from a later format."""
        content = self.read(name)
        try:
            record = jsonio.loads(content.decode()) if content else None
        except ValueError:
            return {}
        return record if isinstance(record, dict) and record.get("format") == FORMAT else {}

    def save(self, name: str, record: dict[str, Any]) -> bool:
        return self.write(name, (jsonio.dumps({**record, "format": FORMAT}) + "\n").encode())

    def append(self, name: str, line: str) -> bool:
        try:
            append_line(self.prepare(name), line)
        except OSError:
            return False
        return True

    def lines(self, name: str, last_bytes: int = 0) -> list[str]:
        return (self.read(name, last_bytes) or b"").decode(errors="replace").splitlines()

    def touch(self, name: str) -> bool:
        try:
            os.utime(self.path(name))
        except OSError:
            return self.write(name, b"")
        return True

    def remove(self, name: str) -> bool:
        """True for exactly one of several hooks that try at once."""
        try:
            os.unlink(self.path(name))
        except OSError:
            return False
        return True

    def names(self, folder: str) -> list[str]:
        try:
            return sorted(os.listdir(self.path(folder)))
        except OSError:
            return []

    def age(self, name: str) -> float:
        try:
            return time.time() - os.stat(self.path(name)).st_mtime
        except OSError:
            return float("inf")

    def prune(self) -> None:
        for name in [f"{folder}/{entry}" for folder in _PRUNED_FOLDERS for entry in self.names(folder)]:
            if self.age(name) > KEEP_SECONDS and not self.remove(name):
                import shutil

                shutil.rmtree(self.path(name), ignore_errors=True)


class Lock:
    """Shared between processes; the system frees it if its holder dies. `held` is false after waiting in vain."""

    def __init__(self, store: Store, name: str, wait_seconds: float = 5) -> None:
        self.store, self.name, self.wait_seconds = store, name, wait_seconds
        self.descriptor: int | None = None
        self.held = True

    def __enter__(self) -> Lock:
        try:
            self.descriptor = os.open(self.store.prepare(f"{self.name}.lock"), os.O_RDWR | os.O_CREAT, 0o600)
        except OSError:
            return self  # nothing can be written here, so there is nothing to protect
        give_up = time.monotonic() + self.wait_seconds
        while not _try_lock(self.descriptor):
            if time.monotonic() > give_up:
                self.held = False
                break
            time.sleep(0.01)
        return self

    def __exit__(self, *_: object) -> None:
        if self.descriptor is not None:
            os.close(self.descriptor)


def _try_lock(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        return False
    return True
