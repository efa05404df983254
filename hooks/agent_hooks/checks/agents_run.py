"""When the agent has itself run the very same check, and the host shows that it passed, that counts.

It must run in the check's folder and with no pipe, which would hide the exit code. Codex shows the exit code only in
its transcript, whose format may change; the check then simply runs again.
"""

from __future__ import annotations

import os
import shlex
import time

from ..events import running_calls
from ..events.event import Event
from ..project.config import Check
from ..support.errors import FactError
from ..support.paths import join, real
from ..worktree.ledger import Ledger
from . import pacing, process, result_cache
from .file_lists import takes_files
from .launch import command_to_type, main_checkout
from .result import FAILED, PASSED


def take_as_result(event: Event, ledger: Ledger, check: Check, changed: list[str]) -> None:
    """`changed` holds what changed during the call. If that concerns the check, it is not known which tree it saw."""
    now = ledger.entries.seen
    if not (now and _is_run_by(event, check, ledger.checkout.root)) or check.concerns(changed):
        return
    if takes_files(check) or not event.has_succeeded() or _may_have_tested_other_code(check, ledger.checkout.root):
        return
    began = running_calls.began_at(event)
    last_change = max(ledger.entries.epoch, event.session.turn.changed_at(ledger.checkout.key))
    known = result_cache.known(ledger.checkout, check, now)
    if (began and last_change > began) or (known and known.status in (PASSED, FAILED)):
        return  # a parallel call changed the tree under it, or we have run it ourselves
    result = process.as_seen_by_agent(check, ledger.checkout.root, event.receipt)
    result.started, result.snapshot_id = began or time.time(), now.id
    result.duration_seconds = round(time.time() - result.started, 3)
    result_cache.remember(ledger.checkout, check, result, now)
    # The call's time may include a wait for the user's permission, so it never replaces one that we measured.
    if began and pacing.usual_seconds(event.project.state, check) is None:
        pacing.note_duration(event.project.state, check, result)


def _may_have_tested_other_code(check: Check, root: str) -> bool:
    """In a worktree with no environment of its own, the agent's shell may import the main checkout's."""
    if not main_checkout(root):
        return False
    from .baseline.borrowing import loan_for

    try:
        return bool(loan_for(check, root))
    except FactError:
        return True


def _is_run_by(event: Event, check: Check, root: str) -> bool:
    assert event.tool
    if event.tool.outlives_call:
        return False
    wanted, here = real(os.path.join(root, check.cwd)), real(join(event.cwd, event.tool.folder or "."))
    command = event.tool.command.strip().removesuffix("2>&1").strip()
    cd_prefix = check.command.removesuffix(check.run)
    spellings = (check.run.strip(), command_to_type(check, root).removeprefix(cd_prefix))
    if command in spellings:
        return here == wanted
    step, _, rest = command.partition("&&")
    try:
        program, folder = shlex.split(step)
    except ValueError:
        return False
    # Some hosts report the folder from before the `cd`, and some the one after it.
    arrives = real(join(here, folder)) == wanted or (here == wanted and real(join(root, folder)) == wanted)
    return program == "cd" and arrives and rest.strip() in spellings
