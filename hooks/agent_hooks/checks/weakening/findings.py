"""What goes into the review, and what comes out."""

from __future__ import annotations

from dataclasses import dataclass

SKIP = "skip"
DELETE_TEST = "delete-test"
UNCOLLECTED = "uncollected"
FOCUS = "focus"
ASSERTION = "assertion"
SUPPRESS = "suppress"
CONFIG = "config"
SCRIPT = "script"
HARD_CODED = "hard-coded"
EXPECTED = "expected"  # a test expects something else, which matters only if it was failing


@dataclass(frozen=True)
class FileEdit:
    """None stands for no such file. A rename is a deletion and an addition."""

    path: str
    before: str | None
    after: str | None


@dataclass(frozen=True)
class Weakening:
    kind: str
    path: str
    line: int  # in the text after the edit; for what is deleted, in the text before
    message: str  # quotes the file, so mask it before showing it
    test: str = ""
