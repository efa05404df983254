"""The few TOML values that we look up, since Python 3.9 has no TOML reader."""

from __future__ import annotations

import json
import os
import re
from typing import Union

Value = Union[str, bool, list[str]]

_STRING = r""""(?:\\.|[^"\\\n])*"|'[^'\n]*'"""
_NAME = rf"{_STRING}|[\w-]+"
_KEY = rf"(?:{_NAME})(?:[ \t]*\.[ \t]*(?:{_NAME}))*"
_LONG_STRING = r'""".*?"""' + r"|'''.*?'''"
_LIST = rf"\[(?:{_STRING}|#[^\n]*\n|[\s,])*\]"
_PIECE = re.compile(
    rf"^[ \t]*\[\[?[ \t]*(?P<table>{_KEY})[ \t]*\]"
    rf"|(?P<key>{_KEY})[ \t]*=[ \t]*(?:{_LONG_STRING}|(?P<value>{_STRING}|true|false|{_LIST}|\{{))?"
    rf"|(?P<close>\}})|(?P<open>\{{)|#[^\n]*|{_STRING}",
    re.MULTILINE | re.DOTALL,
)


def values_in(path: str) -> dict[tuple[str, ...], Value]:
    """Each string, boolean and list of strings in a file, under its full key. A missing file has none."""
    if not os.path.isfile(path):
        return {}
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        text = file.read()
    values: dict[tuple[str, ...], Value] = {}
    open_tables: list[tuple[str, ...]] = [()]
    for piece in _PIECE.finditer(text):
        if piece["table"]:
            open_tables = [_names(piece["table"])]
        elif piece["value"] == "{" or piece["open"]:
            open_tables.append(open_tables[-1] + _names(piece["key"] or "_"))
        elif piece["value"]:
            values[open_tables[-1] + _names(piece["key"])] = _value(piece["value"])
        elif piece["close"] and len(open_tables) > 1:
            open_tables.pop()
    return values


def _names(key: str) -> tuple[str, ...]:
    return tuple(_unquoted(name) for name in re.findall(_NAME, key))


def _value(text: str) -> Value:
    if text.startswith("["):
        return [_unquoted(item) for item in re.findall(rf"{_STRING}|#[^\n]*", text) if not item.startswith("#")]
    return text == "true" if text in ("true", "false") else _unquoted(text)


def _unquoted(text: str) -> str:
    if text.startswith('"'):
        try:
            return str(json.loads(text))
        except ValueError:  # an escape that only TOML has
            return text[1:-1]
    return text.strip("'")
