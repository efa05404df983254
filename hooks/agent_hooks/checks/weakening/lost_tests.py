"""Existing tests that are deleted, commented out, or renamed so that no runner finds them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from .blocks import FUNCTION, Block, Outline
from .change import Change, Placed, SourceEdit, stem_of
from .records import DELETE_TEST, SKIP, UNCOLLECTED, Weakening
from .source import squeezed

_CARRIED_OVER = 0.8  # the share of a test's words that other new test code must hold to have replaced it


class _Remains:
    """What a file still has of the tests that it lost."""

    def __init__(self, source: SourceEdit) -> None:
        old_names = {block.name for block in source.before.blocks if block.role == FUNCTION}
        after = source.after
        functions = [block for block in after.blocks if block.role == FUNCTION and block.name not in old_names]
        self.file = after
        self.functions = {block.name: block for block in functions}
        self.function_bodies = {_body(after, block): block for block in functions}
        self.test_bodies = {_body(after, test) for test in after.tests}
        self.uses = Counter(re.findall(r"\w+", after.bare))
        old_comments = {comment[0] for comment in source.before.comments}
        self.comment_lines = {
            squeezed(line.lstrip("#/* \t")): after.line_at(comment.start()) + offset
            for comment in after.comments
            if comment[0] not in old_comments
            for offset, line in enumerate(comment[0].split("\n"))
        }

    def as_function(self, test: Placed) -> Block | None:
        """The test as a plain function that nothing calls."""
        block = self.functions.get(test.block.name) or self.function_bodies.get(_body(test.file, test.block))
        return block if block and self.uses[block.name] == 1 else None

    def as_comment(self, test: Placed) -> int | None:
        start = test.file.line_start(test.block.named_at)
        return self.comment_lines.get(squeezed(test.file.text[start : start + 500].partition("\n")[0]))


def _body(file: Outline, block: Block) -> str:
    return squeezed(file.body(block))


def lost_tests(change: Change) -> Iterator[Weakening]:
    for old, new in change.kept:
        if not new.file.is_collected(new.block):
            name = old.block.name
            yield Weakening(UNCOLLECTED, new.file.path, new.line, f"{name} is no longer collected", name)
    paths = {test.file.path for test in change.lost}
    remains = {source.path: _Remains(source) for source in change.sources if source.path in paths}
    deleted_stems = {stem_of(source.path) for source in change.product if not source.new_text}
    lost_blocks = {test.block for test in change.lost}
    for test in change.lost:
        path, name, left = test.file.path, test.block.name, remains[test.file.path]
        if test.block.parent in lost_blocks:
            continue
        if function := left.as_function(test):
            line = left.file.line_at(function.named_at)
            yield Weakening(UNCOLLECTED, path, line, f"{name} is no longer collected", name)
        elif stem_of(path) in deleted_stems or test.words & change.retired_words:
            continue  # it goes with its feature
        elif comment_line := left.as_comment(test):
            yield Weakening(SKIP, path, comment_line, f"{name} is commented out", name)
        elif _body(test.file, test.block) not in left.test_bodies and not _is_replaced(test, change):
            yield Weakening(DELETE_TEST, path, test.line, f"{name} is deleted", name)


def _is_replaced(test: Placed, change: Change) -> bool:
    return len(test.words & change.added_test_words) >= _CARRIED_OVER * len(test.words)
