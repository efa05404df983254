"""Reads a justfile into its recipes and variables."""

from __future__ import annotations

import os

from ...model.scripts import Excerpt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...model.scripts import ScriptFile
    from .reading import Reader

NAMES = ("justfile", "Justfile", ".justfile", "JUSTFILE")
_QUOTES = ('"""', "'''", "```", '"', "'", "`")
_DEPTH_CHANGES = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}
_OTHER_SYSTEMS = {"windows", "openbsd"}


class Definition:
    """A variable or a setting."""

    def __init__(self, tokens: list[str], excerpt: Excerpt, line: int) -> None:
        self.tokens = tokens
        self.excerpt = excerpt
        self.line = line


class Parameter:
    def __init__(self, name: str, marks: str) -> None:
        self.name = name
        self.takes_the_rest = "*" in marks or "+" in marks
        self.is_exported = "$" in marks
        self.default: list[str] | None = ["''"] if "*" in marks else None


class Recipe:
    def __init__(self, heading: list[str], body: list[str], attributes: list[str], written: Definition) -> None:
        colon = heading.index(":")
        self.name, *rest = heading[1:colon] if heading[0] == "@" else heading[:colon]
        self.parameters = _parameters(rest)
        self.dependencies = groups(heading[colon + 1 :])  # each a name, or `(name argument...)`
        self.body = body
        self.attributes = attributes
        self.excerpt = written.excerpt
        self.line = written.line

    @property
    def needs_arguments(self) -> bool:
        return any(parameter.default is None for parameter in self.parameters)


class Justfile:
    def __init__(self, file: ScriptFile, reader: Reader) -> None:
        self.folder = os.path.dirname(file.path)
        self.recipes: dict[str, Recipe] = {}
        self.aliases: dict[str, str] = {}
        self.variables: dict[str, Definition] = {}
        self.settings: dict[str, Definition] = {}
        self.exported: list[str] = []
        self.modules: dict[str, ScriptFile | None] = {}
        self._reader = reader
        self._files_read: list[str] = []
        self._read(file)
        self.own_recipes = [name for name, recipe in self.recipes.items() if recipe.excerpt.file is file]

    def _read(self, file: ScriptFile) -> None:
        self._files_read.append(file.path)
        text, at, line = f"{file.text}\n", 0, 1
        attributes: list[str] = []
        while at < len(text):
            start = at
            tokens, at = statement_at(text, at)
            self._reader.budget.words.spend(len(tokens))
            is_recipe = (
                ":" in tokens and ":=" not in tokens and tokens[0] not in ("[", ":") and tokens[:2] != ["@", ":"]
            )
            body_start = at
            while is_recipe and text.startswith((" ", "\t", "\n"), at):
                at = text.index("\n", at) + 1
            written = Definition(tokens, Excerpt(file, f"\n{text[start:at].rstrip()}"), line)
            if is_recipe:
                written.line += text.count("\n", start, body_start)
                recipe = Recipe(tokens, text[body_start:at].rstrip().split("\n"), attributes, written)
                if _OTHER_SYSTEMS.isdisjoint(attributes) or "unix" in attributes:
                    self.recipes[recipe.name] = recipe
            elif len(tokens) > 1:
                self._directive(written, os.path.dirname(file.path))
            is_attribute_or_blank = not tokens or tokens[0] == "["
            attributes = attributes + tokens if is_attribute_or_blank else []
            line += text.count("\n", start, at)

    def _directive(self, written: Definition, folder: str) -> None:
        keyword, *rest = [token for token in written.tokens if token != "?"] or [""]
        name = rest[0] if rest else ""
        written.tokens = rest[rest.index(":=") + 1 :] if ":=" in rest else ["true"]
        if name == ":=":
            self.variables[keyword] = written
        elif keyword == "export":
            self.variables[name] = written
            self.exported.append(name)
        elif keyword == "set":
            self.settings[name] = written
        elif keyword == "alias":
            self.aliases[name] = "".join(written.tokens)
        elif keyword == "import":
            file = self._reader.file(os.path.join(folder, name[1:-1]))
            if file and file.path not in self._files_read:
                self._read(file)
        elif keyword == "mod":
            place = rest[1][1:-1] if len(rest) > 1 else name
            paths = [place, f"{place}.just", *(f"{place}/{file_name}" for file_name in ("mod.just", *NAMES))]
            self.modules[name] = self._reader.first_file(folder, *paths)


def statement_at(text: str, at: int, end: str = "\n") -> tuple[list[str], int]:
    """Its tokens, and where the next one starts. A string keeps its quotes."""
    tokens: list[str] = []
    depth = 0
    while at < len(text) and not (depth <= 0 and text.startswith(end, at)):
        start, char = at, text[at]
        if char == "#":
            line_end = text.find("\n", at)
            at = len(text) if line_end < 0 else line_end
            continue
        if quote := next((quote for quote in _QUOTES if text.startswith(quote, at)), ""):
            at += len(quote)
            while at < len(text) and not text.startswith(quote, at):
                at += 2 if text[at] == "\\" and quote[0] == '"' else 1
            at += len(quote)
        elif char.isalnum() or char == "_":
            while text[at : at + 1].isalnum() or text[at : at + 1] in ("_", "-"):
                at += 1
        else:
            at += 2 if text.startswith((":=", "::", "&&", "==", "!=", "\\\n"), at) else 1
        depth += _DEPTH_CHANGES.get(char, 0)
        if not char.isspace() and char != "\\":
            tokens.append(text[start:at])
    return tokens, at + len(end)


def groups(tokens: list[str]) -> list[list[str]]:
    """Each token alone, but brackets together with what they hold."""
    found: list[list[str]] = []
    depth = 0
    for token in tokens:
        if depth > 0:
            found[-1].append(token)
        else:
            found.append([token])
        if token in ("(", "{"):
            depth += 1
        elif token in (")", "}") and depth > 0:
            depth -= 1
    return found


def _parameters(tokens: list[str]) -> list[Parameter]:
    found: list[Parameter] = []
    marks = ""
    for group in groups(tokens):
        if group[0] in ("*", "+", "$", "="):
            marks += group[0]
        elif found and marks == "=":
            found[-1].default, marks = group, ""
        elif found and group[0] == "(":  # a default that is a function's result
            found[-1].default = (found[-1].default or []) + group
        else:
            found.append(Parameter(group[0], marks))
            marks = ""
    return found
