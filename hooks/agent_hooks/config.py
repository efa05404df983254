"""Loads agent-hooks.json and checks it against its JSON Schema."""

from __future__ import annotations

import os

from . import jsonio
from .errors import HookError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

FILE_NAME = "agent-hooks.json"
SCHEMA_PATH = os.path.join(os.path.dirname(__file__), "config.schema.json")
DEFAULTS = {
    "paths.protected": ["generated/"],
    "paths.secret": ["fixtures/sensitive/"],
    "stop.max_blocks": 3,
    "evidence.sources": ["*.mmd", "*.svg"],
    "audit.dir": ".hook-state",
}
_TYPES = {
    dict: ["object"],
    list: ["array"],
    str: ["string"],
    bool: ["boolean"],
    int: ["integer", "number"],
    float: ["number"],
    type(None): ["null"],
}


class Config:
    def __init__(self, values: Any) -> None:
        self.values = values
        self.unknown_keys: list[tuple[str, Iterable[str]]] = []
        if values != {}:
            self._schema = jsonio.load(SCHEMA_PATH)
            self._validate(values, self._schema, "")

    @classmethod
    def load(cls, path: str) -> Config:
        try:
            return cls(jsonio.load(path, _merged))
        except (FileNotFoundError, NotADirectoryError):
            return cls({})
        except UnicodeDecodeError as error:
            raise HookError(f"{FILE_NAME} is not UTF-8 text (byte {error.start}); save it as UTF-8") from None
        except (ValueError, RecursionError) as error:
            raise HookError(f"{FILE_NAME} is not valid JSON: {error}") from None
        except OSError as error:
            raise HookError(f"{FILE_NAME} cannot be read: {error.strerror}") from None

    def get(self, dotted_key: str, default: Any = None) -> Any:
        value = self.values
        for key in dotted_key.split("."):
            if not isinstance(value, dict) or key not in value:
                return DEFAULTS.get(dotted_key, default)
            value = value[key]
        return value

    def _validate(self, value: Any, schema: dict[str, Any], place: str) -> None:
        if "$ref" in schema:
            schema = self._schema["definitions"][schema["$ref"].rpartition("/")[2]]
        if problem := _problem(value, schema):
            raise HookError(f"{FILE_NAME}: {place or 'the top level'} {problem}")
        if isinstance(value, list):
            for index, item in enumerate(value):
                self._validate(item, schema["items"], f"{place}[{index}]")
        elif isinstance(value, dict):
            known = schema.get("properties", {})
            for key, item in value.items():
                inner = f"{place}.{key}" if place else key
                if item_schema := known.get(key) or schema["additionalProperties"]:
                    self._validate(item, item_schema, inner)
                else:
                    self.unknown_keys.append((inner, known))


def _merged(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A repeated key adds to the first, so that a line pasted from a message never drops what was there."""
    values: dict[str, Any] = {}
    for key, value in pairs:
        if isinstance(value, dict) and isinstance(values.get(key), dict):
            value = _merged([*values[key].items(), *value.items()])
        elif isinstance(value, list) and isinstance(values.get(key), list):
            value = values[key] + value
        values[key] = value
    return values


def _problem(value: Any, schema: dict[str, Any]) -> str:
    if "enum" in schema:
        return "" if value in schema["enum"] else f"must be one of {', '.join(schema['enum'])}"
    wanted = schema["type"] if isinstance(schema["type"], list) else [schema["type"]]
    actual = _TYPES[type(value)]
    if set(wanted).isdisjoint(actual):
        return f"must be of type {' or '.join(wanted)}, not {actual[-1]}"
    if "minimum" in schema and not value >= schema["minimum"]:
        return f"must be at least {schema['minimum']}"
    if "minLength" in schema and not value.strip():
        return "must not be empty"
    return next((f'needs the key "{key}"' for key in schema.get("required", ()) if key not in value), "")
