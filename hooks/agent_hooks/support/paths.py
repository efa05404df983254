"""Paths as text with forward slashes, on every system."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection


def slashed(path: str) -> str:
    return path.replace(os.sep, "/")


def real(path: str) -> str:
    if has_drive(path) and not os.path.isabs(path):  # a Windows path, seen from another system
        return os.path.normpath(path)
    return slashed(os.path.realpath(path))


def has_drive(path: str) -> bool:
    return path[1:3] in (":/", ":\\") and path[0].isalpha()


def from_host(path: str) -> str:
    """Bring `/c:/src`, `C:\\src` and `file:///src` to one form."""
    path = path.removeprefix("file://")
    if path.startswith("/") and has_drive(path[1:]):
        path = path[1:]
    return path[0].upper() + path[1:].replace("\\", "/") if has_drive(path) else path


def from_git_bash(path: str, cwd: str) -> str:
    """Git Bash writes `C:/Users` as `/c/Users`."""
    names_a_drive = path[:1] == "/" and path[1:2].isalpha() and path[2:3] in ("", "/")
    if names_a_drive and (has_drive(cwd) or (path[1] == "c" and not os.path.isdir("/c"))):
        return f"{path[1].upper()}:/{path[3:]}"
    return path


def is_drive_or_profile(path: str) -> bool:
    """`D:/`, `C:/Users`, `C:/Users/dev` or `C:/Windows`, on whichever system it is looked at."""
    folders = path.lower().rstrip("/").split("/")[1:]
    return has_drive(f"{path}/") and (folders in ([], ["windows"]) or (folders[0] == "users" and len(folders) <= 2))


def windows_temp(path: str) -> str:
    """The temp folder of Windows that the path starts with, if any."""
    for name in ("/appdata/local/temp/", ":/windows/temp/", ":/temp/", ":/tmp/"):
        if (at := path.lower().find(name)) >= 0:
            return path[: at + len(name) - 1]
    return ""


def is_absolute(path: str) -> bool:
    return path.startswith("/") or has_drive(path)


def join(folder: str, path: str) -> str:
    return path if is_absolute(path) else f"{folder.rstrip('/')}/{path}"


def full_path(text: str, folder: str) -> str:
    """What a file tool's argument or a setting names. No path can hold a NUL, which ends it."""
    text = text.partition("\0")[0]
    return home() + text[1:] if text.startswith("~/") else join(folder, text)


def within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def is_under(relative: str, places: Collection[str]) -> bool:
    """Whether it is one of the relative paths, or lies in one."""
    while relative and relative not in places:
        relative = relative.rpartition("/")[0]
    return bool(relative)


def relative_to(path: str, folder: str) -> str:
    return path[len(folder) :].lstrip("/")


def find_up(start: str, *names: str) -> str | None:
    """The nearest folder at or above `start` that holds one of the names."""
    folder = start
    while not any(os.path.lexists(join(folder, name)) for name in names):
        parent = os.path.dirname(folder)
        if parent == folder:
            return None
        folder = parent
    return folder


def nearest_existing(path: str) -> str:
    """A deleted file shows in the time of its folder."""
    while not os.path.lexists(path):
        path = os.path.dirname(path)
    return path


def temp() -> str:
    return slashed(os.environ.get("TMPDIR") or os.environ.get("TEMP") or "/tmp").rstrip("/")


def home() -> str:
    return slashed(os.path.expanduser("~"))


def xdg_folder(variable: str, usual_in_home: str) -> str:
    """The standard says that a relative path in such a variable does not count."""
    chosen = os.environ.get(variable, "")
    return chosen if os.path.isabs(chosen) else f"{home()}/{usual_in_home}"


def holds_home(folder: str) -> bool:
    """Whether it is the home folder, or lies above it."""
    return within(real(home()), folder)
