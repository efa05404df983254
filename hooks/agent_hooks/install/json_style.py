"""Lays JSON out as prettier and biome do."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class JsonStyle:
    uses_tabs: bool = False
    indent_width: int = 2  # of a tab, too
    line_width: int = 80
    line_end: str = "\n"
    expands_lists: bool = False  # even those that would fit on their line

    @property
    def step(self) -> str:
        return "\t" if self.uses_tabs else " " * self.indent_width

    def document(self, value: Any) -> bytes:
        return f"{self.dumped(value)}\n".replace("\n", self.line_end).encode(errors="backslashreplace")

    def dumped(self, value: Any, indent: str = "", beside: int = 0) -> str:
        """`beside` is the width of the key and the comma that share its first line."""
        one_line = json.dumps(value, ensure_ascii=False)
        if not (value and isinstance(value, (dict, list))):
            return one_line
        fits = len(indent.expandtabs(self.indent_width)) + beside + len(one_line) <= self.line_width
        if fits and not self.expands_lists and _may_be_one_line(value):
            return one_line
        inner, rows = indent + self.step, []
        is_object = isinstance(value, dict)
        for number, item in enumerate(value, 1):
            key = f"{json.dumps(item, ensure_ascii=False)}: " if is_object else ""
            comma = "," if number < len(value) else ""
            rows.append(inner + key + self.dumped(value[item] if is_object else item, inner, len(key + comma)) + comma)
        return "\n".join([one_line[0], *rows, indent + one_line[-1]])


def _may_be_one_line(value: Any) -> bool:
    """Both formatters leave an object open once it is open, and so the lists around it."""
    return isinstance(value, list) and not any(item and isinstance(item, (dict, list)) for item in value)
