"""Brings the entries up to date with the disk, keeps what is new, and reports what has changed."""

from __future__ import annotations

import os

from ..support.paths import is_under
from ..worktree.differences import between_commits
from ..worktree.snapshot import ABSENT, Version, is_object_id
from .latest import Entry, has_changed_since, mode_of, signature_of
from .listing import GITLINK, Listed, Listing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable

    from ..worktree.checkout import Checkout
    from ..worktree.differences import Difference
    from ..worktree.snapshot import Snapshot
    from .keeper import Keeper
    from .latest import Latest

# How far a look goes: to what git lists, to the ignored files too, and to the modes of committed files too.
QUICK, WIDE, THOROUGH = range(3)
_MOST_SKIPPED = 2000


class Sighting:
    """A file that is not as it was."""

    def __init__(self, path: str, before: Entry, after: Entry, info: os.stat_result | None) -> None:
        self.path = path
        self.before = before
        self.after = after
        self.info = info  # None where it is gone
        self.is_clean = False  # git now finds nothing uncommitted in it
        self.is_first_sight = False  # it had no entry, so `before` is only what git has
        self.moved_from: Entry | None = None  # another file, which held this content and no longer does

    @property
    def was_clean(self) -> bool:
        return self.before.is_as_committed


class _Candidate:
    def __init__(self, path: str, listed: Listed | None, known: Entry | None, info: os.stat_result | None) -> None:
        self.path = path
        self.listed = listed
        self.known = known
        self.info = info


class Survey:
    """`named` holds the paths that the running calls name."""

    def __init__(self, checkout: Checkout, latest: Latest, keeper: Keeper, named: Collection[str] = ()) -> None:
        self._checkout = checkout
        self._root = checkout.root
        self._latest = latest
        self._keeper = keeper
        self._named = named
        self._commits: dict[str, Difference] = {}
        self._unwatched = {*latest.skipped, *latest.crowded}  # at the last look

    def of_paths(self, paths: Iterable[str], again: bool = False) -> list[Sighting]:
        """Without git. A file that has no entry yet is kept, and is no change. `again` trusts no signature."""
        sightings = []
        for candidate in self._candidates(paths, {}, again):
            known, info = candidate.known, candidate.info
            after = self._keeper.keep(candidate.path, info, known) if info else Entry()
            if known:
                after.committed_id, after.is_ignored = known.committed_id, known.is_ignored
                sightings += _compared(candidate, known, after)
            if known or info:
                self._latest.entries.put(candidate.path, after)
        return sightings

    def of_tree(self, now: Snapshot, depth: int) -> list[Sighting]:
        latest, listing = self._latest, Listing(self._checkout)
        latest.algorithm = now.algorithm
        listing.add_snapshot(now)
        ignored_tops = set(listing.ignored_tops)
        if any(is_under(path, ignored_tops) or not os.path.lexists(f"{self._root}/{path}") for path in self._named):
            depth = max(depth, WIDE)
        if depth >= WIDE:
            listing.add_ignored(() if depth == THOROUGH else set(latest.crowded))
        if depth == THOROUGH:
            self._add_unusual_modes(listing, now)
            self._keeper.note_missing_copies()
        if latest.looked_at and now.head:
            self._commits = between_commits(self._root, latest.head, now.head) or {}
        paths = {*listing.files, *latest.entries.paths(with_ignored=depth >= WIDE), *self._commits}
        ignored_tops, crowded = set(listing.ignored_tops), set(listing.crowded)  # nested repos have added theirs
        sightings = []
        for candidate in self._candidates(paths, listing.files):
            if not candidate.listed and candidate.known and is_under(candidate.path, ignored_tops):
                sightings += self._of_unlisted_ignored(candidate, depth, crowded)
            else:
                sightings += self._of_candidate(candidate)
        _note_moves(sightings)
        sightings = [sighting for sighting in sightings if not self._was_there_unwatched(sighting)]
        latest.head, latest.branch, latest.looked_at = now.head, now.branch, now.taken
        if depth >= WIDE:
            latest.walked_at, latest.crowded = now.taken, listing.crowded
            latest.skipped = [*listing.servers, *listing.skipped][:_MOST_SKIPPED]
        return sightings

    def _add_unusual_modes(self, listing: Listing, now: Snapshot) -> None:
        from .modes import unusual_files

        for path, indexed in unusual_files(self._root, self._latest, in_git=bool(now.head)).items():
            listing.files.setdefault(path, Listed(indexed, indexed.id))

    def _candidates(self, paths: Iterable[str], listed: dict[str, Listed], again: bool = False) -> list[_Candidate]:
        """Those that need a closer look, the most urgent first."""
        found = []
        for path in paths:
            try:
                candidate = _Candidate(path, listed.get(path), self._latest.entries.get(path), self._keeper.info(path))
            except PermissionError:
                continue  # its folder is closed to us, so it stays as it was last seen
            if again or not self._is_settled(candidate):
                found.append(candidate)

        def urgency(candidate: _Candidate) -> tuple[bool, bool, int]:
            is_ignored = bool(candidate.listed and candidate.listed.is_ignored)
            return candidate.path not in self._named, is_ignored, candidate.info.st_size if candidate.info else 0

        return sorted(found, key=urgency)

    def _is_settled(self, candidate: _Candidate) -> bool:
        known, listed, info = candidate.known, candidate.listed, candidate.info
        if not (known and listed and info) or known.why_not_kept:
            return False
        if (known.committed_id, known.is_ignored) != (listed.committed.id, listed.is_ignored):
            return False
        return self._is_unchanged(candidate)

    def _is_unchanged(self, candidate: _Candidate) -> bool:
        known, listed, info = candidate.known, candidate.listed, candidate.info
        if not (known and info and known.is_as_seen(f"{self._root}/{candidate.path}", info)):
            return False
        if not listed or known.is_database:
            return True
        # Two writes within one tick of a coarse clock have one signature, so the snapshot's own reading outranks it.
        was_read = is_object_id(listed.present_id) and listed.present_id != listed.committed.id
        return not was_read or known.version.id == listed.present_id

    def _of_unlisted_ignored(self, candidate: _Candidate, depth: int, crowded: set[str]) -> list[Sighting]:
        assert candidate.known
        if candidate.info is None or depth == QUICK or is_under(candidate.path, crowded):
            candidate.listed = Listed(is_ignored=True)
            return self._of_candidate(candidate)
        if candidate.known.committed_id:  # in a repo that lies in an ignored folder
            return self._of_candidate(candidate)
        self._latest.entries.drop(candidate.path)  # it is still there, and no longer counts as work
        return []

    def _of_candidate(self, candidate: _Candidate) -> list[Sighting]:
        path, listed, known = candidate.path, candidate.listed, candidate.known
        committed = self._committed(candidate)
        in_old_commit = self._commits[path].before if path in self._commits else committed
        if GITLINK in (committed.mode, in_old_commit.mode):
            return []
        before = known or Entry(self._latest.as_checked_out(in_old_commit))
        if not known:
            before.committed_id = in_old_commit.id
        after = self._present(candidate, committed)
        after.committed_id = committed.id
        after.is_ignored = listed.is_ignored if listed else before.is_ignored and not candidate.info
        sightings = _compared(candidate, before, after)
        for sighting in sightings:
            sighting.is_clean = not listed and bool(candidate.info)
            sighting.is_first_sight = not known
        if self._needs_entry(candidate, after):
            self._latest.entries.put(path, after)
        else:
            self._latest.entries.drop(path)
        return sightings

    def _committed(self, candidate: _Candidate) -> Version:
        if candidate.listed:
            return candidate.listed.committed
        if candidate.path in self._commits:
            return self._commits[candidate.path].after
        return Version(candidate.known.committed_id) if candidate.known else ABSENT

    def _present(self, candidate: _Candidate, committed: Version) -> Entry:
        path, listed, known, info = candidate.path, candidate.listed, candidate.known, candidate.info
        if not info:
            return Entry()
        full = f"{self._root}/{path}"
        if known and not known.why_not_kept and self._is_unchanged(candidate):
            return Entry.from_text(known.text())
        is_in_git = listed.present_id == committed.id if listed else not known
        if is_in_git and committed.id:
            return Entry(Version(committed.id, mode_of(info)), signature_of(full, info))
        return self._keeper.keep(path, info, known)

    def _needs_entry(self, candidate: _Candidate, after: Entry) -> bool:
        if candidate.listed:
            return bool(after.version.id or after.committed_id)
        return bool(after.version.id) and not self._latest.is_usual(after.version.mode)

    def _was_there_unwatched(self, sighting: Sighting) -> bool:
        """Whether it only came into view, as when a line leaves .gitignore. Undo must not remove it as new."""
        latest = self._latest
        if not sighting.is_first_sight or not latest.looked_at:
            return sighting.is_first_sight
        if sighting.before.version.id or not sighting.info:
            return False
        if is_under(sighting.path, self._unwatched):
            return True
        return not sighting.moved_from and not has_changed_since(sighting.info, latest.walked_at)


def _note_moves(sightings: list[Sighting]) -> None:
    """Sets `moved_from` where a content has left one path for another. One that is not kept goes by size and time."""
    left = [each.before for each in sightings if each.before.version.id not in ("", each.after.version.id)]
    by_id = {entry.version.id: entry for entry in left}
    by_size_and_mtime = {":".join(entry.size_and_mtime): entry for entry in left if entry.signature}
    for sighting in sightings:
        after = sighting.after
        source = by_id.get(after.version.id) or by_size_and_mtime.get(":".join(after.size_and_mtime))
        if not source or source is sighting.before:
            continue
        if source.version.id == after.version.id or after.why_not_kept or source.why_not_kept:
            sighting.moved_from = source


def _compared(candidate: _Candidate, before: Entry, after: Entry) -> list[Sighting]:
    """Carries over to `after` what still holds of `before`. Empty where it is the same file, perhaps kept at last."""
    after.editor, after.inherited_id = before.editor, before.inherited_id
    is_unkept = bool(before.why_not_kept or after.why_not_kept)
    if is_unkept and after.version.id and before.size_and_mtime == after.size_and_mtime:
        if not before.why_not_kept:  # a chmod needs no new copy
            after.version, after.why_not_kept = Version(before.version.id, after.version.mode), ""
        is_same = before.version.mode == after.version.mode
    else:
        is_same = before.version.same_as(after.version)
    return [] if is_same else [Sighting(candidate.path, before, after, candidate.info)]
