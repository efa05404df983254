"""Stop gate: runs the checks that the session's changes concern, then asks each gate whether to hold the agent."""

from __future__ import annotations

import os
import time

from ..model.verdict import Verdict, combine
from ..project.state.turn import NO_PROMPT
from ..support.errors import FactError
from ..support.limits import STOP_CHECKS_SECONDS
from . import keeping
from .gates import evidence, failing_checks, weakened
from .gates.stop import Holds, Stop, Work
from .session_checks import claim_last_changes, reviews_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..events.event import Event
    from ..worktree.ledger import Ledger

GATES = (weakened.judge, failing_checks.judge, evidence.judge)  # the first that answers decides


def handle(event: Event) -> Verdict:
    deadline, kept = time.monotonic() + STOP_CHECKS_SECONDS, Verdict()
    try:
        if not event.session.is_known:
            if os.path.isdir(event.project.root):
                event.project.state.require_writable()  # else that is why there is no record
            return Verdict()
        verdict = Verdict()
        if not event.aborted:
            ledgers = claim_last_changes(event)
            kept = keeping.at_stop(event, ledgers)
            judge = _judge_subagent if event.name == "SubagentStop" else _judge
            verdict = judge(event, ledgers, deadline)
            kept = combine([kept, keeping.after_checks(event, ledgers)])
        if _ends_turn(event, verdict):
            _let_go(event)
    except (FactError, OSError) as error:
        from .not_checked import not_checked

        verdict = not_checked(event, error)
    return combine([verdict, kept])


def _ends_turn(event: Event, verdict: Verdict) -> bool:
    return verdict.decision == "pass" or event.project.config.is_watching


def _judge(event: Event, ledgers: list[Ledger], deadline: float) -> Verdict:
    busy, remarks = [ledger for ledger in ledgers if ledger.changed_this_turn], []
    if event.project.config.formatters and not (event.waiting or event.project.config.is_watching):
        from .formatting import format_own_files

        remarks = [format_own_files(event, ledger, deadline) for ledger in busy]
    works = [Work(ledger, reviews_of(event, ledger, list(ledger.entries.own), deadline)) for ledger in busy]
    stop = Stop(event, ledgers, works, deadline)
    verdict = _ask_gates(stop)
    if _ends_turn(event, verdict):
        remarks += [weakened.remarks(stop), *_remarks_on_checks(stop), *map(_remarks_on_files, ledgers)]
    return combine([verdict, *remarks])


def _judge_subagent(event: Event, ledgers: list[Ledger], deadline: float) -> Verdict:
    """It answers for its own changes, even after the turn in which it made them. The rest is for its parent."""
    from .subagent_work import work_of

    its_own = work_of(event)
    if its_own is None:
        return Verdict()
    works = []
    for ledger in ledgers:
        still_changed = [path for path in its_own.paths if path in ledger.entries.own]
        works.append(Work(ledger, list(map(its_own.own_part, reviews_of(event, ledger, still_changed, deadline)))))
    return _ask_gates(Stop(event, ledgers, works, deadline))


def _ask_gates(stop: Stop) -> Verdict:
    return next(filter(None, (gate(stop) for gate in GATES)), Verdict())


def _remarks_on_checks(stop: Stop) -> list[Verdict]:
    """What does not block, but the user should know. The agent gets the context with the next prompt."""
    if not stop.reviews:
        return []
    from ..checks import reports
    from ..checks.result import COULD_NOT_RUN

    session = stop.event.session
    older = [Verdict(notice=reports.older_failures_once(review, session)) for review in stop.reviews]
    older += [  # once for each tree that others have left, since they may have mended the failure there
        Verdict(notice=reports.presumed_older(review))
        for work in stop.works
        for review in work.reviews
        if review.presumed_older and session.first_time(f"presumed {review.check.family} {work.ledger.entries.epoch}")
    ]
    unchecked = [review for review in stop.reviews if reports.not_checked(review)]
    if len(unchecked) < len(stop.reviews):  # a linter that is not installed would be named at every stop
        unchecked = [
            review
            for review in unchecked
            if review.result.status != COULD_NOT_RUN or reports.is_first_not_checked(review, session)
        ]
    return older + [Verdict(notice=text, context=text) for text in map(reports.not_checked, unchecked)]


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
