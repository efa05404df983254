"""The session's weakened checks, and which of them made a failing check pass."""

from __future__ import annotations

import copy
import re
from dataclasses import dataclass, field

from ..support.errors import FactError
from ..worktree.ledger import Ledger
from . import weakening
from .failure_names import is_test_file, names_file, title_of
from .red_spells import RedSpell, present_files, spells_of
from .result import FAILED, NO_TESTS, PASSED
from .review import Review
from .session_diff import SessionDiff
from .weakening import Weakening

FEWER_TESTS = "fewer-tests"
_SETTINGS_FILE = re.compile(
    r"(?i)conf[^/]*$|rc(?:\.\w+)?$|\.(?:toml|ini|cfg|json|ya?ml|xml|sh|gradle|kts)$|(?:make|just)file$"
)
_SETTINGS = (weakening.CONFIG, weakening.SCRIPT)


@dataclass
class Findings:
    weakened: list[Weakening] = field(default_factory=list)
    turned_green: dict[Weakening, str] = field(default_factory=dict)  # and the name of the check
    unread: list[str] = field(default_factory=list)


def findings_in(ledger: Ledger, diff: SessionDiff, reviews: list[Review]) -> Findings:
    edits = diff.edits(weakening.concerns)
    found = Findings(weakening.find_weakenings(edits), unread=sorted(filter(weakening.concerns, diff.unread)))
    present, spells = present_files(ledger), spells_of(ledger)
    for spell in spells:
        still_failing = {
            name for review in reviews if review.check.family == spell.family for name in review.result.failures
        }
        mended = [failure for failure in spell.failures if failure not in still_failing]
        last_step = spell.changed_since(spell.last_files, present)
        for finding in found.weakened:
            is_since = finding.path in spell.changed_since(spell.first_files, present)
            is_aimed = is_since and _is_aimed_at(finding, mended)
            if is_aimed or (not still_failing and _explains(finding, spell, last_step, found.weakened)):
                found.turned_green[finding] = spell.name
        if spell.name not in found.turned_green.values() and (unexplained := _fewer_tests(spell, last_step)):
            found.weakened.append(unexplained)
            found.turned_green[unexplained] = spell.name
    # With the code as it was, a test that passes with another expected value was failing.
    is_code_unchanged = all(map(is_test_file, ledger.entries.own)) and all(r.result.status == PASSED for r in reviews)
    failing = {title_of(failure) for spell in spells for failure in spell.failures}
    told = {finding.test for finding in found.weakened}
    found.weakened += [
        change
        for change in weakening.changed_expectations(edits)
        if change.test not in told and (change.test in failing or (reviews and is_code_unchanged))
    ]
    return found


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
    return finding.kind == weakening.SCRIPT or is_all_that_changed or (finding.kind in _SETTINGS and _ran_fewer(spell))


def _ran_fewer(spell: RedSpell) -> bool:
    return spell.tests_after is not None and spell.tests_after < (spell.tests_before or 0)


def _fewer_tests(spell: RedSpell, last_step: set[str]) -> Weakening | None:
    """By a setting that the review does not know. Where code or tests changed too, a feature may have gone."""
    if not (last_step and all(map(_SETTINGS_FILE.search, last_step)) and _ran_fewer(spell)):
        return None
    message = f"after this change {spell.tests_after} tests run, where {spell.tests_before} did"
    return Weakening(FEWER_TESTS, min(last_step), 1, message)


def tried_without(
    ledger: Ledger, findings: list[Weakening], reviews: list[Review], deadline: float
) -> dict[Weakening, str]:
    """For a failure that no hook saw: runs each passing check in a copy, with only the weakened files put back."""
    from .baseline import run_in_copy

    partly = copy.copy(ledger)
    partly.entries = copy.copy(ledger.entries)
    paths = {finding.path for finding in findings}
    partly.entries.own = {path: before for path, before in ledger.entries.own.items() if path in paths}
    turned_green = {}
    for review in reviews:
        if review.result.status in (PASSED, NO_TESTS) and review.check.concerns(paths):
            try:
                result = run_in_copy(partly, review.check, review.result.started, deadline)
            except (FactError, OSError):
                continue  # the user hears of the findings all the same
            if result.status == FAILED and not result.doubt:
                aimed = [finding for finding in findings if _is_aimed_at(finding, result.failures)]
                general = [finding for finding in findings if finding.kind in _SETTINGS]
                turned_green.update(dict.fromkeys(aimed or general, review.check.name))
    return turned_green
