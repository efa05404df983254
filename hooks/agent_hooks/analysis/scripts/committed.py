"""Tells a script that stands as it was committed from one that is new or changed."""

from __future__ import annotations

import os

from ...support import git
from .reading import as_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...model.scripts import Excerpt, Script


def is_as_committed(script: Script) -> bool:
    """Only its own definition counts: a new dependency in package.json changes no script."""
    return all(map(_is_in_git, script.definition))


def _is_in_git(excerpt: Excerpt) -> bool:
    file = excerpt.file
    if file.committed_text is None:
        folder, name = os.path.split(os.path.realpath(file.path))
        try:
            file.committed_text = as_text(git.output(folder, "cat-file", "blob", f"HEAD:./{name}"))
        except git.GitError:
            file.committed_text = ""  # whatever the cause, it is then judged in full
    return excerpt.text in f"\n{file.committed_text}\n" if excerpt.text else file.text == file.committed_text
