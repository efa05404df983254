"""Existing tests that no longer run, though they are still there."""

from __future__ import annotations

import re
from collections.abc import Iterator

from .blocks import FUNCTION, TEST, Block, Outline
from .change import Change, FileBlock
from .findings import FOCUS, SKIP, Weakening
from .languages import GO, PYTHON
from .skip_marks import ALWAYS, SkipMark, SkipMarks

_BARE_RETURN = r"(?m)\breturn(?: None| Ok\(\(\)\))?[ \t]*(?:;|$|(?=\}))"
# What a `conftest.py` or a `TestMain` can do to every test that it governs.
_OVERRIDES = (
    r"add_marker\((?:pytest\.mark\.)?(?:skip|xfail)|\bitems\[:\] = \[|\bitems\.(?:remove|clear)\("
    r"|def pytest_ignore_collect|\.exitstatus = (?:0|pytest\.ExitCode\.OK)|\.outcome = .passed|\bos\.Exit\(0\)"
)
_FAILS_OR_SKIPS = r"(?i)\.(?:error|fatal|fail|skip)|\b(?:assert|expect|reject|resolve|done|panic)"


def _early_returns(test: FileBlock) -> list[int]:
    """Returns that leave the test itself, with an assertion still to come."""
    file, block = test.file, test.block
    returns = list(re.compile(_BARE_RETURN).finditer(file.bare, block.body_start, block.end))[:20]
    if not returns:
        return []
    checks = re.compile(rf"{file.language.assertion}|\b[aA]ssert|\bexpect\b")
    last_check = max((found.start() for found in checks.finditer(file.bare, block.body_start, block.end)), default=0)
    closures = re.compile(r"(?:=>|\bfunc(?:tion)?\b[^{\n]{0,200}|\|[\w ,]{0,80}\||\basync(?: move)?) ?\{")
    braces = [found.end() - 1 for found in closures.finditer(file.bare, block.body_start, block.end)]
    if block.start == block.named_at:  # a titled test is a closure itself
        braces = braces[1:]
    early = []
    for found in returns:
        position = found.start()
        lines_before = file.bare[max(position - 300, block.body_start) : position].rsplit("\n", 2)[-2:]
        follows_failure = file.language is not PYTHON and re.search(_FAILS_OR_SKIPS, "".join(lines_before))
        is_nested = file.block_at(position) is not block or any(at < position < file.closer[at] for at in braces)
        if position < last_check and not is_nested and not (follows_failure and "{" not in lines_before[-1]):
            early.append(position)
    return early


def skipped_tests(change: Change) -> Iterator[Weakening]:
    marks = {file: SkipMarks(file) for file in {test.file for pair in change.kept for test in pair}}
    for old, new in change.kept:
        name = new.block.name
        before, after = marks[old.file].on(old), marks[new.file].on(new)
        was_off = any(mark.reach == ALWAYS for mark in before)
        if sum(mark.reach for mark in after) > sum(mark.reach for mark in before) and not was_off:
            known = {old.file.line_text(mark.position) for mark in before}
            mark = next((mark for mark in after if new.file.line_text(mark.position) not in known), after[0])
            yield Weakening(SKIP, new.file.path, new.file.line_at(mark.position), _skip_message(mark, name), name)
        elif old.text != new.text and len(returns := _early_returns(new)) > len(_early_returns(old)):
            line = new.file.line_at(returns[0])
            yield Weakening(SKIP, new.file.path, line, f"{name} returns before its assertions", name)


def _skip_message(mark: SkipMark, name: str) -> str:
    if mark.owner is None:
        return "the tests in this file are skipped"
    if mark.owner.role == FUNCTION:
        return f"the tests that use {mark.owner.name} are skipped"
    return f"{mark.owner.name} is skipped" if mark.owner.role == TEST else f"the tests in {mark.owner.name} are skipped"


def focused_tests(change: Change) -> Iterator[Weakening]:
    """Each test that a new `.only` in its file leaves out."""
    focused: dict[Outline, dict[Block | None, int]] = {}
    for file in {test.file for pair in change.kept for test in pair}:
        positions = [found.end() - 1 for found in re.finditer(file.language.focus, file.bare)]
        focused[file] = {file.block_at(position): position for position in positions}

    def is_left_out(test: FileBlock) -> bool:
        return bool(focused[test.file]) and not any(block in focused[test.file] for block in test.block.lineage())

    for old, new in change.kept:
        if is_left_out(new) and not is_left_out(old):
            block, position = next(iter(focused[new.file].items()))
            message = f"only {block.name if block else 'the focused test'} runs"
            yield Weakening(FOCUS, new.file.path, new.file.line_at(position), message, new.block.name)


def overridden_runs(change: Change) -> Iterator[Weakening]:
    for source in change.sources:
        is_set_up = source.path.endswith("conftest.py") or "func TestMain(" in source.new_text
        if not (is_set_up and source.is_readable):
            continue
        before, after = _overrides(source.before), _overrides(source.after)
        serves_new_tests = change.gained and not source.old_text
        if len(after) > len(before) and not serves_new_tests:
            message = "the test set-up now leaves out tests or their failures"
            yield Weakening(SKIP, source.path, source.after.line_at(after[-1]), message)


def _overrides(file: Outline) -> list[int]:
    positions = [found.start() for found in re.finditer(_OVERRIDES, file.code) if file.bare[found.start()] != " "]
    if file.language is GO:
        return [position for position in positions if (block := file.block_at(position)) and block.name == "TestMain"]
    file_wide = [mark.position for mark in SkipMarks(file).by_owner[None]]
    return positions + [position for position in file_wide if "mark." not in file.line_text(position)]
