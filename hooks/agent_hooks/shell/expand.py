"""Turns words into the arguments that a program would get."""

from __future__ import annotations

import os

from .. import globs
from ..effects import FETCHED, UNKNOWN
from .syntax import Array, Opaque, Parameter, Quoted, Substitution, is_assignment

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..limits import Budget
    from .scope import Scope
    from .syntax import Part, Word

_LONGEST_PATH = 4096


class Swept(str):
    """A path matched by a bare `*`."""


class Expander:
    def __init__(self, scope: Scope, budget: Budget, substitute: Callable[[Substitution], str]) -> None:
        self.scope = scope
        self.budget = budget
        self.substitute = substitute

    def fields(self, word: Word) -> list[str]:
        """After braces, tilde, parameters, splitting and globs."""
        variants = [word]
        if any(type(part) is str and "{" in part for part in word):
            from .braces import expand_braces

            variants = expand_braces(word, self.budget)
        fields = [field for variant in variants for pieces in self._split(variant) for field in self._glob(pieces)]
        self.budget.spend("words", max(len(fields) - 1, 0))
        return fields

    def text(self, word: Word) -> str:
        """One string, as in an assignment: no splitting and no globs."""
        return "".join([p if isinstance(p, str) else " ".join(self._values(p)) for p in self._with_home(word)])

    def _split(self, word: Word) -> list[list[str]]:
        fields: list[list[str]] = [[]]
        for part in self._with_home(word):
            if isinstance(part, str):
                fields[-1].append(part)
                continue
            values = self._values(part)
            if isinstance(part, (Parameter, Substitution)) and not part.quoted:
                text = " ".join(values)
                values = text.split()
                if text[:1].isspace():  # space at an edge ends the field beside it
                    values.insert(0, "")
                if text[-1:].isspace():
                    values.append("")
            else:
                values = [Quoted(value) for value in values]
            fields[-1] += values[:1]
            fields += [[value] for value in values[1:]]
        return [pieces for pieces in fields if any(piece or isinstance(piece, Quoted) for piece in pieces)]

    def _with_home(self, word: Word) -> Word:
        first = word[0] if word else None
        if type(first) is not str or "~" not in first:
            return word
        start = first.find("=") + 1 if is_assignment(word) else 0
        prefix, slash, rest = first[start:].partition("/")
        if not prefix.startswith("~"):
            return word
        name = {"~": "HOME", "~+": "PWD", "~-": "OLDPWD"}.get(prefix)
        folder = self.scope.text(name) if name else os.path.expanduser(prefix).replace("~", "/home/", 1)
        return [first[:start], Quoted(folder or UNKNOWN), slash + rest, *word[1:]]

    def _values(self, part: Part) -> list[str]:
        if isinstance(part, Parameter):
            values = self._parameter(part)
        elif isinstance(part, Substitution):
            values = [self.substitute(part).rstrip("\n")]
        else:
            for inner in part.items if isinstance(part, Array) else [part.inner] if isinstance(part, Opaque) else []:
                self.text(inner)
            values = [UNKNOWN]
        self.budget.spend("expanded characters", sum(map(len, values)))
        return values

    def _parameter(self, parameter: Parameter) -> list[str]:
        values = self.scope.lookup(parameter.name)
        operator = parameter.operator
        if not operator:
            return [UNKNOWN] if values is None else values
        operand = self.text(parameter.operand)
        if values is None:
            values = [UNKNOWN] if parameter.name in os.environ or operator[-1] not in "-=" else []
        present = any(values) if operator[0] == ":" else bool(values)
        if operator[-1] == "=" and not present:
            self.scope.variables[parameter.name] = [operand]
        if operator[-1] in "-=":
            return values if present else [operand]
        if operator[-1] == "+":
            return [operand] if present else []
        return values if operator[-1] == "?" else [_edited(value, operator, operand) for value in values]

    def _glob(self, pieces: list[str]) -> list[str]:
        text = "".join(pieces)
        if not any(type(piece) is str and globs.has_wildcard(piece) for piece in pieces):
            return [text]
        pattern = "".join(globs.escape(piece) if isinstance(piece, Quoted) else piece for piece in pieces)
        searchable = UNKNOWN not in self.scope.path(text) and not self.scope.remote and len(text) < _LONGEST_PATH
        matches = (find_matches(pattern, self.scope.cwd, self.budget) if searchable else []) or [text]
        sweeps = pattern.rstrip("/").rpartition("/")[2] in ("*", "**")
        return [Swept(match) for match in matches] if sweeps else matches


def find_matches(pattern: str, cwd: str, budget: Budget) -> list[str]:
    prefixes = [""]
    for segment in pattern.split("/"):
        if not globs.has_wildcard(segment):
            prefixes = [prefix + segment.replace("\\", "") + "/" for prefix in prefixes]
            continue
        found = []
        for prefix in prefixes:
            try:
                names = sorted(os.listdir(os.path.join(cwd, prefix)))
            except (OSError, ValueError):
                continue
            budget.spend("files searched", len(names))
            visible = (name for name in names if name[0] != "." or segment[0] == ".")
            found += [f"{prefix}{name}/" for name in visible if globs.wildcard(segment, name)]
        prefixes = found
    return [prefix[:-1] for prefix in prefixes if os.path.lexists(os.path.join(cwd, prefix[:-1]))]


def _edited(value: str, operator: str, operand: str) -> str:
    """`${x#a}`, `${x%a}`, `${x/a/b}` and their greedy forms."""
    if UNKNOWN in value + operand or len(value) > 500:
        return FETCHED if FETCHED in value else UNKNOWN
    if operator[0] == "/":
        old, _, new = operand.partition("/")
        return UNKNOWN if globs.has_wildcard(old) or not old else value.replace(old, new, -1 if operator == "//" else 1)
    cuts = range(len(value) + 1)
    for cut in reversed(cuts) if operator in ("##", "%") else cuts:
        removed, kept = (value[:cut], value[cut:]) if operator[0] == "#" else (value[cut:], value[:cut])
        if globs.wildcard(operand, removed):
            return kept
    return value
