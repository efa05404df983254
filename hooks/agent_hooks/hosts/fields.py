"""Typed access to the fields of a payload."""

from __future__ import annotations

from ..support import jsonio
from ..support.errors import HookError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Json = dict[str, Any]


def first(source: Json, *keys: str) -> object:
    return next((source[key] for key in keys if source.get(key) not in (None, "")), None)


def text(source: Json, *keys: str) -> str:
    """The first of the keys that is set, or ""."""
    for key in keys:
        if value := _string(key, source.get(key)):
            return value
    return ""


def texts(source: Json, *keys: str) -> list[str]:
    """Every string under the keys, each of which holds one or a list."""
    found = []
    for key in keys:
        value = source.get(key)
        found += [_string(key, item) for item in (value if isinstance(value, list) else [value])]
    return [item for item in found if item]


def content_text(content: object) -> str:
    """The text of a result that is a string or a list of content blocks. Other blocks cannot be put into words."""
    if isinstance(content, list):
        return "\n".join(map(content_text, content))
    if not isinstance(content, dict):
        return str(content)
    if "data" in content or "inlineData" in content:
        return "(An image or other binary content is left out.)"
    return content["text"] if isinstance(content.get("text"), str) else jsonio.dumps(content)


def _string(key: str, value: object) -> str:
    if value is not None and not isinstance(value, str):
        raise HookError(f"the payload's `{key}` must be a string, not {type(value).__name__}")
    return value or ""
