"""Reads the `*** Begin Patch` format of apply_patch."""

from __future__ import annotations

_HEADERS = {
    "*** Add File:": "write",
    "*** Update File:": "write",
    "*** Delete File:": "delete",
    "*** Move to:": "write",
}


def changed_paths(patch: str) -> list[tuple[str, str]]:
    """An effect kind and a path for each file. A moved file counts at both its old and its new place."""
    found = []
    at = patch.find("*** ")
    while at >= 0:
        end = patch.find("\n", at)
        end = len(patch) if end < 0 else end
        # Hosts accept an indented header, so only a `+` or `-` before it makes it a file's content.
        line = patch[patch.rfind("\n", 0, at) + 1 : end].strip()
        header, colon, path = line.partition(":")
        if header + colon in _HEADERS and path.strip():
            found.append((_HEADERS[header + colon], path.strip()))
        at = patch.find("*** ", end)
    return found
