"""Holds the agent for the failures that it caused, and once for those that it may have caused.

A failure is given in full once, and a repeated hold or notice only names it. The count of holds restarts with each
typed prompt. On hosts that send a hold back as a prompt (Gemini, Copilot, Cursor), it does so only after a stop has
passed.
"""

from __future__ import annotations

from ...events import journal
from ...model.verdict import Verdict
from ...support.records import digest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...checks.review import Review
    from .stop import Stop, Work


def judge(stop: Stop) -> Verdict | None:
    if not any(review.new or review.unattributed for review in stop.reviews):
        return None
    event, holds = stop.event, stop.holds
    fingerprints = [ledger.entries.seen.id for ledger in stop.ledgers if ledger.entries.seen]
    is_unchanged = holds.blocked_at == fingerprints
    if event.waiting and is_unchanged:
        return Verdict()  # it has been told, and is waiting for a background task
    has_new_failures = any(review.new for review in stop.reviews)
    is_new_doubt = any(review.unattributed for review in stop.reviews) and _is_new_doubt(stop)
    blocks, max_blocks = max(holds.blocks, event.host_blocks), event.project.config.max_blocks
    if blocks < max_blocks and (has_new_failures or is_new_doubt) and not _may_leave(stop, is_unchanged):
        reason = _reason(stop, has_new_failures, f"(Block {blocks + 1} of {max_blocks}.)")
        holds.blocks = blocks + 1
        holds.blocked_at = fingerprints
        holds.told = _digests(stop)
        holds.doubt_raised |= is_new_doubt
        if stop.save_hold():
            return Verdict.deny(reason, "stop.checks")
    return _release(stop)


def _release(stop: Stop) -> Verdict:
    from ...checks.failing_streaks import note_told

    event = stop.event
    if not event.agent_id:  # what a subagent leaves broken must still hold its parent
        for work in stop.works:
            note_told(work.ledger)
    is_news = event.session.first_time(f"released {event.agent_id} {sorted(_digests(stop))}")
    failures = _in_full(stop) if is_news else _by_name(stop)
    journal.log_if_possible(event, "released", rule="stop.checks", message=failures.partition("\n")[0])
    who = "subagent" if event.agent_id else "agent"
    told = f"[stop.checks] The {who} has stopped, but checks still fail.\n{failures}"
    return Verdict(notice=told, context=told)


def _may_leave(stop: Stop, is_unchanged: bool) -> bool:
    """An agent may leave once it admits the failure and stops trying, or at once if only tests that it added fail."""
    from .replies import admits_failure

    if all(_is_known_to_user(work, review) for work in stop.works for review in work.reviews):
        return True
    if not stop.reply.strip():  # some hosts show none
        return is_unchanged
    return admits_failure(stop.reply) and (is_unchanged or all(map(_fails_only_in_added_tests, stop.works)))


def _is_known_to_user(work: Work, review: Review) -> bool:
    """Whether a stop has told the user of it, and only prose has changed since."""
    from ...checks.failing_streaks import changed_since_told

    if not (review.new or review.unattributed):
        return True
    changed = changed_since_told(work.ledger, review.check)
    return bool(changed) and all(path.endswith((".md", ".rst")) for path in changed)


def _fails_only_in_added_tests(work: Work) -> bool:
    from ...checks.failure_names import is_in_added_test, is_test_file

    failures = [failure for review in work.reviews for failure in review.new + review.unattributed]
    # A Rust file may hold both tests and code.
    only_tests_changed = all(is_test_file(path) and not path.endswith(".rs") for path in work.ledger.entries.own)
    return all(is_in_added_test(failure, work.diff.edits(is_test_file), only_tests_changed) for failure in failures)


def _reason(stop: Stop, has_new_failures: bool, count: str) -> str:
    if set(_digests(stop)) <= set(stop.holds.told):
        advice = "Fix this, or say in your reply that it fails. Keep your summary of the work in that reply."
        return f"{_by_name(stop)}\n{advice} {count}"
    if has_new_failures:
        return f"{_in_full(stop)}\nFix this before you finish, or tell the user why you cannot. {count}"
    advice = "If your edits caused this, fix it; if not, tell the user. You are held for it only this once."
    return f"{_in_full(stop)}\n{advice}"


def _in_full(stop: Stop) -> str:
    from ...checks import reports

    texts = [*map(reports.new_failures, stop.reviews), *map(reports.unattributed_failures, stop.reviews)]
    return "\n".join(filter(None, texts))


def _by_name(stop: Stop) -> str:
    from ...checks import reports

    return "\n".join(filter(None, map(reports.still_failing, stop.reviews)))


def _digests(stop: Stop) -> list[str]:
    from ...checks.output import comparable

    return [digest(comparable(failure)) for review in stop.reviews for failure in review.new + review.unattributed]


def _is_new_doubt(stop: Stop) -> bool:
    """Failures of unknown cause hold the agent once in a turn, and the same ones never again."""
    from ...checks.output import comparable

    failures = sorted(comparable(failure) for review in stop.reviews for failure in review.unattributed)
    return stop.event.session.first_time(f"doubt {failures}") and not stop.holds.doubt_raised
