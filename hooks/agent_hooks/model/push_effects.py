"""A `git push`, with where it goes."""

from __future__ import annotations

from .git_effects import Push

CURRENT_BRANCH, EVERY_BRANCH = "HEAD", "*"


class BranchPush(Push):
    def __init__(self, folder: str, remote: str, branches: list[str]) -> None:
        super().__init__(folder)
        self.remote = remote
        self.branches = branches  # their names on the remote, or one of the two marks above
