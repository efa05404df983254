"""What git's own files tell about a repo. Reading them saves starting git."""

from __future__ import annotations

import os

from .paths import find_up, join, real


def top_level(folder: str) -> str | None:
    return find_up(folder, ".git")


def worktrees(top: str) -> list[str]:
    """Every checkout of the repo, the main one first."""
    common = _git_folder(top)
    if is_linked_worktree(top):
        common = real(f"{common}/../..")
    found = [os.path.dirname(common) if common.endswith("/.git") else top]
    if os.path.isdir(f"{common}/worktrees"):
        for name in os.listdir(f"{common}/worktrees"):
            if link := _pointer(f"{common}/worktrees/{name}/gitdir"):
                found.append(os.path.dirname(link))
    return found


def is_linked_worktree(top: str) -> bool:
    return os.path.exists(f"{_git_folder(top)}/commondir")


def shared_folder(top: str) -> str:
    """Git's data for all worktrees of the clone. A folder can claim to be a worktree, and is one only if listed."""
    own = _git_folder(top)
    return real(f"{own}/../..") if is_linked_worktree(top) and _pointer(f"{own}/gitdir") == f"{top}/.git" else own


def is_merging(top: str) -> bool:
    folder = _git_folder(top)
    return any(os.path.exists(f"{folder}/{name}") for name in ("MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD"))


def index_signature(top: str) -> str:
    """It changes whenever the index is written, and no repo can foresee it."""
    info = _index_info(top)
    return f"{info.st_ino}:{info.st_size}:{info.st_ctime_ns}" if info else ""


def index_bytes(top: str) -> int:
    info = _index_info(top)
    return info.st_size if info else 0


def _index_info(top: str) -> os.stat_result | None:
    try:
        return os.stat(f"{_git_folder(top)}/index")
    except OSError:
        return None


def _git_folder(top: str) -> str:
    return _pointer(f"{top}/.git") or f"{top}/.git"


def _pointer(path: str) -> str:
    """The path that one of git's link files names; "" if it is no such file."""
    try:
        with open(path, "rb") as file:
            named = os.fsdecode(file.read()).strip().removeprefix("gitdir: ")
    except OSError:
        return ""
    return real(join(os.path.dirname(path), named))
