"""Looks a wildcard path up on disk."""

from __future__ import annotations

import os

from ..support import globs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .budget import Budget


def find_matches(pattern: str, cwd: str, budget: Budget) -> list[str]:
    prefixes = [""]
    for segment in pattern.split("/"):
        if globs.has_wildcard(segment):
            prefixes = [f"{prefix}{name}/" for prefix in prefixes for name in _names(cwd, prefix, segment, budget)]
        else:
            prefixes = [prefix + segment.replace("\\", "") + "/" for prefix in prefixes]
    return [prefix[:-1] for prefix in prefixes if os.path.lexists(os.path.join(cwd, prefix[:-1]))]


def _names(cwd: str, folder: str, pattern: str, budget: Budget) -> list[str]:
    try:
        names = sorted(os.listdir(os.path.join(cwd, folder)))
    except (OSError, ValueError):
        return []  # the command could not list it either
    budget.files.spend(len(names))
    visible = [name for name in names if not name.startswith(".") or pattern.startswith(".")]
    return [name for name in visible if globs.wildcard(pattern, name)]
