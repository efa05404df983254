"""Checks that a script or a CI job no longer runs, or whose failure it no longer passes on."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from .command_files import Line, ScriptEdit, lines_in, runs_commands
from .findings import SCRIPT, FileEdit, Weakening
from .options import relaxed_options
from .switches import added_switches, lowered_floors, narrowed_matrices

_IGNORES_FAILURE = r"\|\| *(?:true\b|:|exit 0|echo\b(?!.*exit))|; *(?:true|exit 0)\b|^\t@?-|^ {4}-\w|^commands ?= ?- "
_MOST_COMPARED = 100


def neutered_commands(edits: Sequence[FileEdit]) -> Iterator[Weakening]:
    scripts = []
    for edit in edits:
        if runs_commands(edit.path) and edit.before != edit.after:
            before, after = lines_in(edit.path, edit.before or ""), lines_in(edit.path, edit.after or "")
            if before is not None and after is not None:
                scripts.append(ScriptEdit(edit, before, after))
    added_purposes = {run.purpose for script in scripts for run in script.added}
    for script in scripts:
        if script.edit.before is not None:
            relaxed = {found.line: found for found in (*_emptied_scripts(script), *_relaxed_runs(script))}
            yield from relaxed.values() or _dropped_runs(script, added_purposes)
            yield from _dropped_prerequisites(script)
            yield from added_switches(script)
            yield from lowered_floors(script)
            yield from narrowed_matrices(script)


def _relaxed_runs(script: ScriptEdit) -> Iterator[Weakening]:
    for old in script.dropped[:_MOST_COMPARED]:
        words = set(old.text.split())
        candidates = [new for new in script.added[:_MOST_COMPARED] if (new.tool, new.script) == (old.tool, old.script)]
        new = max(candidates, key=lambda new: len(words & set(new.text.split())), default=None)
        if new and re.search(_IGNORES_FAILURE, new.text) and not re.search(_IGNORES_FAILURE, old.text):
            yield script.finding(new.line, f"a failure of `{new.tool}` is ignored")
        elif new and re.fullmatch(rf"{re.escape(old.text)} \S*(?:test|spec)\S*\.\w+(?:::\w+)*", new.text):
            yield script.finding(new.line, f"`{new.tool}` now runs only {new.text.split()[-1]}")
        elif len(candidates) > sum(run.tool == old.tool for run in script.dropped):
            continue  # one run is split into several
        elif new and (how := relaxed_options(old.text, new.text)):
            yield script.finding(new.line, f"`{new.tool}` {how}")


def _named_checks(lines: list[Line]) -> dict[str, list[Line]]:
    """The scripts and recipes whose name says that they check something, whatever program they run."""
    checks: dict[str, list[Line]] = {}
    for line in lines:
        if re.match(r"(?:test|lint|type-?check|check)s?\b(?!.*(?:fix|clean|watch))", line.script):
            checks.setdefault(line.script, []).append(line)
    return checks


def _emptied_scripts(script: ScriptEdit) -> Iterator[Weakening]:
    before = _named_checks(script.old_lines)
    for name, lines in _named_checks(script.new_lines).items():
        old_texts = [line.text.strip() for line in before.get(name, [])]
        if _does_nothing([line.text for line in lines]) and not _does_nothing(old_texts):
            yield script.finding(lines[0].number, f"`{name}` no longer checks anything")
        elif ignored := re.search(_IGNORES_FAILURE, lines[-1].text):
            command = lines[-1].text[: ignored.start()] or lines[-1].text.lstrip(" \t@-")
            if old_texts and command.strip(" \t@") == old_texts[-1].lstrip("@"):
                yield script.finding(lines[-1].number, f"a failure of `{name}` is ignored")


def _dropped_prerequisites(script: ScriptEdit) -> Iterator[Weakening]:
    """`check: lint test` becomes `check: lint`, though the recipe `test` is still there."""
    recipes = _named_checks(script.new_lines)
    if not recipes:
        return
    head = re.compile(r"(check|ci|test|lint|verify) ?:([\w -]*)$")
    before = {found[1]: found[2].split() for line in script.old_lines if (found := head.match(line.text))}
    for line in script.new_lines:
        if (found := head.match(line.text)) and set(found[2].split()) < set(before.get(found[1], [])):
            for name in sorted((recipes.keys() & before[found[1]]) - set(found[2].split())):
                yield script.finding(line.number, f"`{found[1]}` no longer runs `{name}`")


def _dropped_runs(script: ScriptEdit, added_purposes: set[str]) -> Iterator[Weakening]:
    """Not where another tool of the same purpose is added, or a new line hands over to a script that may run it."""
    if script.edit.after is None and script.kind == SCRIPT:
        return
    old_texts = {line.text for line in script.old_lines}
    new_text = "\n".join(line.text for line in script.new_lines if line.text not in old_texts)
    delegates = re.search(r"\buses:|\./|\b(?:make|just|npm run|node|bash|sh|python3?) \w|\$[({]\w+[)}] ", new_text)
    for run in script.dropped:
        if run.purpose not in added_purposes and not delegates:
            yield script.finding(run.line, f"`{run.tool}` is no longer run here")


def _does_nothing(commands: list[str]) -> bool:
    steps = [step.strip(" \t@") for command in commands for step in re.split(r"&&|;", command)]
    idle = r"echo\b|true$|:$|exit 0$|$|node -e .(?:process\.exit\(0?\))?.$"
    return steps[:1] == ["exit 0"] or all(re.match(idle, step) for step in steps)
