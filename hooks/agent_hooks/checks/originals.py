"""Keeps uncommitted files as they were before a session touched them. Committed ones come from git."""

from __future__ import annotations

import os
import zlib

from .. import git
from .snapshot import LARGEST_FILE, blob_id

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from .snapshot import Snapshot
    from .tree import Tree

_MOST_BYTES = 32_000_000


def keep(tree: Tree, now: Snapshot, paths: Iterable[str]) -> None:
    room = _MOST_BYTES
    for path in paths:
        content_id, full = now.files.get(path, [""])[0], f"{tree.root}/{path}"
        if not content_id.isalnum() or room < 0 or os.path.islink(full) or tree.places.is_secret([full]):
            continue
        name = f"originals/{content_id}"
        if tree.store.has(name):
            tree.store.touch(name)
            continue
        try:
            with open(full, "rb") as file:
                content = file.read(LARGEST_FILE)
        except OSError:
            continue
        room -= len(content)
        if blob_id(content) == content_id:
            tree.store.write(name, zlib.compress(content, 1))


def fetch(tree: Tree, content_id: str) -> bytes | None:
    if not content_id.isalnum():
        return None
    try:
        return zlib.decompress(tree.store.read(f"originals/{content_id}") or b"")
    except zlib.error:  # not kept, or damaged
        tree.store.remove(f"originals/{content_id}")
    committed = git.ask(tree.root, "cat-file", "blob", content_id)
    return None if committed is None else os.fsencode(committed)
