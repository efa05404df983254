"""Whether a program has a database open. Writing over it then would corrupt it, or be lost."""

from __future__ import annotations

import contextlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

from .worth import DATABASE_ENDINGS, is_database


def is_open_database(path: str) -> bool:
    if os.path.islink(path) or not os.path.isfile(path) or not (path.endswith(DATABASE_ENDINGS) or is_database(path)):
        return False
    return _is_locked(path) or _is_open(path)


def _is_locked(path: str) -> bool:
    """A lock shows even where its holder runs in a container, or as another user."""
    if sys.platform == "win32":
        return False  # there, replacing an open file fails by itself
    import fcntl

    with contextlib.suppress(PermissionError), open(path, "rb+") as file:
        try:
            fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            return True
        except OSError:
            pass  # this file system has no locks
    return False


def _is_open(path: str) -> bool:
    """An idle connection may hold no lock."""
    if os.path.isdir("/proc/self/fd"):
        return any(path in _open_files(process) for process in Path("/proc").glob("[0-9]*"))
    lsof = shutil.which("lsof")
    return lsof is not None and bool(subprocess.run([lsof, "-t", "--", path], capture_output=True, check=False).stdout)


def _open_files(process: Path) -> set[str]:
    found = set()
    with contextlib.suppress(OSError):  # it has ended, or is another user's
        for descriptor in (process / "fd").iterdir():
            with contextlib.suppress(FileNotFoundError):
                found.add(os.readlink(descriptor))
    return found
