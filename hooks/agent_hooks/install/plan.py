"""File changes that are worked out in full before any is made, so that an error leaves everything untouched."""

from __future__ import annotations

import difflib
import os
import shutil
import time
from collections.abc import Callable
from pathlib import Path

from ..project.state import State
from ..project.state.location import user_folder
from ..support.masking import mask


class Plan:
    def __init__(self, root: Path, force: bool = False) -> None:
        self.root = root
        self.force = force  # the user's edits to the copy give way
        self.contents: dict[str, bytes | None] = {}  # None removes the file
        self.backups: dict[str, bytes] = {}  # each host's settings as they were
        self.notes: list[str] = []
        self.may_prune: Callable[[str], bool] = lambda folder: True  # whether a folder may go once it is empty
        self._saved: dict[Path, bytes] = {}
        self._private: set[str] = set()

    def current(self, name: str) -> bytes | None:
        path = self.root / name
        return path.read_bytes() if path.exists() else None

    def set(self, name: str, content: bytes | None) -> None:
        if content != self.current(name):
            self.contents[name] = content

    def set_backup_file(self, name: str, content: bytes) -> None:
        """It is written before all else, and for the user alone to read."""
        if content != self.current(name):
            self.contents = {name: content, **self.contents}
            self._private.add(name)

    def save_first(self, names: list[str]) -> Path:
        """Returns the folder, outside the repo, that gets these files before anything changes."""
        folder = Path(user_folder(), "replaced", f"{time.strftime('%Y-%m-%d-%H%M%S')}-{os.getpid()}")
        self._saved |= {Path(f"{folder}/{name}"): (self.root / name).read_bytes() for name in names}
        return folder

    def action(self, name: str) -> str:
        if self.contents[name] is None:
            return "remove"
        return "update" if (self.root / name).exists() else "create"

    def diff(self, name: str) -> str:
        old, new = ((content or b"").decode(errors="replace") for content in (self.current(name), self.contents[name]))
        return mask("\n".join(difflib.unified_diff(old.splitlines(), new.splitlines(), name, name, lineterm="", n=2)))

    def apply(self) -> None:
        for path, saved in self._saved.items():
            os.makedirs(user_folder(), 0o700, exist_ok=True)
            _replace(path, saved)
        for host, settings in self.backups.items():
            State(self.root.as_posix()).save_settings_backup(host, settings)
        for name, content in self.contents.items():
            if content is None:
                self._remove(self.root / name)
            else:
                # Through a symlink, which stays one.
                _replace((self.root / name).resolve(), content, is_private=name in self._private)

    def _remove(self, path: Path) -> None:
        path.unlink()
        if path.suffix == ".py":
            shutil.rmtree(path.parent / "__pycache__", ignore_errors=True)
        for folder in path.parents:
            if folder == self.root or folder.is_symlink() or any(folder.iterdir()):
                return
            if not self.may_prune(folder.as_posix()):
                return
            folder.rmdir()


def _replace(path: Path, content: bytes, is_private: bool = False) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{path.name}.{os.getpid()}.tmp")
    draft.touch(0o600 if is_private or path.exists() else 0o666)  # settings may hold keys
    draft.write_bytes(content)
    if path.exists():
        shutil.copymode(path, draft)
    elif content.startswith(b"#!"):
        draft.chmod(0o755)
    draft.replace(path)
