"""Committed content, which history leaves to git."""

from __future__ import annotations

from ..support import git, git_files
from ..support.paths import relative_to
from ..worktree.snapshot import SYMLINK, is_object_id

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..worktree.checkout import Checkout
    from ..worktree.snapshot import Version


def committed_content(checkout: Checkout, path: str, version: Version) -> bytes | None:
    """As a checkout would write it; for a symlink, its target. None if git does not have it."""
    full = f"{checkout.root}/{path}"
    top = git_files.top_level(full.rpartition("/")[0])
    if top is None or not is_object_id(version.id):
        return None
    how = ["blob"] if version.mode == SYMLINK else ["--filters", f"--path={relative_to(full, top)}"]
    try:
        return git.output(top, "cat-file", *how, version.id)
    except git.GitError:
        if git.ask(top, "rev-list", "--ignore-missing", "--objects", "--no-walk", version.id, "--"):
            raise
        return None
