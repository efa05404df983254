"""Keeps uncommitted files as they were before a session touched them. Committed ones come from git."""

from __future__ import annotations

import os
import time
import zlib

from ..support import git, git_files, limits
from ..support.errors import FactError
from ..support.paths import relative_to
from .snapshot import SYMLINK, algorithm_of, is_object_id, object_id

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from .checkout import Checkout
    from .snapshot import Snapshot, Version


def keep(checkout: Checkout, now: Snapshot, paths: Iterable[str]) -> None:
    """What there is no time for is not kept, and a baseline that needs it says so."""
    state, give_up = checkout.project.state, time.monotonic() + limits.KEEPING_SECONDS
    for path in paths:
        if time.monotonic() > give_up:
            return
        version = now.files[path].present if path in now.files else None
        if not version or not is_object_id(version.id) or checkout.is_secret(path) or state.renew_original(version.id):
            continue
        try:
            content = _content(f"{checkout.root}/{path}", version)
        except OSError:
            continue  # it has changed since the look, and the next look will see that
        if _is_content_of(version, content):
            state.save_original(version.id, zlib.compress(content, 1))


def fetch(checkout: Checkout, path: str, version: Version) -> bytes:
    """As it stood on disk, or as a checkout would write it. For a symlink, its target."""
    if is_object_id(version.id):
        if (kept := _kept(checkout, version)) is not None:
            return kept
        top = git_files.top_level(checkout.root)
        if top and git.ask(top, "rev-list", "--ignore-missing", "--objects", "--no-walk", version.id, "--"):
            filters = ["--filters", f"--path={relative_to(f'{checkout.root}/{path}', top)}"]
            return git.output(top, "cat-file", *(["blob"] if version.mode == SYMLINK else filters), version.id)
    raise FactError(f"what {path} held before the session was not kept")


def _kept(checkout: Checkout, version: Version) -> bytes | None:
    state = checkout.project.state
    stored = state.original(version.id)
    if stored is None:
        return None
    try:
        content = zlib.decompressobj().decompress(stored, limits.HASHED_FILE_BYTES)
        if _is_content_of(version, content):
            return content
    except zlib.error:
        pass
    state.remove_original(version.id)  # damaged, and in the way of a good copy
    return None


def _content(path: str, version: Version) -> bytes:
    if version.mode == SYMLINK:
        return os.fsencode(os.readlink(path))
    with open(path, "rb") as file:
        return file.read(limits.HASHED_FILE_BYTES)


def _is_content_of(version: Version, content: bytes) -> bool:
    return object_id(content, algorithm_of(version.id)) == version.id
