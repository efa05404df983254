"""Brings the path that a call names to the one form that effects hold."""

from __future__ import annotations

import os

from ..model.effects import UNKNOWN
from ..support.paths import has_drive, real

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..model.effects import PathEffect


def normalised(path: str) -> str:
    """Without `.`, `..` or spare slashes. As for the system, `..` after a symlink leaves what the link leads to."""
    current, *names = path.split("/")
    for name in names:
        if name == "..":
            current = _parent(current)
        elif name not in ("", "."):
            current = f"{current}/{name}"
    is_a_root = not current or (len(current) == len("C:") and has_drive(f"{current}/"))
    return f"{current}/" if is_a_root else current


def _parent(folder: str) -> str:
    if UNKNOWN in folder.rpartition("/")[2]:
        return UNKNOWN  # it may stand for any number of folders, or none
    if os.path.islink(folder):
        folder = real(folder)
    return folder.rpartition("/")[0] if "/" in folder else folder


def effect_on(kind: type[PathEffect], path: str, recursive: bool = False) -> PathEffect:
    effect = kind(normalised(path), recursive)
    if path.endswith(("/", "/.", "/..")):
        effect.follows_link = True
    return effect
