"""Stop gate: holds the agent for failures that it caused and for empty claims, and never for ever."""

from __future__ import annotations

import time

from .. import journal
from ..checks.ledger import ledgers_of
from ..checks.shapes import field
from ..limits import STOP_CHECKS_SECONDS
from ..verdict import Verdict, combine
from .quality import HAS_FIRED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..checks.ledger import Ledger
    from ..checks.review import Review
    from ..event import Event


def handle(event: Event) -> Verdict:
    session = event.session
    if not session.known:
        return Verdict()
    holds = session.load("holds")  # how often, and for what, the agent has been sent back
    verdict = Verdict() if event.aborted else _judge(event, holds)
    if verdict.decision == "pass":
        if holds:
            session.save("holds", {**holds, "released": True})
        if not session.load("turn").get("typed"):  # without the prompt router, nothing else ends a turn
            session.start_turn()
    return verdict


def _judge(event: Event, holds: dict[str, Any]) -> Verdict:
    session, deadline = event.session, time.monotonic() + STOP_CHECKS_SECONDS
    written = session.recent_writes()
    ledgers = ledgers_of(event, [*written, *session.ledger_roots()])
    # Where the quality gate is not installed, calls go unseen, and any change in the turn may be the agent's.
    unseen_calls = not event.project.store.has(HAS_FIRED)
    for ledger in ledgers:
        ledger.claim(written, session.marked(journal.OPEN_ENDED_CALL) or (unseen_calls and ledger.seen is not None))
    reviews = [review for ledger in ledgers if ledger.changed_this_turn for review in _reviews(event, ledger, deadline)]
    if failures := "\n".join(filter(None, (review.failure_report() for review in reviews))):
        verdict = _hold(event, holds, failures, [ledger.seen.id for ledger in ledgers if ledger.seen])
    else:
        verdict = _ask_for_evidence(event, holds)
    return combine([verdict, *_last_words(reviews, ledgers)]) if verdict.decision == "pass" else verdict


def _reviews(event: Event, ledger: Ledger, deadline: float) -> list[Review]:
    from ..checks.check import checks_of
    from ..checks.review import Review

    concerned = [(check, check.concerns(ledger.own)) for check in checks_of(event.project, ledger.tree.root)]
    return [Review(event, ledger, check, deadline, deadline, paths[-1]) for check, paths in concerned if paths]


def _save_hold(event: Event, holds: dict[str, Any], **changes: object) -> bool:
    """No block without this: a count that cannot be saved could never reach its limit."""
    return event.session.save("holds", {**holds, **changes, "released": False})


def _hold(event: Event, holds: dict[str, Any], failures: str, fingerprints: list[str]) -> Verdict:
    blocks = max(field(holds, "blocks", int, 0), event.host_blocks, 0)
    most = event.project.config.get("stop.max_blocks")
    if event.waiting and holds.get("blocked_at") == fingerprints:
        return Verdict()  # it has been told, and is waiting for a background task
    if blocks < most and _save_hold(event, holds, blocks=blocks + 1, blocked_at=fingerprints):
        advice = f"Fix this before you finish, or tell the user why you cannot. (Block {blocks + 1} of {most}.)"
        return Verdict.deny(f"{failures}\n{advice}", "stop.checks")
    journal.log(event, "released", rule="stop.checks", message=failures.partition("\n")[0])
    told = f"[stop.checks] The agent has stopped, but checks still fail.\n{failures}"
    return Verdict(notice=told, context=told)


def _ask_for_evidence(event: Event, holds: dict[str, Any]) -> Verdict:
    turn = event.session.load("turn")
    if holds.get("evidence_asked") or event.waiting or not (event.reply or turn.get("prompt_words")):
        return Verdict()
    from .evidence import missing

    needs = missing(event, turn)
    if not needs or not _save_hold(event, holds, evidence_asked=True):
        return Verdict()
    from ..masking import mask

    steps = mask("".join(f"\n- {need}" for need in needs))
    return Verdict.deny(f"Verification needs evidence from this turn. Before you answer:{steps}", "stop.evidence")


def _last_words(reviews: list[Review], ledgers: list[Ledger]) -> list[Verdict]:
    """What does not block, but the user should know. The agent gets the context with the next prompt."""
    verdicts = [Verdict(notice=review.older_report()) for review in reviews]
    verdicts += [Verdict(notice=text, context=text) for text in (review.unchecked_report() for review in reviews)]
    for ledger in ledgers:
        if paths := [path for path in ledger.unannounced if ledger.session.first_time(f"user {path}")]:
            from ..masking import listing

            told = f"[paths.protected] Protected files changed in a way that no guard could see: {listing(paths)}."
            verdicts.append(Verdict(notice=f"{told} Nothing was reverted."))
    return verdicts
