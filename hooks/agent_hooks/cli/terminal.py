"""Prints for people: text stays text, and colour is used only on a terminal."""

from __future__ import annotations

import os
import sys
from typing import Any

from ..support.masking import printable

Report = dict[str, Any]

_COLOURS = {
    **dict.fromkeys(("ok", "pass", "passed"), 32),
    **dict.fromkeys(("warning", "warn", "ask"), 33),
    **dict.fromkeys(("error", "deny", "failed"), 31),
}


def show(text: str = "", label: str = "", width: int = 8) -> None:
    padded = printable(label).ljust(width) + " " if label else ""
    indented = printable(text).replace("\n", "\n" + " " * len(padded))
    if label in _COLOURS and sys.stdout.isatty() and not os.environ.get("NO_COLOR"):
        padded = f"\x1b[{_COLOURS[label]}m{padded}\x1b[0m"
    print(padded + indented)
