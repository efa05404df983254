"""Reads names and values out of dotenv, ini, TOML, YAML and JSON, as far as they are simple pairs. No `re`."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_MOST_LINES = 100


def pairs(text: str) -> Iterator[tuple[str, str]]:
    """A pair that is commented out counts: the key in it mostly still works."""
    if text.lstrip().startswith("{"):
        yield from _json_pairs(text)
        return
    lines = text.splitlines()
    for number, line in enumerate(lines):
        line = line.strip().lstrip("#;- ").removeprefix("export ").lstrip()
        name, _, value = line.partition("=")
        if ": " in name or ":\t" in name:
            name, _, value = line.partition(":")
        if value := value.strip():
            for part in _unquoted(value, lines[number + 1 : number + _MOST_LINES]):
                yield name.strip().strip("\"'"), part


def _unquoted(value: str, following: list[str]) -> list[str]:
    """One that runs over several lines is given line by line, as output with line numbers would show it."""
    quote = value[0]
    if quote not in "\"'`":
        return [value.partition(" #")[0].partition("\t#")[0].strip().rstrip("\"'")]
    parts = []
    for line in (value[3:] if value.startswith(quote * 3) else value[1:], *following):
        part, closing, _ = (line.replace('\\"', "\0") if quote == '"' else line).partition(quote)
        parts.append(part.replace("\0", '"').strip())
        if closing:
            # A private key is known by its form, and its first line is the same in others.
            return parts[:1] if parts[0].startswith("-----") else parts
    return parts[:1]


def _json_pairs(text: str) -> Iterator[tuple[str, str]]:
    """Between the quotes, strings and punctuation take turns."""
    parts = text.replace("\\\\", "\0").replace('\\"', "\1").split('"')
    for name, between, value in zip(parts[1::2], parts[2::2], parts[3::2]):
        if between.strip() == ":":
            yield name, value.replace("\0", "\\").replace("\1", '"').replace("\\/", "/")
