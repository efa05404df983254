"""Shows one change, masked. What a secret file holds is never shown."""

from __future__ import annotations

import difflib
from itertools import islice

from ..support import limits
from ..support.errors import FactError
from ..support.globs import Patterns
from ..support.masking import excerpt, mask
from ..worktree.checkout import Checkout
from ..worktree.snapshot import Version
from .committed import committed_content
from .contents import Contents
from .points import FileChange
from .store import Timeline


class _NotShown(Exception):
    pass


class Secrets:
    """The files that are secret now or were so under an earlier config, and where their contents have gone."""

    def __init__(self, checkout: Checkout, timeline: Timeline) -> None:
        latest, points = timeline.latest(), timeline.points()
        self._checkout, self._patterns = checkout, Patterns(latest.secret_patterns)
        named = {path: entry for path, entry in latest.entries.all().items() if self._has_a_secrets_name(path)}
        checkout.project.note_paths([f"{checkout.root}/{path}" for path in named])  # so their values are masked
        self.ids = {entry.version.id for entry in named.values()}
        self._successors: set[str] = set()  # they appeared as a secret file went, and may be it with an edit
        for point in points:
            secret = [change for path, change in point.changes.items() if self.holds(path)]
            self.ids.update(version.id for change in secret for version in (change.before, change.after))
            if any(not change.after.id for change in secret):
                self._successors.update(path for path, change in point.changes.items() if not change.before.id)
        self.ids.discard("")

    def _has_a_secrets_name(self, path: str) -> bool:
        return self._checkout.is_secret(path) or self._patterns.match(path, is_file=True)

    def holds(self, path: str) -> bool:
        return path in self._successors or self._has_a_secrets_name(path)


def diff_of(checkout: Checkout, contents: Contents, path: str, change: FileChange, secrets: Secrets) -> str:
    name = excerpt(path, 400)
    if change.kind == "mode":
        return f"{name}: mode {change.before.mode[-3:]} to {change.after.mode[-3:]}"
    copied = [version for version in (change.before, change.after) if version.id in secrets.ids]
    if secrets.holds(path) or any(committed_content(checkout, path, version) is None for version in copied):
        return f"{name}: {change.kind}; it may hold secrets, and is not shown"
    try:
        before, after = (_lines(checkout, contents, path, version) for version in (change.before, change.after))
    except (_NotShown, FactError) as why:
        return f"{name}: {change.kind}; {why}"
    old_name = f"a/{name}" if change.before.id else "/dev/null"
    new_name = f"b/{name}" if change.after.id else "/dev/null"
    lines = difflib.unified_diff(before, after, old_name, new_name, lineterm="")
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
