"""One source file, before and after."""

from __future__ import annotations

import ast
import warnings
from collections import Counter
from functools import cached_property

from .blocks import Outline
from .findings import FileEdit
from .languages import PYTHON, RUST, Language, is_test_code

_LARGEST_COMPILED = 200_000  # characters; beyond that, balanced brackets must do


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


def _lines_only_in(text: str, other: str) -> str:
    surplus = Counter(map(str.strip, text.split("\n"))) - Counter(map(str.strip, other.split("\n")))
    return "\n".join(surplus.elements())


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
