"""Quality gate: after a call that changed something, keeps it for undo and runs the quick checks that it concerns."""

from __future__ import annotations

import time

from ..events import journal
from ..events.running_calls import can_change_files
from ..model.verdict import Verdict, combine
from ..project.state import StateError
from ..project.state.turn import OPEN_ENDED_CALL, TOLD_NOT_CHECKED
from ..support.errors import FactError
from ..support.limits import EDIT_CHECKS_SECONDS, QUICK_CHECK_SECONDS
from ..worktree.ledger import ledgers_of
from . import keeping

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..checks.review import Review
    from ..events.event import Event
    from ..project.config import Check
    from ..project.state import Session
    from ..worktree.ledger import Ledger


def handle(event: Event) -> Verdict:
    deadline = time.monotonic() + EDIT_CHECKS_SECONDS
    try:
        claimed = _claim(event)
    except (FactError, OSError) as error:
        return combine([_keep(event, []), _not_checked_once(event, error)])
    kept = _keep(event, list(claimed))  # before any check can change a file
    try:
        checked = [_check(event, ledger, changed, deadline) for ledger, changed in claimed.items() if changed]
    except (FactError, OSError) as error:
        checked = [_not_checked_once(event, error)]
    return combine([kept, keeping.after_checks(event, list(claimed)), *checked])


def _keep(event: Event, ledgers: list[Ledger]) -> Verdict:
    return keeping.after_call(event, ledgers) if can_change_files(event) else Verdict()


def _not_checked_once(event: Event, error: Exception) -> Verdict:
    from .not_checked import not_checked

    if _has_been_told(event.session):
        return Verdict()  # the stop gate says it again
    verdict = not_checked(event, error)
    return Verdict(context=verdict.notice, notice=verdict.notice)


def _has_been_told(session: Session) -> bool:
    try:
        told = session.turn.marked(TOLD_NOT_CHECKED)
        session.turn.mark(TOLD_NOT_CHECKED)
    except StateError:
        return False
    return told


def _claim(event: Event) -> dict[Ledger, list[str]]:
    """What the call has changed in each checkout."""
    turn = event.session.turn
    written = {*journal.record_call(event), *turn.recent_writes()}
    event.project.state.note_quality_gate()
    if event.tool is None or not can_change_files(event):
        return {}
    anything = turn.marked(OPEN_ENDED_CALL) or event.tool.kind == "other"
    return {ledger: ledger.claim(written, anything) for ledger in ledgers_of(event, written)}


def _check(event: Event, ledger: Ledger, changed: list[str], deadline: float) -> Verdict:
    if event.agent_id:
        from .subagent_work import note_changes

        note_changes(event, ledger.checkout, changed)
    return combine([_unannounced(ledger, changed), *_run_checks(event, ledger, changed, deadline)])


def _unannounced(ledger: Ledger, changed: list[str]) -> Verdict:
    from ..support.masking import listing

    unannounced = sorted(set(changed).intersection(ledger.entries.unannounced))
    paths = [path for path in unannounced if ledger.session.first_time(f"agent {path}")]
    if not paths:
        return Verdict()
    advice = "If that was a generator's work, fine; if not, tell the user. Nothing was reverted."
    return Verdict(context=f"[paths.protected] Protected files have changed: {listing(paths)}. {advice}")


def _run_checks(event: Event, ledger: Ledger, changed: list[str], deadline: float) -> list[Verdict]:
    from ..checks.detect import checks_of
    from ..checks.review import note_status, review

    verdicts = []
    for check in checks_of(event.project.config, ledger.checkout.root):
        concerned = check.concerns(changed)
        if not concerned:
            continue
        if check.on == "stop" or (check.on == "auto" and _is_slow(ledger, check)):
            note_status(ledger, check, "not_run")
            continue
        run_deadline = min(deadline, time.monotonic() + QUICK_CHECK_SECONDS) if check.on == "auto" else deadline
        reviewed = review(event, ledger, check, concerned[0], run_deadline=run_deadline, deadline=deadline)
        verdicts.append(_told(event.session, reviewed))
    return verdicts


def _is_slow(ledger: Ledger, check: Check) -> bool:
    from ..checks.result import TIMED_OUT
    from ..checks.result_cache import history

    latest = history(ledger.checkout, check)[:1]
    return any(result.status == TIMED_OUT or result.duration_seconds >= QUICK_CHECK_SECONDS for result in latest)


def _told(session: Session, review: Review) -> Verdict:
    from ..checks import reports

    unchecked = reports.not_checked(review)
    if unchecked and not session.first_time(f"unchecked {review.check.key} {review.result.status}"):
        unchecked = ""  # the stop gate says it again
    elif review.result.cut_short:
        unchecked += " It runs again when you finish."
    texts = [
        reports.new_failures(review),
        reports.unattributed_failures(review),
        reports.older_failures_once(review, session),
        unchecked,
    ]
    return Verdict(context="\n".join(f"[checks] {text}" for text in texts if text), notice=unchecked)
