"""The permissions of committed files, of which git knows only whether they can be run."""

from __future__ import annotations

import os
import stat
from collections import Counter

from ..support import git, git_files, limits
from ..worktree.snapshot import EXECUTABLE, REGULAR, Version
from .latest import Latest, mode_of


def unusual_files(root: str, latest: Latest, in_git: bool) -> dict[str, Version]:
    """Each as the index has it. The first look settles what is usual in this checkout."""
    modes = _modes_on_disk(root) if in_git else {}
    if not latest.usual_modes:
        latest.usual_modes = _as_git_would_write()
        for kind in latest.usual_modes:
            counts = Counter(mode for indexed, mode in modes.values() if indexed.mode == kind)
            if sum(counts.values()) > 2:
                latest.usual_modes[kind] = counts.most_common(1)[0][0]
    return {path: indexed for path, (indexed, mode) in modes.items() if mode != latest.usual_modes[indexed.mode]}


def _as_git_would_write() -> dict[str, str]:
    umask = os.umask(0o077)
    os.umask(umask)
    return {REGULAR: f"{stat.S_IFREG | 0o666 & ~umask:o}", EXECUTABLE: f"{stat.S_IFREG | 0o777 & ~umask:o}"}


def _modes_on_disk(root: str) -> dict[str, tuple[Version, str]]:
    top = git_files.top_level(root)
    if top is None or git_files.index_bytes(top) > limits.INDEX_BYTES_FOR_MODES:
        return {}
    modes = {}
    for row in git.entries(root, "ls-files", "--stage"):
        about, _, path = row.partition("\t")
        kind, content_id, _ = about.split()
        try:
            info = os.lstat(f"{root}/{path}")
        except OSError:
            continue  # `git status` reports it
        if kind in (REGULAR, EXECUTABLE) and stat.S_ISREG(info.st_mode):
            modes[path] = Version(content_id, kind), mode_of(info)
    return modes
