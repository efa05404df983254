"""What a check said before the session. Once it fails, it is run in a copy with the session's changes undone.

Nothing in the copy, or in the way that it is started, leads back to the real tree. Where that cannot be had,
FactError says why, and there is no baseline.
"""

from __future__ import annotations

import os
import time

from ...project.config import Check
from ...support.errors import FactError
from ...support.paths import find_up
from ...worktree.ledger import Ledger
from .. import process, results
from ..result import COULD_NOT_RUN, TIMED_OUT, Result
from ..scratch import scratch_folder
from .copying import make_copy
from .isolation import Isolation, refuse_installers


def baseline(ledger: Ledger, check: Check, deadline: float, is_last_chance: bool) -> Result:
    """One that ran out of the hook's time, or could not run, is tried again only at the last chance."""
    checkout, epoch = ledger.checkout, ledger.entries.epoch
    slot = ledger.session.baseline(checkout.key, check.key)
    with checkout.records.lock(f"baseline-{check.key}", deadline - time.monotonic()):  # overlapping hooks share a run
        result = slot.load(lambda record: Result.from_record(record) if record["epoch"] == epoch else None)
        if result and not (is_last_chance and (result.cut_short or result.status == COULD_NOT_RUN)):
            return result
        origin = ledger.origin()
        result = results.known(checkout, check, origin) if origin else None
        if result is None or result.status in (COULD_NOT_RUN, TIMED_OUT):
            result = _run_in_copy(ledger, check, deadline)
        slot.save({"epoch": epoch, **result.record()})
    return result


def _run_in_copy(ledger: Ledger, check: Check, deadline: float) -> Result:
    root = ledger.checkout.root
    refuse_installers(check, root)
    with scratch_folder(outside=ledger.checkout.project.checkouts) as scratch:
        copy = make_copy(ledger, scratch, deadline)
        refuse_installers(check, copy.folder)
        isolation = Isolation(copy, scratch, ledger.checkout.project.checkouts)
        result = process.run(check, root, deadline - time.monotonic(), isolation.launch(check))
        if isolation.was_breached():
            raise FactError("the check writes to the real project or to installed packages, even from a copy")
    if result.lacks_module and find_up(os.path.dirname(root), "node_modules"):
        result.doubt = "the check may need packages from above the project, which a copy lacks"
    result.doubt = result.doubt or copy.doubt
    return result
