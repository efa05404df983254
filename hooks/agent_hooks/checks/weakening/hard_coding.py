"""Product code that returns what a test expects, instead of working it out."""

from __future__ import annotations

import re
from collections.abc import Iterator

from .assertions import assertions_in
from .change import Change, Placed, SourceEdit
from .records import HARD_CODED, Weakening
from .source import squeezed, words_in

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
        if not (source.old_text and source.language.assertion and _RETURN.search(source.added_text)):
            continue
        added = set(source.added_text.split("\n"))
        file = source.after
        returns = [
            found
            for found in _RETURN.finditer(file.code)
            if file.code[max(file.line_start(found.end()), found.start() - 300) : found.end() + 9]
            .partition("\n")[0]
            .strip()
            in added
            and squeezed(found["value"]) not in _COMMON_VALUES
            and ("return" in file.bare[found.start() : found.end()] or source.path.endswith(".rs"))
        ]
        for found in returns[:_MOST_RETURNS] if source.is_readable else ():
            if finding := _judge(change, source, found):
                yield finding


def _judge(change: Change, source: SourceEdit, found: re.Match[str]) -> Weakening | None:
    file, value = source.after, squeezed(found["value"])
    function = file.block_at(found.start("value"))
    old = next((block for block in source.before.blocks if function and block.full_name == function.full_name), None)
    if not function or not old or function in file.tests:
        return None
    old_body = source.before.body(old)
    if value in _literals(old_body):
        return None
    lead = file.code[max(function.body_start + 1, found.start() - 300) : found.start()]
    guard = next((line for line in lead.rstrip().split("\n")[-1:] if re.search(r"\bif\b", line)), "")
    inputs = _literals(guard) if re.search(r"==|\.equals?\(|Equal\(", guard) else set()
    parameters = words_in(file.bare[function.named_at + len(function.name) : function.body_start]) - {"self", "cls"}
    is_whole_body = not re.sub(r'[\s"]', "", file.bare[function.body_start + 1 : found.start()])
    is_stub = is_whole_body and bool(parameters & words_in(old_body))
    line = file.line_at(found.start("value"))
    if re.search(_UNDER_TEST, guard):
        return Weakening(HARD_CODED, source.path, line, f"{function.name} returns {value} only under test")
    if not (is_stub or inputs):
        return None
    for test in _tests_that_mention(change, function.name):
        is_expected = any(value in _literals(assertion.expected) for assertion in assertions_in(test))
        if (
            is_expected
            and (is_stub or _is_special_case(inputs, value))
            and inputs - _COMMON_VALUES <= _literals(test.text)
        ):
            message = f"{function.name} returns {value}, just what {test.block.name} expects"
            return Weakening(HARD_CODED, source.path, line, message, test.block.name)
    is_number = not value.startswith('"')
    if is_number and (is_stub or len(inputs - _COMMON_VALUES) > 1 and not re.search(r"\bor\b|\|\|", guard)):
        return Weakening(HARD_CODED, source.path, line, f"{function.name} returns a fixed {value}")
    return None


def _is_special_case(inputs: set[str], value: str) -> bool:
    return bool(inputs - _COMMON_VALUES)


def _literals(code: str) -> set[str]:
    return set(map(squeezed, re.findall(_LITERAL, code)))


def _tests_that_mention(change: Change, name: str) -> Iterator[Placed]:
    """Only those that were there before: a new case that comes with its own test is a feature."""
    for source in change.test_code:
        if name in source.old_text:
            file = source.before
            yield from (Placed(file, test) for test in file.tests if name in file.words(test))
