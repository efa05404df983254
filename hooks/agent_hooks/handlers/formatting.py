"""Runs the config's formatters on the session's own files, before the stop gate's checks."""

from __future__ import annotations

import os
import time

from ..checks import process
from ..checks.failing_streaks import current_file_ids
from ..checks.file_lists import for_files, takes_files
from ..checks.launch import Launch
from ..checks.result import FAILED, PASSED
from ..events.event import Event
from ..model.verdict import Verdict, combine
from ..project.config import Check
from ..support.masking import excerpt, listing
from ..support.paths import real
from ..worktree.ledger import Ledger
from . import keeping


def format_own_files(event: Event, ledger: Ledger, deadline: float) -> Verdict:
    checkout, root = ledger.checkout, ledger.checkout.root
    if event.session.was_told(_topic(ledger)):
        return Verdict()
    # Through a link, a formatter would rewrite a file that is not the session's.
    own = [
        path
        for path in ledger.entries.own
        if not checkout.is_guarded(path) and real(f"{root}/{path}") == f"{root}/{path}"
    ]
    uncommitted = set(ledger.entries.seen.files) if ledger.entries.seen else set()
    problems = [_run(formatter, root, own, deadline) for formatter in event.project.config.formatters]
    full_paths = [os.path.join(root, path) for path in own]
    formatted = ledger.claim(full_paths, anything=False)
    kept = keeping.after_formatting(event, ledger, full_paths)
    event.session.first_time(_topic(ledger))
    told = [f"[format] {problem}" for problem in problems if problem and event.session.first_time(problem)]
    if committed := [path for path in formatted if path not in uncommitted]:
        told.append(f"[format] The formatters rewrote files that the agent had committed: {listing(committed)}.")
    context = f"[format] The project's formatters rewrote {listing(formatted)}." if formatted else ""
    return combine([kept, Verdict(context=context, notice="\n".join(told))])


def _topic(ledger: Ledger) -> str:
    return f"formatted {ledger.checkout.key} {sorted(current_file_ids(ledger).items())}"


def _run(formatter: Check, root: str, paths: list[str], deadline: float) -> str:
    """Returns what went wrong, if anything."""
    name = excerpt(formatter.name)
    if not takes_files(formatter):
        return (
            f"{name} was not run: without {{files}} in its command, it would rewrite files that are not the session's."
        )
    command = for_files(formatter, root, paths)
    if command is None:
        return ""
    result = process.run(command, root, deadline - time.monotonic(), Launch.for_formatter(command, root))
    if result.status == PASSED:
        return ""
    why = excerpt(result.failures[0]) if result.status == FAILED else result.why_not_checked()
    return f"{name} did not finish: {why}."
