"""Tells a loss from an ordinary edit. Only work from before the session, which git does not have, can be lost."""

from __future__ import annotations

import os
import re
import time

from ..support import git, git_files
from ..support.errors import FactError
from ..support.folders import is_build_output
from ..support.paths import is_under
from ..worktree.snapshot import SYMLINK, Version, algorithm_of, is_object_id, object_id
from .committed import committed_content
from .latest import Entry, editor_of
from .points import NAMED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .blame import Suspect
    from .history import History
    from .survey import Sighting

DELETED, REVERTED, REPLACED, EMPTIED = "deleted", "reverted", "replaced", "emptied"
_COMPARED_BYTES = 300_000
_WORD = re.compile(rb"[0-9A-Za-z]+|[\xc0-\xff][\x80-\xbf]+")  # outside ASCII, each character counts as one
_ENOUGH_PAIRS = 20  # with fewer pairs of words, comparing them says little
_COMPARING_SECONDS = 0.5
_MOST_EDITED = 50
_LOCK_FILES = (".lock", "-lock.json", "-lock.yaml", "go.sum")  # which their tools rewrite
_MOST_SET_ASIDE = 500


def losses_among(history: History, blamed: dict[Sighting, str], suspect: Suspect, last_look: float) -> dict[str, str]:
    """How each lost file was lost, by its path. `blamed` holds the agent's changes, each with its blame."""
    judge, latest = _LossJudge(history, list(blamed), suspect), history.latest
    found = {sighting: how for sighting, by in blamed.items() if (how := judge.how_lost(sighting, by))}
    folders = {os.path.dirname(f"{history.checkout.root}/{sighting.path}") for sighting in found}
    in_git: set[str] = set()
    for top in set(map(git_files.top_level, folders)):
        if top:
            in_git |= _ids_in_git(top, last_look)
    losses = {}
    for sighting, how in found.items():
        if not in_git.isdisjoint(judge.ids_for_git(sighting.before.version)):
            latest.set_aside[sighting.before.version.id] = sighting.after.inherited_id  # a stash may come back
        elif not judge.has_moved(sighting):
            losses[sighting.path] = how
        sighting.after.inherited_id = ""  # so that the same work is not reported as lost again
        history.update(sighting)
    latest.set_aside = dict(list(latest.set_aside.items())[-_MOST_SET_ASIDE:])
    return dict(sorted(losses.items()))


class _LossJudge:
    def __init__(self, history: History, sightings: list[Sighting], suspect: Suspect) -> None:
        self._checkout = history.checkout
        self._contents = history.store.contents
        self._suspect = suspect
        self._was_merging = history.latest.was_merging
        editor, entries = editor_of(suspect.session_id), history.latest.entries
        edited_before = [
            path for path in entries.paths(with_ignored=False) if (entries.get(path) or Entry()).editor == editor
        ]
        self._edited = list(
            dict.fromkeys([*(sighting.path for sighting in sightings if sighting.info), *edited_before])
        )
        self._pairs_by_path: dict[str, set[tuple[bytes, bytes]]] = {}
        self._moved = {sighting.moved_from for sighting in sightings}
        self._outputs = history.checkout.outputs()
        self._give_up = time.monotonic() + _COMPARING_SECONDS

    def how_lost(self, sighting: Sighting, by: str) -> str:
        path, before, after = sighting.path, sighting.before, sighting.after
        work_id = before.work_before(after.editor)
        if not work_id or after.committed_id in (work_id, before.version.id) or after.version.id == before.version.id:
            return ""
        if path in self._outputs or (is_build_output(path) and not after.committed_id and not after.is_ignored):
            return ""
        if self._is_from_a_merge(sighting) or (after.version.id and path.endswith(_LOCK_FILES)):
            return ""
        if not after.version.id:
            return DELETED
        is_destroyed = is_under(path, self._suspect.destroyed)
        if before.rows > 0 and after.rows >= 0:
            return EMPTIED if after.rows < before.rows / 2 else ""
        if before.size and not after.size:
            return EMPTIED
        if SYMLINK in (before.version.mode, after.version.mode):
            return REPLACED if before.version.mode != SYMLINK else ""
        if is_under(path, self._suspect.named) and not is_destroyed:
            return ""  # an edit in place
        if after.version.id == after.committed_id == before.committed_id:
            return REVERTED
        has_shrunk = after.size < before.size / 2
        if after.is_ignored and by != NAMED and not has_shrunk:
            return ""  # a server may be keeping it up to date
        if not self._contents.has(work_id) or time.monotonic() > self._give_up:
            return REPLACED if is_destroyed or has_shrunk else ""
        return self._how_rewritten(sighting, work_id, is_surely_replaced=is_destroyed or has_shrunk)

    def _is_from_a_merge(self, sighting: Sighting) -> bool:
        """Git wrote it, and can again: it holds a conflict, or a merge that is given up takes it away."""
        if not self._was_merging or sighting.before.is_ignored:
            return False
        top = git_files.top_level(self._checkout.root)
        is_over = top is not None and not git_files.is_merging(top)
        return is_over or b"\n>>>>>>> " in self._first_bytes_kept(sighting.before.version.id)

    def _how_rewritten(self, sighting: Sighting, work_id: str, is_surely_replaced: bool) -> str:
        work, now = self._first_bytes_kept(work_id), self._first_bytes_on_disk(sighting.path)
        if b"\0" in work:  # a small edit can change every byte of an image or an archive
            return REPLACED if is_surely_replaced or work[:4] != now[:4] else ""
        if _is_mostly_gone(work, now):
            return REPLACED
        pairs, pairs_now = _word_pairs(work), _word_pairs(now)
        has_same_base = (
            bool(sighting.after.committed_id) and sighting.after.committed_id == sighting.before.committed_id
        )
        if not has_same_base or not (sighting.is_clean or len(pairs - pairs_now) >= _ENOUGH_PAIRS):
            return ""
        uncommitted = pairs - _word_pairs(self._committed(sighting))
        can_tell = sighting.is_clean or len(uncommitted) >= _ENOUGH_PAIRS
        return REVERTED if can_tell and len(uncommitted & pairs_now) < len(uncommitted) / 5 else ""

    def has_moved(self, sighting: Sighting) -> bool:
        """To other files, perhaps with an edit on the way, or into an archive named after it."""
        if sighting.before in self._moved:
            return True
        if not sighting.info and any(path.startswith(f"{sighting.path}.") for path in self._edited[:_MOST_EDITED]):
            return True
        others = [path for path in self._edited[:_MOST_EDITED] if path != sighting.path]
        if not others or time.monotonic() > self._give_up:
            return False
        pairs = _word_pairs(self._first_bytes_kept(sighting.before.version.id))
        missing = pairs.difference(*map(self._pairs_on_disk, [sighting.path, *others]))
        return len(pairs) >= _ENOUGH_PAIRS and len(missing) < len(pairs) / 5

    def _pairs_on_disk(self, path: str) -> set[tuple[bytes, bytes]]:
        if path not in self._pairs_by_path:
            is_in_time = time.monotonic() < self._give_up
            self._pairs_by_path[path] = _word_pairs(self._first_bytes_on_disk(path)) if is_in_time else set()
        return self._pairs_by_path[path]

    def ids_for_git(self, version: Version) -> list[str]:
        """Git may have stored it with other line ends."""
        content = self._first_bytes_kept(version.id) if time.monotonic() < self._give_up else b""
        if b"\r\n" not in content:
            return [version.id]
        return [version.id, object_id(content.replace(b"\r\n", b"\n"), algorithm_of(version.id))]

    def _first_bytes_kept(self, content_id: str) -> bytes:
        try:
            return next(self._contents.chunks(content_id))[:_COMPARED_BYTES] if self._contents.has(content_id) else b""
        except FactError:
            return b""  # `undo` will say that it is damaged

    def _first_bytes_on_disk(self, path: str) -> bytes:
        full = f"{self._checkout.root}/{path}"
        if os.path.islink(full) or not os.path.isfile(full) or not os.access(full, os.R_OK):
            return b""
        with open(full, "rb") as file:
            return file.read(_COMPARED_BYTES * 2)

    def _committed(self, sighting: Sighting) -> bytes:
        version = Version(sighting.after.committed_id)
        return (committed_content(self._checkout, sighting.path, version) or b"")[: _COMPARED_BYTES * 2]


def _word_pairs(content: bytes) -> set[tuple[bytes, bytes]]:
    """Neighbouring words, which a formatter leaves as they are."""
    words = _WORD.findall(content.lower())
    return set(zip(words, words[1:]))


def _is_mostly_gone(work: bytes, now: bytes) -> bool:
    pairs = _word_pairs(work)
    if len(pairs) >= _ENOUGH_PAIRS:
        return len(pairs & _word_pairs(now)) < len(pairs) / 5
    words = set(_WORD.findall(work.lower()))
    return len(words.intersection(_WORD.findall(now.lower()))) < len(words) / 3


def _ids_in_git(root: str, since: float) -> set[str]:
    """What the index holds, and what has just been committed or stashed."""
    recent = ["--all", f"--since=@{int(since) - 2}", "-50", "-m", "--root", "--raw", "--no-abbrev", "--format="]
    try:
        answers = git.ask(root, "ls-files", "--stage") + git.ask(root, "log", "--no-show-signature", *recent)
    except git.GitError:
        return set()  # then git cannot be counted on to have it
    return set(filter(is_object_id, answers.split()))
