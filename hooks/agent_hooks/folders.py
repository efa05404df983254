"""Folder names with a well-known meaning, and comparisons between paths."""

from __future__ import annotations

import os

STATE = ".hook-state"
DEPENDENCIES = {"node_modules", ".venv", "venv", "site-packages", "bower_components", "Pods"}
CACHES = {
    *("__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".tox", ".nox", ".gradle"),
    *(".next", ".nuxt", ".turbo", ".parcel-cache", ".svelte-kit", ".nyc_output", ".terraform"),
}
REGENERABLE = DEPENDENCIES | CACHES
BUILD_OUTPUT = {"build", "dist", "target", "out", "coverage", "htmlcov", "vendor", ".cache"}


def is_regenerable(relative: str) -> bool:
    return relative.endswith((".pyc", ".DS_Store")) or not REGENERABLE.isdisjoint(relative.split("/"))


def slashed(path: str) -> str:
    return path.replace(os.sep, "/")


def real(path: str) -> str:
    foreign = has_drive(path) and not os.path.isabs(path)  # a Windows path, seen from another system
    return os.path.normpath(path) if foreign else slashed(os.path.realpath(path))


def has_drive(path: str) -> bool:
    return path[1:3] in (":/", ":\\") and path[0].isalpha()


def from_host(path: str) -> str:
    """Bring `/c:/src`, `C:\\src` and `file:///src` to one form."""
    path = path.removeprefix("file://")
    if path.startswith("/") and has_drive(path[1:]):
        path = path[1:]
    return path[0].upper() + path[1:].replace("\\", "/") if has_drive(path) else path


def is_absolute(path: str) -> bool:
    return path.startswith("/") or has_drive(path)


def join(folder: str, path: str) -> str:
    return path if is_absolute(path) else f"{folder.rstrip('/')}/{path}"


def within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def relative_to(path: str, folder: str) -> str:
    return path[len(folder) :].lstrip("/")


def temp() -> str:
    return slashed(os.environ.get("TMPDIR") or os.environ.get("TEMP") or "/tmp").rstrip("/")


def home() -> str:
    return slashed(os.path.expanduser("~"))
