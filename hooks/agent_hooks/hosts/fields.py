"""Typed access to the fields of payloads and settings."""

from __future__ import annotations

import os

from .. import jsonio
from ..errors import HookError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .base import Json


def first(source: Json, *keys: str) -> object:
    return next((source[key] for key in keys if source.get(key) not in (None, "")), None)


def text(source: Json, *keys: str) -> str:
    """The first of the keys that is set, or ""."""
    for key in keys:
        value = source.get(key)
        if value is not None and not isinstance(value, str):
            raise HookError(f"the payload's `{key}` must be a string, not {type(value).__name__}")
        if value:
            return value
    return ""


def texts(source: Json, *keys: str) -> list[str]:
    """Every string under the keys, each of which holds one or a list."""
    values = [(key, source.get(key)) for key in keys]
    found = [
        text({key: item}, key) for key, value in values for item in (value if isinstance(value, list) else [value])
    ]
    return [item for item in found if item]


def setting(path: str, *keys: str) -> object:
    """A value in one of the host's JSON settings files; None when either is missing or unreadable."""
    try:
        value = jsonio.load(os.path.expanduser(path))
        for key in keys:
            value = value[key]
    except (OSError, ValueError, LookupError, TypeError):
        return None
    return value
