"""Reads a Makefile into its rules and variables."""

from __future__ import annotations

from ...model.effects import UNKNOWN
from ...model.scripts import Excerpt
from ...project.secrets import is_secret
from ..globbing import find_matches
from .make_variables import Variable, Variables, closing_bracket, positions_outside_references, split_outside_references

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ...model.scripts import ScriptFile
    from .steps import Request

NAMES = ("GNUmakefile", "makefile", "Makefile")
_CONDITIONS = ("ifeq", "ifneq", "ifdef", "ifndef")
_MODIFIERS = ("export", "override", "private")


class Line:
    """One line, with those that a backslash joins to it."""

    def __init__(self, file: ScriptFile, number: int, text: str) -> None:
        self.number = number
        self.text = text
        self.excerpt = Excerpt(file, f"\n{text}\n")


class Rule:
    def __init__(self, targets: list[str], prerequisites: str, line: Line) -> None:
        self.targets = targets
        self.prerequisites = prerequisites
        self.line = line
        self.recipe: list[Line] = []
        self.settings: list[Line] = []  # `target: NAME = value`


class _Condition:
    """An open `ifeq` or the like. None stands for "it depends"."""

    def __init__(self, holds: bool | None) -> None:
        self.holds = holds  # for the arm that is being read
        self._has_held = holds  # for any arm so far

    def next_arm(self, holds: bool | None) -> None:
        if self._has_held or holds is False:
            self.holds = False
        else:
            self.holds = holds if self._has_held is False else None
            self._has_held = holds


class Makefile:
    def __init__(self, request: Request, folder: str, given: dict[str, str]) -> None:
        self._request = request
        self._folder = folder
        self.variables = Variables(request, folder, given)
        self.rules: list[Rule] = []
        self.exported: list[str] = []
        self.exports_all = False
        self._conditions: list[_Condition] = []
        self._files_read: list[str] = []

    def read(self, file: ScriptFile) -> None:
        if file.path in self._files_read:
            return
        self._files_read.append(file.path)
        self.variables.given["MAKEFILE_LIST"] = " ".join(self._files_read)
        rule, lines = None, _lines(file)
        for line in lines:
            self._request.reader.budget.words.spend()
            is_skipped = any(condition.holds is False for condition in self._conditions)
            if rule and line.text.startswith("\t"):
                if not is_skipped:
                    rule.recipe.append(line)
                continue
            self.variables.used, self.variables.line = [line.excerpt], line.number
            text = _without_comment(line.text)
            keyword, rest = _first_word(text)
            if keyword in (*_CONDITIONS, "else", "endif"):
                self._conditional(keyword, rest, is_skipped)
            elif keyword == "define" or (keyword in _MODIFIERS and _first_word(rest)[0] == "define"):
                self._define(text, line, lines, is_skipped)
            elif text and not is_skipped:
                rule = self._statement(text, line)

    def _conditional(self, keyword: str, rest: str, is_skipped: bool) -> None:
        if keyword in _CONDITIONS:
            self._conditions.append(_Condition(None if is_skipped else self._holds(keyword, rest)))
        elif self._conditions and keyword == "else":
            self._conditions[-1].next_arm(self._holds(*_first_word(rest)) if rest else True)
        elif self._conditions:
            self._conditions.pop()

    def _holds(self, keyword: str, text: str) -> bool | None:
        if keyword.endswith("def"):
            sides = [f"$({text})", ""]
        elif text.startswith("("):
            sides = split_outside_references(text[1 : closing_bracket(text, 0)], ",")
        else:
            sides = text.replace("'", '"').split('"')[1::2]
        values = [self.variables.expand(side).strip() for side in sides]
        if len(values) != 2 or UNKNOWN in "".join(values):
            return None
        are_equal = values[0] == values[1]
        return are_equal if keyword in ("ifeq", "ifndef") else not are_equal

    def _define(self, heading: str, line: Line, lines: Iterator[Line], is_skipped: bool) -> None:
        body = []
        for inner in lines:
            if _without_comment(inner.text) == "endef":
                break
            body.append(inner.text)
        if not is_skipped:
            whole = Line(line.excerpt.file, line.number, "\n".join([line.text, *body]))
            self._set(heading.partition("define")[2].strip(" \t:?+="), "\n".join(body), whole)

    def _statement(self, text: str, line: Line) -> Rule | None:
        keyword, rest = _first_word(text)
        if keyword in ("include", "-include", "sinclude"):
            self._include(rest)
            return None
        at = next(positions_outside_references(text, ":="), None)
        if at is None:
            if keyword == "export":
                self.exported += rest.split()
            if text == "export":
                self.exports_all = True
            if "(eval" in text or "(call" in text:
                self.variables.are_all_known = False
        elif text[at:].lstrip(":").startswith("="):
            self.assign(text, line)
        else:
            return self._rule(self.variables.expand(text[:at]).split(), text[at:].lstrip(":"), line)
        return None

    def _rule(self, targets: list[str], rest: str, line: Line) -> Rule:
        prerequisites, *inline = split_outside_references(rest, ";")
        rule = Rule(targets, prerequisites, line)
        if next(positions_outside_references(prerequisites, "="), None) is not None:
            rule.prerequisites, rule.settings = "", [_part_of(line, rest)]
        elif inline:
            rule.recipe.append(_part_of(line, ";".join(inline)))
        self.rules.append(rule)
        return rule

    def assign(self, text: str, line: Line) -> None:
        left, _, value = text.partition("=")
        *modifiers, name = self.variables.expand(left.rstrip(":?+!")).split() or [""]
        value = value.strip()
        if "export" in modifiers:
            self.exported.append(name)
        if left.endswith("+"):
            self._set(name, f"$({name}) {value}", line)
        elif left.endswith("!"):
            self._set(name, f"$(shell {value})", line)
        elif not (left.endswith("?") and self.variables.is_set(name)):
            self._set(name, value, line)

    def _set(self, name: str, text: str, line: Line) -> None:
        if any(condition.holds is None for condition in self._conditions):
            # It may or may not be set. Naming the earlier value twice would double the work at each `+=`.
            earlier = "" if f"$({name})" in text else f"$({name})"
            text = f"$(if {UNKNOWN},{text},{earlier})"
        self.variables.defined[name] = Variable(text, line.excerpt, line.number, self.variables.defined.get(name))

    def _include(self, names: str) -> None:
        reader = self._request.reader
        for pattern in self.variables.expand(names).split():
            if UNKNOWN in pattern:
                self.variables.are_all_known = False
            for name in find_matches(pattern, self._folder, reader.budget):
                path = self._request.path(self._folder, name)
                file = None if is_secret(path, "~") else reader.file(path)  # a message could show its values
                if file:
                    with reader.budget.one_level_deeper():
                        self.read(file)
                else:
                    self.variables.are_all_known = False


def _lines(file: ScriptFile) -> Iterator[Line]:
    gathered: list[str] = []
    texts = file.text.split("\n")
    for number, text in enumerate(texts, 1):
        gathered.append(text)
        if not text.endswith("\\") or number == len(texts):
            yield Line(file, number - len(gathered) + 1, "\n".join(gathered))
            gathered = []


def _part_of(line: Line, text: str) -> Line:
    part = Line(line.excerpt.file, line.number, text)
    part.excerpt = line.excerpt
    return part


def _without_comment(text: str) -> str:
    kept = text.replace("\\#", "\0").partition("#")[0].replace("\0", "#")
    return " ".join(part.strip() for part in kept.split("\\\n")).strip()


def _first_word(text: str) -> tuple[str, str]:
    word, _, rest = text.replace("\t", " ").replace("eq(", "eq (", 1).partition(" ")
    return word, rest.strip()
