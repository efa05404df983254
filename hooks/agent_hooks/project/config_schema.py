"""Checks a config against config.schema.json, the same file that editors use."""

from __future__ import annotations

from ..support import jsonio
from ..support.errors import HookError
from .layout import ENGINE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..support.records import Record

SCHEMA_PATH = f"{ENGINE}/config.schema.json"
_LARGEST_NUMBER = 1e100  # JSON can spell an infinity, as 1e999
_TYPE_NAMES = {
    dict: "object",
    list: "array",
    str: "string",
    bool: "boolean",
    int: "number",
    float: "number",
    type(None): "null",
}


class UnknownKey:
    def __init__(self, file_name: str, place: str, known: list[str]) -> None:
        self.file_name = file_name
        self.place = place
        self.known = known  # the keys that may stand there


def validate(values: Any, file_name: str) -> list[UnknownKey]:
    """A wrong value raises an error that names its place."""
    whole = jsonio.load(SCHEMA_PATH)

    def unknown_keys(value: Any, schema: Record, place: str) -> list[UnknownKey]:
        if "$ref" in schema:
            schema = whole["definitions"][schema["$ref"].rpartition("/")[2]]
        if problem := _problem(value, schema):
            raise HookError(f"{file_name}: {place or 'the top level'} {problem}")
        found = []
        if isinstance(value, list):
            for index, item in enumerate(value):
                found += unknown_keys(item, schema["items"], f"{place}[{index}]")
        elif isinstance(value, dict):
            known = schema.get("properties", {})
            for key, item in value.items():
                inner = f"{place}.{key}" if place else key
                item_schema = known.get(key) or schema["additionalProperties"]
                if item_schema:
                    found += unknown_keys(item, item_schema, inner)
                else:
                    found.append(UnknownKey(file_name, inner, list(known)))
        return found

    return unknown_keys(values, whole, "")


def _problem(value: Any, schema: Record) -> str:
    if "enum" in schema:
        return "" if value in schema["enum"] else f"must be one of {', '.join(schema['enum'])}"
    wanted = schema["type"] if isinstance(schema["type"], list) else [schema["type"]]
    actual = _TYPE_NAMES[type(value)]
    if actual not in wanted and not (type(value) is int and "integer" in wanted):
        return f"must be of type {' or '.join(wanted)}, not {actual}"
    if "minimum" in schema and not value >= schema["minimum"]:
        return f"must be at least {schema['minimum']}"
    if actual == "number" and value > _LARGEST_NUMBER:
        return "is too large"
    if "minLength" in schema and not value.strip():
        return "must not be empty"
    missing = [key for key in schema.get("required", ()) if key not in value]
    return f'needs the key "{missing[0]}"' if missing else ""
