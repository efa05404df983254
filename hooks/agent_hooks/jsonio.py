"""JSON through the standard library's C scanner.

`import json` pulls in `re` and `enum`, which cost more than all the rest of a guard's work.
"""

from __future__ import annotations

import _json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Settings:
    strict = True
    object_hook = None
    parse_float = parse_constant = float
    parse_int = int

    def __init__(self, object_pairs_hook: Any) -> None:
        self.object_pairs_hook = object_pairs_hook


def loads(text: str, object_pairs_hook: Any = None) -> Any:
    scan = _json.make_scanner(_Settings(object_pairs_hook))  # type: ignore[arg-type]
    trimmed = text.strip(" \t\r\n")
    try:
        value, end = scan(trimmed, 0)
        if end == len(trimmed):
            return value
    except (StopIteration, ValueError, SystemError):
        pass
    import json  # only `json` can say where the text goes wrong

    return json.loads(text)


def load(path: str, object_pairs_hook: Any = None) -> Any:
    with open(path, "rb") as file:
        return loads(file.read().decode("utf-8-sig"), object_pairs_hook)


def dumps(value: object) -> str:
    """One line of ASCII, so that no text in it can forge a log line or a terminal escape."""
    if isinstance(value, str):
        return _json.encode_basestring_ascii(value)
    if isinstance(value, dict):
        return "{" + ", ".join(f"{dumps(str(key))}: {dumps(item)}" for key, item in value.items()) + "}"
    if isinstance(value, (list, tuple)):
        return "[" + ", ".join(map(dumps, value)) + "]"
    if value is None:
        return "null"
    return str(value).lower() if isinstance(value, (int, float)) else dumps(str(value))
