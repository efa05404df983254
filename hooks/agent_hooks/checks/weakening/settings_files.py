"""Flattens a TOML, INI, YAML, JSON or JavaScript config file into keys and single values, each with its line."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from .languages import JAVASCRIPT, PYTHON
from .source import Source

_TOKEN = re.compile(r'" *"|[\w$@*/.+-]+|[\[\]{}(),;:=\n]')
_DEEPEST = 12


@dataclass(frozen=True)
class Setting:
    """A list gives one for each item."""

    key: str  # with those of the tables around it, joined by dots, in lower case and with `-` for `_`
    value: str
    line: int
    label: str  # the end of the key, as it is written


def settings_in(path: str, text: str) -> list[Setting] | None:
    """None when the file cannot be parsed."""
    if path.endswith((".yml", ".yaml")):
        return list(_yaml(text))
    if path.endswith((".ini", ".cfg", ".flake8", "coveragerc", "pylintrc")):
        return list(_ini(text))
    if path.endswith("ignore"):
        lines = enumerate(map(str.strip, text.split("\n")), 1)
        return [_setting(["ignore"], line, number) for number, line in lines if line and line[0] not in "#!"]
    source = Source(text, PYTHON if path.endswith((".toml", ".py")) else JAVASCRIPT)
    return list(_bracketed(source, is_toml=path.endswith(".toml"))) if source.is_balanced else None


def _setting(keys: list[str], value: str, line: int) -> Setting:
    key = ".".join(key for key in keys[-_DEEPEST:] if key)
    last = next((key for key in reversed(keys) if key), "")
    return Setting(key.lower().replace("_", "-"), value.strip("\"' "), line, last)


def _bracketed(source: Source, is_toml: bool) -> Iterator[Setting]:
    """TOML, JSON, JavaScript and Python alike: a word before `:` or `=` is a key, and a bracket opens a table."""
    around, key, resume = [""], "", 0
    follows_key = re.compile(r"[ \t]*(?::|\+?=(?![=>]))")
    for token in _TOKEN.finditer(source.bare):
        start, text = token.start(), token[0]
        if start < resume:
            continue
        if text == "[" and is_toml and len(around) == 1 and not key:
            resume = source.closer[start] + 1
            around = [re.sub(r"""[\[\]"' ]""", "", source.code[start:resume])]
        elif text in "[{(":
            around.append(key)
            key = ""
        elif text in "]})":
            around.pop()
            key = ""
        elif text in ",;" or (text == "\n" and source.language is PYTHON):
            key = ""
        elif text not in ":=\n":
            word = source.code[start : token.end()].strip("\"'`")
            if follows_key.match(source.bare, token.end()):
                key = word
            elif text.endswith((".append", ".extend")):
                key = text.rpartition(".")[0]
            else:
                yield _setting([*around[-_DEEPEST:], key], word, source.line_at(start))


def _ini(text: str) -> Iterator[Setting]:
    section = key = ""
    for number, line in enumerate(text.split("\n"), 1):
        line = re.split(r"(?:^|\s)[#;]", line)[0]
        if line.startswith("["):
            section = line.strip("[] ")
            continue
        if assignment := re.match(r"([\w.-]+) *[=:](.*)", line):
            key, line = assignment.groups()
        yield from (_setting([section, key], value, number) for value in line.split(",") if value.strip())


def _yaml(text: str) -> Iterator[Setting]:
    around: list[tuple[int, str]] = []
    for number, line in enumerate(text.split("\n"), 1):
        line = re.split(r"(?:^|\s)#", line)[0].rstrip()
        content = line.lstrip(" -")
        indent = len(line) - len(content)
        while content and around and around[-1][0] >= indent:
            around.pop()
        if assignment := re.match(r"""["']?([\w@/.-]+)["']?:(?: |$)(.*)""", content):
            around.append((indent, assignment[1]))
            content = assignment[2].strip()
        values = content.strip("[]").split(",") if content.startswith("[") else [content]
        if around and around[-1][1] == "exclude":  # a regular expression
            values = [part for value in values for part in value.split("|")]
        keys = [key for _, key in around[-_DEEPEST:]]
        yield from (_setting(keys, value, number) for value in values if value.strip(" |>-"))
