"""What files held before a session, for the baseline. It is in the history, unless there is none."""

from __future__ import annotations

import contextlib
import os
import time

from ..support import limits
from ..support.errors import FactError
from ..worktree.checkout import Checkout
from ..worktree.ledger import Ledger
from ..worktree.snapshot import SYMLINK, Version, is_object_id
from .committed import committed_content
from .contents import Contents
from .store import Timeline


def content_before_session(checkout: Checkout, path: str, version: Version) -> bytes:
    """As it stood on disk, or as a checkout would write it. For a symlink, its target."""
    timeline = Timeline.find(checkout.project, checkout.root)
    in_history = [timeline.store.contents] if timeline else []
    for contents in (*in_history, _in_state(checkout)):
        if contents.is_sound(version.id):
            return b"".join(contents.chunks(version.id))
    content = committed_content(checkout, path, version)
    if content is None:
        raise FactError(f"what {path} held before the session was not kept")
    return content


def keep_without_history(ledger: Ledger) -> None:
    """What there is no time for is not kept, and a baseline that needs it says so."""
    checkout, now = ledger.checkout, ledger.entries.seen
    if not now:
        return
    contents, give_up = _in_state(checkout), time.monotonic() + limits.KEEPING_SECONDS
    for path in ledger.disowned.intersection(now.files):
        version, full = now.files[path].present, f"{checkout.root}/{path}"
        if not is_object_id(version.id) or checkout.is_secret(path) or time.monotonic() > give_up:
            continue
        with contextlib.suppress(OSError):  # it has changed since the look, and the next look will see that
            if version.mode == SYMLINK:
                contents.add(os.fsencode(os.readlink(full)), now.algorithm)
            else:
                contents.add_file(full, now.algorithm, give_up)


def _in_state(checkout: Checkout) -> Contents:
    """Release 0.1 kept them here too."""
    return Contents(checkout.project.state.files, "originals")
