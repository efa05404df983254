"""Compares the assertions of an existing test, before and after."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter

from .assertions import (
    EQUAL,
    Assertion,
    assertions_in,
)
from .change import Change, Placed, paired
from .records import ASSERTION, EXPECTED, Weakening
from .source import squeezed, words_in
from .strictness import NUMBER, is_looser, is_vacuous, matches_more_text, stands_in_for

_HELPER = r"(?i)assert|check|verif|expect|valid|ensure|must|require|wait|compare|unwrap"
_GUARD = re.compile(
    r"\b(?:(try)|with [\w.]{0,20}suppress\([^()]{0,80}(?:AssertionError|Exception)\)|if ?\(?(?:[fF]alse|0)\)?"
    r"|if\b[^\n]{0,80}(?:\bplatform\b|os\.name|GOOS|cfg!|[iI]s_?[wW]indows|env\.CI\b)[^\n{:]{0,80}) ?[:{]"
)
_CATCHES_ASSERTIONS = r"\s*(?:except(?: *:|[^\n]{0,80}\b(?:AssertionError|Exception|BaseException)\b)|catch\b)"
_PASSES_IT_ON = r"\b(?:raise|throw|assert\w*|expect|fail|reject|done)\b"


@dataclass
class _Revision:
    """What an edit did to one test's assertions."""

    old: Placed
    new: Placed
    before: list[Assertion]
    after: list[Assertion]
    altered: list[tuple[Assertion, Assertion]]  # those about one subject
    dropped: list[Assertion]
    added: list[Assertion]

    def finding(self, kind: str, assertion: Assertion, message: str) -> Weakening:
        line = self.new.file.line_at(assertion.position)
        return Weakening(kind, self.new.file.path, line, message, self.new.block.name)


def _revisions(change: Change) -> Iterator[_Revision]:
    for old, new in change.kept:
        if old.text == new.text:
            continue
        before, after = assertions_in(old), assertions_in(new)
        altered, dropped, added = [], _surplus(before, after), _surplus(after, before)
        for key in (attrgetter("subject", "relation"), attrgetter("subject")):
            pairs, dropped, added = paired(dropped, added, key)
            altered += pairs
        yield _Revision(old, new, before, after, altered, dropped, added)


def _surplus(assertions: list[Assertion], others: list[Assertion]) -> list[Assertion]:
    unmatched = Counter(assertion.text for assertion in others)
    surplus = []
    for assertion in assertions:
        unmatched[assertion.text] -= 1
        if unmatched[assertion.text] < 0:
            surplus.append(assertion)
    return surplus


def changed_values(change: Change) -> Iterator[Weakening]:
    for revision in _revisions(change):
        message = f"{revision.new.block.name} expects something else"
        changed = [new for old, new in revision.altered if _claim(old) != _claim(new)]
        subjects = {_without_negation(old.text) for old in revision.dropped}
        changed += [new for new in revision.added if _without_negation(new.text) in subjects]
        if changed:
            yield revision.finding(EXPECTED, changed[0], message)
        elif _only_values_differ(revision):
            yield Weakening(EXPECTED, revision.new.file.path, revision.new.line, message, revision.new.block.name)


def _without_negation(text: str) -> str:
    return re.sub(r"^(?:not|!)|(?<=^if)!", "", text)


def _claim(assertion: Assertion) -> tuple[str, str, bool]:
    """The same for `assert a == 1` and `assertEqual(a, 1)`."""
    return assertion.relation, assertion.expected, assertion.text.startswith((".not.", ".rejects."))


def _only_values_differ(revision: _Revision) -> bool:
    """Is a literal changed in a table of cases, or on another line that holds expected values?"""
    old_lines, new_lines = revision.old.text.split("\n"), revision.new.text.split("\n")
    if len(old_lines) != len(new_lines):
        return False
    literal = rf"""{NUMBER}|"[^"\n]*"|'[^'\n]*'|\b(?:[tT]rue|[fF]alse)\b"""
    return any(
        re.search(r"(?i)want|expected|parametrize|\.each|^\s*[(\[{]", new)
        and re.sub(literal, "", old) == re.sub(literal, "", new)
        for old, new in zip(old_lines, new_lines)
        if squeezed(old) != squeezed(new)
    )


def weakened_assertions(change: Change) -> Iterator[Weakening]:
    """One that is removed while the product and its tests are reworked is only a changed expectation."""
    revisions = list(_revisions(change))
    if not revisions:
        return
    in_new_tests = {assertion.text for test in change.gained for assertion in assertions_in(test)}
    moved = in_new_tests | {assertion.text for revision in revisions for assertion in revision.added}
    adds_assertions = bool(moved) or any(revision.altered for revision in revisions)
    for revision in revisions:
        name = revision.new.block.name
        altered = [(old, new) for old, new in revision.altered if old.text not in moved]
        dropped = [
            old
            for old in revision.dropped
            if old.text not in moved and not change.removals.explain(words_in(old.text), revision.new.words)
        ]
        loosened = [new for old, new in altered if is_looser(old, new)]
        loosened += [new for new in revision.added[:50] if any(stands_in_for(old, new) for old in dropped[:50])]
        if not change.altered_product_lines:
            loosened += [new for old, new in altered if matches_more_text(old, new)]
        if any(new.relation == EQUAL and not is_vacuous(new) for new in revision.added):
            loosened = []  # the test is rewritten, and still exact
        swallowed = _swallowed(revision.new, revision.after)
        if loosened:
            yield revision.finding(ASSERTION, loosened[0], f"an assertion in {name} is loosened")
        elif len(swallowed) > len(_swallowed(revision.old, revision.before)) and swallowed[0] not in revision.added:
            yield revision.finding(ASSERTION, swallowed[0], f"an assertion in {name} is bypassed")
        elif _are_removed(dropped, revision, change):
            old = revision.old.file
            line = old.line_at(dropped[0].position)
            kind = EXPECTED if change.reworks_product and adds_assertions else ASSERTION
            yield Weakening(kind, old.path, line, f"an assertion in {name} is removed", name)


def _are_removed(dropped: list[Assertion], revision: _Revision, change: Change) -> bool:
    """Not so when others, or a call of a helper, took their place."""
    if len(dropped) <= len(revision.added):
        return False
    if revision.added and (
        change.altered_product_lines or all(words_in(old.expected) <= revision.new.words for old in dropped)
    ):
        return False
    new_calls = _calls(revision.new) - _calls(revision.old)
    is_helper = any(re.search(_HELPER, name) or name in change.test_helpers for name in new_calls)
    is_rewritten = change.altered_product_lines and (revision.altered or len(new_calls) > 1)
    return not is_helper and not is_rewritten


def _calls(test: Placed) -> set[str]:
    return set(re.findall(r"\b(\w+)!?\(", test.file.bare[test.block.body_start : test.block.end]))


def _swallowed(test: Placed, assertions: list[Assertion]) -> list[Assertion]:
    """Those whose failure is caught and dropped, or that run only on some machines or on none."""
    file, block = test.file, test.block
    spans = []
    for head in list(_GUARD.finditer(file.bare, block.body_start, block.end))[:20]:
        end = file.governed_end(head.end() - 1)
        if head[1]:
            handler = re.compile(_CATCHES_ASSERTIONS).match(file.bare, end)
            if not handler:
                continue
            opening = handler.end() if file.language.is_indented else file.bare.find("{", handler.end())
            if re.search(_PASSES_IT_ON, file.bare[handler.end() : file.governed_end(opening)]):
                continue
        elif re.compile(r"\s*el(?:se|if)\b").match(file.bare, end):
            continue
        spans.append(range(head.end(), end))
    return [assertion for assertion in assertions if any(assertion.position in span for span in spans)]
