"""Looks a wildcard path up on disk."""

from __future__ import annotations

import os

from ..support import globs
from ..support.folders import REGENERABLE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .budget import Budget

_DEEP_ENTRIES = 10_000  # `**/` looks at no more than these, the nearest first


def find_matches(pattern: str, cwd: str, budget: Budget, with_hidden: bool = False) -> list[str]:
    prefixes, segments = [""], pattern.split("/")
    for number, segment in enumerate(segments, 1):
        if segment == "**" and number < len(segments):
            prefixes = _with_folders_below(cwd, prefixes, budget, with_hidden)
        elif globs.has_wildcard(segment):
            prefixes = [
                f"{prefix}{name}/" for prefix in prefixes for name in _names(cwd, prefix, segment, budget, with_hidden)
            ]
        else:
            prefixes = [prefix + segment.replace("\\", "") + "/" for prefix in prefixes]
    return [prefix[:-1] for prefix in prefixes if prefix[:-1] and os.path.lexists(os.path.join(cwd, prefix[:-1]))]


def _with_folders_below(cwd: str, prefixes: list[str], budget: Budget, with_hidden: bool) -> list[str]:
    """As in zsh, and in bash with `globstar`. It does not go deep into dependencies and caches."""
    found, seen = list(prefixes), 0
    for prefix in found:  # the loop also visits the folders that it adds
        if seen > _DEEP_ENTRIES or os.path.basename(prefix[:-1]) in REGENERABLE:
            continue
        names = _names(cwd, prefix, "*", budget, with_hidden)
        seen += len(names)
        paths = {name: os.path.join(cwd, prefix, name) for name in names}
        found += [
            f"{prefix}{name}/" for name, path in paths.items() if os.path.isdir(path) and not os.path.islink(path)
        ]
    return list(dict.fromkeys(found))


def _names(cwd: str, folder: str, pattern: str, budget: Budget, with_hidden: bool) -> list[str]:
    try:
        names = sorted(os.listdir(os.path.join(cwd, folder)))
    except (OSError, ValueError):
        return []  # the command could not list it either
    budget.files.spend(len(names))
    visible = [name for name in names if with_hidden or not name.startswith(".") or pattern.startswith(".")]
    return [name for name in visible if globs.wildcard(pattern, name)]
