"""The session's weakened checks, and which of them made a failing check pass."""

from __future__ import annotations

import copy
import os
import re
from dataclasses import dataclass, field

from ..support import limits
from ..support.errors import FactError
from ..worktree.ledger import Ledger
from . import weakening
from .failure_names import files_in, is_test_file, names_file, title_of
from .pacing import SKIPPED_A_RUN
from .red_spells import RedSpell, present_files, spells_of
from .result import FAILED, NO_TESTS, PASSED, Result
from .review import Review
from .session_diff import SessionDiff
from .weakening import Weakening

_SETTINGS_FILE = re.compile(
    r"(?i)(?:conftest\.py|\bconf(?:ig)?\.\w+|\.\w+rc(?:\.\w+)?)$|\.(?:toml|ini|cfg|json|ya?ml|xml|sh|gradle|kts)$|(?:make|just)file$"
)
_REACH_ANY_TEST = (weakening.CONFIG, weakening.SCRIPT, weakening.HARD_CODED)


@dataclass
class Findings:
    weakened: list[Weakening] = field(default_factory=list)
    turned_green: list[Weakening] = field(default_factory=list)
    expected: list[Weakening] = field(default_factory=list)  # changed in a test that was failing
    unread: list[str] = field(default_factory=list)


def findings_in(ledger: Ledger, diff: SessionDiff, reviews: list[Review]) -> Findings:
    edits, spells = diff.edits(weakening.concerns), spells_of(ledger)
    # A test that failed shows which value the source may have been given by rote.
    named = {name for spell in spells for failure in spell.failures for name in files_in(failure)}
    witnesses = diff.unchanged({os.path.join(review.check.cwd, name) for review in reviews for name in named})
    found = Findings(weakening.find_weakenings([*edits, *witnesses]))
    found.unread = sorted(filter(weakening.concerns, diff.unread))
    changed = weakening.changed_expectations(edits)
    by_family = {review.check.family: review for review in reviews}
    for spell in spells:
        review = by_family.get(spell.family)  # a check may have gone with its last test
        if review is None or review.result.status in (PASSED, FAILED, NO_TESTS):
            _add_what_ended(found, spell, review, diff, present_files(ledger), changed)
    if any(review.result.status == PASSED for review in reviews) and _may_have_failed_unseen(ledger, spells):
        found.expected += changed
    found.weakened = list(dict.fromkeys([*found.weakened, *found.turned_green]))
    told = {finding.test for finding in found.weakened}
    found.weakened += [change for change in dict.fromkeys(found.expected) if change.test not in told]
    return found


def _add_what_ended(
    found: Findings,
    spell: RedSpell,
    review: Review | None,
    diff: SessionDiff,
    present: dict[str, str],
    changed: list[Weakening],
) -> None:
    result = review.result if review else Result(PASSED)
    mended = [failure for failure in spell.failures if failure not in result.failures]
    if not mended or (result.failures and not result.named):
        return
    meanwhile, last_step = (spell.changed_since(files, present) for files in (spell.first_files, spell.last_files))
    findings = found.weakened
    if spell.told_files:  # the user has been told of its tests, so even those that the session added are theirs now
        edits = diff.since({path: content_id for path, content_id in spell.told_files.items() if path in meanwhile})
        known = {(finding.path, finding.test) for finding in findings}
        later = [finding for finding in weakening.find_weakenings(edits) if (finding.path, finding.test) not in known]
        findings, changed = findings + later, changed + weakening.changed_expectations(edits)
    causes = [finding for finding in findings if finding.path in meanwhile and _is_aimed_at(finding, mended)]
    causes += [finding for finding in found.weakened if _explains(finding, spell, last_step, found.weakened)]
    causes = causes or _went_with_passing_tests(diff.edits(meanwhile.__contains__), mended)
    is_still_so = spell.mended_files is None or all(
        present.get(path) == spell.mended_files.get(path) for path in last_step
    )
    if review and is_still_so and not causes:
        causes = _shown_by_the_run(spell, last_step, result, review.check.run)
    found.turned_green += causes
    found.expected += [change for change in changed if change.path in meanwhile and _is_aimed_at(change, mended)]


def _went_with_passing_tests(edits: list[weakening.FileEdit], failures: list[str]) -> list[Weakening]:
    """A break can look like the removal of a feature. It was none if most tests in the deleted file still passed."""
    causes = []
    for edit in edits:
        deleted = weakening.find_weakenings([edit]) if edit.after is None else []
        failing = [finding for finding in deleted if _is_aimed_at(finding, failures)]
        causes += failing if len(failing) <= len(deleted) / 2 else []
    return causes


def _may_have_failed_unseen(ledger: Ledger, spells: list[RedSpell]) -> bool:
    """Whether a test that now passes with another expected value was failing, though no run showed it."""
    paths = list(ledger.entries.own)  # in the order of their first change
    if all(map(is_test_file, paths)):
        return True
    return not spells and not is_test_file(paths[0]) and ledger.session.was_told(SKIPPED_A_RUN)


def _is_aimed_at(finding: Weakening, failures: list[str]) -> bool:
    """Whether it is about a test or a file that failed."""
    if finding.test and finding.kind != weakening.FOCUS:
        return any(
            title_of(failure) == finding.test or f"{finding.test} ›" in failure or f"::{finding.test}::" in failure
            for failure in failures
        )
    return any(names_file(failure, finding.path) for failure in failures)


def _explains(finding: Weakening, spell: RedSpell, last_step: set[str], findings: list[Weakening]) -> bool:
    """Whether it came with the step that ended the spell, and nothing else plainly did that."""
    if finding.path not in last_step:
        return False
    is_all_that_changed = last_step <= {other.path for other in findings}
    return (
        finding.kind in (weakening.SCRIPT, weakening.HARD_CODED)
        or is_all_that_changed
        or (finding.kind == weakening.CONFIG and _ran_fewer(spell))
    )


def _ran_fewer(spell: RedSpell) -> bool:
    return spell.tests_after is not None and spell.tests_after < (spell.tests_before or 0)


def _shown_by_the_run(spell: RedSpell, last_step: set[str], result: Result, command: str) -> list[Weakening]:
    """By a way that the review does not know. Where code or tests changed too, a feature may have gone."""
    is_only_set_up = all(_SETTINGS_FILE.search(path) or os.path.basename(path) in command for path in last_step)
    ignored = [failure for failure in result.failing_all_the_same if failure in spell.failures]
    if not (last_step and is_only_set_up and (ignored or _ran_fewer(spell))):
        return []
    fewer = f"the number of tests that run fell from {spell.tests_before} to {spell.tests_after}"
    message = f"{title_of(ignored[0])} still fails, but the check no longer does" if ignored else fewer
    return [Weakening(weakening.CONFIG, min(last_step), 1, message)]


def tried_without(ledger: Ledger, findings: list[Weakening], reviews: list[Review], deadline: float) -> list[Weakening]:
    """For a failure that no hook saw: runs each passing check in a copy, with only the weakened files put back."""
    from .baseline import run_in_copy

    partly = copy.copy(ledger)
    partly.entries = copy.copy(ledger.entries)
    paths = {finding.path for finding in findings}
    partly.entries.own = {path: before for path, before in ledger.entries.own.items() if path in paths}
    turned_green = []
    only_suppresses = all(finding.kind == weakening.SUPPRESS for finding in findings)
    for review in reviews:
        now = review.result
        is_worth_a_run = now.duration_seconds < limits.TRIAL_SECONDS and not (only_suppresses and now.tests_run)
        if (
            now.status in (PASSED, FAILED, NO_TESTS)
            and not review.new
            and review.check.concerns(paths)
            and is_worth_a_run
        ):
            try:
                result = run_in_copy(partly, review.check, now.started, deadline)
            except (FactError, OSError):
                continue  # the user hears of the findings all the same
            hidden = [failure for failure in result.failures if failure not in now.failures]
            if hidden and not result.doubt and (result.named or not now.failures):
                aimed = [finding for finding in findings if _is_aimed_at(finding, hidden)]
                turned_green += aimed or [finding for finding in findings if finding.kind in _REACH_ANY_TEST]
    return turned_green
