"""JSON through the standard library's C scanner.

`import json` pulls in `re` and `enum`, which cost more than all the rest of a guard's work.
"""

from __future__ import annotations

try:
    import _json
except ImportError:  # PyPy has no such module
    _json = None  # type: ignore[assignment]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Settings:
    strict = True
    object_hook = array_hook = None
    parse_float = parse_constant = float
    parse_int = int

    def __init__(self, object_pairs_hook: Any) -> None:
        self.object_pairs_hook = object_pairs_hook


def loads(text: str, object_pairs_hook: Any = None) -> Any:
    if _json:
        trimmed = text.strip(" \t\r\n")
        try:
            scan = _json.make_scanner(_Settings(object_pairs_hook))  # type: ignore[arg-type]
            value, end = scan(trimmed, 0)
            if end == len(trimmed):
                return value
        except (StopIteration, ValueError, SystemError):
            pass  # only `json` can say where the text goes wrong
        except (AttributeError, TypeError):
            pass  # the scanner is private, and a new Python may want other settings
    import json

    return json.loads(text, object_pairs_hook=object_pairs_hook)


def load(path: str, object_pairs_hook: Any = None) -> Any:
    with open(path, "rb") as file:
        return loads(file.read().decode().removeprefix("\ufeff"), object_pairs_hook)


def dumps(value: object, only_ascii: bool = True) -> str:
    """One line. In ASCII, no text in it can forge a log line or a terminal escape."""
    if isinstance(value, dict):
        members = (f"{_quoted(str(key), only_ascii)}: {dumps(item, only_ascii)}" for key, item in value.items())
        return "{" + ", ".join(members) + "}"
    if isinstance(value, (list, tuple)):
        return "[" + ", ".join(dumps(item, only_ascii) for item in value) + "]"
    if value is None:
        return "null"
    return str(value).lower() if isinstance(value, (int, float)) else _quoted(str(value), only_ascii)


def _quoted(text: str, only_ascii: bool) -> str:
    if _json:
        return _json.encode_basestring_ascii(text) if only_ascii else _json.encode_basestring(text)
    import json

    return json.dumps(text, ensure_ascii=only_ascii)


def without_comments(text: str) -> str:
    """With `//` and `/* */` comments blanked out, so that all else keeps its line and column."""
    if "//" not in text and "/*" not in text:
        return text
    import re

    def blanked(found: re.Match[str]) -> str:
        return found[0] if found[0].startswith('"') else re.sub(r"[^\r\n]", " ", found[0])

    return re.sub(r'"(?:\\.|[^"\\])*"|//[^\r\n]*|/\*.*?\*/', blanked, text, flags=re.DOTALL)
