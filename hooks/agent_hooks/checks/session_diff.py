"""The text of the files that a session has changed, before and after."""

from __future__ import annotations

import os
from collections.abc import Callable

from ..history.for_baseline import content_before_session
from ..project.copied_files import CopiedFiles
from ..support import limits
from ..support.errors import FactError
from ..support.paths import real
from ..worktree.ledger import Ledger
from ..worktree.snapshot import SYMLINK, Version
from .weakening import FileEdit

_MOST_UNCHANGED = 10


class SessionDiff:
    """Each file is read once. `unread` holds those that are too large, too many, or were not kept."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._edits: dict[str, FileEdit] = {}
        self._is_copied = CopiedFiles(ledger.checkout.root).holds
        self.unread: set[str] = set()

    def edits(self, is_wanted: Callable[[str], bool]) -> list[FileEdit]:
        own, checkout = self._ledger.entries.own, self._ledger.checkout
        paths = [path for path in own if is_wanted(path) and not (checkout.is_secret(path) or self._is_copied(path))]
        for path in sorted(paths, key=lambda path: "test" not in path.lower()):  # tests first, in case of too many
            if path not in self._edits and path not in self.unread:
                self._read(path)
        return [self._edits[path] for path in paths if path in self._edits]

    def since(self, ids: dict[str, str]) -> list[FileEdit]:
        """From a moment within the session, for the files that had these ids then."""
        checkout, edits = self._ledger.checkout, []
        for path, content_id in list(ids.items())[: limits.REVIEWED_FILES]:
            full = f"{checkout.root}/{path}"
            try:
                old = content_before_session(checkout, path, Version(content_id)) if content_id else None
                new = _content(full) if os.path.isfile(full) else None
            except (FactError, OSError):
                continue  # the diff from the session's start still covers it
            if not checkout.is_secret(path):
                edits.append(FileEdit(path, _text(old), _text(new)))
        return edits

    def unchanged(self, paths: set[str]) -> list[FileEdit]:
        """Those of the files that the session has not changed, as edits that change nothing."""
        checkout, edits = self._ledger.checkout, []
        for path in sorted(set(map(os.path.normpath, paths)).difference(self._ledger.entries.own))[:_MOST_UNCHANGED]:
            full = f"{checkout.root}/{path}"
            if real(full) == full and os.path.isfile(full) and not checkout.is_secret(path):
                text = _text(_content(full))
                edits.append(FileEdit(path, text, text))
        return edits

    def _read(self, path: str) -> None:
        checkout, before = self._ledger.checkout, self._ledger.entries.own[path]
        full = f"{checkout.root}/{path}"
        try:
            if len(self._edits) >= limits.REVIEWED_FILES:
                raise FactError("too many files")
            old = content_before_session(checkout, path, before) if before.id and before.mode != SYMLINK else None
            new = _content(full) if os.path.isfile(full) and not os.path.islink(full) else None
            if max(len(old or b""), len(new or b"")) > limits.HASHED_FILE_BYTES:
                raise FactError("too large")
        except (FactError, OSError):
            self.unread.add(path)
        else:
            self._edits[path] = FileEdit(path, _text(old), _text(new))


def _content(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read(limits.HASHED_FILE_BYTES + 1)


def _text(content: bytes | None) -> str | None:
    return None if content is None else content.decode("utf-8-sig", "replace")
