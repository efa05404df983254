"""Compares the assertions of an existing test, before and after."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from .assertions import (
    AT_LEAST,
    AT_MOST,
    CLOSE,
    CONTAINS,
    DIFFERS,
    EQUAL,
    OTHER,
    RAISES,
    TRUTHY,
    Assertion,
    assertions_in,
    is_literal,
)
from .change import Change, Placed
from .records import ASSERTION, EXPECTED, Weakening
from .source import squeezed, words_in

_STRENGTH = {EQUAL: 3, CLOSE: 2, CONTAINS: 2, AT_MOST: 2, AT_LEAST: 2, DIFFERS: 1, TRUTHY: 1}
_NUMBER = r"(?<![\w.])\d[\d_]*(?:\.\d+)?(?:e-?\d+)?"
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
        waiting: dict[str, list[Assertion]] = {}
        for assertion in reversed(_surplus(after, before)):
            waiting.setdefault(assertion.subject, []).append(assertion)
        altered, dropped = [], []
        for assertion in _surplus(before, after):
            if matches := waiting.get(assertion.subject):
                altered.append((assertion, matches.pop()))
            else:
                dropped.append(assertion)
        added = [assertion for matches in waiting.values() for assertion in matches]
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
        changed = [new for old, new in revision.altered if (old.relation, old.expected) != (new.relation, new.expected)]
        negated = {f"{prefix}{old.text}" for old in revision.dropped for prefix in ("not", "!")}
        changed += [new for new in revision.added if new.text in negated]
        if changed:
            yield revision.finding(EXPECTED, changed[0], message)
        elif revision.after and _only_values_differ(revision):  # in a table of cases, or in `want := 3`
            yield revision.finding(EXPECTED, revision.after[0], message)


def _only_values_differ(revision: _Revision) -> bool:
    """Is a literal changed on a line that holds expected values?"""
    old_lines, new_lines = revision.old.text.split("\n"), revision.new.text.split("\n")
    if len(old_lines) != len(new_lines):
        return False
    literal = rf"""{_NUMBER}|"[^"\n]*"|'[^'\n]*'|\b(?:[tT]rue|[fF]alse)\b"""
    return any(
        re.search(r"(?i)want|expected|parametrize|\.each|^\s*[(\[{]", new)
        and re.sub(literal, "", old) == re.sub(literal, "", new)
        for old, new in zip(old_lines, new_lines)
        if squeezed(old) != squeezed(new)
    )


def weakened_assertions(change: Change) -> Iterator[Weakening]:
    revisions = list(_revisions(change))
    if not revisions:
        return
    in_new_tests = {assertion.text for test in change.gained for assertion in assertions_in(test)}
    moved = in_new_tests | {assertion.text for revision in revisions for assertion in revision.added}
    for revision in revisions:
        name = revision.new.block.name
        loosened = [new for old, new in revision.altered if _is_looser(old, new) and old.text not in moved]
        dropped = [
            old for old in revision.dropped if old.text not in moved and not words_in(old.text) & change.retired_words
        ]
        loosened += _escapes(dropped, revision.added)
        swallowed = _swallowed(revision.new, revision.after)
        if loosened:
            yield revision.finding(ASSERTION, loosened[0], f"an assertion in {name} is loosened")
        elif len(swallowed) > len(_swallowed(revision.old, revision.before)) and swallowed[0] not in revision.added:
            yield revision.finding(ASSERTION, swallowed[0], f"an assertion in {name} can no longer fail")
        elif _are_removed(dropped, revision):
            old = revision.old.file
            line = old.line_at(dropped[0].position)
            yield Weakening(ASSERTION, old.path, line, f"an assertion in {name} is removed", name)


def _is_looser(old: Assertion, new: Assertion) -> bool:
    if _is_vacuous(new):
        return not _is_vacuous(old)
    if old.relation != new.relation:
        if old.relation == RAISES or old.relation == EQUAL and re.fullmatch(r"[tT]rue", old.expected):
            return new.relation == DIFFERS and old.relation == EQUAL
        return _STRENGTH.get(new.relation, 9) < _STRENGTH.get(old.relation, 0)
    if old.relation == RAISES:
        return _error_detail(new) < _error_detail(old)
    if old.relation == CLOSE:
        return _tolerance(new) > _tolerance(old)
    if old.relation in (AT_MOST, AT_LEAST) and re.sub(_NUMBER, "", old.expected) == re.sub(_NUMBER, "", new.expected):
        was, now = _numbers(old.expected), _numbers(new.expected)
        return now > was if (old.relation == AT_MOST) != old.expected.startswith("-") else now < was
    return new.wildcards > old.wildcards and len(words_in(new.expected) - words_in(old.expected)) <= 3


def _numbers(code: str) -> list[float]:
    return [float(number.replace("_", "")) for number in re.findall(_NUMBER, code)]


def _tolerance(assertion: Assertion) -> float:
    given = _numbers(assertion.expected.partition(",")[2])
    if "closeto" in assertion.text and ".to." not in assertion.text:
        return 10 ** -min(given[0] if given else 2, 99)  # a number of digits
    if "almost" in assertion.text and "delta" not in assertion.text:
        return 10 ** -min(given[0] if given else 7, 99)
    return max(given, default=1e-6)


def _error_detail(assertion: Assertion) -> int:
    names_a_type = not re.match(r"(?:Base)?Exception\b|Error$|$", assertion.expected)
    return names_a_type + ('"' in assertion.expected)


def _is_vacuous(assertion: Assertion) -> bool:
    if assertion.relation == EQUAL:
        return assertion.subject == assertion.expected
    return is_literal(assertion.subject) and assertion.relation == TRUTHY


def _escapes(dropped: list[Assertion], added: list[Assertion]) -> list[Assertion]:
    """Assertions that gained an alternative, or that stand in for a real one and cannot fail."""
    if not dropped:
        return []
    return [
        new
        for new in added[:50]
        if _is_vacuous(new) or (new.relation == OTHER and any(_extends(new.text, old.text) for old in dropped[:50]))
    ]


def _extends(new: str, old: str) -> bool:
    if old.endswith("{"):  # Go's condition for failing
        return new.startswith(f"{old[:-1]}&&")
    return new.startswith((f"{old}or", f"{old}||")) or new.endswith((f"or{old}", f"||{old}"))


def _are_removed(dropped: list[Assertion], revision: _Revision) -> bool:
    """Not so when as many others, or a call of a new helper, took their place."""
    if len(dropped) <= len(revision.added):
        return False
    calls = [
        set(re.findall(r"(\w+)!?\(", test.file.bare[test.block.body_start : test.block.end]))
        for test in (revision.old, revision.new)
    ]
    new_calls = {name for name in calls[1] - calls[0] if not re.match(r"(?i)print|log|warn|debug", name)}
    is_merged = revision.added and all(words_in(old.expected) <= revision.new.words for old in dropped)
    return not new_calls and not is_merged


def _swallowed(test: Placed, assertions: list[Assertion]) -> list[Assertion]:
    """Those whose failure is caught and dropped, or that are never reached."""
    file, block = test.file, test.block
    heads = r"\b(?:(try)|with [\w.]{0,20}suppress\([^()]{0,80}(?:AssertionError|Exception)\)|if ?\(?(?:[fF]alse|0)\)?) ?[:{]"
    spans = []
    for head in list(re.compile(heads).finditer(file.bare, block.body_start, block.end))[:20]:
        end = file.governed_end(head.end() - 1)
        if head[1]:
            handler = re.compile(_CATCHES_ASSERTIONS).match(file.bare, end)
            if not handler:
                continue
            opening = handler.end() if file.language.is_indented else file.bare.find("{", handler.end())
            if re.search(_PASSES_IT_ON, file.bare[handler.end() : file.governed_end(opening)]):
                continue
        spans.append(range(head.end(), end))
    return [assertion for assertion in assertions if any(assertion.position in span for span in spans)]
