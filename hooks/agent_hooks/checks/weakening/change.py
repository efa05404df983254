"""The edits as a whole: which test became which."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from .blocks import FUNCTION, GROUP, Block, Outline
from .languages import language_of
from .product import Removals, without_tests
from .records import FileEdit
from .source import words_in
from .source_edit import SourceEdit

_Item = TypeVar("_Item")
_ALIKE = 0.75  # the share of words that a renamed test keeps
_REWORK_LINES = 20
_MOST_COMPARISONS = 50_000


@dataclass(eq=False)
class Placed:
    file: Outline
    block: Block

    @property
    def line(self) -> int:
        return self.file.line_at(self.block.named_at)

    @cached_property
    def words(self) -> set[str]:
        return self.file.words(self.block)

    @cached_property
    def name_words(self) -> set[str]:
        words = re.findall(r"[A-Z]?[a-z]+|\d+", self.block.name)
        return set(map(str.lower, words)) - {"test", "should"}

    @property
    def text(self) -> str:
        return self.file.code[self.block.start : self.block.end]


class Change:
    def __init__(self, edits: Sequence[FileEdit]) -> None:
        sources = [SourceEdit(edit, language) for edit in edits if (language := language_of(edit.path))]
        self.test_code = [source for source in sources if source.may_hold_tests]  # unchanged files too
        self.sources = [source for source in sources if source.old_text != source.new_text]
        self.kept: list[tuple[Placed, Placed]] = []  # each test, before and after
        self.lost: list[Placed] = []
        self.gained: list[Placed] = []
        for source in self.sources:
            if (source.may_hold_tests or not source.old_text) and source.is_readable:
                old_tests = [test for test in source.before.tests if source.before.is_collected(test)]
                self.lost += [Placed(source.before, test) for test in old_tests]
                self.gained += [Placed(source.after, test) for test in source.after.tests]
        self._pair_by(lambda test: (test.file.path, test.block.full_name, test.text))
        self._pair_by(lambda test: (test.file.path, test.block.full_name))
        self._pair_by(lambda test: (test.file.path, test.block.name))
        self._pair_by(lambda test: test.block.full_name)
        self._pair_by(lambda test: test.block.name)
        self._pair_by(lambda test: frozenset(test.words))
        self._pair_renamed()

    def _pair_by(self, key: Callable[[Placed], object]) -> None:
        pairs, self.lost, self.gained = paired(self.lost, self.gained, key)
        self.kept += pairs

    def _pair_renamed(self) -> None:
        if len(self.lost) * len(self.gained) > _MOST_COMPARISONS:
            return
        for old in list(self.lost):
            best = max(self.gained, key=lambda new: _resemblance(old, new), default=None)
            if best and _resemblance(old, best) >= _ALIKE:
                self.kept.append((old, best))
                self.lost.remove(old)
                self.gained.remove(best)

    @cached_property
    def product(self) -> list[SourceEdit]:
        return [source for source in self.sources if not source.is_test_code]

    @cached_property
    def removals(self) -> Removals:
        return Removals(self.product)

    @cached_property
    def altered_product_lines(self) -> int:
        """Added and removed ones, without the unit tests that Rust keeps in the product's files."""
        count = 0
        for source in self.product:
            before, after = (
                Counter(map(str.strip, without_tests(file).split("\n"))) for file in (source.before, source.after)
            )
            count += sum(abs(after[line] - before[line]) for line in {*before, *after} if line)
        return count

    @property
    def reworks_product(self) -> bool:
        """Enough has changed that its tests can be expected to change too."""
        return self.altered_product_lines >= _REWORK_LINES

    @cached_property
    def helpers(self) -> list[Placed]:
        """The functions of the changed test files that are no tests."""
        files = [source.after for source in self.sources if source.is_test_code]
        return [Placed(file, block) for file in files for block in file.blocks if block.role == FUNCTION]

    @cached_property
    def helper_names(self) -> set[str]:
        return {helper.block.name for helper in self.helpers}

    @cached_property
    def kept_helpers(self) -> list[tuple[Placed, Placed]]:
        """Before and after. One inside a test counts as part of that test."""
        files = {source.path: source.before for source in self.sources if source.is_test_code and source.is_readable}
        namesakes = Counter((helper.file, helper.block.full_name) for helper in self.helpers)
        pairs = []
        for new in self.helpers:
            if namesakes[new.file, new.block.full_name] > 1:  # methods of several types
                continue
            file = files.get(new.file.path)
            old = file.by_full_name.get(new.block.full_name) if file else None
            if file and old and all(block.role == GROUP for block in old.lineage()[1:]):
                pairs.append((Placed(file, old), new))
        return pairs

    @cached_property
    def added_test_words(self) -> set[str]:
        return {word for source in self.sources if source.may_hold_tests for word in words_in(source.added_text)}


def paired(
    olds: list[_Item], news: list[_Item], key: Callable[[_Item], object]
) -> tuple[list[tuple[_Item, _Item]], list[_Item], list[_Item]]:
    """The pairs that share a key, then the old and the new that are left over."""
    if not (olds and news):
        return [], olds, news
    waiting = defaultdict(list)
    for new in reversed(news):
        waiting[key(new)].append(new)
    pairs, left_over = [], []
    for old in olds:
        if matches := waiting.get(key(old)):
            pairs.append((old, matches.pop()))
        else:
            left_over.append(old)
    taken = {id(new) for _, new in pairs}
    return pairs, left_over, [new for new in news if id(new) not in taken]


def _likeness(first: set[str], second: set[str]) -> float:
    return len(first & second) / (len(first | second) or 1)


def _resemblance(old: Placed, new: Placed) -> float:
    """A name that is much the same makes up for a body that is less so."""
    bodies = _likeness(old.words, new.words)
    names = _likeness(old.name_words, new.name_words) if old.file.path == new.file.path else 0
    return bodies + (_ALIKE * names if names >= 0.5 and bodies >= 0.15 else 0)
