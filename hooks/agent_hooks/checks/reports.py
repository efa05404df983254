"""Puts a review into words. Each report is empty where there is nothing to say."""

from __future__ import annotations

from ..project.state import Session
from ..support.masking import excerpt, listing
from .launch import command_to_type
from .result import TIMED_OUT
from .review import Review

_LINES_SHOWN = 12
_IF_TOO_SLOW = "If it is just slow, the user can give it a narrower `run` or a longer `timeout` in agent-hooks.json."


def new_failures(review: Review) -> str:
    if not review.new:
        return ""
    headline = f"{_count(review, review.new, 'new ')} since your edits{_names(review, review.new)}."
    others = review.older + review.presumed_older + review.unattributed
    report = _with_details(review, headline, review.new, others=others)
    if review.older and review.result.named:
        report += f" Not counted: {_count(review, review.older, 'older ')}."
    return report


def unattributed_failures(review: Review) -> str:
    failures = review.unattributed
    if not failures or (review.new and not review.result.named):
        return ""
    headline = f"{_count(review, failures)}{_names(review, failures)}."
    why = f"It is not known whose failure this is, because {excerpt(review.doubt, 300)}."
    return _with_details(review, f"{headline} {why}", failures, others=review.new + review.presumed_older)


def unattributed_headline(review: Review) -> str:
    return unattributed_failures(review).partition("\n")[0]


def still_failing(review: Review) -> str:
    """For an agent that has had the details."""
    failures = review.new + review.unattributed
    if not failures:
        return ""
    return f"{excerpt(review.check.name)}: {_count(review, failures)} still{_names(review, failures)}."


def older_failures_once(review: Review, session: Session) -> str:
    is_part_of_new_failure = review.new and not review.result.named
    if not review.older or is_part_of_new_failure or not session.first_time(f"old {review.check.family}"):
        return ""
    names = f" ({listing(list(dict.fromkeys(review.older)))})" if review.result.named else ""
    count = _count(review, review.older, "older ")
    return f"{excerpt(review.check.name)}: {count}{names}, not from this session and not blocking."


def presumed_older(review: Review) -> str:
    if not review.presumed_older:
        return ""
    headline = f"{_count(review, review.presumed_older)}{_names(review, review.presumed_older)}"
    why = f"It was older than the agent's changes before, and cannot be compared again: {excerpt(review.doubt, 300)}."
    return f"{excerpt(review.check.name)}: {headline}, not blocking. {why}"


def not_checked(review: Review) -> str:
    result, why = review.result, review.result.why_not_checked()
    if review.is_given_up:
        why = f"it has never finished in its {review.check.timeout:g} s, so this session no longer runs it"
    advice = f" {_IF_TOO_SLOW}" if result.status == TIMED_OUT and not result.cut_short else ""
    return f"{excerpt(review.check.name)}: not checked, because {why}.{advice}" if why else ""


def is_first_not_checked(review: Review, session: Session) -> bool:
    return session.first_time(f"unchecked {review.check.family} {review.result.status}")


def _count(review: Review, failures: list[str], age: str = "") -> str:
    count = len(failures) if review.result.named else 1
    return f"1 {age}failure" if count == 1 else f"{count} {age}failures"


def _names(review: Review, failures: list[str]) -> str:
    return f": {listing(list(dict.fromkeys(failures)), 8)}" if review.result.named else ""


def _with_details(review: Review, headline: str, failures: list[str], others: list[str]) -> str:
    relative = [line.replace(f"{review.root}/", "") for line in _lines_that_matter(review, failures, others)]
    details = "".join(f"\n  {line[:200]}" for line in relative)
    command = excerpt(command_to_type(review.check, review.root), 400)
    return f"{excerpt(review.check.name)}: {headline}{details}\nReproduce with `{command}`."


def _lines_that_matter(review: Review, failures: list[str], others: list[str]) -> list[str]:
    from .failing_tests import details_of

    others = others + review.already_told
    notable, listed = review.result.notable_lines, {*failures, *others}
    unlisted = [line for line in notable if line not in listed]
    if not review.result.named:
        return unlisted[:3] + failures[-_LINES_SHOWN:]
    # A compiler's errors come before any name.
    return (details_of(notable, failures, others) or ([] if others else unlisted))[:_LINES_SHOWN]
