"""Keeps the state within its age and size. It removes only files with a name that we give, and no link."""

from __future__ import annotations

import contextlib
import os
import re
import stat
import time
from collections import defaultdict
from collections.abc import Iterator

from ...support import limits
from .files import StateFiles

_KEY = "[0-9a-f]{20}"
_IN_A_SESSION = (
    rf"(?:turn|holds|postponed|parent|rest|running-\w+|code-\w{{6}}|(?:ledger|origin|start|holds|work|baseline|older|check|spells|weakenings|reported)(?:-{_KEY})+)\.json"
    rf"|tally|waits|opened|(?:approved-|allowed-|told/){_KEY}|turn/[a-z0-9-]+"
)
# The group that matches is what goes as one, and whose time counts.
_OURS = re.compile(
    rf"(?:(sessions/[\w-]+)/(?:{_IN_A_SESSION})"
    rf"|(trees/{_KEY})/[a-z0-9-]+\.lock"
    rf"|(trees/{_KEY}/[a-z0-9-]+\.json|snapshots/{_KEY}\.json|originals/[0-9a-f]{{40,64}}))"
    r"(?:\.[0-9a-f]{8}\.tmp)?"
)
_DEEPEST = 4


def prune(files: StateFiles, spared: str) -> None:
    """The oldest go first."""
    units: dict[str, dict[str, int]] = defaultdict(dict)
    for folder in ("sessions", "trees", "snapshots", "originals"):
        for name, size in _sizes(files, folder):
            if found := _OURS.fullmatch(name):
                units[found[found.lastindex or 0]][name] = size
    excess = sum(sum(sizes.values()) for sizes in units.values()) - limits.STATE_BYTES
    oldest_kept = time.time() - limits.STATE_DAYS * 24 * 3600
    for modified_at, unit in sorted((files.modified_at(unit), unit) for unit in units if unit != spared):
        if modified_at >= oldest_kept and excess <= 0:
            break
        for name, size in units[unit].items():
            files.remove(name)
            _remove_empty_folders(files, os.path.dirname(name))
            excess -= size


def _sizes(files: StateFiles, folder: str) -> Iterator[tuple[str, int]]:
    for entry in files.names(folder):
        name = f"{folder}/{entry}"
        info = files.info(name)
        if info and stat.S_ISREG(info.st_mode):
            yield name, info.st_size
        elif info and name.count("/") + 1 < _DEEPEST:
            yield from _sizes(files, name)


def _remove_empty_folders(files: StateFiles, folder: str) -> None:
    with contextlib.suppress(OSError):  # it still holds something
        while "/" in folder:
            files.remove_folder(folder)
            folder = os.path.dirname(folder)
