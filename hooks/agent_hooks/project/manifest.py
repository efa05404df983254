"""What a copy's manifest says: which files `init` wrote, and what they held."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from .layout import MANIFEST


class Manifest(NamedTuple):
    version: str
    files: dict[str, str]  # with the fingerprint that each had


def read_manifest(folder: Path) -> Manifest:
    """Raises ValueError for one that is damaged."""
    record = json.loads((folder / MANIFEST).read_text("utf-8-sig"))
    try:
        files = {name: value for name, value in record["files"].items() if _stays_inside(name)}
        return Manifest(str(record["version"]), files)
    except (KeyError, TypeError, AttributeError):
        raise ValueError("not a manifest") from None


def _stays_inside(name: str) -> bool:
    return not Path(name).is_absolute() and ".." not in Path(name).parts


def fingerprint(content: bytes) -> str:
    """Git may change line ends, and JSON is laid out in each repo's own style."""
    if content.startswith(b"{"):
        with suppress(ValueError):
            content = json.dumps(json.loads(content)).encode()
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:20]


def copied_file_test(root: str) -> Callable[[str], bool]:
    """Tells whether a path is a file of some copy of the hooks, still as `init` wrote it."""

    @cache
    def listed_in(folder: Path) -> dict[str, str]:
        try:
            files = read_manifest(root / folder).files
        except (OSError, ValueError):
            return {}  # no copy, so its files count as the project's own
        return files if "agent_hooks/__init__.py" in files else {}

    def is_copied(path: str) -> bool:
        for folder in Path(path).parents:
            if recorded := listed_in(folder).get(Path(path).relative_to(folder).as_posix()):
                return Path(root, path).is_file() and fingerprint(Path(root, path).read_bytes()) == recorded
        return False

    return is_copied
