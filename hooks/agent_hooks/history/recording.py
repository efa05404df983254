"""Turns a look at the tree into points: who changed what, and in which turn."""

from __future__ import annotations

import os
import time

from ..events import running_calls
from ..events.running_calls import RunningCall
from ..support import git_files
from ..support.errors import FactError
from .blame import Suspect
from .latest import editor_of, has_changed_since
from .points import AGENT, CALL, NAMED, OTHERS, OUTSIDE, PROMPT, START
from .survey import QUICK, THOROUGH, WIDE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..project.state import Session
    from ..worktree.snapshot import Snapshot
    from .history import History
    from .latest import Turn
    from .losses import Loss
    from .points import FileChange
    from .survey import Sighting


class Harm:
    """What one call has lost."""

    def __init__(self, point_before: int) -> None:
        self.losses: list[Loss] = []
        self.cause = ""
        self.point_before = point_before


def record_opening(history: History, kind: str, label: str, session_id: str) -> None:
    """A session's start or a prompt. Some hosts send the first prompt before the start."""
    if kind == START and history.latest.head and not git_files.top_level(history.checkout.root):
        history.latest.head, history.latest.looked_at = "", 0  # it goes on as a folder without git
    changes = _catch_up(history, turn=history.latest.last_point + 1)
    if kind == PROMPT:
        history.begin_turn(session_id, history.latest.last_point + 1, had_prompt=True)
    history.add_point(kind, label, changes, session_id)


def record_present(history: History) -> None:
    """For the command, which may run at any time."""
    if changes := _catch_up(history, turn=0):
        history.add_point(OUTSIDE, "", changes)


def record_call(
    history: History, suspect: Suspect, kind: str, label: Callable[[], str] = str, ends_turn: bool = False
) -> Harm:
    """`label` is called only if something has changed, since masking is slow to load."""
    latest, session_id = history.latest, suspect.session_id
    turn = _turn_of(history, suspect)
    if not suspect.is_checks:
        turn.ended = 0
        turn.ran_commands |= suspect.since is not None
    if not latest.looked_at:
        depth = THOROUGH
    else:
        depth = QUICK if suspect.since is None else WIDE
    old_head, last_look = latest.head, latest.looked_at
    sightings = history.survey_tree(_look(history), depth, suspect.named, turn.id)
    if not last_look:
        _credit_what_is_new(history, suspect)
    sightings, brought = history.split_off_checkout(sightings, old_head)
    blamed = {sighting: suspect.explains(sighting, latest, last_look) for sighting in sightings}
    if foreign := [sighting for sighting, by in blamed.items() if not by]:
        history.add_point(OUTSIDE, "", history.changes(foreign, OTHERS))
    harm = Harm(latest.last_point)
    own = {sighting: by for sighting, by in blamed.items() if by}
    if own or brought:
        point = history.add_point(kind, label(), {**brought, **_changes_of(history, own, session_id)}, session_id)
        harm.cause = f"`{point.label}`" if point.label else point.title
    if any(sighting.before.work_before(sighting.after.editor) for sighting in own):
        from .losses import losses_among

        harm.losses = losses_among(history, own, suspect, last_look)
    if ends_turn:
        turn.ended = time.time()
    return harm


def _turn_of(history: History, suspect: Suspect) -> Turn:
    """Without the prompt router, a turn runs from one stop to the next."""
    session_id = suspect.session_id
    turn = history.latest.turns.get(session_id)
    if not history.latest.last_point:
        history.add_point(START, "", {}, session_id)
    if turn is None or (turn.ended and not turn.had_prompt and not suspect.is_checks):
        turn = history.begin_turn(session_id, history.latest.last_point + 1, had_prompt=False)
    return turn


def _changes_of(history: History, blamed: dict[Sighting, str], session_id: str) -> dict[str, FileChange]:
    changes = {}
    for by in (AGENT, NAMED):
        changes.update(history.changes([sighting for sighting in blamed if blamed[sighting] == by], by, session_id))
    return changes


def _look(history: History) -> Snapshot | None:
    """The gates' own look, unless a parallel hook has recorded a later one. None where git's data cannot be had."""
    checkout, latest = history.checkout, history.latest
    now = checkout.latest_look
    if not os.path.isdir(checkout.root):
        return None
    if now is None or now.taken < latest.looked_at:
        try:
            now = checkout.look(now)
        except FactError:
            return None  # the gates name that failure
    has_lost_git = latest.head and not now.head and (now.shortfall or not git_files.top_level(checkout.root))
    return None if has_lost_git else now


def _catch_up(history: History, turn: int) -> dict[str, FileChange]:
    """Records what calls did that never reported back, and returns what others have changed."""
    latest, checkout = history.latest, history.checkout
    old_head, last_look, known = latest.head, latest.looked_at, latest.entries.all()
    was_state_lost = not checkout.project.state.has_sessions()
    sightings = history.survey_tree(_look(history), THOROUGH, (), turn)
    work = {path for path, entry in known.items() if entry.version.id not in ("", entry.committed_id)}
    wiped = [sighting for sighting in sightings if sighting.path in work and (sighting.is_clean or not sighting.info)]
    if was_state_lost and work and len(wiped) == len(work):
        point = history.add_point(OUTSIDE, "all that git did not have was removed", history.changes(wiped, AGENT))
        point.turn = point.id  # so that `undo` takes back just this
        sightings = [sighting for sighting in sightings if sighting.path not in point.changes]
    sightings, brought = history.split_off_checkout(sightings, old_head)
    for session_id, last_turn in reversed(latest.turns.items()):
        calls = _cut_off_calls(checkout.project.state.session(session_id)) if sightings and not last_turn.ended else []
        suspect = Suspect(session_id, checkout.root, calls, were_cut_off=True)
        if own := {sighting: by for sighting in sightings if (by := suspect.explains(sighting, latest, last_look))}:
            history.add_point(CALL, "", _changes_of(history, own, session_id), session_id)
            sightings = [sighting for sighting in sightings if sighting not in own]
    return {**brought, **history.changes(sightings, OTHERS)}


def _cut_off_calls(session: Session) -> list[RunningCall]:
    """With the session's state gone, it is taken that a call removed it."""
    return running_calls.still_running(session) if session.is_known else [RunningCall()]


def _credit_what_is_new(history: History, suspect: Suspect) -> None:
    """The first look at a worktree may come after the call that made files in it."""
    entries = history.latest.entries
    for path, entry in entries.all().items():
        full = f"{history.checkout.root}/{path}"
        is_new = suspect.since and os.path.lexists(full) and has_changed_since(os.lstat(full), suspect.since)
        if is_new or path in suspect.named:
            entry.editor = editor_of(suspect.session_id)
            entries.put(path, entry)
