"""Assertions of existing tests that are loosened, bypassed or removed."""

from __future__ import annotations

import re
from collections.abc import Iterator

from .assertions import EQUAL, Assertion, assertions_in
from .change import Change, FileBlock
from .findings import ASSERTION, EXPECTED, Weakening
from .revisions import Revision, revisions_in
from .source import words_in
from .strictness import is_always_true, is_looser, is_weak_substitute, matches_more_text

_MOST_COMPARED = 50
_HELPER = r"(?i)assert|test|check|verif|expect|valid|ensure|must|require|wait|compare|unwrap"
# The head of a block that can hide an assertion's failure, or that runs only on some machines.
_GUARD = re.compile(
    r"\b(?:(?P<try>try)|with [\w.]{0,20}suppress\([^()]{0,80}(?:AssertionError|Exception)\)|if ?\(?(?:[fF]alse|0)\)?"
    r"|if\b[^\n]{0,80}(?:\bplatform\b|os\.name|GOOS|cfg!|[iI]s_?[wW]indows|env\.CI\b)[^\n{:]{0,80}) ?[:{]"
)
_CATCHES_ASSERTIONS = r"\s*(?:except(?: *:|[^\n]{0,80}\b(?:AssertionError|Exception|BaseException)\b)|catch\b)"
_FAILS_AGAIN = r"\b(?:raise|throw|assert\w*|expect|fail|reject|done)\b"


def weakened_assertions(change: Change) -> Iterator[Weakening]:
    """One that is removed while the product and its tests are reworked is only a changed expectation."""
    revisions = list(revisions_in(change))
    if not revisions:
        return
    old_helpers = {new for _, new in change.kept_helpers}
    new_helpers = [helper for helper in change.helpers if helper not in old_helpers and not helper.block.parent]
    in_new_tests = {assertion.text for test in (*change.gained, *new_helpers) for assertion in assertions_in(test)}
    moved = in_new_tests | {assertion.text for revision in revisions for assertion in revision.added}
    adds_assertions = bool(moved) or any(revision.altered for revision in revisions)
    for revision in revisions:
        name = revision.new.block.name
        altered = [(old, new) for old, new in revision.altered if old.text not in moved]
        dropped = [
            old
            for old in revision.dropped
            if old.text not in moved and not change.removals.accounts_for(words_in(old.text), revision.new.words)
        ]
        loosened = _loosened(altered, dropped, revision.added, change)
        swallowed = _swallowed(revision.new, revision.after)
        if loosened:
            yield revision.finding(ASSERTION, loosened[0], f"an assertion in {name} is loosened")
        elif len(swallowed) > len(_swallowed(revision.old, revision.before)) and swallowed[0] not in revision.added:
            yield revision.finding(ASSERTION, swallowed[0], f"an assertion in {name} is bypassed")
        elif not change.altered_product_lines and (guarded := _newly_conditional(revision)):
            yield revision.finding(ASSERTION, guarded, f"an assertion in {name} is made conditional")
        elif _are_removed(dropped, revision, change):
            old = revision.old.file
            line = old.line_at(dropped[0].position)
            kind = EXPECTED if change.reworks_product and adds_assertions else ASSERTION
            yield Weakening(kind, old.path, line, f"an assertion in {name} is removed", name)


def _loosened(
    altered: list[tuple[Assertion, Assertion]], dropped: list[Assertion], added: list[Assertion], change: Change
) -> list[Assertion]:
    if any(new.relation == EQUAL and not is_always_true(new) for new in added):
        return []  # the test is rewritten, and still exact
    loosened = [new for old, new in altered if is_looser(old, new)]
    for new in added[:_MOST_COMPARED]:
        if any(is_weak_substitute(old, new) for old in dropped[:_MOST_COMPARED]):
            loosened.append(new)
    if not change.altered_product_lines:  # else the text itself may have changed
        loosened += [new for old, new in altered if matches_more_text(old, new)]
    return loosened


def _are_removed(dropped: list[Assertion], revision: Revision, change: Change) -> bool:
    """Not so when others, or a call of a helper, took their place."""
    if len(dropped) <= len(revision.added):
        return False
    if revision.added and (
        change.altered_product_lines or all(words_in(old.expected) <= revision.new.words for old in dropped)
    ):
        return False
    new_calls = _calls(revision.new) - _calls(revision.old)
    is_helper = any(re.search(_HELPER, name) or name in change.helper_names for name in new_calls)
    is_rewritten = change.altered_product_lines and (revision.altered or len(new_calls) > 1)
    return not is_helper and not is_rewritten


def _newly_conditional(revision: Revision) -> Assertion | None:
    """The first assertion under an `if` that is all that the test gained."""
    old_lines = set(map(str.strip, revision.old.text.split("\n")))
    gained = [line for line in map(str.strip, revision.new.text.split("\n")) if line not in old_lines and line != "}"]
    if revision.added or revision.altered or len(gained) != 1 or not re.fullmatch(r"if\b.*[:{]", gained[0]):
        return None
    file = revision.new.file
    opening = file.code.index(gained[0], revision.new.block.start) + len(gained[0]) - 1
    body = range(opening, file.body_end(opening))
    return next((assertion for assertion in revision.after if assertion.position in body), None)


def _calls(test: FileBlock) -> set[str]:
    return set(re.findall(r"\b(\w+)!?\(", test.file.bare[test.block.body_start : test.block.end]))


def _swallowed(test: FileBlock, assertions: list[Assertion]) -> list[Assertion]:
    """Those whose failure is caught and dropped, or that run only on some machines or on none."""
    file, block = test.file, test.block
    spans = []
    for head in list(_GUARD.finditer(file.bare, block.body_start, block.end))[:20]:
        end = file.body_end(head.end() - 1)
        if head["try"]:
            handler = re.compile(_CATCHES_ASSERTIONS).match(file.bare, end)
            if not handler:
                continue
            opening = handler.end() if file.language.is_indented else file.bare.find("{", handler.end())
            if re.search(_FAILS_AGAIN, file.bare[handler.end() : file.body_end(opening)]):
                continue
        elif re.compile(r"\s*el(?:se|if)\b").match(file.bare, end):
            continue
        spans.append(range(head.end(), end))
    return [assertion for assertion in assertions if any(assertion.position in span for span in spans)]
