"""What an edit did to each existing test's assertions, and which tests now expect something else."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter

from .assertions import RAISES, Assertion, assertions_in
from .change import Change, FileBlock, pair_up
from .findings import EXPECTED, Weakening
from .source import squeezed
from .strictness import NUMBER


@dataclass
class Revision:
    """What an edit did to one test's assertions."""

    old: FileBlock
    new: FileBlock
    before: list[Assertion]
    after: list[Assertion]
    altered: list[tuple[Assertion, Assertion]]  # old and new, about the same subject
    dropped: list[Assertion]
    added: list[Assertion]

    def finding(self, kind: str, assertion: Assertion, message: str) -> Weakening:
        line = self.new.file.line_at(assertion.position)
        return Weakening(kind, self.new.file.path, line, message, self.new.block.name)


def revisions_in(change: Change) -> Iterator[Revision]:
    for old, new in (*change.kept, *change.kept_helpers):
        if old.text == new.text:
            continue
        before, after = assertions_in(old), assertions_in(new)
        altered, dropped, added = [], _only_in(before, after), _only_in(after, before)
        for key in (attrgetter("subject", "relation"), attrgetter("subject")):
            pairing = pair_up(dropped, added, key)
            altered += pairing.pairs
            dropped, added = pairing.only_old, pairing.only_new
        yield Revision(old, new, before, after, altered, dropped, added)


def _only_in(assertions: list[Assertion], others: list[Assertion]) -> list[Assertion]:
    unmatched = Counter(assertion.text for assertion in others)
    surplus = []
    for assertion in assertions:
        unmatched[assertion.text] -= 1
        if unmatched[assertion.text] < 0:
            surplus.append(assertion)
    return surplus


def changed_values(change: Change) -> Iterator[Weakening]:
    for revision in revisions_in(change):
        message = f"{revision.new.block.name} expects something else"
        changed = [new for old, new in revision.altered if _claim(old) != _claim(new)]
        subjects = {_without_negation(old.text) for old in revision.dropped}
        changed += [new for new in revision.added if _without_negation(new.text) in subjects]
        if revision.dropped and _expects_an_error(revision.before) != _expects_an_error(revision.after):
            changed += revision.added
        if changed:
            yield revision.finding(EXPECTED, changed[0], message)
        elif _only_values_differ(revision):
            yield Weakening(EXPECTED, revision.new.file.path, revision.new.line, message, revision.new.block.name)


def _expects_an_error(assertions: list[Assertion]) -> bool:
    return any(assertion.relation == RAISES for assertion in assertions)


def _without_negation(text: str) -> str:
    return re.sub(r"^(?:not|!)|(?<=^if)!", "", text)


def _claim(assertion: Assertion) -> tuple[str, str, bool]:
    """The same for `assert a == 1` and `assertEqual(a, 1)`."""
    return assertion.relation, assertion.expected, assertion.text.startswith((".not.", ".rejects."))


def _only_values_differ(revision: Revision) -> bool:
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
