"""The permissions of committed files, of which git knows only whether they can be run."""

from __future__ import annotations

import os
import stat

from ..support import git, git_files, limits
from ..worktree.snapshot import EXECUTABLE, REGULAR, Version
from .latest import Latest

TYPE_CHECKING = False
if TYPE_CHECKING:
    RowsByMode = dict[int, list[str]]  # rows of `git ls-files --stage`, by their file's mode on disk


def unusual_files(root: str, latest: Latest, in_git: bool) -> dict[str, Version]:
    """Each as the index has it. The first look settles what is usual in this checkout."""
    by_kind = _rows_by_kind(root) if in_git else {}
    if not latest.usual_modes:
        latest.usual_modes = _as_git_would_write()
        for kind, by_mode in by_kind.items():
            if sum(map(len, by_mode.values())) > 2:
                latest.usual_modes[kind] = f"{_most_common(by_mode):o}"
    return {
        row.partition("\t")[2]: Version(row.split()[1], kind)
        for kind, by_mode in by_kind.items()
        for mode, rows in by_mode.items()
        if f"{mode:o}" != latest.usual_modes[kind]
        for row in rows
    }


def _most_common(by_mode: RowsByMode) -> int:
    return max(by_mode, key=lambda mode: len(by_mode[mode]))


def _as_git_would_write() -> dict[str, str]:
    umask = os.umask(0o077)
    os.umask(umask)
    return {REGULAR: f"{stat.S_IFREG | 0o666 & ~umask:o}", EXECUTABLE: f"{stat.S_IFREG | 0o777 & ~umask:o}"}


def _rows_by_kind(root: str) -> dict[str, RowsByMode]:
    """Every prompt waits for this loop, so a row is taken apart only once it has proved unusual."""
    top = git_files.top_level(root)
    if top is None or git_files.index_bytes(top) > limits.INDEX_BYTES_FOR_MODES:
        return {}
    by_kind: dict[str, RowsByMode] = {REGULAR: {}, EXECUTABLE: {}}
    for row in git.entries(root, "ls-files", "--stage"):
        try:
            mode = os.lstat(root + "/" + row.partition("\t")[2]).st_mode
        except OSError:
            continue  # `git status` reports it
        by_mode = by_kind.get(row[: len(REGULAR)])
        if by_mode is not None and stat.S_ISREG(mode):
            by_mode.setdefault(mode, []).append(row)
    return by_kind
