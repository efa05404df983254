"""Before a push or a new pull request, runs the checks that are still waiting."""

from __future__ import annotations

import os
import time

from ..events.event import Event
from ..model.effects import Effect
from ..model.verdict import ALSO, Verdict, combine
from ..policy.facts import Facts
from ..policy.judge import decided
from ..policy.lifting import how_to_lift
from ..policy.messages import WARNED
from ..policy.rules import Finding
from ..project.layout import HOOKS_FOLDER, MANIFEST, SCRIPTS
from ..support import limits
from ..support.deadline import extend_deadline
from ..support.errors import DeadlineError, FactError
from ..support.paths import real
from .not_checked import not_checked

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..checks.review import Review

RULE = "checks.push"
_ASKING = "Publish code that fails its checks?"


def with_checks(event: Event, pushes: list[Effect], guarded: Verdict) -> Verdict:
    """`guarded` is the guards' verdict: a pass, or one that the user can approve."""
    finding = Finding(RULE, pushes[0], "")
    decision = decided(finding, Facts(event)).decision
    if decision == "pass" or not event.session.is_known or event.project.config.checks == []:
        return guarded
    extend_deadline(SCRIPTS["command_policy"].longest)
    try:
        reviews, kept = _reviews(event, pushes, time.monotonic() + _seconds(event, guarded))
    except (FactError, OSError, DeadlineError) as error:
        return combine([guarded, not_checked(event, error)])
    if not reviews:
        return combine([guarded, kept])
    from ..checks import reports

    failures = [text for text in map(reports.new_failures, reviews) if text]
    kinds_of_doubt = (reports.not_checked, reports.unattributed_headline, reports.presumed_older)
    doubts = [report(review) for review in reviews for report in kinds_of_doubt]
    notice = "\n".join(f"[{RULE}] {text}" for text in doubts if text)
    remarks = combine([guarded, kept, Verdict(context=notice, notice=notice)])
    if not failures:
        return remarks
    if decision == "warn":
        headline = "Warning: this publishes code that fails its checks."
        return combine([remarks, Verdict.warning(RULE, headline, "\n".join([*failures, WARNED]))])
    headline = _ASKING if decision == "ask" else "Stopped, because this would publish code that fails its checks."
    reason = "\n".join([headline, *failures, finding.advice, how_to_lift(finding, event.project)])
    if guarded.decision != "pass":  # one approval covers the whole call
        reason += f"\n{ALSO}{guarded.message}"
    verdict = combine([Verdict(decision, reason, rule=RULE), remarks])
    verdict.reason, verdict.rule = reason, RULE
    return verdict


def _seconds(event: Event, guarded: Verdict) -> float:
    """Settings written by hand may have a short time-out, past which a host would drop the guards' ask."""
    has_our_time_out = event.project.asks_for_trust or os.path.exists(f"{HOOKS_FOLDER}/{MANIFEST}")
    return limits.STOP_CHECKS_SECONDS if guarded.decision == "pass" or has_our_time_out else limits.QUICK_CHECK_SECONDS


def _has_changed_nothing(event: Event) -> bool:
    """By the quality gate's looks, which have followed every call that has ended. That spares asking git again."""
    session = event.session
    is_up_to_date = event.project.state.has_quality_gate() and not session.running_calls()
    own_changes = [slot.load(lambda record: record["own"]) for slot in session.ledgers()]
    return is_up_to_date and bool(own_changes) and all(own == {} for own in own_changes)


def _reviews(event: Event, pushes: list[Effect], deadline: float) -> tuple[list[Review], Verdict]:
    if _has_changed_nothing(event):
        return [], Verdict()
    from .session_checks import claim_last_changes, reviews_of

    folders = [real(push.target if push.resolved else event.cwd) for push in pushes]
    roots = {event.project.checkout_of(folder) for folder in folders}
    ledgers = [ledger for ledger in claim_last_changes(event) if ledger.checkout.root in roots]
    if not any(ledger.entries.own for ledger in ledgers):
        return [], Verdict()
    from . import keeping

    reviews = [found for ledger in ledgers for found in reviews_of(event, ledger, list(ledger.entries.own), deadline)]
    return reviews, keeping.after_checks(event, ledgers)
