"""Tells whether a saved record has the shape that its reader expects, so that a damaged one counts as missing."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

NUMBER = {int, float}


def fits(value: Any, shape: Any) -> bool:
    """A shape is a type, a set of types, `[item]`, a tuple of items, `{str: item}` or a dict of required keys."""
    if isinstance(shape, type):
        return type(value) is shape
    if isinstance(shape, set):
        return type(value) in shape
    if isinstance(shape, list):
        return isinstance(value, list) and all(fits(item, shape[0]) for item in value)
    if isinstance(shape, tuple):
        return isinstance(value, list) and len(value) == len(shape) and all(map(fits, value, shape))
    if not isinstance(value, dict):
        return False
    if str in shape:
        return all(fits(item, shape[str]) for item in value.values())
    return all(key in value and fits(value[key], item) for key, item in shape.items())


def field(record: dict[str, Any], key: str, shape: Any, default: Any) -> Any:
    return record[key] if fits(record.get(key), shape) else default
