"""Copies files into the store, within the bounds on size and time."""

from __future__ import annotations

import os
import stat
import time

from ..project.config import HistoryBounds
from ..project.state import StateError
from ..support import limits
from ..support.paths import real
from ..worktree.snapshot import Version
from . import bounds
from .latest import NO_DATABASE, Entries, Entry, mode_of, signature_of
from .worth import is_database

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..worktree.checkout import Checkout
    from .latest import Latest
    from .store import Store

# The files as they stand may fill only part of the store, or no room would be left for what they held before.
_SHARE_FOR_ALL, _SHARE_FOR_SMALL = 0.75, 0.85
_OVERTIME_FACTOR = 1.5  # a copy that has begun may run this far past the time


class Keeper:
    """Its time starts when it is made. `turn` is 0 where a large file may be kept whatever the turn."""

    def __init__(self, checkout: Checkout, store: Store, latest: Latest, seconds: float, turn: int = 0) -> None:
        self._checkout = checkout
        self._store = store
        self._latest = latest
        self._bounds = HistoryBounds(latest.bounds)
        self._began, self._seconds, self._turn = time.monotonic(), seconds, turn
        self._real_folders: dict[str, bool] = {}
        self._before = Entries(dict(latest.entries.texts))
        self._held_bytes: int | None = None
        self.failure: Exception | None = None  # after which it keeps nothing
        self.ran_out_of_time = False

    def info(self, path: str) -> os.stat_result | None:
        """None unless a file or a link is there, with no link on the way to it."""
        full = f"{self._checkout.root}/{path}"
        folder = full.rpartition("/")[0]
        if folder not in self._real_folders:
            self._real_folders[folder] = real(folder) == folder
        try:
            info = os.lstat(full) if self._real_folders[folder] else None
        except (FileNotFoundError, NotADirectoryError):
            return None
        return info if info and (stat.S_ISREG(info.st_mode) or stat.S_ISLNK(info.st_mode)) else None

    def note_missing_copies(self) -> None:
        """Marks the files whose copies have gone from the store, so that they are copied again."""
        stored, entries = self._store.contents.ids(), self._latest.entries
        for path, entry in entries.all().items():
            if entry.holds_uncommitted_work and not entry.why_not_kept and entry.version.id not in stored:
                entry.why_not_kept = bounds.WAITING
                entries.put(path, entry)

    def keep(self, path: str, info: os.stat_result, earlier: Entry | None) -> Entry:
        """The file as it stands. The entry says why, if it is not kept."""
        full = f"{self._checkout.root}/{path}"
        entry = Entry(signature=signature_of(full, info, bool(earlier and earlier.is_database)))
        if earlier:
            entry.rows, entry.copied_in_turn = earlier.rows, earlier.copied_in_turn
        content_id = ""
        try:
            entry.why_not_kept = self._obstacle(path, entry, earlier)
            is_new = not (earlier and earlier.is_as_seen(full, info))
            if not entry.why_not_kept or (is_new and entry.why_not_kept == bounds.ONCE_A_TURN):
                _note_if_database(full, info, entry)
            if not entry.why_not_kept:
                content_id = self._copy(full, info, entry)
        except ModuleNotFoundError:
            entry.why_not_kept = bounds.NO_SQLITE
        except (StateError, OSError) as error:
            if isinstance(error, OSError) and error.filename == full and error.filename2 is None:
                entry.why_not_kept = bounds.UNREADABLE
            else:
                self.failure, entry.why_not_kept = error, bounds.FAILED
        self.ran_out_of_time |= entry.why_not_kept == bounds.WAITING
        entry.version = Version(content_id or entry.signature, mode_of(info))
        return entry

    def _obstacle(self, path: str, entry: Entry, earlier: Entry | None) -> str:
        if why := bounds.why_config_leaves_out(self._bounds, path, entry.size):
            return why
        if not self._store.may_hold_secrets and self._checkout.is_secret(path):
            return bounds.SECRET
        if self.failure:
            return bounds.FAILED
        is_large = entry.size > limits.LARGE_FILE_BYTES
        if is_large and self._turn and entry.copied_in_turn == self._turn:
            return bounds.ONCE_A_TURN
        if self._elapsed() > self._seconds:
            return bounds.WAITING
        if self._seconds == float("inf"):
            return ""  # an undo may overfill the store until the next hook prunes it
        # The earlier copy needs room too, unless this turn made it, or only the file's mode has changed.
        frees_room = (
            earlier
            and not earlier.why_not_kept
            and (path in self._latest.displaced or earlier.size_and_mtime == entry.size_and_mtime)
        )
        growth = entry.size - (earlier.size if earlier and frees_room else 0)
        return "" if self._take_room(growth, _SHARE_FOR_ALL if is_large else _SHARE_FOR_SMALL) else bounds.NO_ROOM

    def _elapsed(self) -> float:
        return time.monotonic() - self._began

    def _take_room(self, growth: int, share: float) -> bool:
        if self._held_bytes is None:
            self._held_bytes = self._before.kept_bytes() + sum(self._latest.displaced.values())
        fits = self._held_bytes + growth <= self._bounds.total_bytes * share
        if fits:
            self._held_bytes += growth
        return fits

    def _copy(self, full: str, info: os.stat_result, entry: Entry) -> str:
        contents, algorithm = self._store.contents, self._latest.algorithm
        if stat.S_ISLNK(info.st_mode):
            return contents.add(os.fsencode(os.readlink(full)), algorithm)
        give_up, had_full_time = self._began + self._seconds * _OVERTIME_FACTOR, self._elapsed() < self._seconds / 2
        if entry.is_database and any(os.path.exists(full + ending) for ending in ("-wal", "-journal")):
            content_id = self._copy_database(full, give_up)
        else:
            content_id = contents.add_file(full, algorithm, give_up)
            if entry.is_database and not entry.is_as_seen(full, os.lstat(full)):
                content_id = self._copy_database(full, give_up)
        # A fair try counts as this turn's copy, or a file that is too slow to copy would hold up every call.
        if content_id or had_full_time:
            entry.copied_in_turn = self._turn
        if not content_id:
            entry.why_not_kept = bounds.WAITING if time.monotonic() > give_up else bounds.BUSY
        return content_id

    def _copy_database(self, full: str, give_up: float) -> str:
        from . import databases

        with self._store.contents.scratch("database") as destination:
            if not databases.copy(full, destination, give_up):
                return ""
            return self._store.contents.add_file(destination, self._latest.algorithm, give_up)


def _note_if_database(full: str, info: os.stat_result, entry: Entry) -> None:
    entry.rows = NO_DATABASE
    if stat.S_ISREG(info.st_mode) and is_database(full):
        from .databases import count_rows

        entry.rows = count_rows(full)
    entry.signature = signature_of(full, info, entry.is_database)
