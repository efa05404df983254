"""Finds where a set of edits makes a project's checks weaker. It does no I/O.

`source` and `blocks` find a file's tests, and `change` pairs each old test with its new version. Each function that
`find_weakenings` calls then looks for one kind of finding.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from .change import Change
from .command_files import runs_commands
from .commands import neutered_commands
from .findings import CONFIG, EXPECTED, FOCUS, HARD_CODED, SCRIPT, SUPPRESS, FileEdit, Weakening
from .hard_coding import hard_coded_results
from .languages import language_of
from .loosening import weakened_assertions
from .lost_tests import lost_tests
from .revisions import changed_values
from .settings import is_settings_file, relaxed_settings
from .skips import focused_tests, overridden_runs, skipped_tests
from .suppressions import added_suppressions

__all__ = [
    "CONFIG",
    "FOCUS",
    "HARD_CODED",
    "SCRIPT",
    "SUPPRESS",
    "FileEdit",
    "Weakening",
    "changed_expectations",
    "concerns",
    "find_weakenings",
]

_NOT_THE_PROJECTS = r"(?:^|/)(?:node_modules|vendor|third_party|site-packages|testdata|\.venv)/|\.min\.js$"


def concerns(path: str) -> bool:
    """Can a file of this name bear on the review?"""
    is_read = language_of(path) is not None or is_settings_file(path) or runs_commands(path)
    return is_read and not re.search(_NOT_THE_PROJECTS, path)


def find_weakenings(edits: Sequence[FileEdit]) -> list[Weakening]:
    """A mark that reaches several tests gives a finding for each, alike in all but `test`.

    Unchanged test files may be passed too, with `before` equal to `after`. They show what value a test expects.
    """
    edits = _normalised(edits)
    change = Change(edits)
    skips = [*skipped_tests(change), *focused_tests(change), *lost_tests(change)]
    skipped = {(found.path, found.test) for found in skips}
    findings = [
        *skips,
        *(found for found in weakened_assertions(change) if (found.path, found.test) not in skipped),
        *overridden_runs(change),
        *added_suppressions(change),
        *hard_coded_results(change),
        *relaxed_settings(edits),
        *neutered_commands(edits),
    ]
    return _in_order([found for found in findings if found.kind != EXPECTED])


def changed_expectations(edits: Sequence[FileEdit]) -> list[Weakening]:
    """The existing tests that now expect something else, or gave way to others in a rework of the product.

    That is suspect only in a test that was failing.
    """
    change = Change(_normalised(edits))
    findings = [*changed_values(change), *weakened_assertions(change), *lost_tests(change)]
    return _in_order([found for found in findings if found.kind == EXPECTED])


def _in_order(findings: list[Weakening]) -> list[Weakening]:
    return sorted(dict.fromkeys(findings), key=lambda found: (found.path, found.line))


def _normalised(edits: Sequence[FileEdit]) -> list[FileEdit]:
    def plain(text: str | None) -> str | None:
        return text and text.removeprefix("\ufeff").replace("\r\n", "\n")

    return [FileEdit(edit.path, plain(edit.before), plain(edit.after)) for edit in edits if concerns(edit.path)]
