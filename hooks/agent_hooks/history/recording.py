"""Turns a look at the tree into points: who changed what, and in which turn."""

from __future__ import annotations

import os
import time

from ..events import running_calls
from ..events.running_calls import RunningCall
from ..support import git_files
from ..support.errors import FactError
from .blame import Suspect
from .latest import Harm, editor_of, has_changed_since
from .points import AGENT, CALL, MOVED_IN, NAMED, OTHERS, OUTSIDE, PROMPT, START
from .survey import QUICK, THOROUGH, WIDE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..project.state import Session
    from ..worktree.snapshot import Snapshot
    from .history import History
    from .latest import Turn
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
    if sightings and kind == CALL:  # one may have begun during the look
        suspect = suspect.joined_by(_running_calls(history.checkout.project.state.session(session_id), False))
    own = _explained(history, suspect, sightings, last_look)
    rest = [sighting for sighting in sightings if sighting not in own]
    if foreign := _record_running_calls(history, rest, last_look, looking=session_id, is_its_end=False):
        history.add_point(OUTSIDE, "", history.changes(foreign, OTHERS))
    if own or brought:
        point = history.add_point(
            kind, label() if label else "", {**brought, **_changes_of(history, own, session_id)}, session_id
        )
        _note_harm(history, point, own, suspect, last_look)
    _note_merging(history)
    if ends_turn:
        turn.ended = time.time()


def _explained(history: History, suspect: Suspect, sightings: list[Sighting], last_look: float) -> dict[Sighting, str]:
    return {sighting: by for sighting in sightings if (by := suspect.explains(sighting, history.latest, last_look))}


def _note_harm(history: History, point: Point, own: dict[Sighting, str], suspect: Suspect, last_look: float) -> None:
    latest = history.latest
    if own and latest.displaced_in_turn != point.turn:
        latest.displaced, latest.displaced_in_turn = {}, point.turn
    for sighting in own:
        if not (sighting.was_clean or sighting.before.why_not_kept):
            latest.displaced.setdefault(sighting.path, sighting.before.size)
    if any(sighting.before.work_before(sighting.after.editor) for sighting in own):
        from .losses import losses_among

        if losses := losses_among(history, own, suspect, last_look):
            cause = f"`{point.label}`" if point.label else point.title
            latest.untold.append(Harm(suspect.session_id, cause, point.id - 1, losses))


def _note_merging(history: History) -> None:
    top = git_files.top_level(history.checkout.root)
    history.latest.was_merging = top is not None and git_files.is_merging(top)


def _record_running_calls(
    history: History, sightings: list[Sighting], last_look: float, looking: str | None, is_its_end: bool
) -> list[Sighting]:
    """Returns what none of them explains. `looking` is the session whose hook this is; None for the command."""
    checkout = history.checkout
    for session_id, turn in reversed(history.latest.turns.items()):
        if not sightings or (session_id == looking and not is_its_end):
            continue
        calls = [] if turn.ended else _running_calls(checkout.project.state.session(session_id), is_its_end)
        is_live = looking not in (None, session_id) and all(time.time() - call.began < _LONGEST_CALL for call in calls)
        suspect = Suspect(session_id, checkout.root, calls, were_cut_off=not is_live)
        if own := _explained(history, suspect, sightings, last_look):
            point = history.add_point(CALL, "", _changes_of(history, own, session_id), session_id)
            if looking is not None:
                _note_harm(history, point, own, suspect, last_look)
            sightings = [sighting for sighting in sightings if sighting not in own]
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
    work = {path for path, entry in known.items() if entry.version.id not in ("", entry.committed_id)}
    wiped = [sighting for sighting in sightings if sighting.path in work and (sighting.is_clean or not sighting.info)]
    if was_state_lost and work and len(wiped) == len(work):
        point = history.add_point(OUTSIDE, "all that git did not have was removed", history.changes(wiped, AGENT))
        point.turn = point.id  # so that `undo` takes back just this
        sightings = [sighting for sighting in sightings if sighting.path not in point.changes]
    sightings, brought = history.split_off_checkout(sightings, old_head)
    sightings = _record_running_calls(history, sightings, last_look, session_id, is_its_end=True)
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
