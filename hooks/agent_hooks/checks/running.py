"""Gets a check's result for the tree as it stands, and runs the check only if none is known."""

from __future__ import annotations

import time

from ..events import journal
from ..events.event import STOP_EVENTS, Event
from ..project.config import Check
from ..project.state.turn import OPEN_ENDED_CALL
from ..support.masking import excerpt
from ..worktree.checkout import Checkout
from ..worktree.ledger import Ledger
from ..worktree.snapshot import Snapshot
from . import pacing
from .generated_files import note_outputs
from .latest_result import outcome, publish
from .result import COULD_NOT_RUN, RAN_TO_THE_END, TIMED_OUT, Result
from .result_cache import history, known, remember


def current_result(event: Event, ledger: Ledger, check: Check, deadline: float, edited_file: str) -> Result:
    checkout, began = ledger.checkout, time.time()
    now = ledger.entries.seen or ledger.look()
    if result := _reusable(event, known(checkout, check, now), began):
        latest = event.project.state.latest_check.load(dict) or {}
        if latest.get("name") == excerpt(check.name) and latest.get("fingerprint") != result.snapshot_id:
            publish(event, check, result, edited_file, now.taken)  # the tree is back in an earlier state
        return result
    if result := time_out_that_stands(ledger, check):
        return result
    with checkout.records.lock(f"running-{check.key}", deadline - time.monotonic()) as lock:
        if not lock.held:
            return Result(TIMED_OUT, cut_short=True)
        before = checkout.look(now)
        if result := _reusable(event, known(checkout, check, before), began):  # an overlapping hook has just run it
            return result
        result = _run(checkout, check, before, deadline)
    publish(event, check, result, edited_file, result.started)
    journal.log_if_possible(event, "check", name=check.name, **outcome(result))
    return result


def time_out_that_stands(ledger: Ledger, check: Check) -> Result | None:
    """For a suite that is simply too slow: it has never finished, and has timed out twice, once in this session.

    A single time-out, or one of a check that has finished before, may come from a hang that gets mended.
    """
    results = history(ledger.checkout, check)
    timed_out = [result for result in results if result.status == TIMED_OUT and not result.cut_short]
    if len(timed_out) < 2 or timed_out[0].started < ledger.session.first_seen_at():
        return None
    has_finished = any(result.status in RAN_TO_THE_END for result in results)
    return None if has_finished or pacing.has_ever_finished(ledger.checkout.project.state, check) else timed_out[0]


def _reusable(event: Event, result: Result | None, began: float) -> Result | None:
    """A stop runs a check again if it lacked a program or a module: an install since then is in no fingerprint."""
    if result is None or event.name not in STOP_EVENTS or result.started >= began:
        return result
    called_since = event.session.turn.marked_at(OPEN_ENDED_CALL) > result.started
    return None if result.status == COULD_NOT_RUN or (result.lacks_module and called_since) else result


def _run(checkout: Checkout, check: Check, before: Snapshot, deadline: float) -> Result:
    from . import process

    result = process.run(check, checkout.root, deadline - time.monotonic())
    checkout.has_run_checks = True
    result.snapshot_id = before.id
    pacing.note_duration(checkout.project.state, check, result)
    note_outputs(checkout, before)
    remember(checkout, check, result, before)
    return result
