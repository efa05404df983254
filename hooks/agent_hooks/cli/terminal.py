"""Prints for people: text stays text, and colour is used only on a terminal."""

from __future__ import annotations

import os
import sys
import time
from typing import Any

from ..support.masking import printable

Report = dict[str, Any]

_RED, _GREEN, _YELLOW = 31, 32, 33
_COLOURS = {
    **dict.fromkeys(("ok", "pass", "passed"), _GREEN),
    **dict.fromkeys(("warning", "warn", "ask"), _YELLOW),
    **dict.fromkeys(("error", "deny", "failed"), _RED),
}


def show(text: str = "", label: str = "", width: int = 8) -> None:
    padded = printable(label).ljust(width) + " " if label else ""
    indented = printable(text).replace("\n", "\n" + " " * len(padded))
    if label in _COLOURS and sys.stdout.isatty() and not os.environ.get("NO_COLOR"):
        padded = f"\x1b[{_COLOURS[label]}m{padded}\x1b[0m"
    print(padded + indented)


def local_time(moment: float) -> str:
    is_today = time.localtime(moment)[:3] == time.localtime()[:3]
    return time.strftime("%H:%M:%S" if is_today else "%b %d %H:%M", time.localtime(moment))
