"""What a copy's manifest says: which files `init` wrote, and what they held."""

from __future__ import annotations

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from .layout import FILES_BESIDE_ENGINE, MANIFEST

# What a copy carries for the repo's tools; install/keep_out.py writes it.
SEARCH_LIST = ".ignore"
FORMATTER_CONFIGS = [".prettierrc", ".biome.json"]  # biome 1 would refuse our options in a biome.json
PYTEST_FOLDER = "_agent_hooks_pytest"  # pytest gets to it first; a conftest.py outside a package would clash
MYPY_STUB = "common/_agent_hooks_mypy.pyi"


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


def _may_be_copied(name: str) -> bool:
    """Anyone can write a manifest, so it cannot speak for a project's tests."""
    names = (*FILES_BESIDE_ENGINE, *FORMATTER_CONFIGS, SEARCH_LIST, MYPY_STUB)
    return name in names or name.startswith(("agent_hooks/", f"{PYTEST_FOLDER}/"))


def copied_files(folder: str) -> dict[str, str]:
    """The fingerprints of what `init` wrote there. Empty for a folder that holds no copy."""
    try:
        files = read_manifest(Path(folder)).files
    except (OSError, ValueError):
        return {}
    is_copy = Path(folder, "agent_hooks/__init__.py").is_file()
    return {name: value for name, value in files.items() if is_copy and _may_be_copied(name)}


def has_fingerprint(path: str, recorded: str) -> bool:
    return Path(path).is_file() and fingerprint(Path(path).read_bytes()) == recorded
