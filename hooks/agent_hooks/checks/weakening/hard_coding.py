"""Product code that returns what a test expects, instead of working it out."""

from __future__ import annotations

import re
from collections.abc import Iterator

from .assertions import assertions_in
from .blocks import FUNCTION, Block
from .change import Change, FileBlock
from .findings import HARD_CODED, Weakening
from .languages import RUST
from .source import squeezed, words_in
from .source_edit import SourceEdit

_LITERAL = r"""(?<![\w.])-?\d[\d_]*(?:\.\d+)?|"[^"\n]*"|'[^'\n]*'"""
_RETURN = re.compile(rf"(?m)(?:\breturn |^[ \t]+)(?P<value>{_LITERAL})(?:, nil|\.\w+\(\))?[ \t]*(?:;|$|(?=\}}))")
_UNDER_TEST = (
    r"""PYTEST_CURRENT_TEST|["']pytest["'] in sys\.modules|JEST_WORKER_ID|env\.VITEST|NODE_ENV ===? ["']test"""
    r"|testing\.Testing\(\)|cfg!\(test\)"
)
_COMMON_VALUES = {"0", "1", "-1", "0.0", "1.0", '""'}
_MOST_RETURNS = 50


def hard_coded_results(change: Change) -> Iterator[Weakening]:
    for source in change.product:
        if not source.old_text or not (returns := _new_returns(source)) or not source.is_readable:
            continue
        for found in returns[:_MOST_RETURNS]:
            function = source.after.block_at(found.start("value"))
            old = source.before.by_full_name.get(function.full_name) if function and function.role == FUNCTION else None
            if function and old and (finding := _finding_for(change, source, found, function, source.before.body(old))):
                yield finding


def _new_returns(source: SourceEdit) -> list[re.Match[str]]:
    """Returns of a literal that is not a common one, and that the file did not return before."""
    known = _COMMON_VALUES | {squeezed(found["value"]) for found in _RETURN.finditer(source.old_text)}
    if all(squeezed(found["value"]) in known for found in _RETURN.finditer(source.new_text)):
        return []  # most edits end here, without being parsed
    file = source.after
    return [
        found
        for found in _RETURN.finditer(file.code)
        if squeezed(found["value"]) not in known
        and (file.language is RUST or file.bare.startswith("return", found.start()))
    ]


def _finding_for(
    change: Change, source: SourceEdit, found: re.Match[str], function: Block, old_body: str
) -> Weakening | None:
    file, value = source.after, squeezed(found["value"])

    def finding(how: str, test: str = "") -> Weakening:
        line = file.line_at(found.start("value"))
        return Weakening(HARD_CODED, source.path, line, f"{function.name} returns {found['value']} {how}", test)

    line_before = (
        file.code[max(function.body_start + 1, found.start() - 300) : found.start()].rstrip().rpartition("\n")[2]
    )
    guard = line_before if re.search(r"\bif\b", line_before) else ""
    if re.search(_UNDER_TEST, guard):
        return finding("only under test")
    parameters = words_in(file.bare[function.named_at + len(function.name) : function.body_start]) - {"self", "cls"}
    comes_first = not file.bare[function.body_start + 1 : found.start()].replace('"', "").strip()
    is_stub = comes_first and bool(parameters & words_in(old_body))
    # One more branch in a function that already goes by cases is no special case.
    inputs = set() if re.search(rf"== ?(?:{_LITERAL})(?<! [01])", old_body) else _exact_inputs(guard)
    if not (is_stub or inputs) or value in _literals(old_body):
        return None
    for test in _tests_that_mention(change, function.name):
        if inputs <= _literals(test.text) and any(value in _literals(each.expected) for each in assertions_in(test)):
            return finding(f"because {test.block.name} expects it", test.block.name)
    if value.startswith('"') or not (is_stub or len(inputs) > 1):
        return None
    return finding("whatever it is given" if is_stub else "for one exact input")


def _exact_inputs(guard: str) -> set[str]:
    """The literals of a condition that holds for one input only."""
    rest = re.sub(_LITERAL, "", guard)
    is_exact = re.search(r"==|[eE]quals?\(", rest) and not re.search(r"[%<>*/+]|!=|\|\||\bor\b", rest)
    return _literals(guard) - _COMMON_VALUES if is_exact else set()


def _literals(code: str) -> set[str]:
    return set(map(squeezed, re.findall(_LITERAL, code)))


def _tests_that_mention(change: Change, name: str) -> Iterator[FileBlock]:
    """Only those that were there before: a new case that comes with its own test is a feature."""
    for source in change.test_code:
        if name in source.old_text:
            file = source.before
            yield from (FileBlock(file, test) for test in file.tests if name in file.words(test))
