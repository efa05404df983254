"""Turns a look at the tree into points: who changed what, and in which turn."""

from __future__ import annotations

import os
import time

from ..events import running_calls
from ..events.running_calls import RunningCall
from ..support import git_files
from ..support.errors import FactError
from .blame import Suspect
from .latest import Loss, editor_of, has_changed_since
from .points import AGENT, CALL, MOVED_IN, NAMED, OTHERS, OUTSIDE, PROMPT, START
from .survey import QUICK, THOROUGH, WIDE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..project.state import Session
    from ..worktree.snapshot import Snapshot
    from .history import History
    from .latest import Latest, Turn
    from .points import FileChange, Point
    from .survey import Sighting

_LONGEST_CALL = 600  # seconds, after which a call that has not reported back is taken to have been cut off


def record_opening(history: History, kind: str, label: str, session_id: str) -> None:
    """A session's start or a prompt. Some hosts send the first prompt before the start."""
    if kind == START and history.latest.head and not git_files.top_level(history.checkout.root):
        history.latest.head, history.latest.looked_at = "", 0  # it goes on as a folder without git
    if kind == START:
        history.latest.bounds = history.checkout.project.config.history.values
    changes = _catch_up(history, history.latest.last_point + 1, session_id)
    if kind == PROMPT:
        history.begin_turn(session_id, history.latest.last_point + 1, had_prompt=True)
    history.add_point(kind, label, changes, session_id)


def record_present(history: History) -> None:
    """For the command, which may run at any time."""
    if changes := _catch_up(history, 0, None):
        history.add_point(OUTSIDE, "", changes)


def record_call(
    history: History, suspect: Suspect, kind: str, label: Callable[[], str] | None = None, ends_turn: bool = False
) -> None:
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
    if sightings and kind == CALL:  # another call may have begun during the look
        suspect = suspect.joined_by(_running_calls(history.checkout.project.state.session(session_id), False))
    blamed = _blamed_on(history, suspect, sightings, last_look)
    rest = [sighting for sighting in sightings if sighting not in blamed]
    if foreign := _record_running_calls(history, rest, last_look, own_session=session_id, is_between_turns=False):
        history.add_point(OUTSIDE, "", history.changes(foreign, OTHERS))
    if blamed or brought:
        title = label() if label else ""
        point = history.add_point(kind, title, {**brought, **_changes_of(history, blamed, session_id)}, session_id)
        _note_losses(history, point, blamed, suspect, last_look)
    _note_merging(history)
    if ends_turn:
        turn.ended = time.time()


def _blamed_on(history: History, suspect: Suspect, sightings: list[Sighting], last_look: float) -> dict[Sighting, str]:
    return {sighting: by for sighting in sightings if (by := suspect.blame_for(sighting, history.latest, last_look))}


def _hold_room(latest: Latest, turn: int, blamed: dict[Sighting, str]) -> None:
    """For what the turn has replaced or deleted, so that newer copies do not push it out of the store."""
    if blamed and latest.displaced_in_turn != turn:
        latest.displaced, latest.displaced_in_turn = {}, turn
    for sighting in blamed:
        if not (sighting.was_clean or sighting.before.why_not_kept):
            latest.displaced.setdefault(sighting.path, sighting.before.size)


def _note_losses(
    history: History, point: Point, blamed: dict[Sighting, str], suspect: Suspect, last_look: float
) -> None:
    latest = history.latest
    _hold_room(latest, point.turn, blamed)
    if any(sighting.before.work_before(sighting.after.editor) for sighting in blamed):
        from .losses import losses_among

        if losses := losses_among(history, blamed, suspect, last_look):
            cause = f"`{point.label}`" if point.label else point.title
            latest.untold.append(Loss(suspect.session_id, cause, point.id - 1, losses))


def _note_merging(history: History) -> None:
    top = git_files.top_level(history.checkout.root)
    history.latest.was_merging = top is not None and git_files.is_merging(top)


def _record_running_calls(
    history: History, sightings: list[Sighting], last_look: float, own_session: str | None, is_between_turns: bool
) -> list[Sighting]:
    """Adds a point for each session whose unfinished calls explain some changes, and returns the other changes.

    `own_session` is the one whose hook this is; None for the command.
    """
    checkout = history.checkout
    for session_id, turn in reversed(history.latest.turns.items()):
        if not sightings or (session_id == own_session and not is_between_turns):
            continue
        calls = [] if turn.ended else _running_calls(checkout.project.state.session(session_id), is_between_turns)
        is_live = own_session not in (None, session_id) and all(
            time.time() - call.began < _LONGEST_CALL for call in calls
        )
        suspect = Suspect(session_id, checkout.root, calls, were_cut_off=not is_live)
        if blamed := _blamed_on(history, suspect, sightings, last_look):
            point = history.add_point(CALL, "", _changes_of(history, blamed, session_id), session_id)
            if own_session is not None:
                _note_losses(history, point, blamed, suspect, last_look)
            sightings = [sighting for sighting in sightings if sighting not in blamed]
    return sightings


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
    for by in (AGENT, NAMED, MOVED_IN):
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


def _catch_up(history: History, turn: int, session_id: str | None) -> dict[str, FileChange]:
    """Records what calls did that have not reported back, and returns what others have changed."""
    latest, checkout = history.latest, history.checkout
    old_head, last_look, known = latest.head, latest.looked_at, latest.entries.all()
    was_state_lost = not checkout.project.state.has_sessions()
    sightings = history.survey_tree(_look(history), THOROUGH, (), turn)
    work = {path for path, entry in known.items() if entry.holds_uncommitted_work}
    wiped = [sighting for sighting in sightings if sighting.path in work and (sighting.is_clean or not sighting.info)]
    # `git clean -fdx` also removes the session's state, and with it the record of the call that did so.
    if was_state_lost and work and len(wiped) == len(work):
        point = history.add_point(OUTSIDE, "all that git did not have was removed", history.changes(wiped, AGENT))
        point.turn = point.id  # so that `undo` takes back just this
        sightings = [sighting for sighting in sightings if sighting.path not in point.changes]
    sightings, brought = history.split_off_checkout(sightings, old_head)
    sightings = _record_running_calls(history, sightings, last_look, session_id, is_between_turns=True)
    _note_merging(history)
    return {**brought, **history.changes(sightings, OTHERS)}


def _running_calls(session: Session, is_between_turns: bool) -> list[RunningCall]:
    """With the session's state gone, it is taken that a call removed it."""
    return [RunningCall()] if is_between_turns and not session.is_known else running_calls.still_running(session)


def _credit_what_is_new(history: History, suspect: Suspect) -> None:
    """The first look at a worktree may come after the call that made files in it."""
    entries = history.latest.entries
    for path, entry in entries.all().items():
        full = f"{history.checkout.root}/{path}"
        is_new = suspect.since and os.path.lexists(full) and has_changed_since(os.lstat(full), suspect.since)
        if is_new or path in suspect.named:
            entry.editor = editor_of(suspect.session_id)
            entries.put(path, entry)
