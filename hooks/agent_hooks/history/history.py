"""A checkout's history, opened for one look: it records points, and saves them at the end."""

from __future__ import annotations

import time

from ..project.config import HistoryBounds
from ..project.state import StateError
from ..support import limits
from ..support.errors import FactError
from ..worktree.snapshot import Snapshot, is_object_id
from .keeper import Keeper
from .latest import Turn, editor_of
from .points import CHECKOUT, OTHERS, OUTSIDE, START, UNDO, FileChange, Point
from .survey import Survey

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable

    from ..worktree.checkout import Checkout
    from .latest import Loss
    from .store import Timeline
    from .survey import Sighting

_PRUNING_SECONDS = 24 * 3600
_FULL_AT = 0.98  # the count of bytes is exact only after pruning


class History:
    """Use it in a `with`, which holds the store's lock. Where the store cannot be written, `failure` says why."""

    def __init__(
        self, checkout: Checkout, timeline: Timeline, wait_seconds: float = 3, only_reads: bool = False
    ) -> None:
        self.checkout = checkout
        self.timeline = timeline
        self.store = timeline.store
        self.failure: Exception | None = None
        self.is_behind = False  # some files wait for the next look
        self.unsaved: list[Point] = []
        self._only_reads = only_reads  # then it keeps and saves nothing, and its new points last while it is open
        self._lock = self.store.lock(wait_seconds)

    def __enter__(self) -> History:
        self._lock.__enter__()
        try:
            if not self._lock.held:
                raise FactError("another hook, or an undo, is using the history")
            self.latest = self.timeline.latest()
            self._take_config()
            self.settle_undo()
        except BaseException:
            self._lock.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.__exit__()

    def _take_config(self) -> None:
        config, latest = self.checkout.project.config, self.latest
        # With no config in the repo, the last bounds stay: the agent may just have deleted that file.
        if config.is_set_by_the_repo or not latest.bounds:
            latest.bounds = config.history.values
        if any(layer.values for layer in config.layers):
            latest.secret_patterns = list(dict.fromkeys([*latest.secret_patterns, *config.secret_paths]))

    @property
    def bounds(self) -> HistoryBounds:
        return HistoryBounds(self.latest.bounds)

    def keeper(self, is_timed: bool = True, turn: int = 0) -> Keeper:
        seconds = limits.KEEPING_SECONDS if is_timed else float("inf")
        if self._only_reads:
            seconds = -1  # out of time from the start, it copies nothing
        return Keeper(self.checkout, self.store, self.latest, seconds, turn)

    def survey_tree(self, now: Snapshot | None, depth: int, named: Collection[str], turn: int) -> list[Sighting]:
        """With no snapshot, as when git's data is gone, it sees only the files that it knows."""
        keeper = self.keeper(turn=turn)
        survey = Survey(self.checkout, self.latest, keeper, named)
        sightings = survey.of_tree(now, depth) if now else survey.of_paths(self.latest.entries.paths())
        self.failure = self.failure or keeper.failure
        self.is_behind = keeper.ran_out_of_time
        return sightings

    def keep_now(self, paths: Iterable[str], thoroughly: bool = False) -> None:
        """Before a call or an undo. So any change to them since the last look is recorded as made by others."""
        keeper = self.keeper(is_timed=not thoroughly)
        sightings = Survey(self.checkout, self.latest, keeper).of_paths(paths, again=thoroughly)
        self.failure = self.failure or keeper.failure
        if not self.latest.last_point:
            self.add_point(START, "", {})
        if sightings:
            self.add_point(OUTSIDE, "", self.changes(sightings, OTHERS))

    def settle_undo(self) -> None:
        """Records what an undo has done, even one that was killed before it could say so."""
        intended = self.latest.undoing
        if not intended:
            return
        keeper = self.keeper(is_timed=False)
        sightings = Survey(self.checkout, self.latest, keeper).of_paths(intended)
        done = [
            sighting
            for sighting in sightings
            if sighting.after.version.id == intended[sighting.path] or sighting.before.is_database or self._only_reads
        ]
        if done:
            self.add_point(UNDO, self.latest.undoing_label, self.changes(done, UNDO))
        if others := set(sightings).difference(done):
            self.add_point(OUTSIDE, "", self.changes(others, OTHERS))
        self.latest.undoing = {}

    def changes(self, sightings: Iterable[Sighting], by: str, session_id: str = "") -> dict[str, FileChange]:
        """Also notes in each entry whose work it now holds. With no session, it is the user's."""
        changes = {}
        for sighting in sightings:
            before, after = sighting.before, sighting.after
            after.editor = editor_of(session_id) if session_id else ""
            inherited = (sighting.moved_from or before).work_before(after.editor)
            after.inherited_id = self.latest.set_aside.get(after.version.id, inherited) if session_id else ""
            self.update(sighting)
            changes[sighting.path] = FileChange(before.version, after.version, by, after.is_ignored)
        return changes

    def update(self, sighting: Sighting) -> None:
        if sighting.path in self.latest.entries.texts:
            self.latest.entries.put(sighting.path, sighting.after)

    def split_off_checkout(
        self, sightings: list[Sighting], old_head: str
    ) -> tuple[list[Sighting], dict[str, FileChange]]:
        """The rest, and what a checkout or a pull brought to files that held nothing uncommitted."""
        if old_head == self.latest.head or not is_object_id(old_head):
            return sightings, {}
        from ..worktree.differences import arrived_with_commits

        arrived = arrived_with_commits(self.checkout.root, Snapshot(old_head, {}, 0), Snapshot(self.latest.head, {}, 0))
        brought = {
            sighting
            for sighting in sightings
            if sighting.path in arrived and sighting.was_clean and sighting.after.is_as_committed
        }
        return [sighting for sighting in sightings if sighting not in brought], self.changes(brought, CHECKOUT)

    def add_point(self, kind: str, label: str, changes: dict[str, FileChange], session_id: str = "") -> Point:
        latest = self.latest
        latest.last_point += 1
        if kind not in (UNDO, OUTSIDE):
            latest.undone_from = 0
        point = Point(latest.last_point, round(time.time(), 3), kind, label, changes)
        point.session_id, point.branch = session_id, latest.branch
        point.turn = latest.turns[session_id].id if session_id in latest.turns else 0
        self.unsaved.append(point)
        return point

    def begin_turn(self, session_id: str, first_point: int, had_prompt: bool) -> Turn:
        self.latest.turns.pop(session_id, None)  # the newest stands last
        turn = self.latest.turns[session_id] = Turn({"id": first_point, "began": time.time(), "had_prompt": had_prompt})
        return turn

    def take_untold_losses(self, session_id: str) -> list[Loss]:
        """They wait in `latest`, since another session's hook may have been the one that saw them."""
        losses = [loss for loss in self.latest.untold if loss.session_id == session_id]
        self.latest.untold = [loss for loss in self.latest.untold if loss not in losses]
        return losses

    def points(self) -> list[Point]:
        first_unsaved = self.unsaved[0].id if self.unsaved else self.latest.last_point + 1
        return [point for point in self.timeline.points() if point.id < first_unsaved] + self.unsaved

    def save(self) -> None:
        """A failure leaves the last saved look standing, and the next look finds these changes again."""
        if self._only_reads:
            return
        try:
            added = self.timeline.save(self.latest, self.unsaved) + self.store.take_added_bytes()
            self.unsaved = []
            if added:
                usage = self.store.usage()
                usage.bytes, usage.days = usage.bytes + added, self.bounds.days
                self.store.save_usage(usage)
        except StateError as error:
            self.failure = error

    def prune_if_due(self, by_age: bool) -> None:
        """For a hook that has saved. The command never prunes, since whoever runs it wants something back."""
        usage, bounds = self.store.usage(), self.bounds
        is_due = by_age and time.time() - usage.pruned_at > min(_PRUNING_SECONDS, bounds.days * 3600)
        is_full = usage.bytes + self.timeline.latest_bytes() > bounds.total_bytes * _FULL_AT
        if (is_full or is_due) and not self.failure:
            from .pruning import prune

            usage.bytes, usage.pruned_at = prune(self.store, bounds), time.time()
            self.store.save_usage(usage)
