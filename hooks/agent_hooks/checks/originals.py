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
        if len(content_id) != 40 or ":" in content_id or room < 0 or tree.places.is_secret([full]):
            continue
        name = f"originals/{content_id}"
        if tree.store.has(name):
            tree.store.touch(name)
        elif os.path.isfile(full):
            with open(full, "rb") as file:
                content = file.read(LARGEST_FILE)
            room -= len(content)
            if blob_id(content) == content_id:
                tree.store.write(name, zlib.compress(content, 1))


def fetch(tree: Tree, content_id: str) -> bytes | None:
    if kept := tree.store.read(f"originals/{content_id}"):
        return zlib.decompress(kept)
    committed = git.ask(tree.root, "cat-file", "blob", content_id) if content_id.isalnum() else None
    return None if committed is None else os.fsencode(committed)
