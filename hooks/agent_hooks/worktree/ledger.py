"""Which changes to a checkout are one session's own, and what those files held before."""

from __future__ import annotations

import os

from ..hosts import HOSTS
from ..support.paths import is_under, nearest_existing, real
from ..support.records import as_number, as_text, as_text_table, as_texts
from .checkout import Checkout
from .differences import Difference, arrived_with_commits
from .snapshot import ABSENT, Snapshot, Version

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable

    from ..events.event import Event
    from ..project.state import Session
    from ..support.records import Record

_NOT_KNOWN = Version("?")
_ANY_PARENT = "*"  # claims for a subagent whose parent the host does not name; the next session to look takes them on


class LedgerEntries:
    """What a ledger stores."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.seen: Snapshot | None = None
        self.own: dict[str, Version] = {}  # each file that the session has changed, as it was before
        self.epoch: float = 0  # when somebody else last changed the tree that lies under the session's changes
        self.unannounced: list[str] = []  # guarded files that changed with no call naming them
        self.left_behind: dict[str, str] = {}  # the ids of its own files, when a checkout took them away
        self.handed_over: list[str] = []  # the session's own, until the user changed them

    @classmethod
    def from_record(cls, record: Record) -> LedgerEntries:
        entries, modes = cls(as_text(record["root"])), as_text_table(record.get("modes", {}))
        entries.seen = Snapshot.from_record(record["seen"])
        entries.own = {path: Version(id, modes.get(path, "")) for path, id in as_text_table(record["own"]).items()}
        entries.epoch = as_number(record["epoch"])
        entries.unannounced = as_texts(record["unannounced"])
        entries.left_behind = as_text_table(record.get("left_behind", {}))
        entries.handed_over = as_texts(record["handed_over"])
        return entries

    def record(self, now: Snapshot) -> Record:
        return {
            "root": self.root,
            "seen": now.record(),
            "own": {path: version.id for path, version in self.own.items()},
            "modes": {path: version.mode for path, version in self.own.items() if version.mode},
            "epoch": self.epoch,
            "unannounced": self.unannounced,
            "left_behind": self.left_behind,
            "handed_over": self.handed_over,
        }


def stored_entries(session: Session) -> list[LedgerEntries]:
    """One for each checkout that the session has worked in."""
    return [entries for slot in session.ledgers() if (entries := slot.load(LedgerEntries.from_record))]


def has_hidden_parent(event: Event) -> bool:
    """Whether it comes from a subagent whose host does not say whom it works for."""
    return event.host in HOSTS and HOSTS[event.host].hides_parents and not event.session.was_opened


def ledgers_of(event: Event, paths: Iterable[str] = (), with_earlier: bool = False) -> list[Ledger]:
    """For the checkout that the call runs in, those that hold the paths, and perhaps those it has worked in before."""
    project, session = event.project, event.session
    earlier = [entries.root for entries in stored_entries(session)] if with_earlier else []
    roots = [project.checkout_of(real(event.cwd)) or project.root, *map(project.checkout_of, [*paths, *earlier])]
    claimant = _ANY_PARENT if has_hidden_parent(event) else session.id
    existing = [root for root in dict.fromkeys(roots) if root and os.path.isdir(root)]
    return [Ledger(session, Checkout(project, root), claimant) for root in existing]


class Ledger:
    """Its `entries` are empty until `load`, `catch_up` or `claim`."""

    def __init__(self, session: Session, checkout: Checkout, claimant: str) -> None:
        self.session = session
        self.checkout = checkout
        self.entries = LedgerEntries(checkout.root)
        self.disowned: set[str] = set()  # what this process has found to be somebody else's
        self._claimant = claimant
        self._slot = session.ledger(checkout.key)

    @property
    def has_started(self) -> bool:
        return bool(self._slot.saved_at())

    @property
    def changed_this_turn(self) -> bool:
        return bool(self.entries.own) and self.session.turn.has_changed(self.checkout.key)

    def load(self) -> None:
        self.entries = self._slot.load(LedgerEntries.from_record) or LedgerEntries(self.checkout.root)

    def look(self) -> Snapshot:
        return self.checkout.look(self.entries.seen)

    def origin(self) -> Snapshot | None:
        """The tree without this session's changes, if it ever stood like that."""
        return self.session.origin(self.checkout.key).load(
            lambda record: Snapshot.from_record(record) if record["epoch"] == self.entries.epoch else None
        )

    def catch_up(self) -> Snapshot:
        """Between turns, whatever has changed is somebody else's work."""
        with self.checkout.records.lock("ledgers"):
            self.load()
            entries, now = self.entries, self.look()
            if entries.seen is None:
                self.session.record_untracked(self.checkout.root, now.untracked)
            changed = self.checkout.changed(entries.seen, now) if entries.seen else None
            if changed is None:
                self._disown(now, {*now.files, *entries.own})
            elif changed:
                entries.handed_over = sorted({*entries.handed_over, *(changed.keys() & entries.own.keys())})
                self._disown(now, changed)
                self.session.add_untracked(self.checkout.root, changed.keys() & set(now.untracked))
            self._save(now)
        return now

    def claim(self, written: Collection[str], anything: bool) -> list[str]:
        """Take on the changes since the last look that this session's calls can explain; returns their paths.

        `written` holds the paths that its calls named. With `anything`, one could have written elsewhere too.
        """
        prefix = f"{self.checkout.root}/"
        names = {path.removeprefix(prefix) for path in written if path.startswith(prefix)}
        with self.checkout.records.lock("ledgers"):
            self.load()
            self.checkout.forget_outputs(names)
            entries, now = self.entries, self.look()
            changed = self.checkout.changed(entries.seen, now) if entries.seen else None
            if changed is None:
                changed = self._start_late(now, names)
            by_subagents, foreign = self._made_by_others(now, changed)
            named = {path for path in changed if is_under(path, names)}
            explained = set(changed) if anything else changed.keys() & by_subagents
            unnamed = explained - named - foreign
            mine = named | unnamed
            # An earlier look may have given this session a file that another session has claimed since.
            taken_by_mistake = foreign & entries.own.keys()
            if not_mine := (changed.keys() | taken_by_mistake) - mine:
                self._disown(now, not_mine)
            if mine:
                self._take_on({path: changed[path] for path in mine})
                guarded = [path for path in unnamed if path in entries.own and self.checkout.is_guarded(path)]
                entries.unannounced = sorted({*entries.unannounced, *guarded})
            self._save(now)
        return sorted(mine)

    def _made_by_others(self, now: Snapshot, changed: dict[str, Difference]) -> tuple[set[str], set[str]]:
        """Since the last look: what subagents have left for a parent, and what other sessions or commits brought."""
        seen = self.entries.seen
        since = seen.taken if seen else self._turn_began_at() or now.taken
        owners = {path: claim.session_id for path, claim in self.checkout.claims().items() if claim.at > since}
        by_subagents = {path for path, owner in owners.items() if owner == _ANY_PARENT}
        foreign = {path for path, owner in owners.items() if owner not in (self.session.id, _ANY_PARENT)}
        if seen and changed:
            # Only among those that have changed: a rebase also passes through files that it leaves as they were.
            arrived = arrived_with_commits(self.checkout.root, seen, now) & changed.keys()
            left = self.entries.left_behind
            foreign |= {path for path in arrived if left.get(path) != changed[path].after.id}
            left.update({path: changed[path].before.id for path in arrived & self.entries.own.keys()})
        return by_subagents, foreign

    def _take_on(self, changes: dict[str, Difference]) -> None:
        own = self.entries.own
        for path, change in changes.items():
            if change.after.same_as(own.setdefault(path, change.before)):
                del own[path]
        self.session.turn.note_change_in(self.checkout.key)
        self.checkout.add_claims(changes, self._claimant)

    def _start_late(self, now: Snapshot, names: set[str]) -> dict[str, Difference]:
        """The changes where no earlier look can be compared: in a worktree entered mid-turn, or after a loss."""
        checkout, ignored = self.checkout, set(now.ignored)
        dirty = checkout.changed(Snapshot(now.head, {}, now.taken), now) or {}
        changed = {
            path: change for path, change in dirty.items() if path not in ignored and not checkout.is_guarded(path)
        }
        began = self._turn_began_at()
        if not began:
            return dict.fromkeys({*changed, *names}, Difference(_NOT_KNOWN, ABSENT))
        changed = {path: change for path, change in changed.items() if _changed_since(f"{checkout.root}/{path}", began)}
        self._disown(now, now.files.keys() - changed.keys())
        if not self.session.has_start_of(checkout.root):
            self.session.record_untracked(checkout.root, [path for path in now.untracked if path not in changed])
        return changed

    def _turn_began_at(self) -> float:
        """With no prompt seen, the turn began with the session."""
        return self.session.turn.began_at() or self.session.first_seen_at()

    def _disown(self, now: Snapshot, paths: Collection[str]) -> None:
        for path in paths:
            self.entries.own.pop(path, None)
        self.entries.epoch = now.taken
        self.disowned.update(paths)

    def _save(self, now: Snapshot) -> None:
        entries = self.entries
        entries.seen = now
        if entries.epoch == now.taken and not entries.own:
            self.session.origin(self.checkout.key).save({"epoch": entries.epoch, **now.record()})
        self._slot.save(entries.record(now))


def _changed_since(path: str, moment: float) -> bool:
    return os.lstat(nearest_existing(path)).st_ctime >= moment
