"""Quality gate: after a call that changed something, keeps it for undo and runs the quick checks that it concerns."""

from __future__ import annotations

import time

from ..checks.chosen import checks_of
from ..events import journal
from ..events.reading_calls import can_change_files, has_only_read
from ..events.running_calls import is_plain_command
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

_WORDS_OF_CHECKS = "test spec check lint type tsc mypy pyright flake8 vet clippy rubocop stan pest phpunit".split()


def handle(event: Event) -> Verdict:
    if has_only_read(event):
        return Verdict()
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
    written = turn.recent_writes()
    if is_plain_command(event):
        turn.mark(OPEN_ENDED_CALL)  # again, for the time at which it ended
    else:
        written.update(journal.record_call(event))
    event.project.state.note_quality_gate()
    if event.tool is None or not can_change_files(event):
        return {}
    anything = turn.marked(OPEN_ENDED_CALL) or event.tool.kind == "other"
    claimed = {ledger: ledger.claim(written, anything) for ledger in ledgers_of(event, written)}
    if _may_run_a_check(event.tool.command, event.project.config.checks):
        for ledger, changed in claimed.items():
            _count_agents_run(event, ledger, [*changed, *ledger.disowned])
    return claimed


def _check(event: Event, ledger: Ledger, changed: list[str], deadline: float) -> Verdict:
    if event.agent_id:
        from .subagent_work import note_changes

        note_changes(event, ledger.checkout, changed)
    return combine([_unannounced(ledger, changed), *_run_checks(event, ledger, changed, deadline)])


def _may_run_a_check(command: str, configured: list[Check] | None) -> bool:
    """Spares most calls the detection of checks."""
    if configured is not None:
        return any(check.run.strip() in command for check in configured)
    return "|" not in command and any(word in command for word in _WORDS_OF_CHECKS)


def _unannounced(ledger: Ledger, changed: list[str]) -> Verdict:
    from ..support.masking import listing

    unannounced = sorted(set(changed).intersection(ledger.entries.unannounced))
    paths = [path for path in unannounced if ledger.session.first_time(f"agent {path}")]
    if not paths:
        return Verdict()
    advice = "If that was a generator's work, fine; if not, tell the user. Nothing was reverted."
    return Verdict(context=f"[paths.protected] Protected files have changed: {listing(paths)}. {advice}")


def _run_checks(event: Event, ledger: Ledger, changed: list[str], deadline: float) -> list[Verdict]:
    checks = [check for check in checks_of(event.project.config, ledger.checkout.root) if check.concerns(changed)]
    if not checks:
        return []
    from ..checks import pacing
    from ..checks.file_lists import for_files
    from ..checks.review import note_status, review

    state, root, verdicts = event.project.state, ledger.checkout.root, []
    is_resting, waited = pacing.is_resting(event.session), 0.0
    for configured in checks:
        check = for_files(configured, root, ledger.entries.own)
        if check is None:
            continue
        is_paced = check.on == "auto" and not pacing.is_instant(state, check)
        must_wait = is_resting or waited >= QUICK_CHECK_SECONDS
        if check.on == "stop" or (is_paced and (must_wait or pacing.is_slow(state, check))):
            note_status(ledger, check, "not_run")
            event.session.first_time(pacing.SKIPPED_A_RUN)
            continue
        began = time.monotonic()
        run_deadline = min(deadline, began + QUICK_CHECK_SECONDS) if check.on == "auto" else deadline
        reviewed = review(
            event, ledger, check, check.concerns(changed)[0], run_deadline=run_deadline, deadline=deadline
        )
        if check.on == "auto" and not pacing.is_instant(state, check):
            waited += time.monotonic() - began
        verdicts.append(_told(event, ledger, reviewed))
    if waited:
        pacing.note_wait(event.session, waited)
    return verdicts


def _count_agents_run(event: Event, ledger: Ledger, changed: list[str]) -> None:
    from ..checks.agents_run import take_as_result

    for check in checks_of(event.project.config, ledger.checkout.root):
        take_as_result(event, ledger, check, changed)


def _told(event: Event, ledger: Ledger, review: Review) -> Verdict:
    from ..checks import reports
    from ..checks.news import news_of

    session, family = event.session, review.check.family
    unchecked = reports.not_checked(review)
    if unchecked and not reports.is_first_not_checked(review, session):
        unchecked = ""
    for_the_user = unchecked
    if unchecked and review.result.cut_short:  # it has only been put off
        unchecked, for_the_user = f"{unchecked} It runs again when you finish.", ""
    news = news_of(review, session.reported(ledger.checkout.key, family, event.agent_id))
    texts = [*news, reports.older_failures_once(review, session), unchecked]
    return Verdict(context="\n".join(f"[checks] {text}" for text in texts if text), notice=for_the_user)
