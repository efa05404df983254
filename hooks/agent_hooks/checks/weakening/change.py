"""The edits as a whole: which test became which, and what left the product."""

from __future__ import annotations

import ast
import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from .blocks import TEST, Block, Outline
from .languages import PYTHON, RUST, Language, is_test_code, language_of
from .records import FileEdit
from .source import words_in

_ALIKE = 0.75  # the share of words that a renamed test keeps
_MOST_COMPARISONS = 200_000
_LARGEST_COMPILED = 200_000


class SourceEdit:
    """Either side is read only when it is asked for. A missing file is an empty one."""

    def __init__(self, edit: FileEdit, language: Language) -> None:
        self.path = edit.path
        self.language = language
        self.old_text = edit.before or ""
        self.new_text = edit.after or ""
        self.is_test_code = is_test_code(edit.path)

    @cached_property
    def before(self) -> Outline:
        return Outline(self.path, self.old_text, self.language)

    @cached_property
    def after(self) -> Outline:
        return Outline(self.path, self.new_text, self.language)

    @cached_property
    def is_readable(self) -> bool:
        if not (self.before.is_balanced and self.after.is_balanced):
            return False
        # This interpreter may be older than the project's, so only an error that the edit brought in counts.
        return self.language is not PYTHON or _compiles(self.new_text) or not _compiles(self.old_text)

    @property
    def may_hold_tests(self) -> bool:
        return self.is_test_code or (self.language is RUST and "test" in self.old_text + self.new_text)

    @cached_property
    def added_text(self) -> str:
        return _lines_only_in(self.after.code, self.before.code)

    @cached_property
    def removed_text(self) -> str:
        return _lines_only_in(self.before.code, self.after.code)

    @cached_property
    def product_words(self) -> tuple[set[str], set[str]]:
        """Before and after, without those of tests."""
        return _product_words(self.before), _product_words(self.after)


@dataclass(frozen=True)
class Placed:
    file: Outline
    block: Block

    @property
    def line(self) -> int:
        return self.file.line_at(self.block.named_at)

    @cached_property
    def words(self) -> set[str]:
        return self.file.words(self.block)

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
        waiting = defaultdict(list)
        for test in reversed(self.gained):
            waiting[key(test)].append(test)
        self._keep([(test, matches.pop()) for test in self.lost if (matches := waiting.get(key(test)))])

    def _pair_renamed(self) -> None:
        if len(self.lost) * len(self.gained) > _MOST_COMPARISONS:
            return
        free, pairs = list(self.gained), []
        for old in self.lost:
            best = max(free, key=lambda new: likeness(old.words, new.words), default=None)
            if best and likeness(old.words, best.words) >= _ALIKE:
                free.remove(best)
                pairs.append((old, best))
        self._keep(pairs)

    def _keep(self, pairs: list[tuple[Placed, Placed]]) -> None:
        self.kept += pairs
        paired = {test.block for pair in pairs for test in pair}
        self.lost = [test for test in self.lost if test.block not in paired]
        self.gained = [test for test in self.gained if test.block not in paired]

    @cached_property
    def product(self) -> list[SourceEdit]:
        return [source for source in self.sources if not source.is_test_code]

    @cached_property
    def retired_words(self) -> set[str]:
        """Names and words that a file of the product lost, and none gained."""
        lost: set[str] = set()
        gained: set[str] = set()
        for source in self.product:
            before, after = source.product_words
            lost |= before - after
            gained |= after - before
            if not source.new_text:
                lost.add(stem_of(source.path))
        return {word for word in lost - gained if len(word) > 2 and not word.isdigit()}

    @cached_property
    def added_test_words(self) -> set[str]:
        return {word for source in self.sources if source.may_hold_tests for word in words_in(source.added_text)}


def likeness(first: set[str], second: set[str]) -> float:
    return len(first & second) / (len(first | second) or 1)


def stem_of(path: str) -> str:
    """`cart` for `src/cart.py`, `tests/test_cart.py` and `cart.spec.ts`."""
    name = path.rpartition("/")[2].partition(".")[0]
    return re.sub(r"^test_|_(?:test|spec)$|Tests?$", "", name)


def _lines_only_in(text: str, other: str) -> str:
    surplus = Counter(map(str.strip, text.split("\n"))) - Counter(map(str.strip, other.split("\n")))
    return "\n".join(surplus.elements())


def _product_words(file: Outline) -> set[str]:
    return words_in(" ".join(_outside_tests(file)))


def _outside_tests(file: Outline) -> Iterator[str]:
    position = 0
    for block in file.blocks if file.language is RUST else ():
        if block.start >= position and (block.role == TEST or block.name in ("test", "tests")):
            yield file.code[position : block.start]
            position = block.end
    yield file.code[position:]


def _compiles(text: str) -> bool:
    if len(text) > _LARGEST_COMPILED:
        return True
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True
