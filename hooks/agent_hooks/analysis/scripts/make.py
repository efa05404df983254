"""The recipe lines that a call of `make` runs. Every target counts as out of date."""

from __future__ import annotations

import os

from ...model.effects import UNKNOWN
from ...model.scripts import MORE_VARIABLES, Script
from .make_variables import pattern_stem
from .makefile import NAMES, Makefile
from .steps import Step

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from .makefile import Line, Rule
    from .steps import Request

_VALUED = "-C --directory -f --file --makefile -I --include-dir -o -W -j? -l? -O?"
_RUN_NOTHING = "-n --dry-run --just-print --recon -q --question -t --touch -v --version -h --help"


def make(request: Request) -> Iterator[Step]:
    options = request.options(_VALUED)
    if options.has(_RUN_NOTHING):
        return
    folder = request.path(*options.values("-C --directory"))
    settings = [operand.partition("=") for operand in options.operands if "=" in operand]
    given = {name.rstrip(":"): value for name, _, value in settings}
    goals = [operand for operand in options.operands if "=" not in operand and not operand.isdecimal()]  # `-j 8`
    makefile = read_makefile(request, folder, {**given, "MAKECMDGOALS": " ".join(goals)})
    build = _Build(request, makefile, folder, list(given))
    for goal in goals or build.default_goal():
        yield from build.steps(goal)


def read_makefile(request: Request, folder: str, given: dict[str, str]) -> Makefile:
    makefile, reader = Makefile(request, folder, given), request.reader
    named = request.options(_VALUED).values("-f --file --makefile")
    for file in [reader.file(request.path(folder, name)) for name in named] or [reader.first_file(folder, *NAMES)]:
        if file:
            makefile.read(file)
    return makefile


class _Build:
    def __init__(self, request: Request, makefile: Makefile, folder: str, given: list[str]) -> None:
        self._budget = request.reader.budget
        self._makefile = makefile
        self._variables = makefile.variables
        self._folder = folder
        self._exported = list(dict.fromkeys(given + makefile.exported))
        self._done: set[str] = set()
        self._patterns_used: list[Rule] = []
        self._rules: dict[str, list[Rule]] = {}
        for rule in makefile.rules:
            for target in rule.targets:
                self._rules.setdefault(target, []).append(rule)
        self._patterns = [target for target in self._rules if "%" in target]

    def default_goal(self) -> list[str]:
        if ".DEFAULT_GOAL" in self._variables.defined:
            return self._variables.value(".DEFAULT_GOAL").split()
        return [target for target in self._rules if not target.startswith(".") and "%" not in target][:1]

    def steps(self, target: str) -> Iterator[Step]:
        if target in self._done:
            return
        self._done.add(target)
        rules, stem = self._rules_for(target)
        variables = self._variables
        outer_definitions = dict(variables.defined) if any(rule.settings for rule in rules) else variables.defined
        prerequisites: list[str] = []
        for rule in rules:
            variables.used, variables.line = [rule.line.excerpt], rule.line.number
            for setting in rule.settings:
                self._makefile.assign(setting.text, setting)
            # After a second colon stand the prerequisites of a static pattern.
            names = variables.expand(rule.prerequisites).rpartition(":")[2].replace("%", stem).split()
            prerequisites += [name for name in names if name != "|"]
        with self._budget.one_level_deeper():
            for prerequisite in prerequisites:
                yield from self.steps(prerequisite)
        automatic = {"@": target, "*": stem, "<": "".join(prerequisites[:1]), "^": " ".join(prerequisites)}
        for rule in rules:
            variables.given.update(automatic)
            yield from self._recipe(target, rule.recipe)
        variables.defined = outer_definitions

    def _rules_for(self, target: str) -> tuple[list[Rule], str]:
        """And what `%` stands for. A pattern's recipe is followed once: a thousand object files show nothing more."""
        rules = self._rules.get(target, [])
        if any(rule.recipe for rule in rules) or os.path.exists(f"{self._folder}/{target}"):
            return rules, ""
        for pattern in self._patterns:
            stem = pattern_stem(pattern, target)
            if not stem:
                continue
            for rule in self._rules[pattern]:
                is_repeat = rule in self._patterns_used and "." in target
                if rule.recipe and not is_repeat:
                    self._patterns_used.append(rule)
                    return [*rules, rule], stem
        return rules, ""

    def _recipe(self, target: str, lines: list[Line]) -> Iterator[Step]:
        """Each line has a shell of its own, unless the Makefile says otherwise."""
        variables = self._variables
        shares_a_shell = ".ONESHELL" in self._rules
        groups = [lines] if lines and shares_a_shell else [[line] for line in lines]
        for group in groups:
            variables.used, variables.line = [line.excerpt for line in group], group[0].number
            commands = _commands(variables.expand("\n".join(line.text for line in group)))
            definition = list(variables.used)
            environment = {name: [variables.value(name)] for name in self._exported}
            if self._makefile.exports_all or ".EXPORT_ALL_VARIABLES" in self._rules:
                used = [name for name in variables.defined if any(name in command for command in commands)]
                environment.update({name: [variables.value(name)] for name in used})
                environment[MORE_VARIABLES] = [UNKNOWN]
            if shares_a_shell:
                commands = ["\n".join(commands)]
            for command in commands:
                script = Script(f"the target `{target}`", command, definition, group[0].number)
                yield Step(script, self._folder, environment)


def _commands(text: str) -> list[str]:
    """A variable may bring in several lines."""
    lines = text.replace("\\\n", "\0").split("\n")
    return [line.lstrip(" \t@+-").replace("\0\t", "\\\n").replace("\0", "\\\n") for line in lines]
