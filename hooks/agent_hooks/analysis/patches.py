"""Reads the `*** Begin Patch` format."""

from __future__ import annotations

from ..model.effects import Delete, Move, Overwrite, PathEffect, Write

_MOVE = "*** Move to"
_HEADERS: dict[str, type[PathEffect]] = {
    "*** Add File": Overwrite,
    "*** Update File": Write,
    "*** Delete File": Delete,
    _MOVE: Overwrite,
}


def changed_paths(patch: str) -> list[tuple[type[PathEffect], str]]:
    """What happens to each file. A moved file counts at both its old and its new place."""
    found: list[tuple[type[PathEffect], str]] = []
    previous_path = ""
    at = patch.find("*** ")
    while at >= 0:
        end = patch.find("\n", at)
        end = len(patch) if end < 0 else end
        # Hosts accept an indented header, so only a `+` or `-` before it makes it a file's content.
        header, _, path = patch[patch.rfind("\n", 0, at) + 1 : end].strip().partition(":")
        if header in _HEADERS and path.strip():
            if header == _MOVE and previous_path:
                found.append((Move, previous_path))
            previous_path = path.strip()
            found.append((_HEADERS[header], previous_path))
        at = patch.find("*** ", end)
    return found
