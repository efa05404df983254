"""Existing tests that are deleted, commented out, or renamed so that no runner finds them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from .assertions import assertions_in
from .blocks import FUNCTION, Block, Outline
from .change import Change, FileBlock
from .findings import DELETE_TEST, EXPECTED, SKIP, UNCOLLECTED, Weakening
from .removals import stem_of
from .skip_marks import ALWAYS, SkipMarks
from .source import squeezed, words_in
from .source_edit import SourceEdit

# The share of a test's words that new test code must hold to have replaced it. A long test is rewritten more freely.
_CARRIED_OVER = 0.8
_CARRIED_OVER_IF_LONG = 0.6
_CARRIED_OVER_IN_A_REWORK = 0.35
_WORDS_OF_A_LONG_TEST = 20
_TABLE = re.compile(r'parametrize\(\s*"[ ]*",\s*[\[(]|\.each\(\s*\[|\]struct ?\{[^{}]{0,2000}\}\{')


class _Remains:
    """What a file still has of the tests that it lost."""

    def __init__(self, source: SourceEdit) -> None:
        old_names = {block.name for block in source.before.blocks if block.role == FUNCTION}
        after = source.after
        functions = [block for block in after.blocks if block.role == FUNCTION and block.name not in old_names]
        self.file = after
        self.old_marks = SkipMarks(source.before)
        self.functions = {block.name: block for block in functions}
        self.function_bodies = {_body(after, block): block for block in functions}
        self.tests_by_line: dict[str, set[Block]] = {}
        for test in after.tests:
            for line in _lines(after, test):
                self.tests_by_line.setdefault(line, set()).add(test)
        # With the file gone, what it imported tells which feature it tested.
        first_block = source.before.blocks[0].start
        self.imported = set() if source.new_text else words_in(source.before.bare[:first_block])
        self.uses = Counter(re.findall(r"\w+", after.bare))
        old_comments = {comment[0] for comment in source.before.comments}
        self.comment_lines = {
            squeezed(line.lstrip("#/* \t")): after.line_at(comment.start()) + offset
            for comment in after.comments
            if comment[0] not in old_comments
            for offset, line in enumerate(comment[0].split("\n"))
        }

    def as_function(self, test: FileBlock) -> Block | None:
        """The test as a plain function that nothing calls."""
        block = self.functions.get(test.block.name) or self.function_bodies.get(_body(test.file, test.block))
        return block if block and self.uses[block.name] == 1 else None

    def has_duplicate_of(self, test: FileBlock) -> bool:
        """Whether one remaining test holds all its lines."""
        holders = sorted((self.tests_by_line.get(line, set()) for line in _lines(test.file, test.block)), key=len)
        return not holders or bool(set.intersection(*holders))

    def as_comment(self, test: FileBlock) -> int | None:
        """The line at which it is commented out, if it is."""
        start = test.file.line_start(test.block.named_at)
        return self.comment_lines.get(squeezed(test.file.text[start : start + 500].partition("\n")[0]))


def _body(file: Outline, block: Block) -> str:
    return squeezed(file.body(block))


def _lines(file: Outline, block: Block) -> set[str]:
    """Without docstrings."""
    lines = map(squeezed, re.sub(r'(?m)^\s*""".*"""$', "", file.body(block)).split("\n"))
    return {line for line in lines if line.strip(":{}()")}


def lost_tests(change: Change) -> Iterator[Weakening]:
    """One that other tests supersede while the product is reworked is only a changed expectation."""
    yield from _among_kept_tests(change)
    yield from _among_lost_tests(change)


def _among_kept_tests(change: Change) -> Iterator[Weakening]:
    for old, new in change.kept:
        name = old.block.name
        if not new.file.is_collected(new.block):
            yield Weakening(UNCOLLECTED, new.file.path, new.line, f"{name} is no longer collected", name)
        elif old.text != new.text and (position := _deleted_case(old, new, change)):
            line = old.file.line_at(position)
            yield Weakening(DELETE_TEST, old.file.path, line, f"a case of {name} is deleted", name)


def _among_lost_tests(change: Change) -> Iterator[Weakening]:
    paths = {test.file.path for test in change.lost}
    remains_by_path = {source.path: _Remains(source) for source in change.sources if source.path in paths}
    lost_blocks = {test.block for test in change.lost}
    for test in change.lost:
        path, name = test.file.path, test.block.name
        remains = remains_by_path[path]
        never_ran = any(mark.reach == ALWAYS for mark in remains.old_marks.on(test))
        if never_ran or test.block.parent in lost_blocks:
            continue
        if function := remains.as_function(test):
            line = remains.file.line_at(function.named_at)
            yield Weakening(UNCOLLECTED, path, line, f"{name} is no longer collected", name)
        elif _goes_with_its_feature(test, remains, change):
            continue
        elif comment_line := remains.as_comment(test):
            yield Weakening(SKIP, path, comment_line, f"{name} is commented out", name)
        elif not remains.has_duplicate_of(test) and not _is_replaced(test, change):
            is_superseded = change.reworks_product and _share_carried_over(test, change) >= _CARRIED_OVER_IN_A_REWORK
            yield Weakening(EXPECTED if is_superseded else DELETE_TEST, path, test.line, f"{name} is deleted", name)


def _goes_with_its_feature(test: FileBlock, remains: _Remains, change: Change) -> bool:
    if stem_of(test.file.path) in change.removals.deleted_stems:
        return True
    title = words_in(test.block.name)
    return change.removals.accounts_for(test.words | remains.imported, remains.file.all_words - title)


def _share_carried_over(test: FileBlock, change: Change) -> float:
    return len(test.words & change.added_test_words) / (len(test.words) or 1)


def _is_replaced(test: FileBlock, change: Change) -> bool:
    share = _share_carried_over(test, change)
    if len(test.words) >= _WORDS_OF_A_LONG_TEST:
        return share >= _CARRIED_OVER_IF_LONG
    expected = {word for assertion in assertions_in(test) for word in words_in(assertion.expected)}
    return share >= _CARRIED_OVER and expected <= change.added_test_words


def _cases(test: FileBlock) -> dict[str, int]:
    """The rows of its tables, and where each starts."""
    file, cases = test.file, {}
    for table in _TABLE.finditer(file.bare, test.block.start, test.block.end):
        for start, end in file.split(table.end(), file.closer[table.end() - 1]):
            cases[file.squeezed(start, end)] = end - len(file.bare[start:end].lstrip())
    return cases


def _deleted_case(old: FileBlock, new: FileBlock, change: Change) -> int | None:
    before, after = _cases(old), _cases(new)
    if not after or not after.keys() < before.keys():
        return None
    for case, position in before.items():
        words = words_in(case)
        is_moved = words <= change.added_test_words and bool(change.gained)
        if case not in after and not is_moved and not change.removals.accounts_for(words, new.file.all_words):
            return position
    return None
