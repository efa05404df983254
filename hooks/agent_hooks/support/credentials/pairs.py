"""Reads names and values out of dotenv, ini, TOML, YAML and JSON, as far as they are simple pairs. No `re`."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


def pairs(text: str) -> Iterator[tuple[str, str]]:
    """A pair that is commented out counts: the key in it mostly still works."""
    if text.lstrip().startswith("{"):
        yield from _json_pairs(text)
        return
    for line in text.splitlines():
        line = line.strip().lstrip("#;- ").removeprefix("export ").removeprefix("set ").lstrip()
        name, _, value = line.partition("=")
        if ": " in name or ":\t" in name:
            name, _, value = line.partition(":")
        if value := _unquoted(value.strip()):
            yield name.strip().strip("\"'"), value


def _unquoted(value: str) -> str:
    quote = value[:1]
    if quote not in ('"', "'", "`"):
        return value.partition(" #")[0].partition("\t#")[0].strip().rstrip("\"'")
    body = value.lstrip(quote)
    if quote != '"':
        return body.partition(quote)[0]
    return body.replace('\\"', "\0").partition(quote)[0].replace("\0", '"')


def _json_pairs(text: str) -> Iterator[tuple[str, str]]:
    """Between the quotes, strings and punctuation take turns."""
    parts = text.replace("\\\\", "\0").replace('\\"', "\1").split('"')
    for name, between, value in zip(parts[1::2], parts[2::2], parts[3::2]):
        if between.strip() == ":":
            yield name, value.replace("\0", "\\").replace("\1", '"').replace("\\/", "/")
