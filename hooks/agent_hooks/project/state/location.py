"""Where a project's state lives: in .hook-state/, unless the repo is not trusted or has brought its own there."""

from __future__ import annotations

import os

from ...support import git_files
from ...support.errors import FactError
from ...support.paths import xdg_folder
from ...support.records import digest, quick_digest
from .files import StateFiles

STATE_FOLDER = ".hook-state"
FOLDER_VARIABLE = "AGENT_HOOKS_STATE_DIR"
_CLEARED_INDEX = "cleared-index"  # the git index that was last seen to hold nothing under the folder


def user_folder() -> str:
    """For what must be out of every repo's reach. launch.sh works out the same path."""
    return xdg_folder("XDG_STATE_HOME", ".local/state") + "/agent-hooks"


def history_folder() -> str:
    return f"{user_folder()}/history"


def claims_folder() -> str:
    return f"{user_folder()}/claims"


def outside_of(root: str) -> StateFiles:
    """The state of a repo in which nothing may be written."""
    return StateFiles(f"{user_folder()}/repos/{quick_digest(root)}", root)


def locate(root: str, keeps_out: bool = False) -> StateFiles:
    if chosen := os.environ.get(FOLDER_VARIABLE):
        return StateFiles(chosen, root)
    if keeps_out:
        return outside_of(root)
    usual = StateFiles(f"{root}/{STATE_FOLDER}", root)
    is_unsafe = _has_links(usual.folder) or _is_committed(usual, root)
    if (is_unsafe or not os.path.isdir(usual.folder)) and os.path.isdir(outside_of(root).folder):
        return outside_of(root)  # it stays there once the repo is trusted, so that a running session keeps its records
    return StateFiles(f"{user_folder()}/projects/{digest(root)}", root) if is_unsafe else usual


def _has_links(folder: str) -> bool:
    try:
        if os.path.islink(folder):
            return True
        with os.scandir(folder) as entries:
            return any(entry.is_symlink() for entry in entries)
    except OSError:
        return False  # nothing there, or nothing that we could read either


def _is_committed(files: StateFiles, root: str) -> bool:
    """Git is asked only when its index has changed, since a checkout cannot bring files without changing it."""
    top = git_files.top_level(root) if os.path.isdir(files.folder) else None
    index = git_files.index_signature(top).encode() if top else b""
    try:
        if not index or files.read(_CLEARED_INDEX) == index:
            return False
        from ...support import git

        if git.entries(root, "ls-files", "--", f":(icase){STATE_FOLDER}", seconds=1):  # every hook waits for this
            return True
        files.write(_CLEARED_INDEX, index)
    except FactError:
        pass  # moving away would cut a running session off from its records; the gates name the failure
    return False
