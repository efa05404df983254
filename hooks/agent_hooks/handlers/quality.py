"""Quality gate: after a call that changed something, runs the quick checks that it concerns."""

from __future__ import annotations

import time

from .. import journal
from ..checks.ledger import ledgers_of
from ..limits import EDIT_CHECKS_SECONDS, QUICK_CHECK_SECONDS
from ..verdict import Verdict, combine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..checks.check import Check
    from ..checks.ledger import Ledger
    from ..event import Event

HAS_FIRED = "quality-gate-has-fired"


def handle(event: Event) -> Verdict:
    deadline = time.monotonic() + EDIT_CHECKS_SECONDS
    journal.record_call(event)
    event.project.store.touch(HAS_FIRED)
    if event.tool is None or event.tool.kind in ("read", "search", "list"):
        return Verdict()
    written = event.session.recent_writes()
    anything = event.session.marked(journal.OPEN_ENDED_CALL) or event.tool.kind == "other"
    verdicts = []
    for ledger in ledgers_of(event, list(written)):
        if changed := ledger.claim(written, anything):
            verdicts += [_unannounced(ledger, changed), *_run_checks(event, ledger, changed, deadline)]
    return combine(verdicts)


def _unannounced(ledger: Ledger, changed: list[str]) -> Verdict:
    from ..masking import listing

    paths = [path for path in changed if path in ledger.unannounced and ledger.session.first_time(f"agent {path}")]
    if not paths:
        return Verdict()
    advice = "If that was a generator's work, fine; if not, tell the user. Nothing was reverted."
    return Verdict(context=f"[paths.protected] Protected files have changed: {listing(paths)}. {advice}")


def _run_checks(event: Event, ledger: Ledger, changed: list[str], deadline: float) -> list[Verdict]:
    from ..checks.check import checks_of
    from ..checks.review import Review, note_status

    verdicts = []
    for check in checks_of(event.project, ledger.tree.root):
        concerned = check.concerns(changed)
        if not concerned:
            continue
        if check.on == "stop" or (check.on == "auto" and _is_slow(ledger, check)):
            note_status(ledger, check, "not_run")
            continue
        own_deadline = min(deadline, time.monotonic() + QUICK_CHECK_SECONDS) if check.on == "auto" else deadline
        review = Review(event, ledger, check, own_deadline, deadline, concerned[0])
        unchecked = review.unchecked_report()
        if unchecked and not event.session.first_time(f"unchecked {check.key} {review.result.status}"):
            unchecked = ""  # the stop gate says it again
        elif review.result.cut_short:
            unchecked += " It runs again when you finish."
        told = [text for text in (review.failure_report(), review.older_report(), unchecked) if text]
        verdicts.append(Verdict(context="\n".join(f"[checks] {text}" for text in told), notice=unchecked))
    return verdicts


def _is_slow(ledger: Ledger, check: Check) -> bool:
    from ..checks.results import history

    last = history(ledger.tree, check)[:1]
    return any(result.status == "timed_out" or result.duration_seconds >= QUICK_CHECK_SECONDS for result in last)
