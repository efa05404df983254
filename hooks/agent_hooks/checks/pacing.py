"""Whether an `auto` check runs after this edit, or waits for a later one or the stop.

After the agent has waited for checks, they rest for long enough to keep waiting to a small share of the session. An
instant check runs even then, and a slow one only ever at the stop.
"""

from __future__ import annotations

import time

from ..project.config import Check
from ..project.state import Session, State
from ..support import limits
from ..support.records import as_number
from .result import FAILED, PASSED, TIMED_OUT, Result

SKIPPED_A_RUN = "a check has waited"  # noted in the session


def usual_seconds(state: State, check: Check) -> float | None:
    """In any session and worktree of the project."""
    return state.check_time(check.family).load(lambda record: as_number(record["seconds"]))


def note_duration(state: State, check: Check, result: Result) -> None:
    """A run that fails may have stopped early, so it shows only that the check takes at least that long."""
    if result.status in (PASSED, FAILED, TIMED_OUT):
        at_least = 0 if result.status == PASSED else usual_seconds(state, check) or 0
        if result.status == TIMED_OUT:
            at_least = max(at_least, limits.QUICK_CHECK_SECONDS)
        seconds = max(result.duration_seconds, at_least)
        has_finished = result.status != TIMED_OUT or has_ever_finished(state, check)
        state.check_time(check.family).save({"seconds": seconds, "has_finished": has_finished})


def has_ever_finished(state: State, check: Check) -> bool:
    return bool(state.check_time(check.family).load(lambda record: record.get("has_finished")))


def is_instant(state: State, check: Check) -> bool:
    seconds = usual_seconds(state, check)
    return seconds is not None and seconds < limits.INSTANT_CHECK_SECONDS


def is_slow(state: State, check: Check) -> bool:
    return (usual_seconds(state, check) or 0) >= limits.QUICK_CHECK_SECONDS


def is_resting(session: Session) -> bool:
    """Not if the rest starts in the future, which comes from a clock that was set back."""
    return bool(session.rest.load(lambda rest: as_number(rest["from"]) <= time.time() < as_number(rest["until"])))


def note_wait(session: Session, seconds: float) -> None:
    """Resting after each wait, rather than saving up, keeps an idle hour from paying for a burst of runs."""
    now = time.time()
    session.rest.save({"from": now, "until": now + seconds * (1 / limits.WAITING_SHARE - 1)})
