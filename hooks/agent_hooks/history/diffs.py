"""Shows one change, masked. What a secret file holds is never shown."""

from __future__ import annotations

import difflib
from itertools import islice

from ..support import limits
from ..support.errors import FactError
from ..support.masking import excerpt, mask
from ..worktree.checkout import Checkout
from ..worktree.snapshot import Version
from .committed import committed_content
from .contents import Contents
from .points import FileChange
from .store import Timeline


class _NotShown(Exception):
    pass


def secret_contents(checkout: Checkout, timeline: Timeline) -> set[str]:
    ids = {path: {entry.version.id} for path, entry in timeline.latest().entries.all().items()}
    for point in timeline.points():
        for path, change in point.changes.items():
            ids.setdefault(path, set()).update([change.before.id, change.after.id])
    return {content_id for path in ids if checkout.is_secret(path) for content_id in ids[path] if content_id}


def diff_of(checkout: Checkout, contents: Contents, path: str, change: FileChange, secret_ids: set[str]) -> str:
    """`secret_ids` are the contents that secret files have had, which a move or a copy may have brought here."""
    name = excerpt(path, 400)
    if change.kind == "mode":
        return f"{name}: mode {change.before.mode[-3:]} to {change.after.mode[-3:]}"
    copied = [version for version in (change.before, change.after) if version.id in secret_ids]
    if checkout.is_secret(path) or any(committed_content(checkout, path, version) is None for version in copied):
        return f"{name}: {change.kind}; it is secret, and is not shown"
    try:
        before, after = (_lines(checkout, contents, path, version) for version in (change.before, change.after))
    except (_NotShown, FactError) as why:
        return f"{name}: {change.kind}; {why}"
    names = [
        f"{side}/{name}" if version.id else "/dev/null" for side, version in zip("ab", (change.before, change.after))
    ]
    lines = difflib.unified_diff(before, after, names[0], names[1], lineterm="")
    return "\n".join(lines) or f"{name}: {change.kind}; no line differs, apart from line ends and what is masked"


def _lines(checkout: Checkout, contents: Contents, path: str, version: Version) -> list[str]:
    """Masked as a whole, since a few lines from the middle of a key would not be recognised."""
    if not version.id:
        return []
    if contents.has(version.id):
        content: bytes | None = b"".join(islice(contents.chunks(version.id), 2))
    else:
        content = committed_content(checkout, path, version)
    if content is None:
        raise _NotShown("its content is not kept")
    if b"\0" in content or len(content) > limits.LARGE_FILE_BYTES:
        raise _NotShown("it is binary or large, and is not shown")
    return mask(content.decode(errors="replace")).splitlines()
