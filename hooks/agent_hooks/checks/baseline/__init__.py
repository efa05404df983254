"""The baseline: what a check says without the session's changes. It is looked for only once the check has failed.

A stored result for that tree serves if there is one, and after an edit so does a recent pass. Else the check runs in a
copy: `listing` decides what goes into it, `copying` makes it, and `isolation` starts the check so that no link,
variable or path that we can find leads back to the real tree. Where that cannot be done, FactError says why, and there
is no baseline. Nor is there one if time runs out, if the session changed a submodule or a file whose old content was
not kept, or if no hook saw the session start.

A copy that differs from what the project was gives a result with a `doubt`: dependencies or ignored data did not fit,
the session rebuilt ignored output or changed a secret file, the output names the real project, or a package lies above
the repo. Such a result can show that a failure is new, but not that it is old.
"""

from __future__ import annotations

import time

from ...project.config import Check
from ...project.state import Slot
from ...support.errors import FactError
from ...support.git import GitError
from ...support.masking import mask
from ...support.records import as_text
from ...worktree.ledger import Ledger
from .. import result_cache
from ..result import COULD_NOT_RUN, PASSED, TIMED_OUT, Result
from ..scratch import scratch_folder
from .borrowing import loan_for
from .copying import make_copy
from .in_copy import run_in
from .isolation import refuse_installers


def baseline(ledger: Ledger, check: Check, failed_at: float, deadline: float, is_last_chance: bool) -> Result:
    """An attempt that ran out of time or could not run is repeated only at the last chance, a stop or a push."""
    checkout, epoch = ledger.checkout, ledger.entries.epoch
    slot = ledger.session.baseline(checkout.key, check.key)
    with checkout.records.lock(f"baseline-{check.key}", deadline - time.monotonic()):  # overlapping hooks share a run
        _repeat_refusal(slot, epoch, is_last_chance)
        result = slot.load(lambda record: Result.from_record(record) if record["epoch"] == epoch else None)
        if result and not (is_last_chance and (result.cut_short or result.status == COULD_NOT_RUN)):
            return result
        origin = ledger.origin()
        result = result_cache.known(checkout, check, origin) if origin else None
        if result is None or result.status in (COULD_NOT_RUN, TIMED_OUT):
            if not is_last_chance and (passed := _recent_pass(ledger, check)):
                return passed
            try:
                result = run_in_copy(ledger, check, failed_at, deadline)
            except FactError as error:
                is_final = is_last_chance and not isinstance(error, GitError)
                slot.save({"epoch": epoch, "refusal": mask(str(error)), "final": is_final})
                raise
        slot.save({"epoch": epoch, **result.record()})
    return result


def _recent_pass(ledger: Ledger, check: Check) -> Result | None:
    """One that only the session's own changes have followed. Most failures in mid-turn are mended by the next edits."""
    results = result_cache.history(ledger.checkout, check)
    return next((each for each in results if each.status == PASSED and each.started >= ledger.entries.epoch), None)


def _repeat_refusal(slot: Slot, epoch: float, is_last_chance: bool) -> None:
    """Raises the error of an earlier attempt again, so that not every failing edit waits for another."""
    record = slot.load(lambda record: {**record, "refusal": as_text(record["refusal"])})
    if record and record.get("epoch") == epoch and (record.get("final") or not is_last_chance):
        raise FactError(record["refusal"])


def run_in_copy(ledger: Ledger, check: Check, failed_at: float, deadline: float) -> Result:
    root = ledger.checkout.root
    refuse_installers(check, root)
    checkouts = ledger.checkout.project.checkouts
    with scratch_folder(outside=checkouts) as scratch:
        copy = make_copy(ledger, loan_for(check, root), scratch, failed_at, deadline)
        return run_in(copy, check, checkouts, deadline)
