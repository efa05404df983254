"""Whether a change that no call named is the agent's. It is if it came while one of the agent's commands ran."""

from __future__ import annotations

import os

from ..support.paths import is_under, nearest_existing, relative_to, within
from .latest import clock_tick
from .points import AGENT, MOVED_IN, NAMED
from .worth import database_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..events.running_calls import RunningCall
    from .latest import Latest, Turn
    from .survey import Sighting


class Suspect:
    """What one session's calls may have done to a checkout since the last look."""

    def __init__(self, session_id: str, root: str, calls: list[RunningCall], *, were_cut_off: bool = False) -> None:
        self.session_id = session_id
        self._root = root
        self._calls = calls
        self._were_cut_off = were_cut_off
        # A file tool that never reported back was refused, and the user may have made its edit by hand.
        calls = [call for call in calls if call.is_open_ended or not were_cut_off]
        self.named = self._inside([path for call in calls for path in call.paths])
        self.named |= {database_of(path) for path in self.named} - {""}
        self._moves = any(call.moves for call in calls)
        self.destroyed = self._inside([path for call in calls for path in call.destroyed])
        self._counting_calls = calls
        self._words: set[str] | None = None
        # Set if it was our checks that ran. The user may edit meanwhile, so checks are blamed for less than a call is.
        self.check_outputs: set[str] | None = None
        # When the first command began that can change files which it does not name.
        self.since = min((call.began for call in calls if call.is_open_ended), default=None)

    def joined_by(self, calls: list[RunningCall]) -> Suspect:
        return Suspect(self.session_id, self._root, [*self._calls, *calls])

    @property
    def is_checks(self) -> bool:
        return self.check_outputs is not None

    def _inside(self, paths: list[str]) -> set[str]:
        return {relative_to(path, self._root) for path in paths if within(path, self._root)}

    def blame_for(self, sighting: Sighting, latest: Latest, last_look: float) -> str:
        """AGENT, NAMED or MOVED_IN; empty if these calls did not make the change."""
        is_named, turn = is_under(sighting.path, self.named), latest.turns.get(self.session_id)
        if not (is_named or self._came_meanwhile(sighting, turn, last_look)):
            return ""
        if (self._moves or not is_named) and _is_older_than_turn(sighting, turn):
            return MOVED_IN
        return NAMED if is_named or self._is_among_arguments(sighting.path) else AGENT

    def _is_among_arguments(self, path: str) -> bool:
        if self._words is None:  # most calls change nothing, and their commands need not be read
            self._words = {word for call in self._counting_calls for word in call.words()}
        return os.path.basename(path) in self._words

    def _came_meanwhile(self, sighting: Sighting, turn: Turn | None, last_look: float) -> bool:
        changed_at = _changed_at(f"{self._root}/{sighting.path}")
        is_mode_alone = sighting.is_first_sight and sighting.before.version.id == sighting.after.version.id
        if is_mode_alone and changed_at <= last_look:  # which only a thorough look can see
            return bool(turn and turn.ran_commands and turn.began <= changed_at <= (turn.ended or last_look))
        if self.since is None:
            return False
        if self.check_outputs is not None:
            return not sighting.info or sighting.after.is_ignored or sighting.path in self.check_outputs
        if self._were_cut_off:
            # The user may have edited since they ended. Only deletes and reverts count, since undoing those is safe.
            return (not sighting.info or sighting.is_clean) and changed_at >= self.since
        return changed_at >= self.since or _came_with_folder(self._root, sighting, self.since)


def _is_older_than_turn(sighting: Sighting, turn: Turn | None) -> bool:
    """A new file with an old time was moved here, not made, so this may be its only copy."""
    is_new = not sighting.before.version.id and not sighting.moved_from
    if not (is_new and sighting.info and turn and turn.had_prompt):
        return False
    return sighting.info.st_mtime < turn.began - clock_tick(sighting.info)


def _changed_at(path: str) -> float:
    """A write to a database shows in the time of its log."""
    path = nearest_existing(path)
    log = f"{path}-wal"
    return max(os.lstat(path).st_ctime, os.lstat(log).st_mtime if os.path.lexists(log) else 0)


def _came_with_folder(root: str, sighting: Sighting, since: float) -> bool:
    """Moving a folder leaves the times of its files alone."""
    return sighting.moved_from is not None and any(
        os.lstat(f"{root}/{sighting.path[:end]}").st_ctime >= since
        for end, character in enumerate(sighting.path)
        if character == "/"
    )
