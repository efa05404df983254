"""Check results by fingerprint, shared between hooks and sessions, so that no tree is checked twice."""

from __future__ import annotations

import time

from ..events import journal
from ..events.event import STOP_EVENTS, Event
from ..project import audit
from ..project.config import Check
from ..project.state.turn import OPEN_ENDED_CALL
from ..support.folders import is_build_output
from ..support.limits import RESULTS_KEPT
from ..support.masking import excerpt
from ..support.saved import Record, as_list, as_number
from ..worktree.checkout import ANY_CONTENT, Checkout
from ..worktree.ledger import Ledger
from ..worktree.snapshot import Snapshot
from .result import COULD_NOT_RUN, TIMED_OUT, Result

_SUSPECTED = "?"  # equal to no content id
_CODE_ENDINGS = tuple(
    ".py .js .jsx .mjs .cjs .ts .tsx .vue .go .rs .java .kt .rb .php .c .h .cpp .cs .swift .sh".split()
)


def history(checkout: Checkout, check: Check) -> list[Result]:
    """The newest first."""
    slot = checkout.records.results(check.key)
    return slot.load(lambda record: [Result.from_record(saved) for saved in as_list(record["results"])]) or []


def known(checkout: Checkout, check: Check, state: Snapshot) -> Result | None:
    """The result for a tree that is the same as this one in all that concerns the check."""
    state_id = state.id
    for result in history(checkout, check):
        if not result.cut_short and (result.snapshot_id == state_id or _covers(checkout, check, result, state)):
            return result
    return None


def _covers(checkout: Checkout, check: Check, result: Result, state: Snapshot) -> bool:
    records = checkout.records
    checked = records.checked_snapshot(check.key, result.snapshot_id).load(Snapshot.from_record)
    checked = checked or records.shared_snapshot(result.snapshot_id).load(Snapshot.from_record)
    changed = checkout.changed(checked, state) if checked else None
    return changed is not None and not check.concerns(changed)


def current(event: Event, ledger: Ledger, check: Check, deadline: float, edited_file: str) -> Result:
    checkout, began = ledger.checkout, time.time()
    now = ledger.entries.seen or ledger.look()
    if result := _reusable(event, known(checkout, check, now), began):
        latest = event.project.state.latest_check.load(dict) or {}
        if latest.get("name") == excerpt(check.name) and latest.get("fingerprint") != result.snapshot_id:
            _publish(event, check, result, edited_file, now.taken)  # the tree is back in an earlier state
        return result
    with checkout.records.lock(f"running-{check.key}", deadline - time.monotonic()) as lock:
        if not lock.held:
            return Result(TIMED_OUT, cut_short=True)
        before = checkout.look(now)
        if result := _reusable(event, known(checkout, check, before), began):  # an overlapping hook has just run it
            return result
        result = _run(checkout, check, before, deadline)
    _publish(event, check, result, edited_file, result.started)
    journal.log_if_possible(event, "check", name=check.name, **_outcome(result))
    return result


def _reusable(event: Event, result: Result | None, began: float) -> Result | None:
    """What a check lacked may have been installed since, which the tree does not show. So a stop tries again."""
    if result is None or event.name not in STOP_EVENTS or result.started >= began:
        return result
    called_since = event.session.turn.marked_at(OPEN_ENDED_CALL) > result.started
    return None if result.status == COULD_NOT_RUN or (result.lacks_module and called_since) else result


def _run(checkout: Checkout, check: Check, before: Snapshot, deadline: float) -> Result:
    from . import process

    result = process.run(check, checkout.root, deadline - time.monotonic())
    result.snapshot_id = before.id
    _note_outputs(checkout, before)
    records, kept = checkout.records, [result, *history(checkout, check)][:RESULTS_KEPT]
    records.checked_snapshot(check.key, result.snapshot_id).save(before.only(check.concerns(before.files)).record())
    records.results(check.key).save({"results": [earlier.record() for earlier in kept]})
    records.keep_only_checked(check.key, {earlier.snapshot_id for earlier in kept})
    return result


def _note_outputs(checkout: Checkout, before: Snapshot) -> None:
    """What changed during the run is its output, unless it is code or guarded, or a session has claimed it."""
    with checkout.records.lock("ledgers"):
        now = checkout.look(before)
        claimed = {path for path, claim in checkout.claims().items() if claim.at > before.taken}
        untracked, earlier, outputs = set(now.untracked), checkout.outputs(), {}
        for path, change in (checkout.changed(before, now) or {}).items():
            is_code = path.endswith(_CODE_ENDINGS) and not is_build_output(path)
            if is_code or path in claimed or checkout.is_guarded(path):
                continue
            if change.before.id and path not in earlier:
                outputs[path] = _SUSPECTED  # someone may have saved it meanwhile; a second run will tell
            else:
                outputs[path] = ANY_CONTENT if path in untracked else change.after.id
        checkout.add_outputs(outputs)


def _outcome(result: Result) -> Record:
    return {"status": result.status, "exit_code": result.exit_code, "duration_seconds": result.duration_seconds}


def _publish(event: Event, check: Check, result: Result, edited_file: str, started: float) -> None:
    state = event.project.state
    with state.lock("latest", wait_seconds=5):
        published_start = state.latest_check.load(lambda record: as_number(record["started"])) or 0
        # A start in the future comes from a clock that was set back, and must not pin the file.
        if started < published_start <= time.time():
            return
        about = {
            "name": excerpt(check.name),
            "command": excerpt(check.command, 400),
            "edited_file": excerpt(edited_file, 400),
            "fingerprint": result.snapshot_id,
            "stdout_tail": result.stdout_tail,
            "stderr_tail": result.stderr_tail,
            "session_id": excerpt(event.session_id),
            "timestamp": audit.timestamp(),
            "started": started,
        }
        state.latest_check.save({**_outcome(result), **about})
