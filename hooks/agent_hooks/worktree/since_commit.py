"""Reads a folder's text files as they are now and as a commit had them.

`git status` and `git diff` would start the repo's filters, which are project code. So this compares the files itself.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import NamedTuple

from ..support import git
from ..support.errors import HookError
from .snapshot import algorithm_of, object_id

_LARGEST_FILE_BYTES = 2_000_000
_NO_MONITOR = ("-c", "core.fsmonitor=false")  # a program that the repo's config may name


class Versions(NamedTuple):
    """None stands for no such file."""

    path: str
    before: str | None
    after: str | None


def commit_named(folder: str, ref: str) -> str | None:
    """None for the HEAD of a repo that has no commit yet."""
    try:
        is_shallow = git.ask(folder, "rev-parse", "--is-shallow-repository").strip() == "true"
    except git.GitError as error:
        raise HookError(f"review needs git and a git repo: {error}") from None
    try:
        return git.ask(folder, "rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}").strip()
    except git.GitError:
        if ref == "HEAD":
            return None
    advice = "; this clone is shallow, so fetch more, as with `git fetch --unshallow`" if is_shallow else ""
    raise HookError(f"git knows no commit named {ref}{advice}")


def text_files(folder: str, commit: str | None) -> Iterator[Versions]:
    """Tracked and untracked ones, changed or not. Links, and binary or very large files, are left out."""
    blobs = _blobs(folder, commit) if commit else {}
    listed = git.ask(folder, *_NO_MONITOR, "ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard")
    tags = {row[2:]: row[0] for row in listed.split("\0") if row}
    for path in sorted({*blobs, *tags}):
        location = os.path.join(folder, path)
        is_there = os.path.isfile(location) and not os.path.islink(location)
        if not is_there and (path not in blobs or tags.get(path) == "S"):  # a sparse checkout leaves it out
            continue
        if is_there and os.path.getsize(location) > _LARGEST_FILE_BYTES:
            continue
        before = after = None
        if is_there:
            with open(location, "rb") as file:
                after = file.read()
        if blob := blobs.get(path):
            is_unchanged = after is not None and _is_blob(after, blob)
            before = after if is_unchanged else git.output(folder, "cat-file", "blob", blob)
        if not any(content and b"\0" in content for content in (before, after)):
            yield Versions(path, _text(before), _text(after))


def _blobs(folder: str, commit: str) -> dict[str, str]:
    blobs = {}
    for row in git.entries(folder, "ls-tree", "-r", commit):
        about, _, path = row.partition("\t")
        mode, _, blob = about.split()
        if mode.startswith("100"):  # a regular file
            blobs[path] = blob
    return blobs


def _is_blob(content: bytes, blob: str) -> bool:
    """Git may have changed the line endings at checkout."""
    forms = {content, content.replace(b"\r\n", b"\n")}
    return any(object_id(form, algorithm_of(blob)) == blob for form in forms)


def _text(content: bytes | None) -> str | None:
    return None if content is None else content.decode(errors="replace")
