"""Stop gate: runs the checks that the session's changes concern, then asks each gate whether to hold the agent."""

from __future__ import annotations

import os
import time

from ..model.verdict import Verdict, combine
from ..project.state.turn import NO_PROMPT, OPEN_ENDED_CALL
from ..support.errors import FactError
from ..support.limits import STOP_CHECKS_SECONDS
from ..worktree.ledger import ledgers_of
from . import keeping
from .gates import evidence, failing_checks
from .gates.stop import Holds, Stop

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..checks.review import Review
    from ..events.event import Event
    from ..worktree.ledger import Ledger

GATES = (failing_checks.judge, evidence.judge)  # the first that answers decides


def handle(event: Event) -> Verdict:
    deadline, kept = time.monotonic() + STOP_CHECKS_SECONDS, Verdict()
    try:
        if not event.session.is_known:
            if os.path.isdir(event.project.root):
                event.project.state.require_writable()  # else that is why there is no record
            return Verdict()
        verdict = Verdict()
        if not event.aborted:
            ledgers = _claim_last_changes(event)
            kept = keeping.at_stop(event, ledgers)
            judge = _judge_subagent if event.name == "SubagentStop" else _judge
            verdict = judge(event, ledgers, deadline)
            kept = combine([kept, keeping.after_checks(event, ledgers)])
        if verdict.decision == "pass":
            _let_go(event)
    except (FactError, OSError) as error:
        from .not_checked import not_checked

        verdict = not_checked(event, error)
    return combine([verdict, kept])


def _judge(event: Event, ledgers: list[Ledger], deadline: float) -> Verdict:
    reviews = []
    for ledger in ledgers:
        if ledger.changed_this_turn:
            reviews += _reviews(event, ledger, list(ledger.entries.own), deadline)
    stop = Stop(event, ledgers, reviews)
    verdict = _ask_gates(stop)
    if verdict.decision != "pass":
        return verdict
    return combine([verdict, *_remarks_on_checks(stop), *(_remarks_on_files(ledger) for ledger in ledgers)])


def _judge_subagent(event: Event, ledgers: list[Ledger], deadline: float) -> Verdict:
    """It answers for its own changes, even after the turn in which it made them. The rest is for its parent."""
    from .subagent_work import work_of

    work = work_of(event)
    if work is None:
        return Verdict()
    reviews = []
    for ledger in ledgers:
        still_changed = [path for path in work.paths if path in ledger.entries.own]
        reviews += [work.own_part(review) for review in _reviews(event, ledger, still_changed, deadline)]
    return _ask_gates(Stop(event, ledgers, reviews))


def _ask_gates(stop: Stop) -> Verdict:
    return next(filter(None, (gate(stop) for gate in GATES)), Verdict())


def _claim_last_changes(event: Event) -> list[Ledger]:
    turn = event.session.turn
    written = turn.recent_writes()
    # Where the quality gate is not installed, calls go unseen, and any change in the turn may be the agent's.
    calls_go_unseen = not event.project.state.has_quality_gate()
    ledgers = ledgers_of(event, written, with_earlier=True)
    for ledger in ledgers:
        ledger.claim(written, anything=turn.marked(OPEN_ENDED_CALL) or (calls_go_unseen and ledger.has_started))
    return ledgers


def _reviews(event: Event, ledger: Ledger, changed: list[str], deadline: float) -> list[Review]:
    from ..checks.detect import checks_of
    from ..checks.review import review

    reviews = []
    for check in checks_of(event.project.config, ledger.checkout.root):
        if concerned := check.concerns(changed):
            reviews.append(review(event, ledger, check, concerned[-1], run_deadline=deadline, deadline=deadline))
    return reviews


def _remarks_on_checks(stop: Stop) -> list[Verdict]:
    """What does not block, but the user should know. The agent gets the context with the next prompt."""
    if not stop.reviews:
        return []
    from ..checks import reports

    older = [Verdict(notice=reports.older_failures_once(review, stop.event.session)) for review in stop.reviews]
    return older + [Verdict(notice=text, context=text) for text in map(reports.not_checked, stop.reviews)]


def _remarks_on_files(ledger: Ledger) -> Verdict:
    paths = [path for path in ledger.entries.unannounced if ledger.session.first_time(f"user {path}")]
    if not paths:
        return Verdict()
    from ..support.masking import listing

    told = f"[paths.protected] Protected files changed in a way that no guard could see: {listing(paths)}."
    return Verdict(notice=f"{told} Nothing was reverted.")


def _let_go(event: Event) -> None:
    session = event.session
    if event.name == "SubagentStop":
        session.forget_subagent(event.agent_id)
    elif not session.turn.prompt().typed:  # without the prompt router, nothing else ends a turn
        session.turn.start(NO_PROMPT)
        session.holds().remove()
    elif holds := session.holds().load(Holds):
        session.holds().save({**vars(holds), "released": True})
