"""Check results by fingerprint, shared between hooks and sessions, so that no tree is checked twice.

A fingerprint is the commit and the content of each file that differs from it. So an edit counts however it was made,
and staging, committing or going back to a state that was checked lately runs nothing.
"""

from __future__ import annotations

from ..project.config import Check
from ..support.limits import RESULTS_KEPT
from ..support.records import as_list
from ..worktree.checkout import Checkout
from ..worktree.snapshot import Snapshot
from .result import Result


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


def remember(checkout: Checkout, check: Check, result: Result, checked: Snapshot) -> None:
    records, kept = checkout.records, [result, *history(checkout, check)][:RESULTS_KEPT]
    records.checked_snapshot(check.key, result.snapshot_id).save(checked.only(check.concerns(checked.files)).record())
    records.results(check.key).save({"results": [earlier.record() for earlier in kept]})
    records.keep_only_checked(check.key, {earlier.snapshot_id for earlier in kept})
