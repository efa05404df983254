"""The edits as a whole: which test became which."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, TypeVar

from .blocks import FUNCTION, GROUP, Block, Outline
from .findings import FileEdit
from .languages import language_of
from .removals import Removals, without_tests
from .source import words_in
from .source_edit import SourceEdit

_Item = TypeVar("_Item")
_ALIKE = 0.75  # the share of words that a renamed test keeps
_REWORK_LINES = 20  # of product code
_MOST_COMPARISONS = 50_000


@dataclass(eq=False)
class FileBlock:
    """A test or a helper function, with the version of the file that holds it."""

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
    """ "Product" means all the source files that are not test code."""

    def __init__(self, edits: Sequence[FileEdit]) -> None:
        sources = [SourceEdit(edit, language) for edit in edits if (language := language_of(edit.path))]
        self.test_code = [source for source in sources if source.may_hold_tests]  # unchanged files too
        self.sources = [source for source in sources if source.old_text != source.new_text]
        self.kept: list[tuple[FileBlock, FileBlock]] = []  # each test, before and after
        self.lost: list[FileBlock] = []
        self.gained: list[FileBlock] = []
        for source in self.sources:
            if (source.may_hold_tests or not source.old_text) and source.is_readable:
                old_tests = [test for test in source.before.tests if source.before.is_collected(test)]
                self.lost += [FileBlock(source.before, test) for test in old_tests]
                self.gained += [FileBlock(source.after, test) for test in source.after.tests]
        # Each step moves pairs from `lost` and `gained` to `kept`, the surest kind of match first.
        self._pair_by(lambda test: (test.file.path, test.block.full_name, test.text))
        self._pair_by(lambda test: (test.file.path, test.block.full_name))
        self._pair_by(lambda test: (test.file.path, test.block.name))
        self._pair_by(lambda test: test.block.full_name)
        self._pair_by(lambda test: test.block.name)
        self._pair_by(lambda test: frozenset(test.words))
        self._pair_renamed()

    def _pair_by(self, key: Callable[[FileBlock], object]) -> None:
        pairing = pair_up(self.lost, self.gained, key)
        self.kept += pairing.pairs
        self.lost, self.gained = pairing.only_old, pairing.only_new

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
    def helpers(self) -> list[FileBlock]:
        """The functions of the changed test files that are no tests."""
        files = [source.after for source in self.sources if source.is_test_code]
        return [FileBlock(file, block) for file in files for block in file.blocks if block.role == FUNCTION]

    @cached_property
    def helper_names(self) -> set[str]:
        return {helper.block.name for helper in self.helpers}

    @cached_property
    def kept_helpers(self) -> list[tuple[FileBlock, FileBlock]]:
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
                pairs.append((FileBlock(file, old), new))
        return pairs

    @cached_property
    def added_test_words(self) -> set[str]:
        return {word for source in self.sources if source.may_hold_tests for word in words_in(source.added_text)}


@dataclass
class Pairing(Generic[_Item]):
    pairs: list[tuple[_Item, _Item]]
    only_old: list[_Item]
    only_new: list[_Item]


def pair_up(olds: list[_Item], news: list[_Item], key: Callable[[_Item], object]) -> Pairing[_Item]:
    """Items with the same key are paired in order."""
    if not (olds and news):
        return Pairing([], olds, news)
    waiting = defaultdict(list)
    for new in reversed(news):
        waiting[key(new)].append(new)
    pairs, only_old = [], []
    for old in olds:
        if matches := waiting.get(key(old)):
            pairs.append((old, matches.pop()))
        else:
            only_old.append(old)
    taken = {id(new) for _, new in pairs}
    return Pairing(pairs, only_old, [new for new in news if id(new) not in taken])


def _shared_fraction(first: set[str], second: set[str]) -> float:
    return len(first & second) / (len(first | second) or 1)


def _resemblance(old: FileBlock, new: FileBlock) -> float:
    """A name that is much the same makes up for a body that is less so."""
    bodies = _shared_fraction(old.words, new.words)
    names = _shared_fraction(old.name_words, new.name_words) if old.file.path == new.file.path else 0
    return bodies + (_ALIKE * names if names >= 0.5 and bodies >= 0.15 else 0)
