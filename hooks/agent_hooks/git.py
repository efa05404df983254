"""Asks git about a working tree, without changing anything in it."""

from __future__ import annotations

import os

from .errors import HookError
from .folders import join, real
from .limits import GIT_SECONDS


def ask(folder: str, *args: str) -> str | None:
    """Git's output, or None where it has no answer: no git, no repo or no such object."""
    from .spawn import output_of

    # Without the option, `git status` rewrites the index and can collide with the user's own git.
    command = ["git", "--no-optional-locks", "-C", folder, *args]
    try:
        output = output_of(command, GIT_SECONDS)
    except FileNotFoundError:
        return None
    except TimeoutError:
        raise HookError(f"`git {args[0]}` took more than {GIT_SECONDS} s") from None
    return None if output is None else os.fsdecode(output)


class Change:
    """A path that differs from HEAD, relative to the top of the repo."""

    def __init__(self, path: str, code: str, committed_id: str = "") -> None:
        self.path = path
        self.code = code  # the index's and the working tree's letters; "??" untracked, "!!" ignored
        self.committed_id = committed_id if committed_id.strip("0") else ""


class Status:
    def __init__(self, output: str) -> None:
        self.head = self.branch = ""
        self.changes: list[Change] = []
        for entry in output.split("\0"):
            if entry.startswith("# branch.oid ") and "(" not in entry:
                self.head = entry.split()[2]
            elif entry.startswith("# branch.head "):
                self.branch = entry.split()[2]
            elif entry.startswith(("? ", "! ")):
                self.changes.append(Change(entry[2:], entry[0] * 2))
            elif entry.startswith("1 "):
                fields = entry.split(" ", 8)
                self.changes.append(Change(fields[8], fields[1], fields[6]))
            elif entry.startswith("u "):
                fields = entry.split(" ", 10)
                self.changes.append(Change(fields[10], "UU", fields[8]))


def status(folder: str, *args: str) -> Status | None:
    output = ask(folder, "status", "--porcelain=v2", "-z", "-b", "--no-ahead-behind", "--no-renames", "-uall", *args)
    return None if output is None else Status(output)


def find_up(start: str, *names: str) -> str | None:
    """The nearest folder at or above `start` that holds one of the names."""
    folder = start
    while not any(os.path.lexists(join(folder, name)) for name in names):
        if (parent := os.path.dirname(folder)) == folder:
            return None
        folder = parent
    return folder


def top_level(folder: str) -> str | None:
    return find_up(folder, ".git")


def worktrees(top: str) -> list[str]:
    """Every checkout of the repo, the main one first. Read from git's own files, which saves a process."""
    common = f"{top}/.git"
    if link := _pointer(common):
        common = real(f"{link}/../..") if os.path.exists(f"{link}/commondir") else link
    found = [os.path.dirname(common) if common.endswith("/.git") else top]
    if os.path.isdir(f"{common}/worktrees"):
        links = (_pointer(f"{common}/worktrees/{name}/gitdir") for name in os.listdir(f"{common}/worktrees"))
        found += [os.path.dirname(link) for link in links if link]
    return found


def _pointer(path: str) -> str:
    """The path that one of git's link files names."""
    try:
        with open(path, "rb") as file:
            return real(join(os.path.dirname(path), os.fsdecode(file.read()).strip().removeprefix("gitdir: ")))
    except OSError:
        return ""
