"""Which changes to a tree are one session's own, and what those files held before."""

from __future__ import annotations

import os
import time

from .. import git
from ..folders import real, within
from .snapshot import Snapshot
from .tree import Tree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..event import Event
    from ..session import Session

_NOT_KNOWN = "?"
_CLAIM_SECONDS = 24 * 3600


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
        self.seen = Snapshot(**record["seen"]) if "seen" in record else None
        self.own: dict[str, str] = record.get("own", {})  # path: its content id before this session changed it
        # The tree without this session's changes has a new epoch whenever someone else changes it.
        self.epoch: float = record.get("epoch", 0)
        self.unannounced: list[str] = record.get("unannounced", [])  # guarded files that no guard saw change

    def _save(self, now: Snapshot) -> None:
        self.seen = now
        record = {"own": self.own, "epoch": self.epoch, "unannounced": self.unannounced, "seen": now.record()}
        self.session.save(self.name, {"root": self.tree.root, **record})

    @property
    def changed_this_turn(self) -> bool:
        return bool(self.own) and self.session.marked(f"changed-{self.tree.key}")

    def catch_up(self) -> Snapshot:
        """Between turns, whatever has changed is somebody else's work."""
        with self.tree.lock("ledgers"):
            now = self._look()
            changed = self.tree.changed(self.seen, now) if self.seen else None
            if self.seen is None:
                self.session.record_untracked(self.tree.root, [c.path for c in now.changes if c.code == "??"])
            if changed is None or changed:
                self._disown(now, list(changed or {*now.files, *self.own}))
            self._save(now)
        return now

    def claim(self, written: set[str], anything: bool) -> list[str]:
        """Take on the changes since the last look that this session's calls can explain; returns their paths.

        `written` holds the paths that its calls named. With `anything`, one could have written elsewhere too.
        """
        prefix = f"{self.tree.root}/"
        named = {path[len(prefix) :] for path in written if path.startswith(prefix)}
        with self.tree.lock("ledgers"):
            self.tree.update_outputs(remove=named)
            now = self._look()
            seen = self.seen or Snapshot(now.head, {}, now.taken)
            changed = self.tree.changed(seen, now) or {}
            if self.seen is None:
                self._start_late(now, changed, named)
            claims = self.tree.load("claims").get("paths", {})  # path: the session and the time
            others = {path for path, (owner, at) in claims.items() if owner != self.session.id and at > seen.taken}
            others |= self._arrived_with_commits(seen, now, changed)
            is_named = {path for path in changed if path in named or any(within(path, name) for name in named)}
            mine = {path for path in changed if path not in others and (anything or path in self.own)} | is_named
            if not_mine := (changed.keys() | (others & self.own.keys())) - mine:
                self._disown(now, list(not_mine))
            for path in mine:
                if self.own.setdefault(path, changed[path][0]) == changed[path][1]:
                    del self.own[path]
            fresh = [path for path in sorted(mine - is_named) if path in self.own and path not in self.unannounced]
            self.unannounced += filter(self.tree.is_guarded, fresh)
            if mine:
                self.session.mark(f"changed-{self.tree.key}")
                recent = {path: claim for path, claim in claims.items() if now.taken - claim[1] < _CLAIM_SECONDS}
                self.tree.save("claims", {"paths": {**recent, **dict.fromkeys(mine, [self.session.id, time.time()])}})
            self._save(now)
        return sorted(mine)

    def _look(self) -> Snapshot:
        self._load()
        self.tree.latest = self.seen
        return self.tree.look()

    def _start_late(self, now: Snapshot, changed: dict[str, tuple[str, str]], named: set[str]) -> None:
        """A worktree entered mid-session began at its commit. With no record of a start, nothing is known."""
        for change in now.changes:
            if change.code == "!!" or self.tree.is_guarded(change.path):
                changed.pop(change.path, None)
        if any(name.startswith("start-") for name in self.tree.store.names(self.session.folder)):
            self.epoch = now.taken
            self.session.record_untracked(self.tree.root, [])
        else:
            changed.update(dict.fromkeys({*changed, *named}, (_NOT_KNOWN, "")))

    def _arrived_with_commits(self, seen: Snapshot, now: Snapshot, changed: dict[str, tuple[str, str]]) -> set[str]:
        """What a checkout or a pull brings was written by others, even if the agent ran it."""
        last_move = git.ask(self.tree.root, "reflog", "-1", "--format=%gs") if seen.head != now.head else None
        if not last_move or last_move.startswith(("commit", "revert", "cherry-pick", "am")):
            return set()
        return {path for path in changed if path not in seen.files and path not in now.files}

    def _disown(self, now: Snapshot, paths: list[str]) -> None:
        from . import originals

        for path in paths:
            self.own.pop(path, None)
        self.epoch = now.taken
        originals.keep(self.tree, now, paths)
        if not self.own:
            self.session.save(f"origin-{self.tree.key}", {"epoch": self.epoch, **now.record()})

    def origin(self) -> Snapshot | None:
        """The tree without this session's changes, if it ever stood like that."""
        record = self.session.load(f"origin-{self.tree.key}")
        return Snapshot(**record) if record.get("epoch") == self.epoch else None
