"""Finds the test and the file in a failure's name, such as `tests/test_cart.py::test_total[empty]`."""

from __future__ import annotations

import re

from .weakening import FileEdit

_FILE = re.compile(r"[\w./@-]+\.(?:py|[cm]?[jt]sx?|go|rs|java|kt|rb|php|cs)\b")
_TEST_FILE = re.compile(r"(?<![a-z])(?:test|spec(?!ial))|Test|Spec|conftest|\.rs$")  # Rust keeps tests beside the code


def title_of(failure: str) -> str:
    """The test's own name, without its file, suite and parameters."""
    if unittest := re.match(r"([\w.]+) \([\w.]+\)", failure):
        return unittest[1].rpartition(".")[2]
    if go := re.match(r"(Test\w*)/", failure):
        return go[1]
    last = re.split(r"::| [›>] ", re.sub(r"(?<=\w)\[.*\]$|\(\)$", "", failure))[-1]
    return last if " " in last or _FILE.fullmatch(last) else last.replace("#", ".").rpartition(".")[2]


def holds_title(text: str | None, title: str) -> bool:
    return bool(title and text and re.search(rf"(?<!\w){re.escape(title)}(?!\w)", text))


def files_in(failure: str) -> list[str]:
    return [found.removeprefix("./") for found in _FILE.findall(failure)]


def names_file(failure: str, path: str) -> bool:
    """Runners give a path from the check's own folder, or as a module."""
    named = files_in(failure)
    module = path.rpartition("/")[2].removesuffix(".py")
    as_module = not named and path.endswith(".py") and holds_title(failure, module)
    return as_module or any(f"/{path}".endswith(f"/{name}") or name.endswith(f"/{path}") for name in named)


def is_test_file(path: str) -> bool:
    return bool(_TEST_FILE.search(path))


def is_in_added_test(failure: str, edits: list[FileEdit], only_tests_changed: bool) -> bool:
    """Whether the failing test is one that the session wrote. One that has only moved is not.

    If the session changed nothing but tests, any failure in those files counts: it is a new case or a new import.
    """
    title, tests = title_of(failure), [edit for edit in edits if is_test_file(edit.path)]
    in_its_file = [edit for edit in tests if names_file(failure, edit.path)]
    if only_tests_changed and in_its_file:
        return True
    if any(holds_title(edit.before, title) for edit in tests):
        return False
    if any(edit.before is None for edit in in_its_file):
        return True
    return any(holds_title(edit.after, title) for edit in (in_its_file if _FILE.search(failure) else tests))
