"""Which changes to a tree are one session's own, and what those files held before."""

from __future__ import annotations

import os

from ..folders import real
from .shapes import NUMBER, field, fits
from .snapshot import SNAPSHOT, Snapshot, arrived_with_commits
from .tree import Tree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

    from ..event import Event
    from ..session import Session
    from .snapshot import Differences

_NOT_KNOWN = "?"
_LEDGER = {"seen": SNAPSHOT, "own": {str: str}, "epoch": NUMBER}


def ledgers_of(event: Event, paths: list[str]) -> list[Ledger]:
    """For the checkouts that hold the paths, and the one that the call runs in."""
    project = event.project
    roots = [project.tree_of(real(event.cwd)) or project.root, *map(project.tree_of, paths)]
    return [Ledger(event.session, Tree(project, root)) for root in dict.fromkeys(roots) if root and os.path.isdir(root)]


class Ledger:
    def __init__(self, session: Session, tree: Tree) -> None:
        self.session, self.tree = session, tree
        self.name = f"ledger-{tree.key}"
        self._load()

    def _load(self) -> None:
        record = self.session.load(self.name)
        if not fits(record, _LEDGER):
            record = {}
        self.seen = Snapshot(**record["seen"]) if record else None
        self.own: dict[str, str] = record.get("own", {})  # path: its content id before this session changed it
        # The tree without this session's changes has a new epoch whenever someone else changes it.
        self.epoch: float = record.get("epoch", 0)
        self.unannounced: list[str] = field(record, "unannounced", [str], [])  # guarded files that no guard saw change
        self.handed_over: list[str] = field(record, "handed_over", [str], [])  # its own, until the user changed them

    def _save(self, now: Snapshot) -> None:
        self.seen = now
        if self.epoch == now.taken and not self.own:
            self.session.save(f"origin-{self.tree.key}", {"epoch": self.epoch, **now.record()})
        lists = {"unannounced": self.unannounced, "handed_over": self.handed_over}
        record = {"root": self.tree.root, "seen": now.record(), "own": self.own, "epoch": self.epoch, **lists}
        self.session.save(self.name, record)

    def _look(self) -> Snapshot:
        self._load()  # an overlapping hook may have moved it on
        self.tree.latest = self.seen
        return self.tree.look()

    @property
    def changed_this_turn(self) -> bool:
        return bool(self.own) and self.session.marked(f"changed-{self.tree.key}")

    def catch_up(self) -> Snapshot:
        """Between turns, whatever has changed is somebody else's work."""
        with self.tree.lock("ledgers"):
            now = self._look()
            if self.seen is None:
                self.session.record_untracked(self.tree.root, now.untracked)
            changed = self.tree.changed(self.seen, now) if self.seen else None
            if changed is None:
                self._disown(now, {*now.files, *self.own})
            elif changed:
                self.handed_over = sorted({*self.handed_over, *(changed.keys() & self.own.keys())})
                self._disown(now, changed)
            self._save(now)
        return now

    def claim(self, written: set[str], anything: bool) -> list[str]:
        """Take on the changes since the last look that this session's calls can explain; returns their paths.

        `written` holds the paths that its calls named. With `anything`, one could have written elsewhere too.
        """
        prefix = f"{self.tree.root}/"
        names = {path.removeprefix(prefix) for path in written if path.startswith(prefix)}
        with self.tree.lock("ledgers"):
            self.tree.forget_outputs(names)
            now = self._look()
            changed = (self.tree.changed(self.seen, now) or {}) if self.seen else self._start_late(now, names)
            foreign = self._made_by_others(now, changed)
            named = {path for path in changed if _is_under(path, names)}
            unnamed = changed.keys() - named - foreign if anything else set()
            mine = named | unnamed
            # It may have taken a file for its own just before the session that wrote it said so.
            if not_mine := (changed.keys() | (foreign & self.own.keys())) - mine:
                self._disown(now, not_mine)
            if mine:
                self._take_on({path: changed[path] for path in mine})
                guarded = [path for path in unnamed if path in self.own and self.tree.is_guarded(path)]
                self.unannounced = sorted({*self.unannounced, *guarded})
            self._save(now)
        return sorted(mine)

    def _made_by_others(self, now: Snapshot, changed: Differences) -> set[str]:
        """What other sessions have claimed since the last look, and what a checkout or a pull has brought."""
        since = self.seen.taken if self.seen else self.session.turn_began() or now.taken
        paths = {path for path, (owner, at) in self.tree.claims().items() if owner != self.session.id and at > since}
        if self.seen and changed:  # a rebase also passes through files that it leaves as they were
            paths |= arrived_with_commits(self.tree.root, self.seen, now) & changed.keys()
        return paths

    def _take_on(self, changes: Differences) -> None:
        for path, (before, after) in changes.items():
            original = self.own.setdefault(path, before)
            if after == original:
                del self.own[path]
        self.session.mark(f"changed-{self.tree.key}")
        self.tree.add_claims(changes, self.session.id)

    def _start_late(self, now: Snapshot, names: set[str]) -> Differences:
        """The changes in a tree with no earlier look: a worktree entered mid-turn, or one whose ledger was lost."""
        dirty = self.tree.changed(Snapshot(now.head, {}, now.taken), now) or {}
        ignored = {change.path for change in now.changes if change.code == "!!"}
        changed = {path: ids for path, ids in dirty.items() if path not in ignored and not self.tree.is_guarded(path)}
        began = self.session.turn_began()
        if began is None:
            return dict.fromkeys({*changed, *names}, (_NOT_KNOWN, ""))
        changed = {path: ids for path, ids in changed.items() if _changed_since(f"{self.tree.root}/{path}", began)}
        self._disown(now, now.files.keys() - changed.keys())
        if not self.session.has_start_of(self.tree.root):
            self.session.record_untracked(self.tree.root, [path for path in now.untracked if path not in changed])
        return changed

    def _disown(self, now: Snapshot, paths: Collection[str]) -> None:
        from . import originals

        for path in paths:
            self.own.pop(path, None)
        self.epoch = now.taken
        originals.keep(self.tree, now, paths)

    def origin(self) -> Snapshot | None:
        """The tree without this session's changes, if it ever stood like that."""
        record = self.session.load(f"origin-{self.tree.key}")
        return Snapshot(**record) if fits(record, SNAPSHOT) and record.get("epoch") == self.epoch else None


def _is_under(path: str, names: set[str]) -> bool:
    while path and path not in names:
        path = path.rpartition("/")[0]
    return bool(path)


def _changed_since(path: str, moment: float) -> bool:
    """A deleted file shows in the time of its folder."""
    while not os.path.lexists(path):
        path = os.path.dirname(path)
    return os.lstat(path).st_ctime >= moment
