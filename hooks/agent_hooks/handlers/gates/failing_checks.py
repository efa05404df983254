"""Holds the agent for the failures that it caused, and once for those that it may have caused."""

from __future__ import annotations

from ...events import journal
from ...model.verdict import Verdict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .stop import Stop


def judge(stop: Stop) -> Verdict | None:
    if not any(review.new or review.unattributed for review in stop.reviews):
        return None
    from ...checks import reports

    event, holds = stop.event, stop.holds
    new = [text for text in map(reports.new_failures, stop.reviews) if text]
    in_doubt = [text for text in map(reports.unattributed_failures, stop.reviews) if text]
    failures = "\n".join([*new, *in_doubt])
    fingerprints = [ledger.entries.seen.id for ledger in stop.ledgers if ledger.entries.seen]
    if event.waiting and holds.blocked_at == fingerprints:
        return Verdict()  # it has been told, and is waiting for a background task
    blocks, most = max(holds.blocks, event.host_blocks), event.project.config.max_blocks
    is_new_doubt = bool(in_doubt) and _is_new_doubt(stop)
    if blocks < most and (new or is_new_doubt):
        holds.blocks, holds.blocked_at = blocks + 1, fingerprints
        holds.doubt_raised |= is_new_doubt
        if stop.save_hold():
            return Verdict.deny(f"{failures}\n{_advice(bool(new), holds.blocks, most)}", "stop.checks")
    journal.log_if_possible(event, "released", rule="stop.checks", message=failures.partition("\n")[0])
    told = (
        f"[stop.checks] The {'subagent' if event.agent_id else 'agent'} has stopped, but checks still fail.\n{failures}"
    )
    return Verdict(notice=told, context=told)


def _is_new_doubt(stop: Stop) -> bool:
    """Once in a turn, and never again for the same failures."""
    from ...checks.output import comparable

    failures = sorted(comparable(failure) for review in stop.reviews for failure in review.unattributed)
    return stop.event.session.first_time(f"doubt {failures}") and not stop.holds.doubt_raised


def _advice(is_the_agents: bool, block: int, most: int) -> str:
    if is_the_agents:
        return f"Fix this before you finish, or tell the user why you cannot. (Block {block} of {most}.)"
    return "If your edits caused this, fix it; if not, tell the user. You are held for it only this once."
