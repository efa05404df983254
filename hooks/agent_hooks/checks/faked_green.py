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
from .red_spells import RedSpell, present_files, spells_of
from .result import FAILED, NO_TESTS, PASSED, Result
from .review import Review
from .session_diff import SessionDiff
from .weakening import Weakening

FEWER_TESTS = "fewer-tests"
_SETTINGS_FILE = re.compile(
    r"(?i)conf[^/]*$|rc(?:\.\w+)?$|\.(?:toml|ini|cfg|json|ya?ml|xml|sh|gradle|kts)$|(?:make|just)file$"
)
_REACH_ANY_TEST = (weakening.CONFIG, weakening.SCRIPT, weakening.HARD_CODED)


@dataclass
class Findings:
    weakened: list[Weakening] = field(default_factory=list)
    turned_green: list[Weakening] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)


def findings_in(ledger: Ledger, diff: SessionDiff, reviews: list[Review]) -> Findings:
    edits, spells = diff.edits(weakening.concerns), spells_of(ledger)
    # A test that failed shows which value the source may have been given by rote.
    named = {name for spell in spells for failure in spell.failures for name in files_in(failure)}
    witnesses = diff.unchanged({os.path.join(review.check.cwd, name) for review in reviews for name in named})
    found = Findings(weakening.find_weakenings([*edits, *witnesses]))
    found.unread = sorted(filter(weakening.concerns, diff.unread))
    results = {review.check.family: review.result for review in reviews}
    for spell in spells:
        result = results.get(spell.family, Result(PASSED))  # a check may have gone with its last test
        if result.status in (PASSED, FAILED, NO_TESTS):
            found.turned_green += _what_ended(spell, result.failures, found.weakened, present_files(ledger))
    found.weakened = list(dict.fromkeys([*found.weakened, *found.turned_green]))
    # With the code as it was, a test that passes with another expected value was failing.
    has_passed = bool(results) and all(result.status == PASSED for result in results.values())
    is_sure = has_passed and all(map(is_test_file, ledger.entries.own))
    failures = [failure for spell in spells for failure in spell.failures]
    told = {finding.test for finding in found.weakened}
    changed = [change for change in weakening.changed_expectations(edits) if change.test not in told]
    found.weakened += [change for change in changed if is_sure or _is_aimed_at(change, failures)]
    return found


def _what_ended(
    spell: RedSpell, still_failing: list[str], findings: list[Weakening], present: dict[str, str]
) -> list[Weakening]:
    mended = [failure for failure in spell.failures if failure not in still_failing]
    meanwhile, last_step = (spell.changed_since(files, present) for files in (spell.first_files, spell.last_files))
    aimed = [finding for finding in findings if finding.path in meanwhile and _is_aimed_at(finding, mended)]
    if still_failing:
        return aimed
    causes = aimed + [finding for finding in findings if _explains(finding, spell, last_step, findings)]
    return causes or _fewer_tests(spell, last_step)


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


def _fewer_tests(spell: RedSpell, last_step: set[str]) -> list[Weakening]:
    """By a setting that the review does not know. Where code or tests changed too, a feature may have gone."""
    if not (last_step and all(map(_SETTINGS_FILE.search, last_step)) and _ran_fewer(spell)):
        return []
    message = f"the number of tests that run fell from {spell.tests_before} to {spell.tests_after}"
    return [Weakening(FEWER_TESTS, min(last_step), 1, message)]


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
        if now.status in (PASSED, NO_TESTS) and review.check.concerns(paths) and is_worth_a_run:
            try:
                result = run_in_copy(partly, review.check, now.started, deadline)
            except (FactError, OSError):
                continue  # the user hears of the findings all the same
            if result.status == FAILED and not result.doubt:
                aimed = [finding for finding in findings if _is_aimed_at(finding, result.failures)]
                turned_green += aimed or [finding for finding in findings if finding.kind in _REACH_ANY_TEST]
    return turned_green
