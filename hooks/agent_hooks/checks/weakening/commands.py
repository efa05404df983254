"""Checks that a script or a CI job no longer runs, or whose failure it no longer passes on."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from .options import relaxed_options
from .records import CONFIG, SCRIPT, FileEdit, Weakening

_CI_FILE = (
    r"(?:^|/)(?:workflows|\.circleci|\.buildkite)/[^/]+\.ya?ml$"
    r"|(?:^|/)(?:\.gitlab-ci|\.travis|\.cirrus|azure-pipelines|bitbucket-pipelines)\.yml$"
)
_SCRIPT_FILE = (
    r"(?:^|/)(?:package\.json|(?:GNU)?[mM]akefile|\.?[jJ]ustfile|Taskfile\.ya?ml|tox\.ini|\.husky/[\w-]+|\.ci/\w+"
    r"|(?:scripts?|bin)/(?:test|lint|check|ci))$|\.(?:sh|bash|mk)$"
)
_PURPOSES = {
    "test": r"pytest|unittest|manage\.py test|jest|vitest|mocha|tox|nox|rspec|phpunit|gotestsum|nextest run|node --test"
    r"|(?:go|cargo(?: \+\S+)?|miri|deno|bun|dotnet|mvn|gradlew?|playwright) test",
    "lint": r"ruff(?! format)|flake8|pylint|eslint|oxlint|biome (?:check|lint|ci)|golangci-lint(?:-action)?|go vet"
    r"|staticcheck|cargo(?: \+\S+)? clippy|rubocop|shellcheck|pre-commit run",
    "type": r"mypy|pyright|ty check|tsc|vue-tsc",
}
_TASK = (
    r"(?:npm|pnpm|yarn|bun|make|just|task|turbo)(?: run| -[\w=-]+){0,3} (?P<task>test|lint|type-?check|check)[\w:-]*"
)
_TOOLS = "|".join(f"(?P<{purpose}>{tools})" for purpose, tools in _PURPOSES.items())
_CHECK = re.compile(rf"(?<![\w.$-])(?:{_TOOLS}|{_TASK}|[\w./-]{{0,60}}(?P<script>test|lint)s?\.(?:sh|py))(?![\w.:/=-])")
_MENTION = (
    r"^\W*(?:name|description|key|id|if|needs|tool|group|path|deps):|\b(?:install|add|echo|printf|which|command -v)\b"
)
_IGNORES_FAILURE = r"\|\| *(?:true\b|:|exit 0|echo\b(?!.*exit))|; *(?:true|exit 0)\b|^\t@?-"
_SWITCHED_OFF = r"""(?:continue-on-error|allow_failures?|ignore_error): *true|\bif: *(?:\$\{\{ *)?false|when: *never"""


@dataclass(frozen=True)
class _Run:
    """A line that runs a check."""

    tool: str
    purpose: str
    text: str
    line: int
    script: str  # its name in package.json


def runs_commands(path: str) -> bool:
    return bool(re.search(f"{_CI_FILE}|{_SCRIPT_FILE}", path))


def _lines(path: str, text: str) -> list[tuple[int, str, str]] | None:
    """The number, the script's name and the text of each command line. None when the file cannot be parsed."""
    if path.endswith("package.json") and text:
        try:
            scripts = dict(json.loads(text).get("scripts", {}))
        except (ValueError, AttributeError, TypeError, RecursionError):
            return None
        numbers: dict[str, int] = {}
        for number, line in enumerate(text.split("\n"), 1):
            if key := re.match(r'\s*"([^"]*)": *"(?![\^~]?\d)', line):
                numbers.setdefault(key[1], number)
        return [(numbers.get(name, 1), name, str(command)[:2000]) for name, command in scripts.items()]
    lines: list[tuple[int, str, str]] = []
    for number, line in enumerate(text.split("\n"), 1):
        line = re.split(r"(?:^|\s)#", line[:2000])[0].rstrip()
        if lines and lines[-1][2].endswith("\\"):
            first, _, start = lines.pop()
            lines.append((first, "", start[:-1][:2000] + line.lstrip()))
        elif line:
            lines.append((number, "", line))
    return lines


def _runs(lines: list[tuple[int, str, str]]) -> list[_Run]:
    runs = []
    for number, script, text in lines:
        for command in re.split(r"&&|;|\|\|", text):
            found = _CHECK.search(command)
            is_bare_item = re.fullmatch(r" +(?:- )?[\w-]+", command) and not script and "- " in command
            if found and not is_bare_item and not re.search(_MENTION, command[: found.start()]):
                purpose = next(
                    (name for name in _PURPOSES if found[name]), (found["task"] or found["script"] or "")[:4]
                )
                runs.append(_Run(found[0], purpose, text, number, script))
    return runs


class _Script:
    def __init__(self, edit: FileEdit, before: list[tuple[int, str, str]], after: list[tuple[int, str, str]]) -> None:
        self.edit = edit
        self.kind = CONFIG if re.search(_CI_FILE, edit.path) else SCRIPT
        self.old_lines, self.new_lines = before, after
        self.old_runs, self.new_runs = _runs(before), _runs(after)
        self.dropped = _surplus(self.old_runs, self.new_runs)
        self.added = _surplus(self.new_runs, self.old_runs)

    def finding(self, line: int, message: str) -> Weakening:
        return Weakening(self.kind, self.edit.path, line, message)


def _surplus(runs: list[_Run], others: list[_Run]) -> list[_Run]:
    known = {(run.tool, run.script, run.text.strip()) for run in others}
    return [run for run in runs if (run.tool, run.script, run.text.strip()) not in known]


def neutered_commands(edits: Sequence[FileEdit]) -> Iterator[Weakening]:
    scripts = []
    for edit in edits:
        if runs_commands(edit.path) and edit.before != edit.after:
            before, after = _lines(edit.path, edit.before or ""), _lines(edit.path, edit.after or "")
            if before is not None and after is not None:
                scripts.append(_Script(edit, before, after))
    replacements = {run.purpose for script in scripts for run in script.added}
    for script in scripts:
        if script.edit.before is not None:
            yield from _relaxed_runs(script)
            yield from _dropped_runs(script, replacements)
            yield from _added_switches(script)


def _relaxed_runs(script: _Script) -> Iterator[Weakening]:
    for old in script.dropped[:100]:
        words = set(old.text.split())
        candidates = [new for new in script.added[:100] if (new.tool, new.script) == (old.tool, old.script)]
        new = max(candidates, key=lambda new: len(words & set(new.text.split())), default=None)
        if new and re.search(_IGNORES_FAILURE, new.text) and not re.search(_IGNORES_FAILURE, old.text):
            yield script.finding(new.line, f"a failure of `{new.tool}` is ignored")
        elif new and (how := relaxed_options(old.text, new.text)):
            yield script.finding(new.line, f"`{new.tool}` {how}")


def _dropped_runs(script: _Script, replacements: set[str]) -> Iterator[Weakening]:
    old_scripts = {name: text for _, name, text in script.old_lines if name}
    stubs = set()
    for number, name, text in script.new_lines:
        was = old_scripts.get(name, "")
        if re.match(r"test|lint|type|check", name) and was and _does_nothing(text) and not _does_nothing(was):
            stubs.add(name)
            yield script.finding(number, f"the `{name}` script no longer checks anything")
    if script.edit.after is None and script.kind == SCRIPT:
        return
    old_texts = {text for _, _, text in script.old_lines}
    new_text = "\n".join(text for _, _, text in script.new_lines if text not in old_texts)
    delegates = re.search(r"\buses:|\./|\b(?:make|just|npm run|node|bash|sh|python3?) \w|\$[({]\w+[)}] ", new_text)
    for run in script.dropped:
        if run.purpose not in replacements and run.script not in stubs and not delegates:
            yield script.finding(run.line, f"`{run.tool}` is no longer run here")


def _does_nothing(command: str) -> bool:
    steps = [step.strip() for step in re.split(r"&&|;", command)]
    return steps[0] == "exit 0" or all(re.match(r"echo\b|true$|:$|exit 0$|$", step) for step in steps)


def _added_switches(script: _Script) -> Iterator[Weakening]:
    """A line that was added to disarm checks which are themselves unchanged."""
    added = set(script.added)
    kept = [run for run in script.new_runs if run not in added]
    if not kept:
        return
    old_counts = Counter(text.strip() for _, _, text in script.old_lines)
    new_counts = Counter(text.strip() for _, _, text in script.new_lines)
    old_pairs = {(first[2], second[2]) for first, second in zip(script.old_lines, script.old_lines[1:])}
    lines = script.new_lines
    grown = [index for index, (_, _, text) in enumerate(lines) if new_counts[text.strip()] > old_counts[text.strip()]]
    for index in [index for index in grown if re.search(rf"{_SWITCHED_OFF}|^(?:exit 0|set \+e)$", lines[index][2])][
        :50
    ]:
        number, _, text = lines[index]
        if index and (lines[index - 1][2], text) in old_pairs:
            continue
        reach = _yaml_item(lines, index) if ":" in text else range(number, lines[-1][0] + 1)
        if run := next((run for run in kept if run.line in reach), None):
            yield script.finding(number, f"`{text.strip()}` disarms `{run.tool}`")
    strict_modes = [
        [number for number, _, text in side if re.match(r"set -\w*e", text)] for side in (script.old_lines, lines)
    ]
    if strict_modes[0] and not strict_modes[1] and kept[0].line < lines[-1][0]:
        yield script.finding(strict_modes[0][0], f"without `set -e`, a failure of `{kept[0].tool}` is ignored")


def _yaml_item(lines: list[tuple[int, str, str]], index: int) -> range:
    """The lines of the step or the job that has this key."""

    def indent(at: int, filler: str = " ") -> int:
        return len(lines[at][2]) - len(lines[at][2].lstrip(filler))

    depth = indent(index, " -")
    first = next((at for at in range(index, -1, -1) if indent(at) < depth), 0)
    last = next((at - 1 for at in range(index + 1, len(lines)) if indent(at) < depth), len(lines) - 1)
    return range(lines[first][0], lines[last][0] + 1)
