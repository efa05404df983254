"""SQLite databases, whose file alone may be only half of the truth."""

from __future__ import annotations

import contextlib
import os
import shutil
import sqlite3
import time
from urllib.parse import quote

from .latest import ROWS_UNKNOWN, has_changed_since, signature_of
from .worth import remove_sidecars

_LOGS = ("-wal", "-journal")
_WAIT_SECONDS = 0.3


def _has_log(path: str) -> bool:
    return any(os.path.isfile(path + ending) and os.path.getsize(path + ending) for ending in _LOGS)


def copy(path: str, destination: str, give_up: float) -> bool:
    """A consistent copy in one file. False where none can be had now. The database is opened only while it is busy."""
    try:
        return _copy_if_quiet(path, destination) or _back_up(path, destination, give_up)
    except (sqlite3.Error, FileNotFoundError, TimeoutError):
        return False


def _copy_if_quiet(path: str, destination: str) -> bool:
    remove_sidecars(destination)  # which a killed hook may have left
    began, before = time.time(), _signatures(path)
    if any(has_changed_since(os.stat(path + ending), began) for ending in before):
        time.sleep(0.02)  # or a write within the same tick of the clock would not show
    for ending in before:
        shutil.copyfile(path + ending, destination + ending)
    is_quiet = _signatures(path) == before
    if is_quiet and _has_log(destination):
        with contextlib.closing(sqlite3.connect(destination)) as database:
            database.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # this also rolls a half-done transaction back
    remove_sidecars(destination)
    return is_quiet


def _signatures(path: str) -> dict[str, str]:
    endings = ["", *(ending for ending in _LOGS if os.path.isfile(path + ending))]
    return {ending: signature_of(path, os.stat(path + ending)) for ending in endings}


def _back_up(path: str, destination: str, give_up: float) -> bool:
    def keep_in_time(*_: int) -> None:
        if time.monotonic() > give_up:
            raise TimeoutError

    os.truncate(destination, 0)
    with _opened(path, "mode=ro") as source, contextlib.closing(sqlite3.connect(destination)) as target:
        source.execute("BEGIN")
        source.execute("SELECT count(*) FROM sqlite_master").fetchall()  # from here on, it reads one state
        target.execute("PRAGMA synchronous=OFF")
        source.backup(target, pages=2000, progress=keep_in_time)
    return True


def count_rows(path: str) -> int:
    """In all its tables. It takes no lock that a server could wait for, and makes no file."""
    give_up = time.monotonic() + _WAIT_SECONDS
    try:
        with _opened(path, "mode=ro" if os.path.exists(f"{path}-shm") else "immutable=1") as database:
            database.set_progress_handler(lambda: time.monotonic() > give_up, 1000)
            tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage").fetchall()
            names = [name.replace('"', '""') for (name,) in tables if not name.startswith("sqlite_")]
            return sum(int(database.execute(f'SELECT count(*) FROM "{name}"').fetchone()[0]) for name in names)
    except sqlite3.Error:
        return ROWS_UNKNOWN


def _opened(path: str, how: str) -> contextlib.closing[sqlite3.Connection]:
    address = f"file:{quote(os.fsencode(path))}?{how}"
    return contextlib.closing(sqlite3.connect(address, timeout=_WAIT_SECONDS, isolation_level=None, uri=True))
