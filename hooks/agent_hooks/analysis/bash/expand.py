"""Turns words into the arguments that a program would get."""

from __future__ import annotations

import os

from ...model.effects import UNKNOWN
from ...support import globs
from .. import traces
from ..call import StarMatch
from .syntax import Array, Flagged, Opaque, Parameter, Qualifiers, Quoted, Substitution, is_assignment

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..budget import Budget
    from .shell import Shell
    from .syntax import Part, Word

    Field = list[str | Quoted]

_LONGEST_PATH = 4096
_LONGEST_EDITED = 500
_KEEP_EVERY_MATCH = {"N", "D", "n", "on", "om", "On", "Om"}  # of zsh's glob qualifiers
_TILDES = {"~": "HOME", "~+": "PWD", "~-": "OLDPWD"}


class Expander:
    def __init__(self, shell: Shell, budget: Budget, substitute: Callable[[Substitution], str]) -> None:
        self.shell = shell
        self.budget = budget
        self.substitute = substitute

    def fields(self, word: Word) -> list[str]:
        """After braces, tilde, parameters, splitting and globs."""
        qualifiers = word[-1] if word and isinstance(word[-1], Qualifiers) else None
        word = word[:-1] if qualifiers else word
        variants = [word]
        if any(isinstance(part, str) and "{" in part for part in word):
            from .braces import expand_braces

            variants = expand_braces(word, self.budget)
        fields = [
            text for variant in variants for field in self._split(variant) for text in self._glob(field, qualifiers)
        ]
        self.budget.words.spend(max(len(fields) - 1, 0))
        return fields

    def text(self, word: Word) -> str:
        """One string, as in an assignment: no splitting and no globs."""
        return traces.concat([self._text_of(part) for part in self._with_home(word)])

    def _text_of(self, part: Part) -> str:
        if isinstance(part, Quoted):
            return part.text
        if isinstance(part, str):
            return part
        values = self._values(part)
        return values[0] if len(values) == 1 else traces.concat(values, " ")

    def _split(self, word: Word) -> list[Field]:
        fields: list[Field] = [[]]
        for part in self._with_home(word):
            if isinstance(part, (str, Quoted)):
                fields[-1].append(part)
                continue
            pieces: Field = []
            if isinstance(part, (Parameter, Substitution)) and not part.quoted:
                pieces += _split_at_spaces(self._text_of(self._as_whole_array(part)))
            elif isinstance(part, Flagged) and part.is_pattern:
                pieces += self._values(part)
            else:
                pieces += map(Quoted, self._values(part))
            fields[-1] += pieces[:1]
            fields += [[piece] for piece in pieces[1:]]
        return [field for field in fields if any(field)]  # `""` is a field, and an empty `$x` is none

    def _as_whole_array(self, part: Parameter | Substitution) -> Parameter | Substitution:
        """In zsh `$files` is all of them, and in bash the first."""
        if isinstance(part, Parameter) and len(self.shell.variables.get(part.name, ())) > 1 and part.name != "@":
            return Parameter(f"{part.name}[@]", part.quoted, part.operator, part.operand)
        return part

    def _with_home(self, word: Word) -> Word:
        first = word[0] if word else None
        if not isinstance(first, str) or "~" not in first:
            return word
        start = first.find("=") + 1 if is_assignment(word) else 0
        tilde = first[start:].partition("/")[0]
        if not tilde.startswith("~"):
            return word
        if tilde in _TILDES:
            folder = self.shell.text(_TILDES[tilde])
        else:
            folder = os.path.expanduser(tilde).replace("~", "/home/", 1)
        return [first[:start], Quoted(folder or UNKNOWN), traces.cut(first, start + len(tilde)), *word[1:]]

    def _values(self, part: Parameter | Substitution | Opaque | Array) -> list[str]:
        if isinstance(part, Parameter):
            values = self._parameter(part)
        elif isinstance(part, Substitution):
            output = self.substitute(part)
            values = [traces.edited(output, output.rstrip("\n"))]
        elif isinstance(part, Flagged):
            from .zsh_words import flagged_values

            subject = part.inner[0]
            inner_values = [self._text_of(subject)] if isinstance(subject, (str, Quoted)) else self._values(subject)
            values = flagged_values(part, inner_values, self.shell.path)
        else:
            for inner in part.items if isinstance(part, Array) else [part.inner]:
                self.text(inner)  # for the substitutions in it
            values = [UNKNOWN]
        self.budget.characters.spend(sum(map(len, values)))
        return values

    def _parameter(self, parameter: Parameter) -> list[str]:
        values = self.shell.lookup(parameter.name)
        if not parameter.operator:
            return [UNKNOWN] if values is None else values
        action, operand = parameter.operator.removeprefix(":"), self.text(parameter.operand)
        if values is None:
            takes_default = action in ("-", "=") and parameter.name not in os.environ
            values = [] if takes_default else [UNKNOWN]
        is_set = any(values) if parameter.operator.startswith(":") else bool(values)
        if action == "=" and not is_set:
            self.shell.variables[parameter.name] = [operand]
        if action in ("-", "="):
            return values if is_set else [operand]
        if action == "+":
            return [operand] if is_set else []
        return values if action == "?" else [_edited(value, action, operand) for value in values]

    def _glob(self, field: Field, qualifiers: Qualifiers | None) -> list[str]:
        text = traces.concat([piece.text if isinstance(piece, Quoted) else piece for piece in field])
        if not any(isinstance(piece, str) and globs.has_wildcard(piece) for piece in field):
            return [text]
        pattern = "".join(globs.escape(piece.text) if isinstance(piece, Quoted) else piece for piece in field)
        matches, tests = [text], qualifiers.tests if qualifiers else []
        if UNKNOWN not in self.shell.path(text) and not self.shell.remote and len(text) < _LONGEST_PATH:
            from ..globbing import find_matches

            matches = find_matches(pattern, self.shell.cwd, self.budget, with_hidden="D" in tests)
            if qualifiers:
                from .zsh_words import qualified

                matches = qualified(matches, qualifiers, self.shell.path)
        # Even with `(N)`, a pattern that matches nothing yet stays: an earlier command may make its files.
        takes_all = pattern.rstrip("/").rpartition("/")[2] in ("*", "**") and _KEEP_EVERY_MATCH.issuperset(tests)
        if takes_all and not traces.sources_of(text):
            return [StarMatch(match) for match in matches or [text]]
        return matches or [text]


def _split_at_spaces(text: str) -> list[str]:
    """Space at an edge ends the field beside it, which an empty piece stands for."""
    before = [""] if text[:1].isspace() else []
    after = [""] if text[-1:].isspace() else []
    return [*before, *traces.words(text), *after]


def _edited(value: str, operator: str, operand: str) -> str:
    """`${x#a}`, `${x%a}`, `${x/a/b}` and their greedy forms."""
    if UNKNOWN in value + operand or len(value) > _LONGEST_EDITED:
        return traces.derived(value)
    if operator.startswith("/"):
        old, _, new = operand.partition("/")
        if not old or globs.has_wildcard(old):
            return UNKNOWN
        return value.replace(old, new) if operator == "//" else value.replace(old, new, 1)
    # From the end, the first cut that fits takes the longest start (`##`) or the shortest end (`%`).
    cuts = range(len(value) + 1)
    for cut in reversed(cuts) if operator in ("##", "%") else cuts:
        start, end = value[:cut], value[cut:]
        removed, kept = (start, end) if operator.startswith("#") else (end, start)
        if globs.wildcard(operand, removed):
            return kept
    return value
