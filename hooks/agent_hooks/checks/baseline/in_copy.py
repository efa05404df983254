"""Runs a check in a copy of the project: for a baseline, or for a worktree that borrows its dependencies."""

from __future__ import annotations

import os
import time

from ...project.config import Check
from ...support import git_files
from ...support.errors import FactError, describe
from ...support.masking import mask
from ...support.paths import find_up
from .. import process
from ..result import COULD_NOT_RUN, TIMED_OUT, Result
from ..scratch import scratch_folder
from .borrowing import loan_for
from .copying import Copy, copy_as_it_stands
from .isolation import Isolation, refuse_installers


def run_in(copy: Copy, check: Check, checkouts: list[str], deadline: float) -> Result:
    refuse_installers(check, copy.folder)
    isolation = Isolation(copy, checkouts)
    result = process.run(check, copy.root, deadline - time.monotonic(), isolation.launch(check))
    if breach := isolation.breach():
        raise FactError(f"the check {breach}, even from a copy")
    if result.lacks_module and find_up(os.path.dirname(copy.top), "node_modules") and not copy.loan:
        result.doubt = "the check may need packages from above the project, which a copy lacks"
    result.doubt = result.doubt or copy.doubt
    return result


def run_with_loan(check: Check, root: str, seconds: float) -> Result | None:
    """None where the check borrows nothing, and so runs in place."""
    started, clock = time.time(), time.monotonic()
    try:
        loan = loan_for(check, root)
        if not loan:
            return None
        top = git_files.top_level(root) or root
        with scratch_folder(outside=[top, loan.lender]) as scratch:
            copy = copy_as_it_stands(root, loan, scratch, clock + seconds)
            checkouts = [root, loan.lender + root.removeprefix(top)]
            result = run_in(copy, check, checkouts, clock + seconds)
    except (FactError, OSError) as error:
        cause = mask(f"this worktree has no environment, and cannot borrow the main checkout's: {describe(error)}")
        is_late = time.monotonic() > clock + seconds
        result = Result(TIMED_OUT, cut_short=True) if is_late else Result(COULD_NOT_RUN, stderr_tail=cause, cause=cause)
    if result.lacks_module and not result.doubt:
        result.doubt = "this worktree borrows the main checkout's packages, which may not be all it needs"
    result.started, result.duration_seconds = started, round(time.monotonic() - clock, 3)
    return result
