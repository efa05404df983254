"""The text that a file tool, or an MCP tool, takes out and puts in. Each names its fields in its own way."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_TAKEN_OUT = ("old", "search", "find", "original")
_PATTERNS = ("needle", "pattern", "regex")  # these do not show what they will match
_ABOUT_THE_EDIT = ("instruction", "description", "explanation")


def named_texts(value: object, name: str = "") -> Iterator[tuple[str, str]]:
    """Every string in a tool's input, with the name of its field in lower case."""
    if isinstance(value, str):
        yield name, value
    elif isinstance(value, list):
        for item in value:
            yield from named_texts(item, name)
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from named_texts(item, str(key).lower())


def old_and_new(tool_input: object) -> tuple[str, str]:
    """The old text is empty where the tool picks it by a pattern, a line, a symbol or a cell."""
    texts = [(name, text) for name, text in named_texts(tool_input) if name not in _ABOUT_THE_EDIT]
    texts = [(name, text) for name, text in texts if not name.startswith(_PATTERNS)]
    old = [text for name, text in texts if name.startswith(_TAKEN_OUT)]
    new = [text for name, text in texts if not name.startswith(_TAKEN_OUT) and not name.endswith("path")]
    return "\n".join(old), "\n".join(new)
