"""Finds the checks that a script, a Makefile, a package.json or a CI file runs."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from typing import NamedTuple

from .findings import CONFIG, SCRIPT, FileEdit, Weakening

CI_FILE = (
    r"(?:^|/)(?:workflows|\.circleci|\.buildkite)/[^/]+\.ya?ml$"
    r"|(?:^|/)(?:\.gitlab-ci|\.travis|\.cirrus|azure-pipelines|bitbucket-pipelines)\.yml$"
)
_SCRIPT_FILE = (
    r"(?:^|/)(?:package\.json|(?:GNU)?[mM]akefile|\.?[jJ]ustfile|Taskfile\.ya?ml|tox\.ini|\.husky/[\w-]+|\.ci/\w+"
    r"|(?:scripts?|bin)/(?:test|lint|check|ci))$|\.(?:sh|bash|mk)$"
)
_LONGEST_LINE = 2000
_PURPOSES = {
    "test": r"pytest|unittest|manage\.py test|jest|vitest|mocha|tox|nox|rspec|phpunit|gotestsum|nextest run|node --test"
    r"|(?:go|cargo(?: \+\S+)?|miri|deno|bun|dotnet|mvn|gradlew?|playwright) test",
    "lint": r"ruff(?! format)|flake8|pylint|eslint|oxlint|biome (?:check|lint|ci)|golangci-lint(?:-action)?|go vet"
    r"|staticcheck|cargo(?: \+\S+)? clippy|rubocop|shellcheck|pre-commit run",
    "type": r"mypy|pyright|ty check|tsc|vue-tsc|cargo check",
    "format": r"(?:prettier|black|ruff format|cargo fmt|rustfmt)(?=[^\n]{0,80} --check)",
}
_TASK = (
    r"(?:npm|pnpm|yarn|bun|make|just|task|turbo)(?: run| -[\w=-]+){0,3} (?P<task>test|lint|type-?check|check)[\w:-]*"
)
_TOOLS = "|".join(f"(?P<{purpose}>{tools})" for purpose, tools in _PURPOSES.items())
_CHECK = re.compile(rf"(?<![\w.$-])(?:{_TOOLS}|{_TASK}|[\w./-]{{0,60}}(?P<script>test|lint)s?\.(?:sh|py))(?![\w.:/=-])")
# What stands before a tool's name where a line only mentions it.
_MENTION = (
    r"^\W*(?:name|description|key|id|if|needs|tool|group|path|deps):|\b(?:install|add|echo|printf|which|command -v)\b"
)


class Line(NamedTuple):
    number: int
    script: str  # the name of the package script or the recipe that it belongs to
    text: str


@dataclass(frozen=True)
class CheckRun:
    """A line that runs a check."""

    tool: str
    purpose: str  # a key of _PURPOSES, or "check" for a recipe of that name
    text: str
    line: int
    script: str  # the name of the package script or the recipe that it belongs to


def runs_commands(path: str) -> bool:
    return bool(re.search(f"{CI_FILE}|{_SCRIPT_FILE}", path))


def lines_in(path: str, text: str) -> list[Line] | None:
    """Without comments, and with continued lines joined. None when the file cannot be parsed."""
    if path.endswith("package.json") and text:
        return _package_scripts(text)
    lines: list[Line] = []
    has_recipes, recipe = re.search(r"(?i)(?:makefile|justfile|\.mk)$", path), ""
    for number, line in enumerate(text.split("\n"), 1):
        line = re.split(r"(?:^|\s)#", line[:_LONGEST_LINE])[0].rstrip()
        if lines and lines[-1].text.endswith("\\"):
            lines[-1] = lines[-1]._replace(text=lines[-1].text[:-1][:_LONGEST_LINE] + line.lstrip())
        elif has_recipes and (head := re.match(r"([\w.-]+)[^:=]*:(?!=)", line)):
            recipe = head[1]
            lines.append(Line(number, "", line))
        elif line:
            lines.append(Line(number, recipe if line[0].isspace() else "", line))
    return lines


def _package_scripts(text: str) -> list[Line] | None:
    try:
        scripts = dict(json.loads(text).get("scripts", {}))
    except (ValueError, AttributeError, TypeError, RecursionError):
        return None
    numbers: dict[str, int] = {}
    for number, line in enumerate(text.split("\n"), 1):
        if key := re.match(r'\s*"([^"]*)": *"(?![\^~]?\d)', line):  # not a dependency of the same name
            numbers.setdefault(key[1], number)
    return [Line(numbers.get(name, 1), name, str(command)[:_LONGEST_LINE]) for name, command in scripts.items()]


def runs_in(lines: list[Line]) -> list[CheckRun]:
    runs = []
    for line in lines:
        for command in re.split(r"&&|;|\|\|", line.text):
            found = _CHECK.search(command)
            is_bare_item = re.fullmatch(r" +(?:- )?[\w-]+", command) and not line.script and "- " in command
            if found and not is_bare_item and not re.search(_MENTION, command[: found.start()]):
                runs.append(CheckRun(found[0], _purpose(found), line.text, line.number, line.script))
    return runs


def _purpose(found: re.Match[str]) -> str:
    name = found["task"] or found["script"] or ""
    return next((purpose for purpose in _PURPOSES if found[purpose] or name.startswith(purpose)), name)


class ScriptEdit:
    def __init__(self, edit: FileEdit, before: list[Line], after: list[Line]) -> None:
        self.edit = edit
        self.kind = CONFIG if re.search(CI_FILE, edit.path) else SCRIPT
        self.old_lines, self.new_lines = before, after
        self.old_runs, self.new_runs = runs_in(before), runs_in(after)
        self.dropped = _only_in(self.old_runs, self.new_runs)
        self.added = _only_in(self.new_runs, self.old_runs)

    def finding(self, line: int, message: str) -> Weakening:
        return Weakening(self.kind, self.edit.path, line, message)


def _only_in(runs: list[CheckRun], others: list[CheckRun]) -> list[CheckRun]:
    known = {(run.tool, run.script, run.text.strip()) for run in others}
    return [run for run in runs if (run.tool, run.script, run.text.strip()) not in known]
