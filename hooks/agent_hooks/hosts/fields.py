"""Typed access to the fields of a payload."""

from __future__ import annotations

from ..support import jsonio
from ..support.errors import HookError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Json = dict[str, Any]

_BINARY_KEYS = ("base64", "inlineData", "blob")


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


def with_each_text(value: object, change: Callable[[str], object]) -> object:
    """A copy of the same shape. Images and other encoded content are left as they are."""
    if isinstance(value, str):
        return change(value)
    if isinstance(value, list):
        return [with_each_text(item, change) for item in value]
    if isinstance(value, dict) and value.get("type") not in ("image", "audio") and not value.get("isImage"):
        return {key: item if key in _BINARY_KEYS else with_each_text(item, change) for key, item in value.items()}
    return value


def content_text(content: object) -> str:
    """The text of a result that is a string or a list of content blocks. Other blocks cannot be put into words."""
    if isinstance(content, list):
        return "\n".join(map(content_text, content))
    if not isinstance(content, dict):
        return str(content)
    if content.get("type") in ("image", "audio") or "inlineData" in content or _is_a_blob(content):
        return "(An image or other binary content is left out.)"
    return content["text"] if isinstance(content.get("text"), str) else jsonio.dumps(content)


def _is_a_blob(block: Json) -> bool:
    return isinstance(block.get("resource"), dict) and "blob" in block["resource"]


def _string(key: str, value: object) -> str:
    if value is not None and not isinstance(value, str):
        raise HookError(f"the payload's `{key}` must be a string, not {type(value).__name__}")
    return value or ""
