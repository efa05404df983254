"""Brings a session's checks up to date, as a stop and a push both need."""

from __future__ import annotations

from ..project.state.turn import OPEN_ENDED_CALL
from ..worktree.ledger import ledgers_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..checks.review import Review
    from ..events.event import Event
    from ..worktree.ledger import Ledger


def claim_last_changes(event: Event) -> list[Ledger]:
    turn = event.session.turn
    written = turn.recent_writes()
    # Where the quality gate is not installed, calls go unseen, and any change in the turn may be the agent's.
    calls_go_unseen = not event.project.state.has_quality_gate()
    ledgers = ledgers_of(event, written, with_earlier=True)
    for ledger in ledgers:
        ledger.claim(written, anything=turn.marked(OPEN_ENDED_CALL) or (calls_go_unseen and ledger.has_started))
    return ledgers


def reviews_of(event: Event, ledger: Ledger, changed: list[str], deadline: float) -> list[Review]:
    from ..checks.chosen import checks_of

    reviews, root = [], ledger.checkout.root
    for configured in checks_of(event.project.config, root):
        if concerned := configured.concerns(changed):
            from ..checks.file_lists import for_files
            from ..checks.review import review

            if check := for_files(configured, root, ledger.entries.own):
                reviews.append(review(event, ledger, check, concerned[-1], run_deadline=deadline, deadline=deadline))
    return reviews
