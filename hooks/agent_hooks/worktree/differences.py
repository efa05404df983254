"""What has changed between two snapshots, across any commits between them."""

from __future__ import annotations

from ..support import git
from .snapshot import ABSENT, Snapshot, Version, algorithm_of, object_id

_OWN_MOVES = ("commit", "revert", "cherry-pick", "am")  # as the reflog words them


class Difference:
    def __init__(self, before: Version, after: Version) -> None:
        self.before = before
        self.after = after


def differences(root: str, old: Snapshot, new: Snapshot) -> dict[str, Difference] | None:
    """None when the old commit is gone."""
    committed = between_commits(root, old.head, new.head)
    if committed is None:
        return None
    changed = {}
    for path in {*old.files, *new.files, *committed}:
        listed = new.files.get(path) or old.files.get(path)
        unmoved = listed.committed if listed else ABSENT
        in_commits = committed.get(path) or Difference(unmoved, unmoved)
        before = old.files[path].present if path in old.files else in_commits.before
        after = new.files[path].present if path in new.files else in_commits.after
        if not before.same_as(after):
            changed[path] = Difference(before, after)
    return changed


def arrived_with_commits(root: str, old: Snapshot, new: Snapshot) -> set[str]:
    """The paths that a checkout, a pull or the like changed between two looks. Others wrote those, whoever ran it."""
    if not new.head or old.head == new.head:
        return set()
    moves = [line.partition(" ") for line in git.ask(root, "reflog", "-50", "--format=%H %gs").splitlines()]
    starting_points = [commit for commit, _, _ in moves[1:]] + [old.head]
    arrived: set[str] = set()
    for (after, _, action), before in zip(moves, starting_points):
        if not action.startswith(_OWN_MOVES):
            arrived.update(between_commits(root, before, after) or ())
        if before == old.head:
            break
    return arrived - old.files.keys() - new.files.keys()


def between_commits(root: str, old: str, new: str) -> dict[str, Difference] | None:
    """None when the old commit is gone."""
    if old == new:
        return {}
    empty_tree = object_id(b"", algorithm_of(old or new), b"tree")
    options = ["--raw", "--no-renames", "--no-abbrev", "--relative", "--ignore-submodules=none"]
    try:
        fields = git.entries(root, "diff", *options, old or empty_tree, new or empty_tree, "--")
    except git.GitError:
        if old and not git.ask(root, "rev-list", "--ignore-missing", "-1", old, "--"):
            return None
        raise
    committed = {}
    for header, path in zip(fields[::2], fields[1::2]):
        old_mode, new_mode, old_id, new_id, _ = header.removeprefix(":").split()
        committed[path] = Difference(_version(old_id, old_mode), _version(new_id, new_mode))
    return committed


def _version(blob_id: str, mode: str) -> Version:
    return Version(blob_id, mode) if blob_id.strip("0") else ABSENT
