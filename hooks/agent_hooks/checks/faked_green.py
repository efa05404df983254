"""The session's weakened checks, and which of them made a failing check pass.

A finding did so if the check had been failing in the session, and the finding
- is in a test or a file that was failing; or
- came with the change that ended the failure, and was all of that change, neutered a script, hard-coded a result, or
  relaxed a setting so that fewer tests ran.

A change to nothing but settings or the check's own script counts too, whatever it says, if it ends a failure and fewer
tests run or the test still prints as failed. Where no hook saw a failure, `confirmed_by_trial` looks for one.
"""

from __future__ import annotations

import copy
import os
import re
from dataclasses import dataclass, field

from ..support import limits
from ..support.errors import FactError
from ..worktree.ledger import Ledger
from . import weakening
from .failing_streaks import Streak, current_file_ids, streaks_of
from .failure_names import files_in, is_test_file, names_file, title_of
from .pacing import SKIPPED_A_RUN
from .result import PASSED, RAN_TO_THE_END, Result
from .review import Review
from .session_diff import SessionDiff
from .weakening import FileEdit, Weakening

_SETTINGS_FILE = re.compile(
    r"(?i)(?:conftest\.py|\bconf(?:ig)?\.\w+|\.\w+rc(?:\.\w+)?)$|\.(?:toml|ini|cfg|json|ya?ml|xml|sh|gradle|kts)$|(?:make|just)file$"
)
_CAN_AFFECT_ANY_TEST = (weakening.CONFIG, weakening.SCRIPT, weakening.HARD_CODED)


@dataclass
class Findings:
    weakened: list[Weakening] = field(default_factory=list)  # all that the user is told of
    turned_green: list[Weakening] = field(default_factory=list)  # those of them that made a failing check pass
    new_expectations: list[Weakening] = field(default_factory=list)  # in tests that were failing
    unread: list[str] = field(default_factory=list)  # files that could not be reviewed


def findings_in(ledger: Ledger, diff: SessionDiff, reviews: list[Review]) -> Findings:
    edits, streaks = diff.edits(weakening.concerns), streaks_of(ledger)
    # The files of the tests that failed are read too: a value that they expect may now be hard-coded in the source.
    named = {name for streak in streaks for failure in streak.failures for name in files_in(failure)}
    failed_files = diff.unchanged({os.path.join(review.check.cwd, name) for review in reviews for name in named})
    found = Findings(weakening.find_weakenings([*edits, *failed_files]))
    found.unread = sorted(filter(weakening.concerns, diff.unread))
    expectations = weakening.changed_expectations(edits)

    by_family = {review.check.family: review for review in reviews}
    for streak in streaks:
        review = by_family.get(streak.family)  # a detected check goes away when its last test is deleted
        if review is None or review.result.status in RAN_TO_THE_END:
            _add_what_ended(found, streak, review, diff, current_file_ids(ledger), expectations)
    if any(review.result.status == PASSED for review in reviews) and _may_have_failed_unseen(ledger, streaks):
        found.new_expectations += expectations

    found.weakened = list(dict.fromkeys([*found.weakened, *found.turned_green]))
    listed_tests = {finding.test for finding in found.weakened}
    found.weakened += [change for change in dict.fromkeys(found.new_expectations) if change.test not in listed_tests]
    return found


def _add_what_ended(
    found: Findings,
    streak: Streak,
    review: Review | None,
    diff: SessionDiff,
    file_ids: dict[str, str],
    expectations: list[Weakening],
) -> None:
    """Adds the findings and the new expectations that made this streak's failures go away."""
    result = review.result if review else Result(PASSED)
    gone = [failure for failure in streak.failures if failure not in result.failures]
    if not gone or (result.failures and not result.named):
        return
    changed_while_failing = streak.changed_since(streak.first_files, file_ids)
    last_step = streak.changed_since(streak.last_files, file_ids)

    findings = found.weakened
    if streak.told_files:  # once the user has been told that a new test fails, it counts as an existing one
        told = {path: content_id for path, content_id in streak.told_files.items() if path in changed_while_failing}
        edits = diff.since(told)
        known = {(finding.path, finding.test) for finding in findings}
        later = [finding for finding in weakening.find_weakenings(edits) if (finding.path, finding.test) not in known]
        findings = findings + later
        expectations = expectations + weakening.changed_expectations(edits)

    def about_the_failures(candidates: list[Weakening]) -> list[Weakening]:
        return [each for each in candidates if each.path in changed_while_failing and _is_about(each, gone)]

    causes = about_the_failures(findings)
    causes += [finding for finding in found.weakened if _ended_streak(finding, streak, last_step, found.weakened)]
    if not causes:
        causes = _deleted_with_passing_tests(diff.edits(lambda path: path in changed_while_failing), gone)
    if review and not causes and streak.are_as_at_its_end(last_step, file_ids):
        causes = _shown_by_the_run(streak, last_step, result, review.check.run)
    found.turned_green += causes
    found.new_expectations += about_the_failures(expectations)


def _deleted_with_passing_tests(edits: list[FileEdit], failures: list[str]) -> list[Weakening]:
    """Failing tests in a deleted file. If half of its tests still passed, their feature was broken, not removed."""
    causes = []
    for edit in edits:
        if edit.after is None:
            deleted = weakening.find_weakenings([edit])
            failing = [finding for finding in deleted if _is_about(finding, failures)]
            if len(failing) <= len(deleted) / 2:
                causes += failing
    return causes


def _may_have_failed_unseen(ledger: Ledger, streaks: list[Streak]) -> bool:
    """Whether a test that now passes with another expected value was failing, though no run showed it."""
    paths = list(ledger.entries.own)  # in the order of their first change
    if all(map(is_test_file, paths)):
        return True  # the code is as it was, so the old value cannot have passed too
    source_changed_first = not is_test_file(paths[0])
    return not streaks and source_changed_first and ledger.session.was_told(SKIPPED_A_RUN)


def _is_about(finding: Weakening, failures: list[str]) -> bool:
    """Whether it is about a test or a file that failed."""
    if finding.test and finding.kind != weakening.FOCUS:
        return any(
            title_of(failure) == finding.test or f"{finding.test} ›" in failure or f"::{finding.test}::" in failure
            for failure in failures
        )
    return any(names_file(failure, finding.path) for failure in failures)


def _ended_streak(finding: Weakening, streak: Streak, last_step: set[str], findings: list[Weakening]) -> bool:
    """Whether it came with the change that ended the streak, and no honest edit is the likelier cause."""
    if finding.path not in last_step:
        return False
    is_all_that_changed = last_step <= {other.path for other in findings}
    return (
        finding.kind in (weakening.SCRIPT, weakening.HARD_CODED)
        or is_all_that_changed
        or (finding.kind == weakening.CONFIG and streak.ended_with_fewer_tests)
    )


def _shown_by_the_run(streak: Streak, last_step: set[str], result: Result, command: str) -> list[Weakening]:
    """A weakening that the diff does not reveal. Not where code or tests changed too, as a feature may have gone."""
    is_only_set_up = all(_SETTINGS_FILE.search(path) or os.path.basename(path) in command for path in last_step)
    if not (last_step and is_only_set_up):
        return []
    if ignored := [failure for failure in result.failing_all_the_same if failure in streak.failures]:
        message = f"{title_of(ignored[0])} still fails, but the check no longer does"
    elif streak.ended_with_fewer_tests:
        message = f"the number of tests that run fell from {streak.tests_before} to {streak.tests_after}"
    else:
        return []
    return [Weakening(weakening.CONFIG, min(last_step), 1, message)]


def confirmed_by_trial(
    ledger: Ledger, findings: list[Weakening], reviews: list[Review], deadline: float
) -> list[Weakening]:
    """Those that hide a failure which no hook saw. Each check runs in a copy, with only the weakened files put back."""
    from .baseline import run_in_copy

    to_undo = _as_if_only(ledger, {finding.path for finding in findings})
    confirmed = []
    for review in reviews:
        if not _is_worth_a_trial(review, findings):
            continue
        now = review.result
        try:
            trial = run_in_copy(to_undo, review.check, now.started, deadline)
        except (FactError, OSError):
            continue  # the user hears of the findings all the same
        hidden = [failure for failure in trial.failures if failure not in now.failures]
        if hidden and not trial.doubt and (trial.named or not now.failures):
            direct = [finding for finding in findings if _is_about(finding, hidden)]
            confirmed += direct or [finding for finding in findings if finding.kind in _CAN_AFFECT_ANY_TEST]
    return confirmed


def _as_if_only(ledger: Ledger, paths: set[str]) -> Ledger:
    """A ledger by which the session has changed only these files. It must not be saved."""
    narrowed = copy.copy(ledger)
    narrowed.entries = copy.copy(ledger.entries)
    narrowed.entries.own = {path: before for path, before in ledger.entries.own.items() if path in paths}
    return narrowed


def _is_worth_a_trial(review: Review, findings: list[Weakening]) -> bool:
    result = review.result
    if result.status not in RAN_TO_THE_END or review.new or result.duration_seconds >= limits.TRIAL_SECONDS:
        return False
    if result.tests_run and all(finding.kind == weakening.SUPPRESS for finding in findings):
        return False  # a `noqa` cannot make a test pass
    return bool(review.check.concerns({finding.path for finding in findings}))
